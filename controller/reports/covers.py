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
    until, latest = bounds(covers)[1], max(cover.last for cover in covers)
    late: dict[str, datetime] = {}
    together: dict[str, datetime] = {}
    stopped: list[dict[str, datetime]] = []  # while others ran on, so none may be lost in a crowd
    for table, own in _by_table(covers):
        first, last = own[0].first, max(cover.last for cover in own)
        if (first - bounds(own)[0]).total_seconds() >= 1:
            late[table] = first
        if (until - last).total_seconds() < (1 if own[0].until else MOST_BEHIND):
            continue
        if (latest - last).total_seconds() < MOST_BEHIND:
            together[table] = last
        else:
            stopped.append({table: last})
    if late:
        yield f"{_journals('begin', late, covers)}; nothing earlier is in this report."
    for times in filter(None, [together, *stopped]):
        yield f"{_journals('end', times, covers)}; no later time is known to have been monitored."


def _journals(verb: str, times: dict[str, datetime], covers: Sequence[Cover]) -> str:
    first, last = (f"{moment:%F %T}" for moment in (min(times.values()), max(times.values())))
    if len(times) == 1:
        return f"The journal of table {next(iter(times))} {verb}s at {first}"
    every = len(times) == len({cover.table for cover in covers})
    tables = f"all {len(times)} tables" if every else f"tables {', '.join(times)}"
    when = f"at {first}" if first == last else f"between {first} and {last} ({max(times, key=times.__getitem__)} last)"
    return f"The journals of {tables} {verb} {when}"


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
