"""Long play with random line faults, compared with what the rig did."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

import msgspec

from hil.bench.bench import open_bench
from hil.bench.fitting import READERS, Fitting
from hil.bench.shifts import play_rounds, rounds_within
from hil.bench.table_files import TableSpec
from hil.bench.wiring import VirtualWiring
from hil.emulators.shoes import SHOES
from hil.faults import UNTIL_MENDED, Fault, FaultName
from hil.product import Event
from hil.scenario.verdict import outcomes
from hil.scoring import Finding, Score, TrueRound, compare
from hil.simulation import Round, Shift, chip_stock, truth_line

MISTAKE_RATE = 0.3
SHORTEST, LONGEST = 1.0, 8.0  # seconds for which a device stays broken
RECOVERY = 5.0  # seconds after which it should be working again


@dataclass(frozen=True)
class LineFault:
    name: FaultName
    device: str
    began: float
    ended: float

    def acts(self) -> list[Fault]:
        mend = [Fault(self.ended, "mend", self.device)] if self.name in UNTIL_MENDED else []
        return [Fault(self.began, self.name, self.device), *mend]


@dataclass(frozen=True)
class Report:
    fitting: Fitting
    line_faults: int
    score: Score
    excused: int  # rounds with a mistake that a line fault may have hidden
    problems: list[str]


def fitting_for(seed: int) -> Fitting:
    """Any four seeds in a row use every shoe and reader, and any sixteen every pairing."""
    shoes, readers = list(SHOES), list(READERS)
    return Fitting(shoe=shoes[(seed + seed // len(readers)) % len(shoes)], readers=(readers[seed % len(readers)],))


async def soak_table(seed: int, seconds: float, fault_every: float, keep_in: Path | None) -> Report:
    shift, fitting = Shift(seed=seed, fault_rate=MISTAKE_RATE), fitting_for(seed)
    planned = rounds_within(shift, seconds)
    faults = list(plan_faults(shift, planned[-1].swept, fault_every))
    table = TableSpec(shift, fitting, chip_stock(shift))
    async with open_bench(table, VirtualWiring(traced=bool(keep_in)), keep_in) as bench:
        played = await play_rounds(bench, planned, (act for fault in faults for act in fault.acts()))
        events = list(bench.controller.events)
    excused = [each.mistake is not None and _is_touched(each, faults) for each in planned]
    score = score_rounds(played, excused, events)
    return Report(fitting, len(faults), score, sum(excused), score.problems + device_problems(faults, events))


def plan_faults(shift: Shift, until: float, every: float) -> Iterator[LineFault]:
    """One at a time, and each over before the last sweep."""
    rng, clock = Random(f"line faults {shift.seed}"), 0.0
    while (began := clock + rng.expovariate(1 / every)) + LONGEST < until:
        name, device = rng.choice(_possible_faults(rng.randint(1, shift.boxes)))
        fault = LineFault(name, device, began, began + rng.uniform(SHORTEST, LONGEST))
        yield fault
        clock = fault.ended + RECOVERY


def _possible_faults(box: int) -> list[tuple[FaultName, str]]:
    devices: dict[str, tuple[FaultName, ...]] = {
        "shoe": ("unplug", "garble"),
        "reader 1": ("unplug", "silence", "restart", "late", "garble"),
        f"{box}.bet": ("detune",),
        f"{box}.card": ("stick", "bounce"),
        "dealer.card": ("stick", "bounce"),
    }
    return [(name, device) for device, names in devices.items() for name in names]


def _is_touched(played: Round, faults: list[LineFault]) -> bool:
    """Noise on the shoe's line waits for the next card, which may be a round later."""
    began, ended = played.acts[0].t - LONGEST, played.swept + RECOVERY
    return any(fault.began < ended and began < fault.ended + RECOVERY for fault in faults if fault.name != "bounce")


def score_rounds(played: list[Round], excused: list[bool], events: list[Event]) -> Score:
    findings = [msgspec.convert(event, Finding, str_keys=True) for event in events if event["event"] == "finding"]
    truths, began = [], 0.0
    for each, skip in zip(played, excused, strict=True):
        if skip:
            findings = [found for found in findings if not began <= (found.round_start or found.t) < each.swept]
        else:
            truths.append(msgspec.convert(truth_line(each), TrueRound, str_keys=True))
        began = each.swept
    return compare(truths, findings) if truths else Score()


def device_problems(faults: list[LineFault], events: list[Event]) -> list[str]:
    """Each pulled cable is reported, and every device is well again at the end."""
    reported = [outcome for outcome in outcomes(events) if outcome["kind"] == "fault"]
    problems = [f"{each['device']} never came back: {each.get('problem')}" for each in reported if not each["cleared"]]
    pulled = Counter(fault.device for fault in faults if fault.name == "unplug")
    unreported = pulled - Counter(each["device"] for each in reported)
    return problems + [f"{device} was unplugged with no fault reported" for device in unreported.elements()]
