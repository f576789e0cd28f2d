"""Turns `t` into the table's local time and back, through every recorded step of its clock."""

from bisect import bisect_right
from collections.abc import Sequence
from datetime import datetime, timedelta
from math import inf

from controller.trace.lines import Clock

CLOCK_STEP = 0.25  # seconds by which the wall clock must move before that counts as a step


def wall_at(clock: Clock, t: float) -> datetime:
    return clock.wall + timedelta(seconds=t - clock.t)


def stepped(last: Clock, now: Clock) -> bool:
    moved = abs((now.wall - wall_at(last, now.t)).total_seconds())
    return moved > CLOCK_STEP or now.wall.utcoffset() != last.wall.utcoffset()


class Timeline:
    def __init__(self, clocks: Sequence[Clock]) -> None:
        self._clocks = clocks
        self._starts = [clock.t for clock in clocks]

    def wall(self, t: float) -> datetime:
        return wall_at(self._clocks[max(bisect_right(self._starts, t) - 1, 0)], t)

    def t_at(self, wall: datetime) -> float:
        """When the table's clock first showed this time. A time with no zone is the table's own."""
        passed = []
        for clock, end in zip(self._clocks, [*self._starts[1:], inf], strict=True):
            t = clock.t + (wall.replace(tzinfo=wall.tzinfo or clock.wall.tzinfo) - clock.wall).total_seconds()
            if clock.t <= t < end:
                return t
            if t < clock.t:
                passed.append(t if clock is self._clocks[0] else clock.t)
        return passed[0]  # it is before the journal, or the clock jumped over it
