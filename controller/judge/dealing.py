"""Moves readings on by one card, asking the procedure what each move would mean."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from controller.judge.breach import Breach
from controller.judge.chips.auditor import Auditor
from controller.judge.procedure import (
    FIRST_CARDS,
    FIRST_DEAL,
    SECOND_CARDS,
    SETTLING,
    UNFOLLOWED,
    Facts,
    Outcome,
    Procedure,
)
from controller.judge.readings import DEALER, Box, Dealer, Drawn, Reading
from controller.judge.timing import NEVER
from controller.rules.hands import hand_of

_SEVENTEEN = hand_of(10, 7)  # what a dealer who stops short may believe that they hold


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
    outcome = procedure(reading.step, "settle", Facts(dealer.hand, needs_dealer=reading.needs_dealer))
    if outcome is None or reading.half_dealt:
        return None
    if outcome.breach:
        last = max(dealer.cards[-1].t, *(box.last_at for box in reading.boxes if box.size))
        dealer = replace(dealer, done_at=last, mistaken=(dealer.hand, _SEVENTEEN))
    return Reading(outcome.step, DEALER, reading.boxes, dealer, _with(reading.breaches, outcome.breach, None))


class Deal:
    """Gives one card to every reading, in each way that the procedure and the card's sensor allow."""

    def __init__(self, card: Drawn, value: int, procedure: Procedure, auditor: Auditor, unlawful: bool) -> None:
        self._card = card
        self._value = value
        self._procedure = procedure
        self._auditor = auditor
        self._together = auditor.frame.rules.split.second_cards == "together"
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
                passed = 0 if self._unlawful else max(reading.turn - 1, 0)
                yield from self._to_boxes(reading, reading.boxes[passed:])
            elif seat != DEALER:
                yield from self._to_boxes(reading, reading.boxes[seat - 1 : seat])
            if seat is None or seat == DEALER:
                yield from self._to_dealer(reading)

    def _admits(self, outcome: Outcome) -> bool:
        """A move that loses the thread explains anything, so only a sensor's pulse may claim one."""
        if outcome.breach is None:
            return True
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
                    _with(reading.breaches, breach, turn if breach == "split-second-card" else number)
                    if breach
                    else reading.breaches,
                )

    def _moves(self, box: Box, step: str, out_of_order: bool, last: bool) -> list[tuple[Box, Outcome]]:
        """`last` says that this card ends the first deal or, after it, that it leaves a split hand behind."""
        dealing = step in FIRST_DEAL or box.size == 0
        moves = []
        for move, index, playing in [("deal", 0, 0)] if dealing else self._choices(box):
            facts = Facts(
                box.hands[index],
                hands_on_box=len(box.hands),
                out_of_order=out_of_order,
                ends_the_deal=last and dealing,
                leaves_one_card=last and not dealing,
            )
            outcome = self._procedure(step, move, facts)
            if outcome and self._admits(outcome):
                taken = box.take(move, index, self._card, self._value, playing)
                if outcome.step == UNFOLLOWED or self._auditor.case(taken).possible:
                    moves.append((taken, outcome))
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
            if not hand.doubled and not hand.bust and self._auditor.may_have_raised(box, index, self._card.t):
                yield "double", index, index
                if hand.size == 2:
                    yield "split", index, index

    def _to_dealer(self, reading: Reading) -> Iterator[Reading]:
        hand = reading.dealer.hand
        if reading.step in FIRST_DEAL:
            facts = Facts(hand, self._value)
        else:
            facts = Facts(hand, self._value, leaves_one_card=reading.half_dealt, needs_dealer=reading.needs_dealer)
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
