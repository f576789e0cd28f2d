"""The usual slips in a first deal, as readings. Without box sensors only the later chips can betray one."""

from collections.abc import Iterator, Sequence

from controller.judge.breach import Breach
from controller.judge.readings import DEALER, Box, Dealer, Drawn, Reading
from controller.rules.hands import VALUES, hand_of


def misdeals(dealt: Reading, cards: Sequence[Drawn]) -> Iterator[Reading]:
    """Other ways in which the cards of a lawful first deal may really have gone to the same seats."""
    values = [VALUES[card.face[0]] for card in cards if card.face]
    if len(values) < len(cards):
        return
    for slip, seats in _slips([box.number for box in dealt.boxes if box.size]):
        if all(card.seat in (None, seat) for card, seat in zip(cards, seats, strict=True)):
            boxes, dealer = [Box(box.number) for box in dealt.boxes], Dealer()
            for card, value, seat in zip(cards, values, seats, strict=True):
                if seat == DEALER:
                    dealer = Dealer(hand_of(value), (card,))
                else:
                    boxes[seat - 1] = boxes[seat - 1].take("deal", 0, card, value, 0)
            yield Reading(dealt.step, 0, tuple(boxes), dealer, (Breach(slip),))


def _slips(boxes: list[int]) -> Iterator[tuple[str, list[int]]]:
    yield "dealer-out-of-turn", [DEALER, *boxes, *boxes]
    yield "dealer-out-of-turn", [*boxes, *boxes, DEALER]
    for place, box in enumerate(boxes if len(boxes) > 1 else ()):
        before, after = boxes[:place], boxes[place + 1 :]
        yield "box-out-of-turn", [*before, *after, DEALER, *before, box, box, *after]
        if after:
            swapped = [*before, after[0], box, *after[1:]]
            yield "box-out-of-turn", [*swapped, DEALER, *boxes]
            yield "box-out-of-turn", [*boxes, DEALER, *swapped]
