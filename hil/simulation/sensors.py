"""What a table's sensors make of the acts: the lines of a trace, as dictionaries in time order."""

from collections.abc import Iterable, Iterator
from heapq import merge
from itertools import tee
from operator import itemgetter
from random import Random
from typing import Any

from hil.acts import Act, Chips, DealerChange, Draw, Land, OneMoreRound, Signal, Stack
from hil.simulation.shift import Round, Shift

Line = dict[str, Any]

FIT_OUTS = ("full", "dealer", "bare")
STARTED = "2027-01-01T20:00:00+10:00"

# Assumed rates at noise 1. None was measured on real hardware.
CHIP_MISSED = 0.01
PARTIAL_READ = 0.01
EMPTY_READ = 0.002
STRAY_CHIP = 0.003
PULSE_LOST = 0.005
PULSE_DOUBLED = 0.005
CARD_UNREAD = 0.001

READ_SECONDS = 0.061
SECONDS_PER_CHIP = 0.0115
READ_JITTER = 0.2
RUN_ON_SECONDS = 4.0  # how long the reader keeps going after the last sweep


def trace_lines(shift: Shift, rounds: Iterable[Round], fit_out: str = "full", noise: float = 1) -> Iterator[Line]:
    """The trace of `rounds`, from its `table` line on. `noise` multiplies the rate of every imperfection."""
    for_pulses, for_reader = tee(rounds)
    yield _table_line(shift, fit_out)
    pulses, reader = CardSensors(shift, fit_out, noise), ChipReader(shift, noise)
    yield from merge(pulses.lines(for_pulses), reader.lines(for_reader), key=itemgetter("t"))


def _table_line(shift: Shift, fit_out: str) -> Line:
    head = {"format": 1, "id": "SIM01", "started": STARTED, "fit_out": fit_out}
    always = ("rules", "boxes", "decks", "min", "max", "smallest_chip", "burn_cards")
    optional = ("bettors_per_box", "continuous_shuffler", "busted_split")
    changed = (name for name in optional if getattr(shift, name) != getattr(Shift, name))
    return _line(0.0, "table", **head, **{name: getattr(shift, name) for name in (*always, *changed)})


def _line(t: float, kind: str, **fields: Any) -> Line:
    return {"t": round(t, 3), "type": kind, **fields}


class CardSensors:
    """The shoe, the card sensors, the sweep signal and the buttons."""

    def __init__(self, shift: Shift, fit_out: str, noise: float) -> None:
        self._rng = Random(f"pulses {shift.seed}")
        self._fit_out = fit_out
        self._noise = noise

    def lines(self, rounds: Iterable[Round]) -> Iterator[Line]:
        for each in rounds:
            yield from sorted((line for act in each.acts for line in self._sense(act)), key=itemgetter("t"))

    def _fails(self, rate: float) -> bool:
        return self._rng.random() < rate * self._noise

    def _sense(self, act: Act) -> list[Line]:
        match act:
            case Draw(t, card, readable):
                return [_line(t, "card", card=card if readable and not self._fails(CARD_UNREAD) else None)]
            case Land(t, at) if self._fit_out == "full" or (self._fit_out == "dealer" and at == "dealer"):
                times = [t, t + self._rng.uniform(0.01, 0.03)] if self._fails(PULSE_DOUBLED) else [t]
                return [] if self._fails(PULSE_LOST) else [_line(each, "landed", at=at) for each in times]
            case Signal(t, "swept"):
                return [] if self._fit_out == "bare" or self._fails(PULSE_LOST) else [_line(t, "swept")]
            case Signal(t, name):
                return [_line(t, name)]
            case DealerChange(t, dealer, burn_cards):
                return [_line(t, "dealer_change", dealer=dealer, burn_cards=burn_cards)]
            case OneMoreRound(t):
                return [_line(t, "one_more_round", by="supervisor")]
        return []


class ChipReader:
    """One reader that visits the antennas in turn, and reads a spot once more when it has changed."""

    def __init__(self, shift: Shift, noise: float) -> None:
        self._rng = Random(f"reader {shift.seed}")
        self._noise = noise
        self._spots = [f"{box}.{kind}" for box in range(1, shift.boxes + 1) for kind in ("bet", "insurance")]
        self._stacks: dict[str, Chips] = {spot: {} for spot in self._spots}

    def lines(self, rounds: Iterable[Round]) -> Iterator[Line]:
        spots, stacks, random = self._spots, self._stacks, self._rng.random
        reported, changes = stacks.copy(), _changes(rounds)
        change: Stack | None = next(changes)
        position, rereading, clock = 0, False, 0.0
        while True:
            spot = spots[position]
            seconds = (READ_SECONDS + SECONDS_PER_CHIP * len(stacks[spot])) * (1 + READ_JITTER * random())
            start, clock = clock, round(clock + seconds, 3)
            instant = start + (clock - start) * random()  # of which the read is true
            while change and change.t <= instant:
                stacks[change.spot], change = change.chips, next(changes, None)
            if not change:
                return
            chips, partial = self._inventory(position)
            line = {"t": clock, "type": "read", "spot": spot, "start": start, "chips": chips}
            yield line | {"partial": True} if partial else line
            rereading = not rereading and chips != reported[spot]
            reported[spot] = chips
            if not rereading:
                position = (position + 1) % len(spots)

    def _inventory(self, position: int) -> tuple[Chips, bool]:
        random, noise = self._rng.random, self._noise
        partial = random() < PARTIAL_READ * noise
        if not partial and random() < EMPTY_READ * noise:
            return {}, False
        missed = 0.5 if partial else CHIP_MISSED * noise
        stack = self._stacks[self._spots[position]]
        chips = {uid: cents for uid, cents in stack.items() if random() >= missed} if stack else {}
        if random() < STRAY_CHIP * noise:
            chips.update(self._stray(position))
        return chips, partial

    def _stray(self, position: int) -> Chips:
        """A chip from the same kind of spot on a neighbouring box, if there is one."""
        index = position + self._rng.choice((-2, 2))
        nearby = list(self._stacks[self._spots[index]].items()) if 0 <= index < len(self._spots) else []
        return dict(self._rng.sample(nearby, min(len(nearby), 1)))


def _changes(rounds: Iterable[Round]) -> Iterator[Stack]:
    """Each change of a stack, and last a change of nothing for the moment at which the reader stops."""
    swept = 0.0
    for each in rounds:
        swept = each.swept
        yield from (act for act in each.acts if isinstance(act, Stack))
    yield Stack(swept + RUN_ON_SECONDS, "", {})
