"""Rows of history from any number of tables, newest first."""

from collections.abc import Iterator
from datetime import datetime
from heapq import nlargest
from itertools import islice
from pathlib import Path

from controller.errors import InputError
from controller.journal.reader import DamagedError, EmptyError, Journal, open_journal
from controller.pit.alerts import Json
from controller.pit.review.questions import History
from controller.pit.review.rows import FindingRow, Row, rows_of
from controller.reports.period import Period, between

LONGEST_ROUND = 900.0  # seconds; findings are filed by the start of their round, and listed by their own time


def look_up(question: History, journals: dict[str, str]) -> Json:
    """`unread` names each journal that could not be read, since its rows are missing."""
    if question.state and question.show != "alerts":
        raise InputError("state: only alerts have one")
    rows: list[Json] = []
    unread = []
    for table, path in journals.items():
        to_beat = rows[-1]["time"] if len(rows) > question.limit else None
        try:
            with open_journal(Path(path)) as journal:
                found = [row | {"table": table} for row in _newest(question, journal, to_beat)]
        except (DamagedError, EmptyError):
            unread.append(table)
        else:
            rows = nlargest(question.limit + 1, rows + found, key=lambda row: row["time"])
    return {"rows": rows[: question.limit], "more": len(rows) > question.limit, "unread": unread}


def period_of(since: str | None, until: str | None, journal: Journal) -> Period:
    return between(since, until, datetime.now(journal.timeline.wall(journal.span[1]).tzinfo))


def _newest(question: History, journal: Journal, to_beat: datetime | None) -> Iterator[Json]:
    since, until = period_of(question.since, question.until, journal).on(journal.timeline)
    if to_beat:
        since = max(since, journal.timeline.t_at(to_beat) - LONGEST_ROUND)
    found = _narrowed(question, rows_of(question.show, journal, since, until))
    return (row.fields() | {"time": journal.timeline.wall(row.t)} for row in islice(found, question.limit + 1))


def _narrowed(question: History, rows: Iterator[Row]) -> Iterator[Row]:
    if person := question.person.strip().casefold():
        rows = (row for row in rows if person in row.people().casefold())
    if box := question.box:
        rows = (row for row in rows if row.concerns(box))
    if state := question.state:
        rows = (row for row in rows if isinstance(row, FindingRow) and row.is_in(state))
    if text := question.text.strip().casefold():
        rows = (row for row in rows if text in row.words().casefold())
    return rows
