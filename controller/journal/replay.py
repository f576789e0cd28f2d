"""Gives a journal's lines back as a trace, led in by as much of the past as a fresh judge needs."""

from collections.abc import Iterator
from itertools import chain, takewhile
from math import inf, nextafter
from typing import NamedTuple

from msgspec.structs import replace

from controller.journal.reader import Journal
from controller.journal.records import Record
from controller.journal.timeline import wall_at
from controller.trace.lines import Clock, LeadIn, Line, Settings, Table
from drivers.observations import Card, Read, Shuffle

BEFORE_THE_SHUFFLE = 120.0  # seconds in which the judge learns the stacks and finds the start of a round
MOST_LINES = 60_000  # over an hour of play, which no shoe lasts


class Past(NamedTuple):
    """What leads up to the end of some segment."""

    first: Record  # the oldest segment used
    lines: list[Line]
    whole_shoe: bool


def recall(journal: Journal, t: float, most_cards: float = inf) -> Past:
    """Back from the segment of `t` to before the shuffle, leaving out the middle of each idle spell.

    The shuffle is given up once more than `most_cards` lie after it.
    """
    last = segment = journal.segment_at(t)
    runs: list[list[Line]] = []
    cards = 0
    shuffled = min(t, journal.span[1]) if journal.settings_at(t).table.continuous_shuffler else -inf
    while True:
        runs.append(list(journal.lines(segment)))
        events = [line for line in runs[-1] if type(line) not in (Read, Clock) and line.t < t]
        shuffled = max([shuffled, *(line.t for line in events if isinstance(line, Shuffle))])
        enough = segment.t <= shuffled - BEFORE_THE_SHUFFLE or any(isinstance(line, Settings) for line in events)
        earlier = None if enough else _earlier(journal, segment, skip_idle=not events and segment is not last)
        cards += sum(isinstance(line, Card) for line in events)
        if earlier is None or sum(map(len, runs)) >= MOST_LINES or (cards > most_cards and shuffled == -inf):
            return Past(segment, list(chain(*reversed(runs))), earlier is None or shuffled > -inf)
        segment = earlier


def _earlier(journal: Journal, segment: Record, skip_idle: bool) -> Record | None:
    last_event = journal.head(segment).last_event if skip_idle else None
    return journal.segment_before(segment, inf if last_event is None else last_event)


def opening(journal: Journal, segment: Record) -> tuple[Settings, list[Line]]:
    """The settings and the other lines in force as a segment begins, dated to that moment."""
    standing, t = journal.standing(segment), segment.t
    others = (replace(line, t=t) for line in standing.lines() if not isinstance(line, Settings | Clock))
    return replace(standing.settings, t=t), [Clock(t, wall_at(standing.clock, t)), *others]


def replay(journal: Journal, since: float = -inf, until: float = inf) -> tuple[Settings, Iterator[Line]]:
    """What a court needs in order to make the findings that were made in the span."""
    start = max(since, journal.span[0])
    past = recall(journal, start)
    settings, lines = opening(journal, past.first)
    silence = [LeadIn(settings.t, start)] if start > settings.t else []
    later = chain(past.lines, _lines_after(journal, journal.segment_at(start)))
    return settings, chain(silence, lines, takewhile(lambda line: line.t < until, later))


def _lines_after(journal: Journal, segment: Record) -> Iterator[Line]:
    while following := journal.segment_after(segment):
        segment = following
        yield from journal.lines(segment)


def header(journal: Journal, settings: Settings) -> Table:
    """The first line of a trace that starts with these settings. It has room for every box that the table gets."""
    boxes = max(each.table.boxes for each in (settings, *journal.filed(Settings, since=settings.t)))
    # Not by the timeline, which reads every clock line ever filed: a start must not slow as the journal grows.
    clocks = journal.filed(Clock, until=nextafter(settings.t, inf), newest_first=True)
    clock = next(clocks, None) or journal.standing(journal.segment_at(settings.t)).clock
    return replace(settings.table, t=settings.t, started=wall_at(clock, settings.t).isoformat(), boxes=boxes)
