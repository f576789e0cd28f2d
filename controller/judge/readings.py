"""A reading is one account of where each card of a round went.

Readings share their boxes and dealers: each distinct history is one object, so it is checked against the chips once.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from controller.judge.breach import Breach
from controller.judge.procedure import (
    BETTING,
    FIRST_CARDS,
    FIRST_DEAL,
    SECOND_CARDS,
    SETTLING,
    UNFOLLOWED,
    Facts,
    Outcome,
    Procedure,
    Stake,
)
from controller.judge.timing import NEVER
from controller.rules.hands import VALUES, Hand, hand_of
from controller.rules.ruleset import RuleSet

DEALER = 99  # the dealer's seat comes after every box
NO_HAND = Hand()


class Drawn(Struct, eq=False, gc=False):
    t: float
    face: str | None
    seat: int | None = None  # where a sensor saw it land


class Raise(NamedTuple):
    """A double or a split. Its chips came out between `earliest` and its card."""

    move: str
    hand: int
    earliest: float
    t: float


class Box(Struct, eq=False, gc=False):
    number: int
    hands: tuple[Hand, ...] = (NO_HAND,)
    cards: tuple[tuple[Drawn, ...], ...] = ((),)
    raises: tuple[Raise, ...] = ()
    playing: int = 0  # the hands before this one are finished
    size: int = 0
    paired_at: float = NEVER  # when its second card came
    last_at: float = NEVER
    before: "Box | None" = None  # as it was until that card

    @property
    def needs_dealer(self) -> bool:
        return self.size > 0 and any(not hand.bust and not hand.blackjack for hand in self.hands)

    @property
    def half_dealt(self) -> bool:
        return self.hands[-1].size == 1

    def take(self, move: str, index: int, card: Drawn, value: int, playing: int) -> "Box":
        hand, held, raises = self.hands[index], self.cards[index], self.raises
        hands: tuple[Hand, ...] = (hand.double(value) if move == "double" else hand.hit(value),)
        cards: tuple[tuple[Drawn, ...], ...] = ((*held, card),)
        if move == "split":
            first, second = hand.halves()
            hands, cards = (first.hit(value), second), ((held[0], card), held[1:])
        if move in ("double", "split"):
            raises += (Raise(move, index, held[-1].t, card.t),)
        return Box(
            self.number,
            self.hands[:index] + hands + self.hands[index + 1 :],
            self.cards[:index] + cards + self.cards[index + 1 :],
            raises,
            playing,
            self.size + 1,
            card.t if self.size == 1 else self.paired_at,
            card.t,
            self,
        )


class Dealer(Struct, eq=False, gc=False):
    hand: Hand = NO_HAND  # without any card drawn past a standing total
    cards: tuple[Drawn, ...] = ()
    first_draw: float = NEVER  # when any box first got a third card
    done_at: float = NEVER
    mistaken: tuple[Hand, ...] = ()  # what a dealer who drew too many cards or too few may settle on

    @property
    def overdrew(self) -> bool:
        return len(self.cards) > self.hand.size

    def card_at(self, index: int) -> float:
        return self.cards[index].t if index < len(self.cards) else NEVER


class Reading(Struct, eq=False, gc=False):
    step: str
    turn: int  # the seats before this one have been passed over or have stood
    boxes: tuple[Box, ...]
    dealer: Dealer
    breaches: tuple[Breach, ...] = ()  # of the procedure; the chips' are the auditor's

    @property
    def at_stake(self) -> Stake:
        return Stake.WHOLE_HAND if any(box.needs_dealer for box in self.boxes) else Stake.SECOND_CARD

    @property
    def half_dealt(self) -> bool:
        return 0 < self.turn < DEALER and self.boxes[self.turn - 1].half_dealt


def blank_reading(boxes: int) -> Reading:
    return Reading(BETTING, 0, tuple(Box(number) for number in range(1, boxes + 1)), Dealer())


def _with(breaches: tuple[Breach, ...], provision: str | None, box: int | None) -> tuple[Breach, ...]:
    if provision is None:
        return breaches
    breach = Breach(provision, box)
    return breaches if any(other.matter == breach.matter for other in breaches) else (*breaches, breach)


def finish(reading: Reading, procedure: Procedure) -> Reading | None:
    """The reading with no card to come, which is a breach if the dealer owed one. None if a hand is not dealt yet."""
    if reading.step in (SETTLING, UNFOLLOWED):
        return reading
    dealer = reading.dealer
    outcome = procedure(reading.step, "settle", Facts(dealer.hand, at_stake=reading.at_stake))
    if outcome is None or reading.half_dealt:
        return None
    if outcome.breach:
        last = max(dealer.cards[-1].t, *(box.last_at for box in reading.boxes if box.size))
        dealer = replace(dealer, done_at=last, mistaken=(dealer.hand, hand_of(10, 7)))
    return Reading(outcome.step, DEALER, reading.boxes, dealer, _with(reading.breaches, outcome.breach, None))


class Deal:
    """Gives one card to every reading, in each way that the procedure and the card's sensor allow."""

    def __init__(self, card: Drawn, value: int, procedure: Procedure, rules: RuleSet, unlawful: bool) -> None:
        self._card = card
        self._value = value
        self._procedure = procedure
        self._together = rules.split.second_cards == "together"
        self._unlawful = unlawful
        self._boxes: dict[tuple[Box, str, bool, bool], list[tuple[Box, Outcome]]] = {}
        self._dealers: dict[tuple[Dealer, Outcome | None], Dealer] = {}

    def to(self, readings: Iterable[Reading]) -> Iterator[Reading]:
        seat = self._card.seat
        for reading in readings:
            if reading.step == UNFOLLOWED:
                yield reading
                continue
            if seat is None:
                yield from self._to_boxes(
                    reading, reading.boxes if self._unlawful else reading.boxes[self._from(reading) :]
                )
            elif seat != DEALER:
                yield from self._to_boxes(reading, reading.boxes[seat - 1 : seat])
            if seat is None or seat == DEALER:
                yield from self._to_dealer(reading)

    @staticmethod
    def _from(reading: Reading) -> int:
        return max(reading.turn - 1, 0)

    def _admits(self, outcome: Outcome | None) -> bool:
        """A move that loses the thread explains anything, so only a sensor's pulse may claim one."""
        if outcome is None or outcome.breach is None:
            return outcome is not None
        return self._unlawful and (outcome.step != UNFOLLOWED or self._card.seat is not None)

    def _to_boxes(self, reading: Reading, boxes: tuple[Box, ...]) -> Iterator[Reading]:
        step, turn, dealer = reading.step, reading.turn, reading.dealer
        if step == SECOND_CARDS:
            waiting = [box for box in reading.boxes if box.size == 1]
        elif step not in FIRST_DEAL:
            half_dealt = reading.half_dealt
            dealer = dealer if dealer.first_draw < NEVER else self._dealer(dealer, None)
        for box in boxes:
            number = box.number
            if step == SECOND_CARDS:
                key = (box, step, box is not waiting[0], len(waiting) == 1)
            elif step in FIRST_DEAL:
                key = (box, step, number <= turn, False)
            else:
                key = (box, step, number < turn, half_dealt and number != turn)
            moves = self._boxes.get(key)
            if moves is None:
                moves = self._boxes[key] = self._moves(*key)
            for taken, (next_step, breach) in moves:
                yield Reading(
                    next_step,
                    0 if step == SECOND_CARDS else number,
                    (*reading.boxes[: number - 1], taken, *reading.boxes[number:]),
                    dealer,
                    _with(reading.breaches, breach, turn if breach == "split-second-card" else number),
                )

    def _moves(self, box: Box, step: str, out_of_order: bool, last: bool) -> list[tuple[Box, Outcome]]:
        """`last` says that this card ends the first deal or, after it, that it leaves a split hand behind."""
        dealing = step in FIRST_DEAL or box.size == 0
        moves = []
        for move, index, playing in [("deal", 0, 0)] if dealing else self._choices(box):
            facts = Facts(box.hands[index], 0, len(box.hands), out_of_order, last and dealing, last and not dealing)
            outcome = self._procedure(step, move, facts)
            if outcome and self._admits(outcome):
                moves.append((box.take(move, index, self._card, self._value, playing), outcome))
        return moves

    def _choices(self, box: Box) -> Iterator[tuple[str, int, int]]:
        """Each move that the box could be making: its name, the hand that gets the card, and the hand then in play."""
        if self._together and box.half_dealt:
            yield "hit", next(i for i, hand in enumerate(box.hands) if hand.size == 1), box.playing
            return
        for index in range(box.playing, len(box.hands)):
            hand = box.hands[index]
            yield "hit", index, index
            if hand.size == 1:
                return
            if not hand.doubled and not hand.bust:
                yield "double", index, index
            if hand.size == 2:
                yield "split", index, index

    def _to_dealer(self, reading: Reading) -> Iterator[Reading]:
        dealing = reading.step in FIRST_DEAL
        facts = Facts(reading.dealer.hand, self._value)
        if not dealing:
            facts = Facts(facts.hand, facts.value, 1, False, False, reading.half_dealt, reading.at_stake)
        outcome = self._procedure(reading.step, "dealer_draws", facts)
        if outcome and self._admits(outcome):
            box = reading.turn if outcome.breach == "split-second-card" else None
            yield Reading(
                outcome.step,
                0 if reading.step == FIRST_CARDS else DEALER,
                reading.boxes,
                self._dealer(reading.dealer, outcome),
                _with(reading.breaches, outcome.breach, box),
            )

    def _dealer(self, before: Dealer, outcome: Outcome | None) -> Dealer:
        """The dealer after drawing this card or, with no outcome, after giving it as the round's first third card."""
        after = self._dealers.get((before, outcome))
        if after is None:
            after = self._dealers[before, outcome] = self._advance(before, outcome)
        return after

    def _advance(self, dealer: Dealer, outcome: Outcome | None) -> Dealer:
        card = self._card
        if outcome is None:
            return replace(dealer, first_draw=card.t)
        cards = (*dealer.cards, card)
        if outcome.breach:
            as_it_lies = (dealer.mistaken or (dealer.hand,))[-1].hit(self._value)
            return replace(dealer, cards=cards, mistaken=(*dealer.mistaken, as_it_lies))
        done_at = card.t if outcome.step == SETTLING else NEVER
        return Dealer(dealer.hand.hit(self._value), cards, dealer.first_draw, done_at)


def values_of(card: Drawn) -> Iterable[int]:
    """An unread card may be anything."""
    return range(1, 11) if card.face is None else (VALUES[card.face[0]],)
