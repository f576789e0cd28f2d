"""A reading is one account of where each card of a round went.

Readings share their boxes and dealers: each distinct history is one object, so it is checked against the chips once.
"""

from collections.abc import Iterable
from operator import attrgetter
from typing import NamedTuple

from msgspec import Struct

from controller.judge.breach import Breach
from controller.judge.procedure import BETTING
from controller.judge.timing import NEVER
from controller.rules.hands import VALUES, Hand

DEALER = 99  # the dealer's seat comes after every box
NO_HAND = Hand()
_needs_dealer = attrgetter("needs_dealer")


class Drawn(Struct, eq=False, gc=False):
    t: float
    face: str | None
    watched: bool = False  # the dealer's card sensor was there, and working
    seat: int | None = None  # where a sensor saw it land
    alone: bool = False  # it came when a round could have been over, and no deal has shown it to be in play
    unseen_burns: int = 0  # so many cards from this one on may be the burn after a shuffle that nothing signalled
    clear_from: float = -NEVER  # before then, a deal whose first cards went unseen may still have been going on

    @property
    def maybe_burnt(self) -> bool:
        return self.alone and self.seat is None


class Raise(NamedTuple):
    """A double or a split. Its chips came out between `earliest` and its card."""

    move: str
    hand: int
    earliest: float
    paired_at: float  # when the hand got its last card before this one, which is when players usually decide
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
    needs_dealer: bool = False  # it holds a hand that is neither bust nor a blackjack

    @property
    def half_dealt(self) -> bool:
        return self.hands[-1].size == 1

    def raisable_from(self, index: int) -> float:
        """When a double or split of this hand may first come out. A later split hand's may come before its turn."""
        return self.raises[-1].t if index else self.cards[index][-1].t

    def take(self, move: str, index: int, card: Drawn, value: int, playing: int) -> "Box":
        hand, held, raises = self.hands[index], self.cards[index], self.raises
        hands: tuple[Hand, ...] = (hand.double(value) if move == "double" else hand.hit(value),)
        cards: tuple[tuple[Drawn, ...], ...] = ((*held, card),)
        if move == "split":
            first, second = hand.halves()
            hands, cards = (first.hit(value), second), ((held[0], card), held[1:])
        if move in ("double", "split"):
            raises += (Raise(move, index, self.raisable_from(index), held[-1].t, card.t),)
        hands = self.hands[:index] + hands + self.hands[index + 1 :]
        return Box(
            number=self.number,
            hands=hands,
            cards=self.cards[:index] + cards + self.cards[index + 1 :],
            raises=raises,
            playing=playing,
            size=self.size + 1,
            paired_at=card.t if self.size == 1 else self.paired_at,
            last_at=card.t,
            before=self,
            needs_dealer=not hands[0].blackjack and min(hands).total <= 21,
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

    @property
    def lost_pulses(self) -> int:
        return sum(card.watched and card.seat is None for card in self.cards)

    def card_at(self, index: int) -> float:
        return self.cards[index].t if index < len(self.cards) else NEVER


class Reading(Struct, eq=False, gc=False):
    step: str
    turn: int  # the seats before this one have been passed over or have stood
    boxes: tuple[Box, ...]
    dealer: Dealer
    breaches: tuple[Breach, ...] = ()  # of the procedure; the chips' are the auditor's

    @property
    def needs_dealer(self) -> bool:
        return any(map(_needs_dealer, self.boxes))

    @property
    def stopped_short(self) -> bool:
        return bool(self.breaches) and self.breaches[-1].provision == "dealer-must-draw"

    @property
    def half_dealt(self) -> bool:
        return 0 < self.turn < DEALER and self.boxes[self.turn - 1].half_dealt


def blank_reading(boxes: int) -> Reading:
    return Reading(BETTING, 0, tuple(Box(number) for number in range(1, boxes + 1)), Dealer())


def values_of(card: Drawn) -> Iterable[int]:
    """An unread card may be anything."""
    return range(1, 11) if card.face is None else (VALUES[card.face[0]],)
