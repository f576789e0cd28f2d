"""`pitwatch count-stack`."""

import sys
from contextlib import suppress
from pathlib import Path

import click

from controller.cli.options import config_option
from controller.table.config_checks import load_config
from controller.table.hardware import barcodes_for, build_shoe
from controller.table.shoe_worker import ShoeWorker
from controller.technician.listening import Inbox
from controller.technician.stack import DECK, StackCount


@click.command("count-stack")
@config_option
@click.option(
    "--idle", type=click.FloatRange(0.1, 3600), default=15, show_default=True, help="Finish after this many seconds."
)
def count_stack(config_path: Path, idle: float) -> None:
    """Count a stack through the shoe, and name each missing or surplus card.

    It finishes when no card has come for --idle seconds, or on Ctrl-C. It exits with 1 unless the stack is whole.
    """
    config = load_config(config_path)
    inbox, count, whole = Inbox(), StackCount(config.table.decks), config.table.decks * len(DECK)
    with inbox.connected(ShoeWorker(build_shoe(config.shoe), barcodes_for(config.shoe), inbox.outlet)):
        click.echo(f"Draw all {whole} cards through the shoe, then wait {idle:g} s or press Ctrl-C.", err=True)
        with (
            suppress(KeyboardInterrupt),
            click.progressbar(length=whole, show_pos=True, hidden=not sys.stderr.isatty(), file=sys.stderr) as bar,
        ):
            while observation := inbox.take(idle if count.begun else None):
                count.hear(observation)
                bar.update(count.drawn - bar.pos)
    click.echo("\n".join(count.report()))
    sys.exit(0 if count.proved_whole else 1)
