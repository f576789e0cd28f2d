"""A table's wall clock through its steps, so that a past moment keeps the time that it had on the video."""

from bisect import bisect_right
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from controller.errors import InputError
from controller.journal.reader import open_journal
from controller.journal.timeline import Timeline, stepped, wall_at
from controller.trace.lines import Clock, Table

STEPS_KEPT = 100


class Clocks:
    def __init__(self, first: Clock) -> None:
        self._steps = [first]

    def add(self, clock: Clock) -> bool:
        """They may come in any order. Says whether this one was news."""
        place = bisect_right(self._steps, clock.t, key=lambda each: each.t)
        if place and not stepped(self._steps[place - 1], clock):
            return False
        self._steps.insert(place, clock)
        del self._steps[:-STEPS_KEPT]
        return True

    def wall(self, t: float) -> datetime:
        return Timeline(self._steps).wall(t)

    def listed(self) -> list[dict[str, float]]:
        return [{"t": clock.t, "local_start": local_start(clock)} for clock in self._steps]


def clock_of(table: Table) -> Clock:
    wall = table.clock(table.t)
    return Clock(table.t, wall.replace(tzinfo=wall.tzinfo or UTC))


def local_start(clock: Clock) -> float:
    """What it would have shown when `t` was 0, as seconds since 1970 with no time zone."""
    return wall_at(clock, 0).replace(tzinfo=UTC).timestamp()


def clocks_in(path: Path | None) -> list[Clock]:
    """Nothing if the journal cannot be read, which whoever writes it reports."""
    if path:
        with suppress(InputError), open_journal(path) as journal:
            start = journal.span[0]
            return [Clock(start, journal.timeline.wall(start)), *journal.filed(Clock, since=start)]
    return []
