"""Rounds, alerts, overrides and unwatched time. They are worked out from the chained records, never stored apart."""

from collections.abc import Iterator
from itertools import pairwise
from math import inf, nextafter
from typing import Literal, TypeVar, get_args

from msgspec import Struct, field

from controller.journal.reader import Journal
from controller.journal.records import Entry, filed_at
from controller.judge.findings import Corrected, Finding, RoundResult, Violation, Warned
from controller.trace.lines import Acknowledge, Action, Gap, Resolve
from drivers.observations import DeviceStatus

A = TypeVar("A", Acknowledge, Resolve)

FINDINGS = get_args(Finding)


class PlayedRound(Struct, gc=False):
    start: float  # its first card
    end: float  # when its results were stated or it was given up, and no later than the next round's start
    dealer: str
    net: dict[int, int] = field(default_factory=dict)  # empty when no result was stated
    verified: list[int] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)  # its other findings


class Alert(Struct):
    id: int
    finding: Violation | Warned
    dealer: str
    corrected: Entry | None = None  # it was seen to be put right on the felt
    acknowledged: Acknowledge | None = None
    resolved: Resolve | None = None

    @property
    def state(self) -> Literal["open", "acknowledged", "resolved"]:
        return "resolved" if self.resolved else "acknowledged" if self.acknowledged else "open"


class Outage(Struct):
    start: float
    end: float
    device: str = ""  # empty when the controller itself was down, and nothing at all was watched
    sources: tuple[str, ...] = ()


def rounds(journal: Journal, since: float = -inf, until: float = inf) -> list[PlayedRound]:
    """The rounds that began in the span, and of which anything has been said."""
    found: list[PlayedRound] = []
    for entry in journal.entries(*FINDINGS, since=since, until=until):
        finding = entry.finding
        if (start := finding.round_start) is None:
            continue
        if not found or found[-1].start != start:
            found.append(PlayedRound(start, start, entry.dealer))
        played = found[-1]
        if not played.net:
            played.end = finding.t
        if type(finding) is RoundResult:  # a later one, after a card was entered, replaces the first
            played.net, played.verified = finding.net, finding.verified
        else:
            played.entries.append(entry)
    for played, following in pairwise(found):
        played.end = min(played.end, following.start)
    return found


def round_at(journal: Journal, t: float) -> PlayedRound | None:
    """The last round that began before `t`."""
    starts = (entry.finding.round_start for entry in journal.entries(*FINDINGS, until=t, newest_first=True))
    start = next((start for start in starts if start is not None), None)
    return None if start is None else rounds(journal, start, round_after(journal, t, default=t) + 1e-3)[0]


def round_after(journal: Journal, t: float, default: float) -> float:
    """The start of the first round from `t` on."""
    starts = (entry.finding.round_start for entry in journal.entries(*FINDINGS, since=t))
    return next((start for start in starts if start is not None), default)


def alerts(journal: Journal, since: float = -inf, until: float = inf) -> Iterator[Alert]:
    """Violations and warnings, newest first, each with what has become of it. The first word on one stands."""
    return _alerts(journal, since, until, first_words(journal, Resolve, since))


def unresolved_alerts(journal: Journal) -> list[Alert]:
    """Oldest first. No alert before the first of them is read."""
    resolved = first_words(journal, Resolve, -inf)
    oldest = min((t for number, t in journal.alert_times() if number not in resolved), default=inf)
    return [alert for alert in _alerts(journal, oldest, inf, resolved) if not alert.resolved][::-1]


def first_words(journal: Journal, kind: type[A], since: float) -> dict[int, A]:
    return {each.alert: each for each in journal.filed(kind, since=since, newest_first=True)}


def _alerts(journal: Journal, since: float, until: float, resolved: dict[int, Resolve]) -> Iterator[Alert]:
    acknowledged = first_words(journal, Acknowledge, since)
    corrections: dict[tuple[object, ...], Entry] = {}
    for entry in journal.entries(Violation, Warned, Corrected, since=since, until=until, newest_first=True):
        finding = entry.finding
        if isinstance(finding, Corrected):
            corrections[_matter(finding)] = entry
        elif isinstance(finding, Violation | Warned):
            corrected = corrections.pop(_matter(finding), None) if isinstance(finding, Violation) else None
            yield Alert(entry.id, finding, entry.dealer, corrected, acknowledged.get(entry.id), resolved.get(entry.id))


def alerts_filed_at(journal: Journal, t: float) -> Iterator[Alert]:
    return alerts(journal, t, nextafter(t, inf))


def alert_numbered(journal: Journal, number: int) -> Alert | None:
    entry = journal.alert(number)
    of_its_round = alerts_filed_at(journal, filed_at(entry.finding)) if entry else ()
    return next((alert for alert in of_its_round if alert.id == number), None)


def _matter(finding: Violation | Corrected) -> tuple[object, ...]:
    return finding.round_start, finding.code, finding.box


def actions(journal: Journal, since: float = -inf, until: float = inf) -> list[Action]:
    return list(journal.filed(*get_args(Action), since=since, until=until))


def outages(journal: Journal, since: float = -inf, until: float = inf) -> list[Outage]:
    """Each time that the controller was down or a device gave no evidence, cut to the span. They may overlap."""
    segment = journal.segment_at(since)
    lost = {name: status for name, status in journal.standing(segment).failing.items() if status.sources}
    found: list[Outage] = []

    def mend(device: str, t: float) -> None:
        if status := lost.pop(device, None):
            found.append(Outage(status.t, t, device, status.sources))

    lines: Iterator[DeviceStatus | Gap] = journal.filed(DeviceStatus, Gap, since=segment.t)
    for line in lines:
        if isinstance(line, Gap):
            found.append(Outage(line.since, line.t))
            for device in list(lost):
                mend(device, line.since)
        elif line.ok or not line.sources:
            mend(line.device, line.t)
        else:
            lost.setdefault(line.device, line)
    for device in list(lost):
        mend(device, journal.span[1])
    for outage in found:
        outage.start, outage.end = max(outage.start, since), min(outage.end, until)
    return sorted((outage for outage in found if outage.start < outage.end), key=lambda outage: outage.start)
