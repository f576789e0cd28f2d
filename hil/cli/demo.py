"""`pitwatch-rig demo`."""

import os
import shlex
import socket
from contextlib import suppress
from functools import partial
from pathlib import Path

import click

from hil.acts import Mistake
from hil.bench.bench import Bench, open_bench
from hil.bench.fitting import Fitting
from hil.bench.floor import Floor, login_of, open_floor
from hil.bench.screen import PERSON, name_dealer, screen_link, screen_token
from hil.bench.table_files import TableSpec
from hil.bench.wiring import VirtualWiring
from hil.errors import RigError
from hil.faults import Happening
from hil.product import Event, pitwatch_command
from hil.simulation import Shift, chip_stock, play
from hil.tasks import run_until_stopped, side_by_side
from hil.wires.tcp import HOST

SHIFT = Shift(players=3, fault_rate=0.5, first_fault="dealer-hit-17")


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8421, show_default=True, help="0 picks a free one.")
@click.option("--tables", type=click.IntRange(1, 24), default=1, help="Several make a floor, which needs Mosquitto.")
def demo(port: int, tables: int) -> None:
    """Watch simulated tables, whose dealers make mistakes, on the pit screen."""
    _check_free(port)
    with suppress(click.Abort):
        run_until_stopped(_play_table(port) if tables == 1 else _play_floor(port, tables))
    with suppress(OSError):  # the terminal may have gone
        click.echo("\nStopped.")


def _check_free(port: int) -> None:
    try:
        socket.create_server((HOST, port)).close()
    except OSError as error:
        raise RigError(
            f"The pit screen cannot use port {port}: {os.strerror(error.errno or 0)}. "
            "Choose another with --port, or use --port 0 for any free one."
        ) from error


async def _play_table(port: int) -> None:
    async with open_bench(TableSpec(SHIFT, Fitting(), chip_stock(SHIFT), screen_port=port), VirtualWiring()) as bench:
        await _invite(bench.controller.url, bench.config, "The table is simulated, and its dealer makes")
        await _deal(bench, "", "D101")


async def _play_floor(port: int, tables: int) -> None:
    names = [f"BJ{number:02}" for number in range(1, tables + 1)]
    async with open_floor(names, port) as floor:
        await _invite(floor.pit.url, floor.config, "The tables are simulated, and their dealers make")
        await side_by_side(*(_join(floor, name, place) for place, name in enumerate(names)))


async def _join(floor: Floor, name: str, place: int) -> None:
    """The first table errs at once, and the others seldom enough for most of the floor to be calm."""
    shift = Shift(seed=place + 1, players=2 + place % 5, fault_rate=0.1) if place else SHIFT
    table = TableSpec(shift, Fitting(id=name), chip_stock(shift), broker=floor.broker.section(login_of(name)))
    async with open_bench(table, VirtualWiring()) as bench:
        await _deal(bench, f"{name}  ", f"D{101 + place}")


async def _invite(url: str, config: Path, who: str) -> None:
    again = shlex.join([pitwatch_command(), "staff", "--config", str(config), "link", PERSON])
    click.echo(f"Pit screen: {click.style(await screen_link(url, config), bold=True)}")
    click.echo(f"The link signs in once. For another ending to it: {again}")
    click.echo(f"{who} mistakes on purpose. Ctrl-C stops.\n")


async def _deal(bench: Bench, label: str, dealer: str) -> None:
    await name_dealer(bench.controller.url, await screen_token(bench.config), bench.spec.fitting.id, dealer)
    bench.controller.on_event = partial(_tell_alert, label)
    await bench.play((act for played in play(bench.spec.shift) for act in played.acts), partial(_tell_mistake, label))


def _tell_mistake(label: str, act: Happening) -> None:
    if isinstance(act, Mistake):
        click.echo(f"{label}{click.style('Mistake', fg='yellow')}  {act.story}")


def _tell_alert(label: str, event: Event) -> None:
    if event.get("kind") == "violation":
        click.echo(f"{label}{click.style('Alert', fg='red')}    {event['code']}: {event['message']}")
