"""A moment in a journal, as people type it on the command line."""

import re
from datetime import datetime

from controller.errors import InputError
from controller.journal.reader import Journal
from controller.reports.period import DAY, moment

_TIME_ALONE = re.compile(r"\s*\d\d?(:|\s*[ap]m)", re.IGNORECASE)


def parse_moment(text: str, journal: Journal, option: str) -> float:
    """The `t` of a date, a date and time, or a time alone, which means the last such time in the journal."""
    end = journal.timeline.wall(journal.span[1])
    now = datetime.now(end.tzinfo)
    try:
        wall = _latest(moment(f"{end.date()} {text}", now), journal) if _TIME_ALONE.match(text) else moment(text, now)
    except InputError as error:
        raise InputError(f"{option}: {error}") from None
    return journal.timeline.t_at(wall)


def _latest(on_last_day: datetime, journal: Journal) -> datetime:
    """On the last day, unless that is past the end and the day before is in the journal or within an hour of it."""
    earlier = on_last_day - DAY
    is_ahead = journal.timeline.t_at(on_last_day) > journal.span[1]
    return earlier if is_ahead and journal.timeline.t_at(earlier) >= journal.span[0] - 3600 else on_last_day
