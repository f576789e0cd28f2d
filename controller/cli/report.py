"""`pitwatch report`: sums up journals for a shift or any dates."""

import gc
import os
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

import click
import msgspec

from controller.errors import InputError
from controller.journal.reader import open_journal
from controller.reports.gather import gather
from controller.reports.period import Period, between, dated, shift
from controller.reports.sections import SECTIONS
from controller.reports.spreadsheet import as_csv, section_as_csv
from controller.reports.summary import Summary
from controller.reports.terminal import as_text, section_as_text

FORMATS = {".txt": "text", ".csv": "csv", ".html": "html", ".json": "json"}
FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.argument("journals", metavar="JOURNAL...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--date", metavar="DATE", help="One day or month: 2027-01-02, '2 Jan 2027', 2027-01, yesterday.")
@click.option("--shift", "hours", metavar="HOURS", help="Such as 22:00-06:00: the one begun on --date, or the latest.")
@click.option("--from", "since", metavar="WHEN", help="A date, with a time if you like.")
@click.option("--to", "until", metavar="WHEN", help="Likewise. A date with no time is included whole.")
@click.option(
    "--format", "form", type=click.Choice(list(FORMATS.values()), False), help="By default, as --output ends."
)
@click.option("--output", "-o", type=FILE, help="Write to this .html, .csv, .txt or .json file.")
@click.option("--only", type=click.Choice(list(SECTIONS), False), metavar="SECTION", help=f"{', '.join(SECTIONS)}.")
@click.option("--verbose", "-v", is_flag=True, help="Also list each violation and each unmonitored period.")
def report(
    journals: tuple[Path, ...],
    date: str | None,
    hours: str | None,
    since: str | None,
    until: str | None,
    form: str | None,
    output: Path | None,
    only: str | None,
    verbose: bool,
) -> None:
    """Report on journals, for a shift or any dates in the table's local time. With no dates, on all that they hold.

    A folder stands for each .journal file in it.
    """
    journals = tuple(journal for path in journals for journal in _journals_at(path))
    form = _form(form, output, journals)
    if only and form not in ("text", "csv"):
        raise InputError("--only gives one section as text or CSV, and not as HTML or JSON")
    period = _period(journals, date, hours, since, until)
    gc.disable()  # gathering makes no cycles, and searching a month of rounds for them is slow
    try:
        _deliver(_render(gather(journals, period), form, only, verbose), form, output)
    finally:
        gc.enable()


def _journals_at(path: Path) -> list[Path]:
    """A folder, such as the pit's store, stands for the journals in it."""
    if not (os.access(path, os.R_OK) and path.is_dir()):
        return [path]
    if not (found := sorted(path.glob("*.journal"))):
        raise InputError(f"{path}: this folder has no file that ends in .journal")
    return found


def _form(chosen: str | None, output: Path | None, journals: Sequence[Path]) -> str:
    """A slip after -o must not cost a journal or its key."""
    if output is None:
        return chosen or "text"
    if output.suffix.lower() not in FORMATS:
        raise InputError(f"{output}: a report's name must end in one of {', '.join(FORMATS)}")
    if output.resolve() in [journal.resolve() for journal in journals]:
        raise InputError(f"{output}: that is one of the journals, and a journal is never overwritten")
    return chosen or FORMATS[output.suffix.lower()]


def _period(
    journals: Sequence[Path], date: str | None, hours: str | None, since: str | None, until: str | None
) -> Period:
    if (date, hours) != (None, None) and (since, until) != (None, None):
        raise InputError("give either --date and --shift, or --from and --to")
    last_record = max(map(_last_record, journals))
    now = datetime.now(last_record.tzinfo)
    if hours is not None:
        return shift(hours, date, now, last_record)
    return between(since, until, now) if date is None else dated(date, now)


def _last_record(path: Path) -> datetime:
    with open_journal(path) as journal:
        return journal.timeline.wall(journal.span[1])


def _render(summary: Summary, form: str, only: str | None, lists: bool) -> str:
    if form == "html":
        from controller.reports.page import as_page  # the templates would slow the other forms

        return as_page(summary, lists)
    if form == "json":
        return msgspec.json.encode(summary).decode() + "\n"
    if only:
        return (section_as_csv if form == "csv" else section_as_text)(SECTIONS[only](summary))
    return as_csv(summary) if form == "csv" else as_text(summary, lists)


def _deliver(text: str, form: str, output: Path | None) -> None:
    if output is None:
        click.echo(text.encode(), nl=False)
        return
    try:
        output.write_bytes(text.encode("utf-8-sig" if form == "csv" else "utf-8"))  # Excel goes by the mark
    except OSError as error:
        raise InputError(f"{output}: cannot be written: {error.strerror}") from error
