"""`pitwatch-rig demo`."""

import os
import socket
from contextlib import suppress

import click

from hil.acts import Mistake
from hil.bench.bench import open_bench
from hil.bench.controller import Event
from hil.bench.fitting import Fitting
from hil.bench.screen import screen_link
from hil.bench.table_files import TableSpec
from hil.bench.wiring import VirtualWiring
from hil.errors import RigError
from hil.faults import Happening
from hil.simulation import Shift, chip_stock, play
from hil.tasks import run_until_stopped

SHIFT = Shift(players=3, fault_rate=0.5, first_fault="dealer-hit-17")


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8421, show_default=True, help="0 picks a free one.")
def demo(port: int) -> None:
    """Watch a simulated table, whose dealer makes mistakes, on the pit screen."""
    _check_free(port)
    with suppress(click.Abort):
        run_until_stopped(_play(TableSpec(SHIFT, Fitting(), chip_stock(SHIFT), screen_port=port)))
    with suppress(OSError):  # the terminal may have gone
        click.echo("\nStopped.")


def _check_free(port: int) -> None:
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError as error:
        raise RigError(
            f"The pit screen cannot use port {port}: {os.strerror(error.errno or 0)}. "
            "Choose another with --port, or use --port 0 for any free one."
        ) from error


async def _play(table: TableSpec) -> None:
    async with open_bench(table, VirtualWiring()) as bench:
        bench.controller.on_event = _tell_alert
        click.echo(f"Pit screen: {click.style(screen_link(bench.controller), bold=True)}")
        click.echo("The table is simulated, and its dealer makes mistakes on purpose. Ctrl-C stops.\n")
        await bench.play((act for played in play(table.shift) for act in played.acts), _tell_mistake)


def _tell_mistake(act: Happening) -> None:
    if isinstance(act, Mistake):
        click.echo(f"{click.style('Mistake', fg='yellow')}  {act.story}")


def _tell_alert(event: Event) -> None:
    if event.get("kind") == "violation":
        click.echo(f"{click.style('Alert', fg='red')}    {event['code']}: {event['message']}")
