"""What a table's sensors make of the acts: the lines of a trace, as dictionaries in time order."""

from collections.abc import Iterable, Iterator
from heapq import merge
from itertools import tee
from operator import itemgetter
from random import Random
from typing import Any

from hil.acts import Act, DealerChange, Draw, Land, OneMoreRound, Signal, Stack
from hil.simulation.shift import Round, Shift

Line = dict[str, Any]
Chips = dict[str, int | None]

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
        self._reported = self._stacks.copy()
        self._position = 0
        self._rereading = False
        self._clock = 0.0
        self._begin_read()

    def lines(self, rounds: Iterable[Round]) -> Iterator[Line]:
        swept = 0.0
        for each in rounds:
            swept = each.swept
            for stack in (act for act in each.acts if isinstance(act, Stack)):
                yield from self._read_until(stack.t)
                self._stacks[stack.spot] = stack.chips
        yield from self._read_until(swept + RUN_ON_SECONDS)

    def _read_until(self, t: float) -> Iterator[Line]:
        while self._instant < t:
            yield self._finish_read()
            self._begin_read()

    def _begin_read(self) -> None:
        """Settle when this read will end, and the instant of which it will be true."""
        chips = len(self._stacks[self._spots[self._position]])
        seconds = (READ_SECONDS + SECONDS_PER_CHIP * chips) * (1 + READ_JITTER * self._rng.random())
        self._start, self._clock = self._clock, round(self._clock + seconds, 3)
        self._instant = self._start + (self._clock - self._start) * self._rng.random()

    def _finish_read(self) -> Line:
        spot = self._spots[self._position]
        chips, partial = self._inventory(spot)
        line = {"t": self._clock, "type": "read", "spot": spot, "start": self._start, "chips": chips}
        if partial:
            line["partial"] = True
        self._rereading = not self._rereading and chips != self._reported[spot]
        self._reported[spot] = chips
        if not self._rereading:
            self._position = (self._position + 1) % len(self._spots)
        return line

    def _inventory(self, spot: str) -> tuple[Chips, bool]:
        random, noise = self._rng.random, self._noise
        partial = random() < PARTIAL_READ * noise
        if not partial and random() < EMPTY_READ * noise:
            return {}, False
        missed = 0.5 if partial else CHIP_MISSED * noise
        chips = {uid: cents for uid, cents in self._stacks[spot].items() if random() >= missed}
        if random() < STRAY_CHIP * noise:
            chips.update(self._stray())
        return chips, partial

    def _stray(self) -> Chips:
        """A chip from the same kind of spot on a neighbouring box, if there is one."""
        index = self._position + self._rng.choice((-2, 2))
        nearby = list(self._stacks[self._spots[index]].items()) if 0 <= index < len(self._spots) else []
        return dict(self._rng.sample(nearby, min(len(nearby), 1)))
