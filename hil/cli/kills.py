"""`pitwatch-rig kills`."""

import sys
from pathlib import Path
from statistics import median

import click

from hil.cli._options import keep_option
from hil.kills import kill_table
from hil.tasks import run_until_stopped, side_by_side


@click.command()
@click.option("--kills", "count", type=click.IntRange(1, 2000), default=500, show_default=True, help="In all.")
@click.option("--tables", type=click.IntRange(1, 32), default=1, show_default=True, help="They share the kills.")
@click.option("--seed", type=int, default=0, show_default=True, help="Each further table takes the next one.")
@keep_option
def kills(count: int, tables: int, seed: int, keep: Path | None) -> None:
    """Kill the controller at random moments of play. Exits 1 if anything that it had shown is lost or doubled."""
    shares = {seed + table: len(range(table, count, tables)) for table in range(min(tables, count))}
    jobs = (kill_table(each, share, keep / f"seed-{each}" if keep else None) for each, share in shares.items())
    click.echo("Playing in real time: about 3 s a kill.", err=True)
    outcomes = run_until_stopped(side_by_side(*jobs))
    for each, outcome in zip(shares, outcomes, strict=True):
        kinds = list({finding["id"]: finding["kind"] for finding in outcome.findings}.values())
        click.echo(
            f"{'FAIL' if outcome.problems else 'pass'}  seed {each}: {len(outcome.restarts)} kills; shown "
            f"{len(outcome.cards)} cards and {len(kinds)} findings, {kinds.count('violation')} of them violations; "
            f"judging again in {median(outcome.restarts):.2f} s (median), {max(outcome.restarts):.2f} s (worst)"
        )
        for problem in outcome.problems:
            click.echo(f"      {problem}")
    sys.exit(any(outcome.problems for outcome in outcomes))
