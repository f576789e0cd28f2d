"""Finds the first stack on a live box that its wager, doubles, splits and busts do not explain."""

from msgspec.structs import replace

from controller.judge.chips.fit import Frame
from controller.judge.chips.staking import Staking, may_add, without_busts
from controller.judge.chips.tracker import Spot, Stack
from controller.judge.readings import Box
from controller.judge.timing import GRACE, NEVER
from controller.rules.hands import may_double, may_split
from controller.rules.payouts import blackjack_return


def with_departure(staking: Staking, spot: Spot, box: Box, frame: Frame) -> Staking:
    if staking.wrong_raise:
        return staking
    held = staking.wager
    for stack in spot.stacks_from(frame.start)[1:]:
        if stack.first >= frame.horizon:
            break
        if stack.since <= frame.start + GRACE and stack.first <= spot.stacks[staking.top].first:
            continue
        if _is_in_play(staking, box, stack, held):
            held = stack.cents if stack.held else max(held, stack.cents)
            continue
        offered_on = _offered_on(staking, box, stack, frame) if stack.cents > staking.wager else None
        if (
            stack.blind
            or stack.held
            or _stood_for_a_card(stack, offered_on, box)
            or _pays_blackjack(stack, staking, box, frame)
        ):
            return replace(staking, departure=stack, offered_on=offered_on)
        if stack.cents > held and staking.brief_raise == NEVER:
            staking = replace(staking, brief_raise=stack.first)
    return staking


def _is_in_play(staking: Staking, box: Box, stack: Stack, held: int) -> bool:
    """A live box holds its stakes, less any busts, and rises only by a double or a split."""
    if stack.value is None or stack.flagged:
        return False
    if stack.value > held and not any(stack.since <= added.t + GRACE for added in box.raises):
        return False
    return stack.value in _in_play(staking, box, stack.first)


def _pays_blackjack(stack: Stack, staking: Staking, box: Box, frame: Frame) -> bool:
    """The exact payout of a blackjack is no step towards anything else, so it need not stand for long."""
    due = blackjack_return(staking.wager, frame.rules, frame.table.smallest_chip)
    return box.hands[0].blackjack and stack.repeated and stack.value == due


def _stood_for_a_card(stack: Stack, offered_on: Box | None, box: Box) -> bool:
    """However briefly it stood, a lawful double or split that was still out when its card came was one."""
    while box.before and box.before is not offered_on:
        box = box.before
    return offered_on is not None and box.before is offered_on and stack.repeated and stack.last > box.last_at


def _in_play(staking: Staking, box: Box, t: float) -> set[int]:
    """The values that a stack which arrived by `t` may have while the box is live."""
    totals = (*staking.totals, sum(staking.stakes))
    dealt = sum(added.t < t for added in box.raises)
    offered = sum(added.earliest < t for added in box.raises)
    return {value for total in totals[dealt : offered + 1] for value in without_busts(total, staking.stakes, box, t)}


def _offered_on(staking: Staking, box: Box, stack: Stack, frame: Frame) -> Box | None:
    earlier: Box | None = box
    while earlier and not _is_offer(staking, earlier, stack, frame):
        earlier = earlier.before if earlier.last_at > stack.since else None
    return earlier


def _is_offer(staking: Staking, box: Box, stack: Stack, frame: Frame) -> bool:
    if stack.value is None or stack.flagged or box.size < 2:
        return False
    amounts = [stack.value - base for base in without_busts(sum(staking.stakes), staking.stakes, box, stack.first)]
    return any(
        allowed and box.raisable_from(index) < stack.first and may_add(move, amount, staking, frame)
        for index, hand in enumerate(box.hands[box.playing :], box.playing)
        for move, allowed in (
            ("double", may_double(hand, frame.rules) or (hand.size == 1 and not hand.split_ace)),
            ("split", may_split(hand, len(box.hands), frame.rules)),
        )
        for amount in amounts
    )
