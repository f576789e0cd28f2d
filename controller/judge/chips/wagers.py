"""What a box staked: the original wager, each double and split, and the first change that none of them explains."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from msgspec import Struct
from msgspec.structs import replace

from controller.judge.breach import Breach
from controller.judge.chips.fit import IMPOSSIBLE, UNDECIDED, UNSEEN_SPOT, Fit, Frame, bad_chips, broken, standing_at
from controller.judge.chips.tracker import Spot, Stack
from controller.judge.readings import Box, Raise
from controller.judge.timing import GRACE, NEVER
from controller.rules.hands import may_double, may_split
from controller.rules.payouts import winnings

# Chips that linger this long into the deal are a wager, and no longer winnings on their way to the player.
LINGER = 1.0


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


def missed_wager(spot: Spot, frame: Frame) -> Breach | None:
    """The breach in passing this box over, if it certainly held a wager."""
    stack = spot.stacks[spot.index_at(frame.start)]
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
    return [_walk(each, spot, box, frame) if isinstance(each, Staking) else each for each in accounts]


def _too_much(spot: Spot, box: Box, frame: Frame) -> Fit:
    """One read settles that a wager was over the maximum: a chip that it missed could only add to it."""
    stack, most = spot.stack, frame.table.max * frame.table.bettors_per_box
    over = stack.held and stack.first <= frame.start and (stack.value or 0) > most
    if over and spot.seen_after(stack, frame.start + GRACE):
        return broken(Breach("over-maximum", box.number, stack.value, most))
    return UNDECIDED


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
    if stack.held and stack.value > table.max * table.bettors_per_box:
        breaches += (Breach("over-maximum", box.number, stack.value, table.max * table.bettors_per_box),)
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
    bases = _without_busts(sum(before.stakes), before.stakes, box, added.t)
    lawful = [
        _add(before, spot, place, added, amount)
        for place in places
        if spot.stacks[place].first > added.earliest
        for amount in ((spot.stacks[place].value or 0) - base for base in bases)
        if _fits(added.move, amount, before, frame)
    ]
    last, total = spot.stacks[places[-1]], sum(before.stakes)
    rose = (last.value or 0) > total and last.first > added.earliest
    if lawful:
        yield from lawful
    elif not rose and last.first <= added.t and last.held:
        yield IMPOSSIBLE if before.proved else unknown
    elif rose and last.held and (last.first <= added.t or len(before.stakes) == 1):
        wrong = Breach(f"{added.move}-amount", box.number, (last.value or 0) - total, before.wager)
        yield replace(before, departure=last, wrong_raise=wrong)
        if added.move == "split" and last.first > added.t and (last.value or 0) > total + before.wager:
            # The stack may already hold a double on the first hand.
            yield _add(before, spot, places[-1], added, before.wager)
    else:
        yield replace(unknown, strained=spot.stacks[places[0]].last > added.t)


def _fits(move: str, amount: int, staking: Staking, frame: Frame) -> bool:
    """Of several bettors, some may sit a double or a split out."""
    if staking.bettors > 1 or (move == "double" and frame.rules.double.for_less):
        return 0 < amount <= staking.wager
    return amount == staking.wager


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


def _without_busts(total: int, stakes: Sequence[int], box: Box, t: float) -> set[int]:
    """What a total becomes as the dealer collects the split hands that had bust by `t`."""
    if len(stakes) == 1:
        return {total}
    busts = [
        stake for hand, cards, stake in zip(box.hands, box.cards, stakes, strict=False) if hand.bust and cards[-1].t < t
    ]
    return {total - sum(taken) for count in range(len(busts) + 1) for taken in combinations(busts, count)} - {0}


def _walk(staking: Staking, spot: Spot, box: Box, frame: Frame) -> Staking | Fit:
    """Finds the first stack that play does not explain."""
    if staking.wrong_raise:
        return staking
    held = staking.wager
    for stack in spot.stacks[spot.index_at(frame.start) + 1 :]:
        if stack.first >= frame.horizon:
            break
        if stack.since <= frame.start + GRACE and stack.first <= spot.stacks[staking.top].first:
            continue
        if _is_in_play(staking, box, stack, held):
            held = (stack.value or 0) if stack.held else max(held, stack.value or 0)
            continue
        offered_on = _offered_on(staking, box, stack, frame) if (stack.value or 0) > staking.wager else None
        if (
            stack.blind
            or stack.held
            or _stood_for_a_card(stack, offered_on, box)
            or _pays_blackjack(stack, staking, box, frame)
        ):
            return replace(staking, departure=stack, offered_on=offered_on)
        if (stack.value or 0) > held and staking.brief_raise == NEVER:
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
    odds, chip = frame.rules.payouts.blackjack, frame.table.smallest_chip
    return (
        box.hands[0].blackjack and stack.repeated and stack.value == staking.wager + winnings(staking.wager, odds, chip)
    )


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
    return {value for total in totals[dealt : offered + 1] for value in _without_busts(total, staking.stakes, box, t)}


def _offered_on(staking: Staking, box: Box, stack: Stack, frame: Frame) -> Box | None:
    earlier: Box | None = box
    while earlier and not _is_offer(staking, earlier, stack, frame):
        earlier = earlier.before if earlier.last_at > stack.since else None
    return earlier


def _is_offer(staking: Staking, box: Box, stack: Stack, frame: Frame) -> bool:
    if stack.value is None or stack.flagged or box.size < 2:
        return False
    amounts = [stack.value - base for base in _without_busts(sum(staking.stakes), staking.stakes, box, stack.first)]
    return any(
        allowed and box.raisable_from(index) < stack.first and _fits(move, amount, staking, frame)
        for index, hand in enumerate(box.hands[box.playing :], box.playing)
        for move, allowed in (
            ("double", may_double(hand, frame.rules) or (hand.size == 1 and not hand.split_ace)),
            ("split", may_split(hand, len(box.hands), frame.rules)),
        )
        for amount in amounts
    )
