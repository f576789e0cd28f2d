"""Plays a scenario with no devices: as the trace that its sensors would make, given to `pitwatch check`."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import inf
from operator import itemgetter
from pathlib import Path

from hil.acts import Act, Draw
from hil.bench.table_files import TableSpec
from hil.bench.wiring import TRACE
from hil.emulators.chip_reader import SECONDS_TO_BOOT
from hil.faults import UNTIL_MENDED, Fault, Happening
from hil.folders import work_folder
from hil.product import check_output, json_lines
from hil.scenario.model import PATIENCE, Scenario
from hil.scenario.verdict import HARDWARE_KINDS, Verdict, compare
from hil.simulation import Round, trace_lines
from hil.simulation.files import write_lines
from hil.simulation.sensors import Line
from hil.wires.cable import LATE_BY

OUTAGE_SECONDS = {"restart": SECONDS_TO_BOOT, "late": LATE_BY}


async def play_as_trace(scenario: Scenario, keep_in: Path | None = None) -> Verdict:
    with work_folder(keep_in) as folder:
        write_lines(folder / TRACE, scenario_trace(scenario))
        return compare(scenario.expectations, json_lines(await check_output(folder / TRACE)), unchecked=HARDWARE_KINDS)


@dataclass(frozen=True)
class Outage:
    device: str
    sources: list[str]
    began: float
    ended: float

    def hides(self, line: Line) -> bool:
        overlaps = self.began <= line["t"] and (line.get("start") or line["t"]) <= self.ended
        return overlaps and _source(line) in self.sources

    def lines(self) -> Iterator[Line]:
        status = {"type": "device", "device": self.device, "sources": self.sources}
        yield {"t": round(self.began, 3), **status, "ok": False, "problem": "The scenario broke it."}
        if self.ended < inf:
            yield {"t": round(self.ended, 3), **status, "ok": True}


def scenario_trace(scenario: Scenario) -> list[Line]:
    table, outages = scenario.table, list(_outages(scenario))
    played = Round(list(_acts(scenario.acts)), 0.0, scenario.seconds + PATIENCE, {}, None)
    sensed = trace_lines(table.shift, [played], table.fitting.fit_out, noise=0)
    lines = [_with_flags(line, table) for line in sensed if not any(outage.hides(line) for outage in outages)]
    return sorted(lines + [line for outage in outages for line in outage.lines()], key=itemgetter("t"))


def _acts(happenings: list[Happening]) -> Iterator[Act]:
    """The acts alone, with the card after noise on the shoe's line left unread."""
    garbled = False
    for act in happenings:
        if isinstance(act, Fault):
            garbled |= (act.name, act.device) == ("garble", "shoe")
        elif isinstance(act, Draw) and garbled:
            garbled = False
            yield replace(act, readable=False)
        else:
            yield act


def _outages(scenario: Scenario) -> Iterator[Outage]:
    sources = _sources(scenario.table)
    faults = [act for act in scenario.acts if isinstance(act, Fault)]
    if not scenario.table.fitting.gpio:
        yield Outage("GPIO", sources["GPIO"], 0.0, inf)
    for fault in faults:
        lost = sources.get(fault.device, [fault.device])
        if fault.name in OUTAGE_SECONDS:
            yield Outage(fault.device, lost, fault.t, fault.t + OUTAGE_SECONDS[fault.name])
        elif fault.name in UNTIL_MENDED:
            mended = (
                then.t for then in faults if then.t > fault.t and (then.name, then.device) == ("mend", fault.device)
            )
            yield Outage(fault.device, lost, fault.t, next(mended, inf))


def _sources(table: TableSpec) -> dict[str, list[str]]:
    """The evidence that depends on each device."""
    readers = {reader.name: list(reader.spots.values()) for reader in table.fitting.fitted_readers(table.shift.boxes)}
    sources = {"shoe": ["shoe"], "GPIO": list(table.fitting.inputs(table.shift.boxes)), **readers}
    return sources | {"controller": [source for each in sources.values() for source in each]}


def _source(line: Line) -> str:
    names = {"card": "shoe", "swept": "sweep", "landed": f"{line.get('at')}.card", "read": line.get("spot", "")}
    return str(names.get(line["type"], line["type"]))


def _with_flags(line: Line, table: TableSpec) -> Line:
    flagged = {uid: table.flags[uid] for uid in line.get("chips", ()) if uid in table.flags}
    return line | {"flagged": flagged} if flagged else line
