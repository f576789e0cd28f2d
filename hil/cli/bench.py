"""`pitwatch-rig bench`."""

import json
from math import isfinite, isnan
from pathlib import Path

import click

from hil.benchmarks.table import Figure, measure_table
from hil.cli._options import keep_option
from hil.tasks import run_until_stopped


@click.group()
def bench() -> None:
    """Measure the controller through the wire."""


@bench.command()
@click.option(
    "--seconds", type=click.IntRange(1, 7200), default=300, show_default=True, help="At least one round is played."
)
@click.option(
    "--tables", type=click.IntRange(1, 8), default=2, show_default=True, help="How many of each of four kinds."
)
@click.option("--seed", type=int, default=1, show_default=True)
@keep_option
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def table(seconds: int, tables: int, seed: int, keep: Path | None, as_json: bool) -> None:
    """Time payouts and alerts on full simulated tables, beside plain turn-taking and a bare relay."""
    click.echo(f"Playing {4 * tables} simulated tables in real time, for about {max(seconds, 60)} s.", err=True)
    figures = run_until_stopped(measure_table(seconds, tables, seed, keep))
    if as_json:
        click.echo(json.dumps({figure.name: figure.as_json() for figure in figures}, indent=2))
    else:
        click.echo("\n".join(map(_row, figures)))


def _row(figure: Figure) -> str:
    value = f"{figure.value:.2f}" if isfinite(figure.value) else "none" if isnan(figure.value) else "never"
    row = f"{figure.label:<40}{value:>8} {figure.unit:<6} n={figure.samples:<5}"
    if figure.met is None:
        return row.rstrip()
    target = f"at most {figure.at_most}" if figure.at_most else f"at least {figure.at_least}"
    return f"{row} target {target}: {click.style('met', fg='green') if figure.met else click.style('MISSED', fg='red')}"


@bench.command()
@click.option("--tables", type=click.IntRange(1, 900), default=100, show_default=True)
@click.option("--screens", type=click.IntRange(1, 50), default=20, show_default=True)
@click.option("--seconds", type=click.IntRange(1, 3600), default=60, show_default=True)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def floor(tables: int, screens: int, seconds: int, as_json: bool) -> None:
    """Play simulated tables against a real broker and pit server, and time their alerts to the screens."""
    from hil.benchmarks.floor import measure_floor  # only this command needs MQTT

    click.echo(f"Playing {tables} simulated tables at full pace, for {seconds} s.", err=True)
    figures = run_until_stopped(measure_floor(tables, screens, seconds))
    rows = (f"{name:<18}{json.dumps(value)}" for name, value in figures.items())
    click.echo(json.dumps(figures, indent=2) if as_json else "\n".join(rows))
