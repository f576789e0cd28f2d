"""`pitwatch-rig soak`."""

import sys
from pathlib import Path

import click

from hil.cli._options import NumberRange, keep_option
from hil.soak import Report, soak_table
from hil.tasks import run_until_stopped, side_by_side


@click.command()
@click.option("--minutes", type=NumberRange(0.1, 7 * 24 * 60), default=10, show_default=True)
@click.option("--tables", type=click.IntRange(1, 32), default=1, show_default=True, help="Played side by side.")
@click.option("--seed", type=int, default=0, show_default=True, help="Each further table takes the next one.")
@click.option(
    "--fault-every", type=click.IntRange(1), default=45, show_default=True, help="Mean seconds between line faults."
)
@keep_option
def soak(minutes: float, tables: int, seed: int, fault_every: int, keep: Path | None) -> None:
    """Play with random line faults, and compare the findings with what was done. Exits 1 if they differ."""
    seeds = range(seed, seed + tables)
    click.echo(f"Playing in real time for about {minutes:g} min, and at least one round.", err=True)
    jobs = (soak_table(each, minutes * 60, fault_every, keep / f"seed-{each}" if keep else None) for each in seeds)
    reports = run_until_stopped(side_by_side(*jobs))
    for each, report in zip(seeds, reports, strict=True):
        _show(each, report)
    sys.exit(any(report.problems for report in reports))


def _show(seed: int, report: Report) -> None:
    score, fitting = report.score, report.fitting
    click.echo(
        f"{'FAIL' if report.problems else 'pass'}  seed {seed}, {fitting.shoe} and {fitting.readers[0]}\n"
        f"      line faults {report.line_faults}; honest rounds {score.honest_rounds}; "
        f"false alerts {score.false_alerts}\n"
        f"      results stated {score.results_right} of {score.results_due}; wrong {score.results_wrong}\n"
        f"      mistakes named {score.named.total()} of {score.faults.total()}; "
        f"not scored, being near a line fault, {report.excused}"
    )
    for problem in report.problems:
        click.echo(f"      {problem}")
