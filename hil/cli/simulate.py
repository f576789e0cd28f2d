"""`pitwatch-rig simulate`"""

import sys
from itertools import islice
from pathlib import Path
from typing import Any

import click

from hil.cli._options import noise_option
from hil.simulation import FIT_OUTS, HOUSES, Shift, play, truth_path, write_trace
from hil.simulation.shift import BUSTED_SPLIT


@click.command(context_settings={"show_default": True})
@click.argument("out", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--rounds", type=click.IntRange(1, 10_000_000), default=500, help="How many rounds to deal.")
@click.option("--seed", default=Shift.seed, help="The same seed and options give the same files.")
@click.option("--rules", type=click.Choice(list(HOUSES)), default=Shift.rules)
@click.option("--fit-out", type=click.Choice(FIT_OUTS), default="full", help="Which sensors are fitted.")
@noise_option
@click.option("--pace", default=Shift.pace, help="Multiplies how long things take.")
@click.option("--fault-rate", default=0.25, help="The share of rounds with a mistake.")
@click.option("--only", multiple=True, metavar="FAULT", help="Make only this mistake. May be repeated.")
@click.option("--players", type=int, show_default="people come and go", help="Occupied boxes.")
@click.option("--quirks", default=Shift.quirks, help="Multiplies how often people do odd but lawful things.")
@click.option("--boxes", default=Shift.boxes, help="Boxes on the layout.")
@click.option("--decks", default=Shift.decks, help="Decks in the stack.")
@click.option("--burn-cards", default=Shift.burn_cards, help="Cards burnt after a shuffle or a change of dealer.")
@click.option("--bettors-per-box", default=Shift.bettors_per_box, help="The most bettors on one box.")
@click.option("--continuous-shuffler", is_flag=True, help="Return the cards to the stack after every round.")
@click.option(
    "--busted-split",
    type=click.Choice(BUSTED_SPLIT),
    default=Shift.busted_split,
    help="What becomes of a busted split hand when the dealer makes blackjack.",
)
@click.option("--dealer-rounds", default=Shift.dealer_rounds, help="Rounds between changes of dealer; 0 for none.")
@click.option("--one-more-round", is_flag=True, help="A supervisor sometimes directs a round after the cutting card.")
def simulate(out: Path, rounds: int, fit_out: str, noise: float, **settings: Any) -> None:
    """Write a simulated shift's trace to OUT (.jsonl or .jsonl.gz), and its truth file beside it."""
    shift = Shift(**settings)
    dealt = islice(play(shift), rounds)
    with click.progressbar(dealt, rounds, "Dealing", hidden=not sys.stderr.isatty(), file=sys.stderr) as progress:
        write_trace(out, shift, progress, fit_out, noise)
    click.echo(f"Wrote {rounds} simulated rounds to {out}, and their truth to {truth_path(out)}")
