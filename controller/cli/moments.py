"""Dates and times as people type them on the command line."""

import re
from datetime import datetime, time, timedelta

from controller.errors import InputError
from controller.journal.reader import Journal


def parse_moment(text: str, journal: Journal, option: str) -> float:
    """The `t` of a date, a date and time, or a time alone, which means the last such time in the journal."""
    typed = re.sub(r"(^|[ T])(\d:)", r"\g<1>0\2", " ".join(text.upper().split()))
    try:
        return journal.timeline.t_at(
            _latest(time.fromisoformat(typed), journal) if typed[2:3] == ":" else datetime.fromisoformat(typed)
        )
    except (ValueError, OverflowError):
        expected = 'the table\'s local time, such as "2027-01-02 20:15:30", 2027-01-02 or 20:15'
        raise InputError(f"{option}: expected {expected}, found {text[:40]!r}") from None


def _latest(of_day: time, journal: Journal) -> datetime:
    """On the last day, unless that is past the end and the day before is in the journal or within an hour of it."""
    end = journal.timeline.wall(journal.span[1])
    moment = datetime.combine(end.date(), of_day)
    earlier = moment - timedelta(days=1)
    is_ahead = journal.timeline.t_at(moment) > journal.span[1]
    return earlier if is_ahead and journal.timeline.t_at(earlier) >= journal.span[0] - 3600 else moment
