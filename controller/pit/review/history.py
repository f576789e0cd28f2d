"""Rows of history from any number of tables, newest first."""

from collections.abc import Iterator
from datetime import datetime
from heapq import nlargest
from itertools import islice
from pathlib import Path
from typing import get_args

import msgspec

from controller.errors import InputError
from controller.journal import history
from controller.journal.history import Alert
from controller.journal.reader import DamagedError, EmptyError, Journal, open_journal
from controller.journal.records import Entry, kind_of
from controller.judge.findings import Finding, RoundResult, Unverified
from controller.pit.alerts import Json
from controller.pit.review.questions import History
from controller.reports.period import Period, between
from controller.trace.lines import Action

Found = Alert | Entry | Action

LONGEST_ROUND = 900.0  # seconds; findings are filed by the start of their round, and listed by their own time
_FINDINGS: dict[str, type[Finding]] = {"unverified": Unverified, "rounds": RoundResult}
_SEARCHED = ("code", "title", "message", "section", "reason", "why", "uid", "flag")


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
    found = _narrowed(question, _everything(question.show, journal, since, until))
    return (row | {"time": journal.timeline.wall(row["t"])} for row in map(_row, islice(found, question.limit + 1)))


def _everything(show: str, journal: Journal, since: float, until: float) -> Iterator[Found]:
    if show == "alerts":
        return history.alerts(journal, since, until)
    if show == "actions":
        return journal.filed(*get_args(Action), since=since, until=until, newest_first=True)
    return journal.entries(_FINDINGS[show], since=since, until=until, newest_first=True)


def _narrowed(question: History, found: Iterator[Found]) -> Iterator[Found]:
    if person := question.person.strip().casefold():
        found = (each for each in found if _holds(person, each, ("dealer", "by")))
    if box := question.box:
        found = (each for each in found if box in getattr(core := _core(each), "net", [getattr(core, "box", None)]))
    if state := question.state:
        found = (each for each in found if isinstance(each, Alert) and state in _states(each))
    if text := question.text.strip().casefold():
        found = (each for each in found if _holds(text, _core(each), _SEARCHED) or text in _type_of(each))
    return found


def _core(found: Found) -> Finding | Action:
    return found.finding if isinstance(found, Alert | Entry) else found


def _type_of(found: Found) -> str:
    return "" if isinstance(found, Alert | Entry) else kind_of(type(found))


def _holds(wanted: str, whole: object, fields: tuple[str, ...]) -> bool:
    return wanted in "\n".join([getattr(whole, name, "") for name in fields]).casefold()


def _states(alert: Alert) -> tuple[str, ...]:
    return (alert.state, alert.resolved.outcome) if alert.resolved else (alert.state,)


def _row(found: Found) -> Json:
    row: Json = msgspec.to_builtins(_core(found))
    if isinstance(found, Alert | Entry):
        row |= {"id": found.id, "dealer": found.dealer}
    if isinstance(found, Alert):
        correction = found.corrected.finding if found.corrected else None
        fate = {"correction": correction, "acknowledged": found.acknowledged, "resolved": found.resolved}
        row |= {"state": found.state} | {name: msgspec.to_builtins(value) for name, value in fate.items() if value}
    return row
