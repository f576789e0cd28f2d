"""`pitwatch-rig catch-rates`"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from multiprocessing import Pool
from pathlib import Path
from signal import SIG_DFL, SIGINT, signal

import click

from hil.cli._options import command_option, noise_option
from hil.folders import work_folder
from hil.scored_check import score_trace
from hil.scoring import Score
from hil.simulation import FAULTS, FIT_OUTS, HOUSES, Round, Shift, faults_for, play, write_trace

FAULT_RATE = 0.5


@click.command(context_settings={"show_default": True})
@click.option("--each", type=click.IntRange(min=1), default=50, help="The fewest examples of each fault.")
@click.option("--seed", default=Shift.seed, help="The same seed and options give the same shifts.")
@noise_option
@command_option
def catch_rates(each: int, seed: int, noise: float, command: str) -> None:
    """Print a Markdown table of how often each fit-out catches each kind of simulated fault."""
    rows: dict[str, list[str]] = {}
    # Ctrl-C ends the workers without a traceback from each.
    with work_folder() as folder, Pool(len(FIT_OUTS), signal, (SIGINT, SIG_DFL)) as pool:
        for shift in _shifts(seed):
            click.echo(f"Dealing and checking {shift.rules}", err=True)
            scores = pool.map(partial(_score, folder, shift, each, noise, command), FIT_OUTS, chunksize=1)
            rows |= {name: _row(name, shift, scores) for name in shift.only}
    header = ["fault", "what happens", *(f"`{fit_out}` caught (named)" for fit_out in FIT_OUTS)]
    for cells in [header, ["---"] * len(header), *(rows[name] for name in FAULTS)]:
        click.echo(f"| {' | '.join(cells)} |")


def _shifts(seed: int) -> Iterator[Shift]:
    """Each fault is measured under the first rule set that has it."""
    measured: set[str] = set()
    for rules in HOUSES:
        shift = Shift(seed=seed, rules=rules, fault_rate=FAULT_RATE)
        names = tuple(fault.name for fault in faults_for(shift) if fault.name not in measured)
        measured.update(names)
        yield replace(shift, only=names)


def _enough_rounds(shift: Shift, each: int) -> Iterator[Round]:
    """Stop on an honest round, since a judge with no sweep signal needs the next deal to close the last fault."""
    wanted = dict.fromkeys(shift.only, each)
    for played in play(shift):
        yield played
        if played.mistake:
            wanted[played.mistake.name] -= 1
        elif max(wanted.values()) <= 0:
            return


def _score(folder: Path, shift: Shift, each: int, noise: float, command: str, fit_out: str) -> Score:
    trace = folder / f"{fit_out}.jsonl.gz"
    write_trace(trace, shift, _enough_rounds(shift, each), fit_out, noise)
    return score_trace(trace, command)[0]


def _row(name: str, shift: Shift, scores: list[Score]) -> list[str]:
    rules = "" if shift.rules == Shift.rules else f" (`{shift.rules}`)"
    rates = (f"{s.caught[name] / s.faults[name]:.0%} ({s.named[name] / s.faults[name]:.0%})" for s in scores)
    return [f"`{name}`", FAULTS[name].story + rules, *rates]
