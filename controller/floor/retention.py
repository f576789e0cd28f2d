"""Decides how much of a copy's oldest part to drop.

Only the table can sign for where its journal begins, so a copy is cut only where the table once cut its own.
"""

from bisect import bisect_left
from datetime import datetime, timedelta
from math import ceil, floor
from pathlib import Path

import msgspec

from controller.journal.reader import Journal, open_journal
from controller.journal.records import CHECKPOINT, Checkpoint

MOST_AT_ONCE = 50_000  # records, so that no other table's copy waits long for the disk


def next_first(path: Path, keep_days: int, now: datetime) -> int | None:
    """The record with which the copy should begin, if any before it are due to go."""
    with open_journal(path) as journal:
        (start, end), keep = journal.span, timedelta(keep_days)
        # Both clocks must call a record old, so that one wrong clock cannot empty the copy.
        oldest_wanted = min(end - keep.total_seconds(), journal.timeline.t_at(now - keep))
        furthest = journal.segment_at(start).seq + MOST_AT_ONCE

        def too_far(t: int) -> bool:
            cut = _checkpoint_by(journal, t)
            return bool(cut and cut.kept_from is not None and (cut.kept_from > oldest_wanted or cut.first > furthest))

        seconds = range(floor(start), ceil(end) + 1)
        cut = _checkpoint_by(journal, seconds.start + bisect_left(seconds, True, key=too_far) - 1)
        if cut is None or cut.kept_from is None:
            return None
        before = journal.record(cut.first - 1)
        return cut.first if before and before.hash.hex() == cut.anchor else None


def _checkpoint_by(journal: Journal, t: float) -> Checkpoint | None:
    record = journal.latest(CHECKPOINT, t)
    return msgspec.json.decode(record.body, type=Checkpoint) if record else None
