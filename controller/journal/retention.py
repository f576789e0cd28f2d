"""Decides which of a journal's oldest records to drop."""

from controller.journal.reader import Journal
from controller.journal.recorder import Kept
from controller.journal.records import SEGMENT
from controller.journal.replay import recall

DAY = 86_400.0
MOST_AT_ONCE = 3600.0  # seconds of records, so that no commit is held up for long


def next_cut(journal: Journal, keep_days: int) -> Kept | None:
    """Where the journal should begin next, if anything is due to go. The shoe in play at the cut stays whole."""
    start = journal.span[0]
    following, oldest_wanted = journal.segment_after(journal.segment_at(start)), _days_back(journal, keep_days)
    if following is None or oldest_wanted is None or oldest_wanted <= start:
        return None
    kept_from = min(oldest_wanted, following.t + MOST_AT_ONCE)
    first = recall(journal, kept_from).first.seq
    before = next(journal.records(after=first - 2, before=first), None)
    return Kept(first, before.hash.hex() if before else journal.checkpoint().anchor, kept_from)


def _days_back(journal: Journal, days: int) -> float | None:
    """A long outage counts as one day, so that a wildly wrong clock at a reboot cannot empty the journal."""
    t = journal.span[1]
    for _ in range(days):
        if not (segment := journal.latest(SEGMENT, t - DAY)):
            return None
        t = segment.t
    return t
