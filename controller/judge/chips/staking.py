"""One account of the amounts on a box, and the amounts that play allows from there."""

from collections.abc import Sequence
from itertools import combinations

from msgspec import Struct

from controller.judge.breach import Breach
from controller.judge.chips.fit import Frame
from controller.judge.chips.tracker import Stack
from controller.judge.readings import Box
from controller.judge.timing import NEVER


class Staking(Struct, gc=False):
    """One account of the amounts on a box."""

    wager: int
    stakes: tuple[int, ...]  # on each hand
    top: int  # the place in the spot's history of the stack that holds the last of them
    bettors: int
    proved: bool  # by held stacks, so that it may accuse
    strained: bool
    exact: bool  # no read suggests that a chip of it was missed
    breaches: tuple[Breach, ...] = ()
    totals: tuple[int, ...] = ()  # on the box before each double or split
    departure: Stack | None = None  # the first held stack that play does not explain; settlement may
    offered_on: Box | None = None  # the box as it was when the departure would have been a lawful double or split
    brief_raise: float = NEVER  # when chips were briefly added that nothing in play explains
    wrong_raise: Breach | None = None  # the departure came with a double or a split, for the wrong amount


def may_add(move: str, amount: int, staking: Staking, frame: Frame) -> bool:
    """Of several bettors, some may sit a double or a split out."""
    if staking.bettors > 1 or (move == "double" and frame.rules.double.for_less):
        return 0 < amount <= staking.wager
    return amount == staking.wager


def without_busts(total: int, stakes: Sequence[int], box: Box, t: float) -> set[int]:
    """What a total becomes as the dealer collects the split hands that had bust by `t`."""
    if len(stakes) == 1:
        return {total}
    busts = [
        stake for hand, cards, stake in zip(box.hands, box.cards, stakes, strict=False) if hand.bust and cards[-1].t < t
    ]
    return {total - sum(taken) for count in range(len(busts) + 1) for taken in combinations(busts, count)} - {0}
