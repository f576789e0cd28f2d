"""What a table would send in a simulated shift. Hundreds of controllers do not fit on a machine, so they share it."""

import json
import zlib
from bisect import bisect_right
from itertools import cycle, islice, pairwise
from pathlib import Path
from typing import NamedTuple

from hil.acts import Land
from hil.product import Event, check_output, json_lines, pitwatch_output
from hil.simulation import Shift, play, trace_lines
from hil.simulation.files import write_lines

ROUNDS = 12
SHIFT = Shift(players=7, fault_rate=0.5)  # far more mistakes than any dealer makes, so that there are alerts to time


class Step(NamedTuple):
    """A card or a move of chips: the table commits its journal, and its picture changes."""

    pause: float  # since the last
    batch: bytes
    findings: list[Event]
    view: Event


class Script(NamedTuple):
    settings: Event
    steps: list[Step]


async def write_script(folder: Path) -> Script:
    """The findings, settings and views are the product's own, from `pitwatch check`."""
    rounds = list(islice(play(SHIFT), ROUNDS))
    header, *lines = trace_lines(SHIFT, rounds)
    trace, journal = folder / "script.jsonl", folder / "script.journal"
    write_lines(trace, [header, *lines])
    findings = json_lines(await check_output(trace, "--journal", journal))
    exported = json_lines(await pitwatch_output("journal", "export", journal))
    story = json.loads(await pitwatch_output("journal", "show", journal, "--json"))
    moments = {act.t for each in rounds for act in each.acts if not isinstance(act, Land)}
    moments |= {finding["t"] for finding in findings}
    views = cycle(step["view"] for step in story["steps"])
    steps = [
        Step(end - start, _packed(_within(lines, start, end)), _within(findings, start, end), next(views))
        for start, end in pairwise([0.0, *sorted(moments)])
    ]
    return Script(next(line for line in exported if line["type"] == "settings"), steps)


def _within(lines: list[Event], start: float, end: float) -> list[Event]:
    first, last = (bisect_right(lines, t, key=lambda line: line["t"]) for t in (start, end))
    return lines[first:last]


def _packed(lines: list[Event]) -> bytes:
    stream = zlib.compressobj(wbits=-15)
    return (stream.compress(json.dumps(lines).encode()) + stream.flush(zlib.Z_SYNC_FLUSH))[:-4]
