"""What history lists, newest first. Each kind knows the words and boxes that find it, and how it is sent."""

from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter
from types import UnionType
from typing import NamedTuple, get_args

import msgspec

from controller.journal import history
from controller.journal.history import FINDINGS, Alert
from controller.journal.reader import Journal
from controller.journal.records import Entry, filed_at, kind_of
from controller.judge.findings import RoundResult, Unverified, Violation, Warned
from controller.pit.alerts import Json
from controller.trace.lines import Acknowledge, Action, Resolve, VoidRound

_WORDS = ("code", "title", "message", "section", "reason", "why", "uid", "flag")


def _words(thing: object) -> str:
    return "\n".join([getattr(thing, name, "") for name in _WORDS])


def _as_filed(filed: Entry | Alert) -> Json:
    fields: Json = msgspec.to_builtins(filed.finding)
    return fields | {"id": filed.id, "dealer": filed.dealer}


class FindingRow(NamedTuple):
    filed: Entry | Alert

    @property
    def t(self) -> float:
        return self.filed.finding.t

    def people(self) -> str:
        return self.filed.dealer

    def words(self) -> str:
        return _words(self.filed.finding)

    def concerns(self, box: int) -> bool:
        return getattr(self.filed.finding, "box", None) == box

    def is_in(self, state: str) -> bool:
        alert = self.filed
        return isinstance(alert, Alert) and state in (alert.state, alert.resolved and alert.resolved.outcome)

    def fields(self) -> Json:
        if not isinstance(alert := self.filed, Alert):
            return _as_filed(alert)
        correction = alert.corrected.finding if alert.corrected else None
        fate = {"correction": correction, "acknowledged": alert.acknowledged, "resolved": alert.resolved}
        known = {name: msgspec.to_builtins(value) for name, value in fate.items() if value}
        return _as_filed(alert) | {"state": alert.state} | known


class RoundRow(NamedTuple):
    """One for each round of which anything was said, though it was voided, lost or judged twice."""

    t: float  # its first card, by which dates find it and its replay names it
    entries: list[Entry]  # newest first
    resolved: dict[int, Resolve]

    def people(self) -> str:
        return self.entries[0].dealer

    def words(self) -> str:
        return "\n".join([_words(entry.finding) for entry in self.entries])

    def concerns(self, box: int) -> bool:
        """With no result its boxes are unknown, so it may."""
        named = [getattr(each.finding, "net", [getattr(each.finding, "box", None)]) for each in self.entries]
        return any(box in boxes for boxes in named) or not self._of(RoundResult)

    def fields(self) -> Json:
        alerts = [_as_filed(entry) | self._outcome(entry) for entry in reversed(self._of(Violation | Warned))]
        if results := self._of(RoundResult):
            return _as_filed(results[0]) | {"alerts": alerts}
        last = self.entries[0]
        doubts = [entry.finding.message for entry in self.entries if isinstance(entry.finding, Unverified)]
        blank = RoundResult(t=last.finding.t, round_start=self.t, net={}, verified=[])
        return _as_filed(Entry(last.id, blank, last.dealer)) | {"alerts": alerts, "message": " ".join(doubts[::-1])}

    def _of(self, kind: type | UnionType) -> list[Entry]:
        return [entry for entry in self.entries if isinstance(entry.finding, kind)]

    def _outcome(self, alert: Entry) -> Json:
        return {"outcome": self.resolved[alert.id].outcome} if alert.id in self.resolved else {}


class ActionRow(NamedTuple):
    action: Action
    journal: Journal

    @property
    def t(self) -> float:
        return self.action.t

    def people(self) -> str:
        return f"{self.action.by}\n{getattr(self.action, 'dealer', '')}"

    def words(self) -> str:
        alert = self._alert()
        return f"{kind_of(type(self.action))}\n{_words(self.action)}\n{_words(alert and alert.finding)}"

    def concerns(self, box: int) -> bool:
        return (alert := self._alert()) is not None and FindingRow(alert).concerns(box)

    def fields(self) -> Json:
        fields: Json = msgspec.to_builtins(self.action)
        if alert := self._alert():
            return fields | {"subject": _as_filed(alert), "round_start": alert.finding.round_start}
        if isinstance(self.action, VoidRound) and (voided := history.round_at(self.journal, self.t)):
            return fields | {"round_start": voided.start}
        return fields

    def _alert(self) -> Entry | None:
        return self.journal.alert(self.action.alert) if isinstance(self.action, Acknowledge | Resolve) else None


Row = FindingRow | RoundRow | ActionRow


def rows_of(show: str, journal: Journal, since: float, until: float) -> Iterator[Row]:
    if show == "alerts":
        return map(FindingRow, history.alerts(journal, since, until))
    if show == "unverified":
        return map(FindingRow, journal.entries(Unverified, since=since, until=until, newest_first=True))
    if show == "rounds":
        return _rounds(journal, since, until)
    actions = journal.filed(*get_args(Action), since=since, until=until, newest_first=True)
    return (ActionRow(action, journal) for action in actions)


def _rounds(journal: Journal, since: float, until: float) -> Iterator[RoundRow]:
    resolved = history.first_words(journal, Resolve, since)
    entries = journal.entries(*FINDINGS, since=since, until=until, newest_first=True)
    in_rounds = (entry for entry in entries if entry.finding.round_start is not None)
    for _, group in groupby(in_rounds, key=attrgetter("finding.round_start")):
        of_one = list(group)
        yield RoundRow(filed_at(of_one[0].finding), of_one, resolved)
