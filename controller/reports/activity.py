"""Rounds and violations by the hour, day or month of the table's clock."""

from collections import Counter
from datetime import datetime, timedelta

from controller.reports.summary import Grain, Interval

_MOST_HOURS: dict[Grain, int] = {"hour": 48, "day": 92 * 24}


def hour_of(wall: datetime) -> int:
    return wall.toordinal() * 24 + wall.hour


def activity(rounds: Counter[int], violations: Counter[int]) -> tuple[Grain, list[Interval]]:
    """From counts by `hour_of`. Quiet intervals between the first and the last are included."""
    if not (hours := rounds.keys() | violations.keys()):
        return "hour", []
    first, last = min(hours), max(hours)
    grain: Grain = next((grain for grain, most in _MOST_HOURS.items() if last - first < most), "month")
    starts = sorted({_start(hour, grain) for hour in (*range(first, last, 1 if grain == "hour" else 24), last)})
    intervals = {start: Interval(start, 0, 0) for start in starts}
    for hour in hours:
        interval = intervals[_start(hour, grain)]
        interval.rounds += rounds[hour]
        interval.violations += violations[hour]
    return grain, list(intervals.values())


def _start(hour: int, grain: Grain) -> datetime:
    day = datetime.fromordinal(hour // 24)
    return day + timedelta(hours=hour % 24) if grain == "hour" else day if grain == "day" else day.replace(day=1)
