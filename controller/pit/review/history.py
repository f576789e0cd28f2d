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
from controller.journal.reader import DamagedError, EmptyError, Journal, open_journal
from controller.judge.findings import Finding, RoundResult, Unverified
from controller.pit.alerts import Json
from controller.pit.review.questions import History
from controller.reports.period import Period, between
from controller.trace.lines import Action

_FINDINGS: dict[str, type[Finding]] = {"unverified": Unverified, "rounds": RoundResult}
_SEARCHED = ("code", "title", "message", "section", "reason", "type", "why", "uid", "flag")


def look_up(question: History, journals: dict[str, str]) -> Json:
    """`unread` names each journal that could not be read, since its rows are missing."""
    rows: list[Json] = []
    unread = []
    for table, path in journals.items():
        try:
            with open_journal(Path(path)) as journal:
                found = [row | {"table": table} for row in _newest(question, journal)]
        except (DamagedError, EmptyError):
            unread.append(table)
        else:
            rows = nlargest(question.limit + 1, rows + found, key=lambda row: row["time"])
    return {"rows": rows[: question.limit], "more": len(rows) > question.limit, "unread": unread}


def period_of(since: str | None, until: str | None, journal: Journal) -> Period:
    return between(since, until, datetime.now(journal.timeline.wall(journal.span[1]).tzinfo))


def _newest(question: History, journal: Journal) -> Iterator[Json]:
    if question.state and question.show != "alerts":
        raise InputError("state: only alerts have one")
    since, until = period_of(question.since, question.until, journal).on(journal.timeline)
    rows = (row for row in _rows(question.show, journal, since, until) if _matches(question, row))
    return (row | {"time": journal.timeline.wall(row["t"])} for row in islice(rows, question.limit + 1))


def _rows(show: str, journal: Journal, since: float, until: float) -> Iterator[Json]:
    if show == "alerts":
        return map(_alert, history.alerts(journal, since, until))
    if show == "actions":
        return map(msgspec.to_builtins, journal.filed(*get_args(Action), since=since, until=until, newest_first=True))
    entries = journal.entries(_FINDINGS[show], since=since, until=until, newest_first=True)
    return (msgspec.to_builtins(each.finding) | {"id": each.id, "dealer": each.dealer} for each in entries)


def _alert(alert: history.Alert) -> Json:
    correction = alert.corrected.finding if alert.corrected else None
    fate = {"correction": correction, "acknowledged": alert.acknowledged, "resolved": alert.resolved}
    known = {"id": alert.id, "dealer": alert.dealer, "state": alert.state}
    row: Json = msgspec.to_builtins(alert.finding) | known
    return row | {name: msgspec.to_builtins(value) for name, value in fate.items() if value}


def _matches(question: History, row: Json) -> bool:
    return (
        _holds(question.person, row, ("dealer", "by"))
        and _holds(question.text, row, _SEARCHED)
        and question.box in (None, row.get("box"), *row.get("net", ()))
        and question.state in (None, row.get("state"), row.get("resolved", {}).get("outcome"))
    )


def _holds(wanted: str, row: Json, fields: tuple[str, ...]) -> bool:
    return any(wanted.strip().casefold() in row.get(name, "").casefold() for name in fields)
