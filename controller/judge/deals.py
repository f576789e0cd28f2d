"""Recognises a first deal by its rhythm: a pause, then two quick cards for each stake and one for the dealer.

This finds the next round when the one before it cannot be followed. It is never the ground of an accusation.
"""

from collections.abc import Sequence
from enum import IntEnum

from controller.judge.chips.tracker import Felt, Spot, Stack
from controller.judge.readings import DEALER, Drawn
from controller.judge.timing import BETWEEN_ROUNDS, DEAL_BEAT, GRACE, NEVER

_TOO_MANY_FOR_CHANCE = 3  # stakes: seven cards at the pace of a deal, after a settlement


class Likeness(IntEnum):
    NONE = 0
    UNDER_WAY = 1  # too early to say
    LIKELY = 2
    EVIDENT = 3


def after_pause(cards: Sequence[Drawn], place: int) -> bool:
    return place > 0 and cards[place].t - cards[place - 1].t >= BETWEEN_ROUNDS


def may_start_round(cards: Sequence[Drawn], place: int) -> bool:
    """Pulses can rule it out: a round neither starts with the dealer nor, as a rule, ends with a box."""
    before, seat = cards[place - 1].seat, cards[place].seat
    return after_pause(cards, place) and seat != DEALER and (seat is None or before in (None, DEALER))


def likeness(cards: Sequence[Drawn], felt: Felt, since: float, now: float) -> Likeness:
    """How much the start of `cards` looks like a first deal. `since` is when the card before them came."""
    start = cards[0].t
    stakes = [(spot, stack) for spot in felt.bets if (stack := _stake(spot, start))]
    length = 1
    while length < len(cards) and cards[length].t - cards[length - 1].t <= DEAL_BEAT:
        length += 1
    if not stakes or length <= 2 * len(stakes):
        return Likeness.UNDER_WAY if length == len(cards) and now < cards[-1].t + DEAL_BEAT else Likeness.NONE
    to_dealer = [place for place, card in enumerate(cards[: 2 * len(stakes) + 1]) if card.seat == DEALER]
    if to_dealer == [len(stakes)] and cards[0].seat and cards[2 * len(stakes)].seat:
        return Likeness.EVIDENT
    fresh = any(_is_fresh(spot, stack, since) for spot, stack in stakes)
    cleared = since == -NEVER or sum(_lost_chips(spot, since, start) for spot in felt.bets) > 1
    return Likeness.EVIDENT if fresh or (cleared and len(stakes) >= _TOO_MANY_FOR_CHANCE) else Likeness.LIKELY


def all_stakes_fresh(felt: Felt, start: float) -> bool:
    """Whether every stake was seen being placed, so that no round can be under way."""
    stakes = [(spot, stack) for spot in felt.bets if (stack := _stake(spot, start))]
    return bool(stakes) and all(spot.stacks[:2][-1].value == 0 for spot, _ in stakes)


def _is_fresh(spot: Spot, stake: Stack, since: float) -> bool:
    before = spot.stacks[spot.index_at(since)]
    return not before.blind and before.chips.keys().isdisjoint(stake.chips)


def _lost_chips(spot: Spot, since: float, until: float) -> bool:
    return not spot.stacks[spot.index_at(since)].chips.keys() <= spot.stacks[spot.index_at(until)].chips.keys()


def _stake(spot: Spot, t: float) -> Stack | None:
    stack = next(stack for stack in reversed(spot.stacks) if stack.since <= t + GRACE)
    return stack if stack.chips and not stack.blind else None
