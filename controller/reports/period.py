"""The dates of a report, as people type them. They are in each table's own local time."""

import re
from contextlib import suppress
from datetime import datetime, time, timedelta
from math import inf
from typing import NamedTuple

from controller.errors import InputError
from controller.journal.timeline import Timeline

DAY = timedelta(days=1)
YEARS = range(1900, 3000)
_DAYS = ("%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")
_MONTHS = ("%Y %m", "%b %Y", "%B %Y")
_TIMES = ("%H:%M", "%H:%M:%S", "%H:%M:%S.%f", "%I%p", "%I:%M%p")
_DATE_AND_TIME = re.compile(r"(.+?)[ t](\d\d?(?::[\d:.]+ ?(?:[ap]m)?| ?[ap]m))(z|[+-]\d\d:?\d\d)?")


class Period(NamedTuple):
    """From `since` to just before `until`. An open end takes all that there is."""

    since: datetime | None = None
    until: datetime | None = None

    def on(self, timeline: Timeline) -> tuple[float, float]:
        return timeline.t_at(self.since) if self.since else -inf, timeline.t_at(self.until) if self.until else inf


def between(since: str | None, until: str | None, now: datetime) -> Period:
    """A date with no time is included whole, at either end. `now` is the table's."""
    start = moment(since, now) if since is not None else None
    end = _extent(until, now)[1] if until is not None else None
    if start and end:
        first, last = (each.replace(tzinfo=each.tzinfo or now.tzinfo) for each in (start, end))
        if last <= first:
            fault = "ends before it begins" if last < first else "is empty: it runs to just before its end"
            raise InputError(f"the period from {since!r} to {until!r} {fault}")
    return Period(start, end)


def moment(text: str, now: datetime) -> datetime:
    """A date with no time means its start."""
    return _extent(text, now)[0]


def dated(date: str, now: datetime) -> Period:
    return Period(*_whole(_tidy(date), now))


def shift(hours: str, date: str | None, now: datetime, last_record: datetime) -> Period:
    """The shift that began on `date`, or else the last that began before `last_record`."""
    ends = re.split(r" ?(?:-|\N{EN DASH}|to) ?", _tidy(hours))
    if len(ends) != 2:
        raise InputError(f"expected a shift such as 22:00-06:00 or 10pm-6am, found {hours[:40]!r}")
    start, end = map(_time_of_day, ends)
    day = datetime.combine((last_record - start).date(), time()) if date is None else _day(_tidy(date), now)
    return Period(day + start, day + start + ((end - start) % DAY or DAY))


def _tidy(text: str) -> str:
    return " ".join(text[:100].lower().split())


def _extent(text: str, now: datetime) -> tuple[datetime, datetime]:
    if _readings(_tidy(text).replace(" ", ""), _TIMES):
        raise InputError(f"a time needs its date, as in '{now:%Y-%m-%d} {_tidy(text)}'")
    if not (timed := _DATE_AND_TIME.fullmatch(_tidy(text))):
        return _whole(_tidy(text), now)
    date, clock, offset = timed.groups()
    instant = _day(date, now) + _time_of_day(clock)
    if offset:
        if not (zones := _readings(offset.upper(), ("%z",))):
            raise InputError(f"{offset!r} is not an offset from UTC")
        instant = instant.replace(tzinfo=zones[0].tzinfo)
    return instant, instant


def _day(date: str, now: datetime) -> datetime:
    day, following = _whole(date, now)
    if following - day != DAY:
        raise InputError(f"a time needs a day, and {date!r} is a month")
    return day


def _whole(date: str, now: datetime) -> tuple[datetime, datetime]:
    """The start of a day or a month, and of the next."""
    if date in ("today", "yesterday"):
        day = datetime.combine(now.date(), time()) - DAY * (date == "yesterday")
        return day, day + DAY
    words = re.sub(r"[-/., ]+|(?<=\d)(?:st|nd|rd|th)\b[, ]*", " ", date).strip()
    if len(days := _readings(words, _DAYS)) > 1:
        raise InputError(f"{date!r} could be either day: write {days[0]:%Y-%m-%d} or {days[1]:%Y-%m-%d}")
    if days:
        return days[0], days[0] + DAY
    if months := _readings(words, _MONTHS):
        return months[0], (months[0] + 31 * DAY).replace(day=1)
    raise InputError(f"expected a date such as 2027-01-02, 2 Jan 2027, 2027-01 or yesterday, found {date[:40]!r}")


def _time_of_day(text: str) -> timedelta:
    if text == "24:00":
        return DAY
    if not (times := _readings(text.replace(" ", ""), _TIMES)):
        raise InputError(f"expected a time such as 22:00 or 10pm, found {text[:40]!r}")
    return times[0] - datetime.combine(times[0], time())


def _readings(text: str, forms: tuple[str, ...]) -> list[datetime]:
    found = set()
    for form in forms:
        with suppress(ValueError):
            found.add(datetime.strptime(text, form))
    return sorted(each for each in found if each.year in YEARS)
