"""What a box staked: the original wager, and each double and split."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from controller.judge.breach import Breach
from controller.judge.chips.departure import with_departure
from controller.judge.chips.fit import IMPOSSIBLE, UNDECIDED, UNSEEN_SPOT, Fit, Frame, bad_chips, broken, standing_at
from controller.judge.chips.staking import Staking, may_add, without_busts
from controller.judge.chips.tracker import Spot, Stack
from controller.judge.readings import Box, Raise
from controller.judge.timing import GRACE

# Chips that linger this long into the deal are a wager, and no longer winnings on their way to the player.
LINGER = 1.0


def missed_wager(spot: Spot, frame: Frame) -> Breach | None:
    """The breach in passing this box over, if it certainly held a wager."""
    stack = spot.stack_at(frame.start)
    if stack.held and stack.value and stack.value >= frame.table.min and spot.seen_after(stack, frame.start + LINGER):
        return Breach("box-missed", spot.box, stack.value)
    return None


def stakings(spot: Spot, box: Box, frame: Frame) -> Sequence[Staking | Fit]:
    """Every account of a dealt box's amounts. One that ends before the settlement is already a Fit."""
    places = _standing_at(spot, frame.start)
    if places is None:
        return [_too_much(spot, box, frame)]
    staked = [place for place in reversed(places) if spot.stacks[place].chips]
    if not staked or (spot.stacks[places[-1]].held and not spot.stacks[places[-1]].chips):
        return [_unwagered(spot, places[-1], box)]
    accounts = [_opening(spot, place, place != places[0], box, frame) for place in staked]
    for added in box.raises:
        accounts = [after for before in accounts for after in _raised(before, spot, box, added, frame)]
    return [with_departure(each, spot, box, frame) if isinstance(each, Staking) else each for each in accounts]


def _too_much(spot: Spot, box: Box, frame: Frame) -> Fit:
    """One read settles that a wager was over the maximum: a chip that it missed could only add to it."""
    stack = spot.stack
    over = _over_maximum(stack, box, frame)
    if over and stack.first <= frame.start and spot.seen_after(stack, frame.start + GRACE):
        return Fit(breaches=over)
    return UNDECIDED


def _over_maximum(stack: Stack, box: Box, frame: Frame) -> tuple[Breach, ...]:
    most = frame.table.max * frame.table.bettors_per_box
    return (Breach("over-maximum", box.number, stack.value, most),) if stack.held and stack.cents > most else ()


def _unwagered(spot: Spot, place: int, box: Box) -> Fit:
    empty = spot.stacks[place]
    if not empty.held:
        return UNDECIDED
    late = next((stack for stack in spot.stacks[place:] if stack.chips), None)
    dealt_at = box.cards[0][0].t
    if late and late.since <= dealt_at + LINGER:
        return broken(Breach("wager-timing", box.number, late.value, provisional=not late.held))
    return broken(Breach("box-without-wager", box.number, provisional=not spot.sure_after(empty, dealt_at + LINGER)))


def _opening(spot: Spot, place: int, follows: bool, box: Box, frame: Frame) -> Staking | Fit:
    stack, table = spot.stacks[place], frame.table
    if stack.value is None:
        return UNSEEN_SPOT if stack.blind else Fit(breaches=bad_chips(stack, box.number), doubt="chip-unknown")
    if stack.first > box.paired_at + GRACE:
        return UNDECIDED  # it may already hold a double or a payout
    breaches = bad_chips(stack, box.number)
    if stack.held and stack.value < table.min:
        breaches += (Breach("under-minimum", box.number, stack.value, table.min),)
    breaches += _over_maximum(stack, box, frame)
    bettors = max(1, min(table.bettors_per_box, stack.value // max(table.min, 1)))
    strained = follows and spot.stacks[place - 1].last > frame.start + GRACE
    return Staking(stack.value, (stack.value,), place, bettors, stack.held, strained, stack.exact, breaches)


def _raised(before: Staking | Fit, spot: Spot, box: Box, added: Raise, frame: Frame) -> Iterator[Staking | Fit]:
    """Each amount that this double or split may have been for."""
    if isinstance(before, Fit) or before.wrong_raise:
        yield before
        return
    unknown = Fit(breaches=before.breaches, doubt="wager-unseen")
    places = _standing_at(spot, added.t)
    if places is None or any(spot.stacks[place].value is None for place in places):
        yield unknown
        return
    bases = without_busts(sum(before.stakes), before.stakes, box, added.t)
    lawful = [
        _add(before, spot, place, added, amount)
        for place in places
        if spot.stacks[place].first > added.earliest
        for amount in (spot.stacks[place].cents - base for base in bases)
        if may_add(added.move, amount, before, frame)
    ]
    last, total = spot.stacks[places[-1]], sum(before.stakes)
    rose = last.cents > total and last.first > added.earliest
    if lawful:
        yield from lawful
    elif not rose and last.first <= added.t and last.held:
        yield IMPOSSIBLE if before.proved else unknown
    elif rose and last.held and (last.first <= added.t or len(before.stakes) == 1):
        wrong = Breach(f"{added.move}-amount", box.number, last.cents - total, before.wager)
        yield replace(before, departure=last, wrong_raise=wrong)
        if added.move == "split" and last.first > added.t and last.cents > total + before.wager:
            # The stack may already hold a double on the first hand.
            yield _add(before, spot, places[-1], added, before.wager)
    else:
        yield replace(unknown, strained=spot.stacks[places[0]].last > added.t)


def _add(before: Staking, spot: Spot, place: int, added: Raise, amount: int) -> Staking:
    stakes = list(before.stakes)
    if added.move == "split":
        stakes.insert(added.hand + 1, amount)
    else:
        stakes[added.hand] += amount
    stack = spot.stacks[place]
    fixed = added.move == "split" and before.bettors == 1  # so the amount rests on no read
    misread = stack.first > added.t and spot.stacks[place - 1].last > added.t
    return replace(
        before,
        stakes=tuple(stakes),
        top=place,
        exact=before.exact and (stack.exact or fixed),
        proved=before.proved and (stack.held or fixed),
        strained=before.strained or misread or stack.first < added.paired_at,
        totals=(*before.totals, sum(before.stakes)),
    )


def _standing_at(spot: Spot, t: float) -> list[int] | None:
    """Leaves out a short-lived stack that more chips replaced before it was seen after `t`."""
    places, stacks = standing_at(spot, t), spot.stacks
    return places and [
        place
        for place in places
        if stacks[place].held
        or stacks[place].blind
        or stacks[place].last >= t
        or place == places[-1]
        or not stacks[place + 1].chips
    ]
