"""`pitwatch-rig score`"""

import json
from pathlib import Path

import click

from hil.cli._options import command_option
from hil.scored_check import parsing_seconds, score_trace
from hil.scoring import share

ROWS = {
    "honest_rounds": ("honest rounds", "{}"),
    "false_alerts": ("false alerts", "{}"),
    "faults": ("faults", "{}"),
    "caught": ("caught", "{:.1%}"),
    "named": ("named", "{:.1%}"),
    "misnamed": ("misnamed", "{:.1%}"),
    "alerts_per_catch": ("alerts per catch", "{:.2f}"),
    "median_delay": ("median delay", "{:.1f} s"),
    "results_stated": ("results stated", "{:.1%}"),
    "results_wrong": ("results wrong", "{}"),
    "time_ratio": ("time against json.loads", "{:.1f} times"),
}


@click.command()
@click.argument("traces", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("-v", "--verbose", is_flag=True, help="List every false alert, miss and wrong result.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each trace.")
@command_option
def score(traces: tuple[Path, ...], verbose: bool, as_json: bool, command: str) -> None:
    """Score `pitwatch check` on traces that have a truth file beside them."""
    for trace in traces:
        result, seconds = score_trace(trace, command)
        figures = result.figures() | {"time_ratio": share(seconds, parsing_seconds(trace))}
        if as_json:
            click.echo(
                json.dumps({"trace": str(trace), **figures} | ({"problems": result.problems} if verbose else {}))
            )
        else:
            click.echo("\n  ".join([str(trace), *_rows(figures), *(result.problems if verbose else [])]))


def _rows(figures: dict[str, float | None]) -> list[str]:
    return [
        f"{label:<24} {'-' if figures[key] is None else form.format(figures[key])}"
        for key, (label, form) in ROWS.items()
    ]
