"""`pitwatch enrol`."""

import os
from pathlib import Path

import click

from controller.cli.options import config_option
from controller.errors import InputError
from controller.registers.cells import parse_cents
from controller.rules.payouts import dollars
from controller.table.config_checks import load_config
from controller.table.hardware import barcodes_for
from controller.technician import enrolling
from controller.technician.stack import DECK
from drivers.shoes.messages import CUT


@click.group()
def enrol() -> None:
    """Register chips, or learn the barcodes of a deck."""


@enrol.command()
@config_option
@click.option("--value", "cents", required=True, type=parse_cents, metavar="DOLLARS", help="What each chip is worth.")
@click.option("--spot", default="1.bet", show_default=True, help="Where the stack lies.")
@click.option("--count", type=click.IntRange(1), help="How many chips are in the stack. Without it, you are asked.")
def chips(config_path: Path, cents: int, spot: str, count: int | None) -> None:
    """Register a stack of chips of one value."""
    config = load_config(config_path)
    path = Path(config.chips.register)
    stack = enrolling.read_stack(config, spot.lower())
    if count and count != len(stack):
        raise InputError(f"{spot} shows {len(stack)} chips, not {count}. Count them again; nothing was registered.")
    new = enrolling.unregistered(path, stack, cents)
    if new and not count:
        click.confirm(f"Is the stack on {spot} {len(stack)} chips of {dollars(cents)}?", abort=True)
    if new:
        enrolling.add_chips(path, new, cents)
    click.echo(f"{path}: {len(new)} added at {dollars(cents)}, {len(stack) - len(new)} there already.")


@enrol.command()
@config_option
@click.option("--cut", is_flag=True, help="Learn the cutting card's barcode too, after the deck.")
def cards(config_path: Path, cut: bool) -> None:
    """Learn card barcodes from one deck.

    Scan it ace to king in spades, hearts, diamonds and clubs. Nothing is written until the last card.
    """
    shoe = load_config(config_path).shoe
    if not shoe.codes:
        raise InputError(f"{config_path}: shoe.driver: a Bee-Tek shoe reads faces, so it has no barcodes to learn")
    path = Path(shoe.codes)
    if not os.access(path.resolve().parent, os.W_OK):  # before the deck is scanned, and not after
        raise InputError(f"{path}: cannot be written: its folder is missing, or closed to this user")
    known = barcodes_for(shoe) if path.exists() else {}
    new = enrolling.learn_barcodes(shoe, [*DECK, CUT] if cut else DECK, known, click.echo)
    enrolling.add_barcodes(path, new)
    click.echo(f"{path}: {len(new)} codes added. Check them with `pitwatch count-stack`.")
