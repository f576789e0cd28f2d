"""The times that were not monitored, and why."""

from collections.abc import Iterable, Iterator
from math import inf

from controller.journal.history import outages
from controller.journal.reader import Journal
from controller.reports.summary import Lapse
from controller.trace.lines import CloseTable, OpenTable

CONTROLLER_DOWN = "Controller down"


def recorded_lapses(journal: Journal, table: str, since: float, until: float) -> Iterator[Lapse]:
    closures = list(_closures(journal, since, until))
    for outage in outages(journal, since, until):
        closed = sum(max(min(end, outage.end) - max(start, outage.start), 0.0) for start, end in closures)
        cause = f"Device down: {outage.device}" if outage.device else CONTROLLER_DOWN
        start, seconds = journal.timeline.wall(outage.start), outage.end - outage.start
        yield Lapse(start, seconds, table, cause, not outage.device or "shoe" in outage.sources, closed)


def _closures(journal: Journal, since: float, until: float) -> Iterator[tuple[float, float]]:
    segment = journal.segment_at(since)
    closed = journal.standing(segment).closed
    lines: Iterator[CloseTable | OpenTable] = journal.filed(CloseTable, OpenTable, since=segment.t, until=until)
    for line in lines:
        if isinstance(line, CloseTable):
            closed = closed or line
        elif closed:
            yield closed.t, line.t
            closed = None
    if closed:
        yield closed.t, inf


def seconds_in(lapses: Iterable[Lapse]) -> float:
    """Summed over tables. A time when two devices of one table were down counts once."""
    total = 0.0
    reached: dict[str, float] = {}
    for lapse in sorted(lapses, key=lambda lapse: lapse.start):
        start = lapse.start.timestamp()
        before = max(reached.get(lapse.table, start), start)
        reached[lapse.table] = max(before, start + lapse.seconds)
        total += reached[lapse.table] - before
    return total
