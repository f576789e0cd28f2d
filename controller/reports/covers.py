"""How much of a report's period its journals cover."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import combinations
from typing import NamedTuple

from controller.reports.summary import Lapse

NO_JOURNAL = "Not in the journals given"
MOST_BEHIND = 120.0  # seconds by which the journal of one running table may trail another's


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


def bounds(covers: Sequence[Cover]) -> tuple[datetime, datetime]:
    """The period that was asked for, with an open end closed where the journals stop."""
    return min(each.since or each.first for each in covers), max(each.until or each.last for each in covers)


def _by_table(covers: Sequence[Cover]) -> Iterator[tuple[str, list[Cover]]]:
    for table in sorted({cover.table for cover in covers}):
        yield table, sorted((cover for cover in covers if cover.table == table), key=lambda cover: cover.first)


def short_journals(covers: Sequence[Cover]) -> Iterator[str]:
    """Outside its journals a table may not have existed, or the time may not have come, so it is named, not summed."""
    until = bounds(covers)[1]
    for table, own in _by_table(covers):
        first, last = own[0].first, max(cover.last for cover in own)
        if (first - bounds(own)[0]).total_seconds() >= 1:
            yield f"The journal of table {table} begins at {first:%F %T}; nothing earlier is in this report."
        if (until - last).total_seconds() >= (1 if own[0].until else MOST_BEHIND):
            yield f"The journal of table {table} ends at {last:%F %T}; no later time is known to have been monitored."


def overlapping_journals(covers: Sequence[Cover]) -> Iterator[str]:
    for one, other in combinations(covers, 2):
        if one.overlaps(other):
            yield f"{one.name} and {other.name} cover table {one.table} at the same time, so play may be counted twice."


def unrecorded_lapses(covers: Sequence[Cover]) -> Iterator[Lapse]:
    """The parts of the period that lie between a table's journals."""
    for table, own in _by_table(covers):
        since, until = bounds(own)
        reached = max(since, own[0].first)
        for cover in own:
            if (seconds := (min(cover.first, until) - reached).total_seconds()) >= 1:
                yield Lapse(reached, seconds, table, NO_JOURNAL, True)
            reached = max(reached, cover.last)
