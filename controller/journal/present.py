"""What still stands at a journal's end, for a screen or a controller that starts from it."""

from itertools import islice
from math import inf
from typing import get_args

from controller.journal.history import Alert, unresolved_alerts
from controller.journal.reader import Journal
from controller.journal.records import Entry
from controller.journal.standing import Standing
from controller.judge.findings import RoundResult, Unverified
from controller.trace.lines import Action, Clock, Settings

MOST_UNVERIFIED = 50


def outstanding(journal: Journal) -> tuple[list[Alert], list[Entry]]:
    """Every unresolved alert, oldest first; then the last result and the latest unverified items."""
    results, doubts = (journal.entries(kind, newest_first=True) for kind in (RoundResult, Unverified))
    recent = [*islice(results, 1), *islice(doubts, MOST_UNVERIFIED)]
    return unresolved_alerts(journal), sorted(recent, key=lambda entry: entry.id)


def standing_now(journal: Journal) -> Standing:
    """The settings and staff actions in force."""
    segment = journal.segment_at(inf)
    standing = journal.standing(segment)
    for line in journal.filed(Settings, Clock, *get_args(Action), since=segment.t):
        standing.hear(line)
    return standing
