"""A shift, round after round."""

from collections import Counter
from collections.abc import Iterator
from itertools import count, islice
from random import Random

from hil.simulation.betting import Betting
from hil.simulation.chips import Layout
from hil.simulation.dealer import play_dealer
from hil.simulation.dealing import first_deal
from hil.simulation.faults import Fault, faults_for, find_fault
from hil.simulation.insurance import offer_insurance
from hil.simulation.script import Script
from hil.simulation.settling import pay_early_blackjacks, settle
from hil.simulation.shift import Round, Shift
from hil.simulation.shoe import Shoe
from hil.simulation.turns import take_turns

MOST_TRIES = 4000  # after these, the round is dealt honestly
PROMPT_CANDIDATES = 40
STEPS = (first_deal, offer_insurance, pay_early_blackjacks, take_turns, play_dealer, settle)


def play(shift: Shift) -> Iterator[Round]:
    """Deal for ever. A fault that the shift names but cannot have is refused at once."""
    return map(Table(shift).play_round, count())


class Table:
    def __init__(self, shift: Shift) -> None:
        self._shift = shift
        self._rng = Random(f"play {shift.seed}")
        self._faults = faults_for(shift)
        self._first_fault = find_fault(shift.first_fault, shift) if shift.first_fault else None
        self._planned: Counter[str] = Counter()
        self._layout = Layout(shift)
        self._shoe = Shoe(shift.decks, list(shift.stacked))
        self._seats = self._pick_seats(shift.players or min(3, shift.boxes))
        self._wagers: dict[int, int] = {}
        self._clock = 0.0

    def play_round(self, index: int) -> Round:
        shift = self._shift
        if index and shift.players is None:
            self._come_and_go()
        changing_dealer = bool(index and shift.dealer_rounds and index % shift.dealer_rounds == 0)
        script = Script(shift, self._rng, self._shoe, self._clock, self._seats, changing_dealer)
        script.plan = self._choose_fault(script)
        Betting(script, self._layout, self._wagers).run()
        return self._perform(self._deal(script))

    def _pick_seats(self, players: int) -> list[int]:
        return sorted(self._rng.sample(range(1, self._shift.boxes + 1), players))

    def _come_and_go(self) -> None:
        luck = self._rng.random()
        if luck < 0.06:
            self._seats = self._pick_seats(self._rng.randint(1, self._shift.boxes))
        elif luck < 0.35:
            self._seats = sorted(set(self._seats) ^ set(self._pick_seats(1))) or self._seats

    def _choose_fault(self, script: Script) -> Fault | None:
        """The fault tried least often goes next, so that a shift has about as many of each."""
        if self._first_fault and self._first_fault.ready(script):
            return self._first_fault
        if self._rng.random() >= self._shift.fault_rate:
            return None
        ready = [fault for fault in self._faults if fault.ready(script)]
        fault = min(ready, key=lambda each: (self._planned[each.name], self._rng.random()), default=None)
        if fault:
            self._planned[fault.name] += 1
        return fault

    def _deal(self, script: Script) -> Script:
        """Try the round with different cards until they give the planned mistake its chance."""
        if script.plan:
            tries = (_deal_once(script) for _ in range(MOST_TRIES))
            faulty = ((each.mistake.t, each) for each in tries if each.mistake)
            candidates = list(islice(faulty, PROMPT_CANDIDATES if script.plan is self._first_fault else 1))
            if candidates:
                return min(candidates, key=lambda candidate: candidate[0])[1]
            script.plan = None
        return _deal_once(script)

    def _perform(self, script: Script) -> Round:
        self._shoe, self._clock = script.shoe, script.clock
        self._shoe.spent |= self._shift.house.shuffles_every_round and not self._shift.continuous_shuffler
        self._wagers = {box.number: box.wager for box in script.boxes}
        if script.plan is self._first_fault:
            self._first_fault = None
        stacks = self._layout.perform([*script.moves, *(move for move in script.idle_moves if move.t < script.clock)])
        acts = sorted([*filter(None, [script.mistake]), *stacks, *script.acts], key=lambda act: act.t)
        return Round(acts, script.start, script.clock, {box.number: box.net for box in script.boxes}, script.mistake)


def _deal_once(wagered: Script) -> Script:
    script = wagered.fork()
    for step in STEPS:
        step(script)
    return script
