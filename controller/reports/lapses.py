"""The times that were not monitored, and why."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from math import inf
from typing import NamedTuple

from controller.journal.history import outages
from controller.journal.reader import Journal
from controller.reports.summary import Lapse
from controller.trace.lines import CloseTable, OpenTable

CONTROLLER_DOWN = "Controller down"
NO_JOURNAL = "Not in the journals given"


class Cover(NamedTuple):
    """What one journal holds, beside what was asked of it."""

    name: str
    table: str
    key: str
    first: datetime
    last: datetime
    since: datetime | None
    until: datetime | None

    @property
    def meets_period(self) -> bool:
        return (self.until is None or self.first < self.until) and (self.since is None or self.since <= self.last)

    def overlaps(self, other: "Cover") -> bool:
        return self.table == other.table and max(self.first, other.first) < min(self.last, other.last)


def recorded_lapses(journal: Journal, table: str, since: float, until: float) -> Iterator[Lapse]:
    closures = list(_closures(journal, since, until))
    for outage in outages(journal, since, until):
        closed = sum(max(min(end, outage.end) - max(start, outage.start), 0.0) for start, end in closures)
        cause = f"Device down: {outage.device}" if outage.device else CONTROLLER_DOWN
        start, seconds = journal.timeline.wall(outage.start), outage.end - outage.start
        yield Lapse(start, seconds, table, cause, not outage.device, closed)


def _closures(journal: Journal, since: float, until: float) -> Iterator[tuple[float, float]]:
    segment = journal.segment_at(since)
    closed = journal.standing(segment).closed
    lines: Iterator[CloseTable | OpenTable] = journal.filed(CloseTable, OpenTable, since=segment.t, until=until)
    for line in lines:
        if isinstance(line, CloseTable):
            closed = closed or line
        elif closed:
            yield closed.t, line.t
            closed = None
    if closed:
        yield closed.t, inf


def bounds(covers: Sequence[Cover]) -> tuple[datetime, datetime]:
    """The period that was asked for, with an open end closed where the journals stop."""
    return min(each.since or each.first for each in covers), max(each.until or each.last for each in covers)


def _by_table(covers: Sequence[Cover]) -> Iterator[tuple[str, list[Cover]]]:
    for table in sorted({cover.table for cover in covers}):
        yield table, sorted((cover for cover in covers if cover.table == table), key=lambda cover: cover.first)


def late_beginnings(covers: Sequence[Cover]) -> Iterator[str]:
    """Before its first record a table may not have existed, so that time is named and not summed."""
    for table, own in _by_table(covers):
        if (own[0].first - bounds(own)[0]).total_seconds() >= 1:
            yield f"The journal of table {table} begins at {own[0].first:%F %T}; nothing earlier is in this report."


def unrecorded_lapses(covers: Sequence[Cover]) -> Iterator[Lapse]:
    """The parts of the period that lie between or after a table's journals."""
    for table, own in _by_table(covers):
        since, until = bounds(own)
        reached = max(since, own[0].first)
        for first, last in [*((cover.first, cover.last) for cover in own), (until, until)]:
            if (seconds := (min(first, until) - reached).total_seconds()) >= 1:
                yield Lapse(reached, seconds, table, NO_JOURNAL, True)
            reached = max(reached, last)


def seconds_in(lapses: Iterable[Lapse]) -> float:
    """Summed over tables. A time when two devices of one table were down counts once."""
    total = 0.0
    reached: dict[str, float] = {}
    for lapse in sorted(lapses, key=lambda lapse: lapse.start):
        start = lapse.start.timestamp()
        before = max(reached.get(lapse.table, start), start)
        reached[lapse.table] = max(before, start + lapse.seconds)
        total += reached[lapse.table] - before
    return total
