"""`pitwatch init`."""

from pathlib import Path

import click

from controller.technician.probing import find_devices
from controller.technician.starter import MOST_BOXES, refuse_to_replace, write_starter

INSTALLED_CONFIG, INSTALLED_DATA = Path("/etc/pitwatch"), Path("/var/lib/pitwatch")


@click.command()
@click.argument("path", metavar="[FILE]", type=click.Path(path_type=Path), default="table.toml")
@click.option("--boxes", type=click.IntRange(1, MOST_BOXES), default=7, show_default=True, help="How many it has.")
@click.option("--port", "ports", multiple=True, metavar="PATH", help="Search only this serial port. Repeat it.")
@click.option("--no-search", is_flag=True, help="Open no device, and leave the ports to be filled in.")
@click.option("--seconds", type=click.FloatRange(0), default=20, show_default=True, help="How long to wait for a card.")
@click.option(
    "--data",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help=f"Where the journal and registers go.  [default: beside FILE; {INSTALLED_DATA} for {INSTALLED_CONFIG}]",
)
def init(path: Path, boxes: int, ports: tuple[str, ...], no_search: bool, seconds: float, data: Path | None) -> None:
    """Write a table's config from the devices that are plugged in.

    FILE is table.toml unless you name one, and is never overwritten. Stop the controller first.
    """
    refuse_to_replace(path)
    usual = INSTALLED_DATA if path.resolve().parent == INSTALLED_CONFIG else Path()
    named = list(dict.fromkeys(str(Path(port).absolute()) for port in ports))
    found = [] if no_search else find_devices(named, seconds, click.echo)
    missing = write_starter(path, data.absolute() if data else usual, found, boxes)
    todo = "".join(f", the {device}'s port" for device in missing)
    click.echo(f"Wrote {path}. Fill in [table]{todo} and [gpio], then run: pitwatch doctor --config {path}")
