"""Recognises a first deal by its rhythm: a pause, then two quick cards for each stake and one for the dealer.

This finds the next round when the one before it cannot be followed. It is never the ground of an accusation.
"""

from collections.abc import Sequence
from enum import IntEnum

from controller.judge.chips.tracker import Felt, Spot, Stack
from controller.judge.readings import DEALER, Drawn
from controller.judge.timing import BETWEEN_ROUNDS, DEAL_BEAT, GRACE, NEVER, SLOW_BEAT

_TOO_MANY_FOR_CHANCE = 3  # stakes: seven cards at the pace of a deal, after a settlement


class Likeness(IntEnum):
    NONE = 0
    UNDER_WAY = 1  # too early to say
    LIKELY = 2
    EVIDENT = 3


def after_pause(cards: Sequence[Drawn], place: int) -> bool:
    return cards[place].t - cards[place - 1].t >= BETWEEN_ROUNDS


def may_start_round(cards: Sequence[Drawn], place: int) -> bool:
    """Pulses can rule it out: a round neither starts with the dealer nor, as a rule, ends with a box."""
    before, seat = cards[place - 1].seat, cards[place].seat
    return after_pause(cards, place) and seat != DEALER and (seat is None or before in (None, DEALER))


def likeness(cards: Sequence[Drawn], felt: Felt, since: float, now: float, patient: bool) -> Likeness:
    """How much the start of `cards` looks like a first deal. `since` is when the card before them came.

    With `patient`, a slow deal counts too, where a table has nothing but the chips to mark its rounds.
    """
    start = cards[0].t
    stakes = _stakes(felt, start)
    fresh = any(_is_fresh(spot, stack, max(since, cards[0].clear_from)) for spot, stack in stakes)
    cleared = sum(_lost_chips(spot, since, start) for spot in felt.bets)
    rhythm = _rhythm(cards, len(stakes), DEAL_BEAT, now)
    if rhythm is Likeness.NONE and patient and not cards[0].watched and (fresh or cleared):
        return _rhythm(cards, len(stakes), SLOW_BEAT, now)
    if rhythm is not Likeness.LIKELY:
        return rhythm
    many = len(stakes) >= _TOO_MANY_FOR_CHANCE and (cleared > 1 or since == -NEVER)
    return Likeness.EVIDENT if fresh or many or _sensed(cards, len(stakes)) else Likeness.LIKELY


def _rhythm(cards: Sequence[Drawn], stakes: int, beat: float, now: float) -> Likeness:
    length = 1
    while length < len(cards) and cards[length].t - cards[length - 1].t <= beat:
        length += 1
    if 0 < 2 * stakes < length:
        return Likeness.LIKELY
    return Likeness.UNDER_WAY if length == len(cards) and now < cards[-1].t + beat else Likeness.NONE


def _sensed(cards: Sequence[Drawn], stakes: int) -> bool:
    """Whether pulses put the dealer's card in the middle of the deal, with boxes at both ends."""
    deal = cards[: 2 * stakes + 1]
    return [place for place, card in enumerate(deal) if card.seat == DEALER] == [stakes] and all(
        (deal[0].seat, deal[-1].seat)
    )


def short_of_a_deal(cards: Sequence[Drawn], felt: Felt) -> bool:
    """Whether they are too few to be a first deal to the stakes that may have been out."""
    return len(cards) <= 2 * sum(_may_be_staked(spot, cards[0].t) for spot in felt.bets)


def nothing_staked(felt: Felt, start: float) -> bool:
    return not any(_may_be_staked(spot, start) for spot in felt.bets)


def _may_be_staked(spot: Spot, t: float) -> bool:
    return _stake(spot, t) is not None or spot.stack_at(t).blind


def all_stakes_fresh(felt: Felt, start: float) -> bool:
    """Whether every stake was seen being placed, so that no round can be under way."""
    stakes = _stakes(felt, start)
    return bool(stakes) and all(spot.stacks[:2][-1].value == 0 for spot, _ in stakes)


def _is_fresh(spot: Spot, stake: Stack, since: float) -> bool:
    before = spot.stack_at(since)
    return not before.blind and before.chips.keys().isdisjoint(stake.chips)


def _lost_chips(spot: Spot, since: float, until: float) -> bool:
    return not spot.stack_at(since).chips.keys() <= spot.stack_at(until).chips.keys()


def _stakes(felt: Felt, t: float) -> list[tuple[Spot, Stack]]:
    return [(spot, stack) for spot in felt.bets if (stack := _stake(spot, t))]


def _stake(spot: Spot, t: float) -> Stack | None:
    stack = next(stack for stack in reversed(spot.stacks) if stack.since <= t + GRACE)
    return stack if stack.chips and not stack.blind else None
