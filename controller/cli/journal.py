"""`pitwatch journal`: verifies, exports and replays a table's journal."""

import os
import re
import sys
from itertools import chain, islice
from math import inf
from pathlib import Path

import click
import msgspec

from controller.cli.moments import parse_moment
from controller.errors import InputError
from controller.journal.history import PlayedRound, round_at
from controller.journal.reader import DamagedError, Journal, open_journal
from controller.journal.records import filed_at
from controller.journal.renumbering import spelt_out
from controller.journal.replay import header, replay

file_argument = click.argument("path", metavar="FILE", type=click.Path(dir_okay=False, path_type=Path))


@click.group()
def journal() -> None:
    """Verify, export or replay a table's journal, also while its controller runs."""


@journal.command()
@file_argument
@click.option("--key", "keys", metavar="HEX|FILE", multiple=True, help="The table's public key, from `journal key`.")
def verify(path: Path, keys: tuple[str, ...]) -> None:
    """Check every record. Exits with 0 if all are intact, 1 if any is not, and 2 for input that cannot be used."""
    from controller.journal.verify import Audit, TamperedError  # signatures are slow to import

    trusted = [_public_key(key) for key in keys]
    try:
        with open_journal(path) as opened:
            audit = Audit(opened, trusted)
            start, end = (f"{opened.timeline.wall(t):%Y-%m-%d %H:%M:%S %z}" for t in opened.span)
    except (TamperedError, DamagedError) as error:
        click.echo(f"NOT INTACT. {error}")
        sys.exit(1)
    click.echo(f"Intact: records {audit.first:,} to {audit.last:,}, from {start} to {end}.")
    click.echo(f"Signed up to record {audit.signed:,} with the key {' and then '.join(audit.keys)}.")
    if not trusted:
        click.echo("Without --key, a chain that was rewritten and signed with another key would pass too.")
    click.echo("Records cut off the end would not show: check that the journal ends when it should.")


def _public_key(given: str) -> str:
    text = given.strip()
    if not re.fullmatch("[0-9a-fA-F]{64}", text):
        try:
            with Path(given).open(encoding="utf-8-sig", errors="replace") as file:
                text = file.read(1000).strip()
        except OSError:
            text = ""
    if not re.fullmatch("[0-9a-fA-F]{64}", text):
        raise InputError("--key: expected the 64 hexadecimal digits from `pitwatch journal key`, or a file of them")
    return text.lower()


@journal.command()
@file_argument
def key(path: Path) -> None:
    """Print the public half of the key beside a journal. Keep it away from the table, for `verify --key`."""
    from controller.journal.keys import TableKey, key_path

    private = path if path.suffix == ".key" else key_path(path)
    if os.access(path, os.F_OK) and not private.exists():
        raise InputError(
            f"{path}: no key lies beside it. A copy cannot vouch for itself: run this on the table itself."
        )
    click.echo(TableKey.load(private).public)


@journal.command()
@file_argument
@click.option("--from", "since", metavar="TIME", help='In the table\'s local time, such as "2027-01-02 20:00".')
@click.option("--to", "until", metavar="TIME", help="Up to just before this time.")
def export(path: Path, since: str | None, until: str | None) -> None:
    """Write a trace to standard output. It holds every card, burnt ones included."""
    encoder = msgspec.json.Encoder()
    with open_journal(path) as opened:
        start = parse_moment(since, opened, "--from") if since else -inf
        end = parse_moment(until, opened, "--to") if until else inf
        if start >= end or start > opened.span[1] or end <= opened.span[0]:
            raise InputError(f"{path}: nothing lies between those times. {_extent(opened)}")
        settings, lines = replay(opened, start, end)
        everything = chain([header(opened, settings), settings], spelt_out(opened, lines))
        while some := list(islice(everything, 1000)):
            sys.stdout.buffer.write(encoder.encode_lines(some))


@journal.command()
@file_argument
@click.option("--at", metavar="TIME", help="The round in play at this local time, or the last one before it.")
@click.option("--alert", type=int, metavar="N", help="The round of the alert with this number.")
@click.option("--round", "start", type=float, metavar="T", help="The round with this `round_start`.")
@click.option("--json", "as_json", is_flag=True, help="Print the story as JSON, with the layout at each step.")
def show(path: Path, at: str | None, alert: int | None, start: float | None, as_json: bool) -> None:
    """Tell one round step by step: the latest, unless another is named."""
    from controller.journal.story import tell
    from controller.journal.telling import in_words

    if sum(choice is not None for choice in (at, alert, start)) > 1:
        raise InputError("give only one of --at, --alert and --round")
    with open_journal(path) as opened:
        story = tell(opened, _chosen_round(opened, at, alert, start))
    click.echo(msgspec.json.encode(story) if as_json else "\n".join(in_words(story)))


def _chosen_round(opened: Journal, at: str | None, alert: int | None, start: float | None) -> PlayedRound:
    t = opened.span[1] if start is None else start
    if at is not None:
        t = parse_moment(at, opened, "--at")
    elif alert is not None:
        if not (entry := opened.alert(alert)):
            raise InputError(f"{opened.path}: there is no alert {alert}")
        t = filed_at(entry.finding)
    # Times are shown cut to the second, so the round of 20:15:30 may have begun at 20:15:30.9.
    played = round_at(opened, t + 1) if t <= opened.span[1] else None
    if played is None:
        raise InputError(f"{opened.path}: no round is on record at that time. {_extent(opened)}")
    return played


def _extent(opened: Journal) -> str:
    start, end = map(opened.timeline.wall, opened.span)
    return f"The journal runs from {start:%Y-%m-%d %H:%M:%S} to {end:%Y-%m-%d %H:%M:%S}."
