"""`pitwatch doctor`."""

import sys
from pathlib import Path

import click

from controller.technician.checkup import Checkup, Result
from controller.technician.discovery import serial_ports, usb_readers

COLOURS = {"ok": "green", "FIX": "red", "try": "yellow"}


@click.command()
@click.option("--config", "config_path", type=click.Path(path_type=Path), metavar="FILE", help="The table to test.")
@click.option("--seconds", type=click.FloatRange(0.1), default=10, show_default=True, help="How long to watch it.")
@click.option("--faces", is_flag=True, help="Name each card drawn. Never with a shoe in play: it shows burnt cards.")
def doctor(config_path: Path | None, seconds: float, faces: bool) -> None:
    """Find devices, test a table's, and say what to fix.

    Stop the controller first. It exits with 1 when something needs fixing.
    """
    checkup = Checkup(config_path, lambda news: click.echo(f"  {news}"), faces=faces) if config_path else None
    for heading, found in (("Serial ports", serial_ports()), ("USB readers", usb_readers())):
        click.secho(heading, bold=True)
        click.echo("\n".join(f"  {line}" for line in found or ["none found"]))
    if not checkup:
        click.echo("\nTo test a table's devices, add --config FILE.")
        return
    click.secho(f"\nFor {seconds:g} s, or until Ctrl-C: draw a card, move a chip about, work each input", bold=True)
    checkup.watch(seconds)
    _sum_up(checkup.results())


def _sum_up(results: list[Result]) -> None:
    click.secho("\nResults", bold=True)
    for mark, text in results:
        click.echo(f"  {click.style(mark.ljust(3), fg=COLOURS[mark])}  {text}")
    marks = [result.mark for result in results]
    click.echo(f"\n{marks.count('FIX')} to fix, {marks.count('try')} for you to try, {marks.count('ok')} proved.")
    sys.exit(1 if "FIX" in marks else 0)
