"""Checks a box's insurance spot: whether it could be offered, for how much, and how it was settled."""

from msgspec.structs import replace

from controller.judge.breach import Breach
from controller.judge.chips.fit import (
    NOTHING_STAKED,
    UNDECIDED,
    UNSEEN_SPOT,
    Fit,
    Frame,
    bad_chips,
    best_of,
    standing_at,
)
from controller.judge.chips.settlement import settle
from controller.judge.chips.staking import Staking
from controller.judge.chips.terms import Terms
from controller.judge.chips.tracker import Spot, Stack
from controller.judge.readings import Box, Dealer
from controller.judge.timing import GRACE, NEVER
from controller.rules.hands import ACE
from controller.rules.payouts import winnings


def untouched(spot: Spot, frame: Frame) -> bool:
    return spot.stack.first <= frame.start and not spot.stack.chips


def check_insurance(spot: Spot, box: Box, staking: Staking, dealer: Dealer, frame: Frame) -> Fit:
    if untouched(spot, frame):
        return NOTHING_STAKED
    if not dealer.cards:
        return UNDECIDED
    return _Insurance(spot, box, staking, dealer, frame).check()


class _Insurance:
    def __init__(self, spot: Spot, box: Box, staking: Staking, dealer: Dealer, frame: Frame) -> None:
        self._spot, self._box, self._staking, self._dealer, self._frame = spot, box, staking, dealer, frame
        self._rules = frame.rules.insurance
        self._second_card = dealer.card_at(1)
        self._closes = min(self._second_card, dealer.first_draw if self._rules.closes == "first-draw" else NEVER)
        self._stacks = [stack for stack in spot.stacks_from(frame.start) if stack.first < frame.horizon]
        # Idle spots are read seldom, so only chips that were seen before the up-card count as the last round's.
        self._left_over = {uid for stack in self._stacks if stack.first <= dealer.card_at(0) for uid in stack.chips}
        self._placed = [
            stack for stack in self._stacks if stack.held and stack.chips and self._left_over.isdisjoint(stack.chips)
        ]

    def check(self) -> Fit:
        if self._dealer.hand.first != ACE:
            return self._forbid("insurance-without-ace", self._placed)
        if any(self._unaccountable(stack) for stack in self._stacks):
            return UNSEEN_SPOT
        early = [stack for stack in self._placed if stack.first < self._closes]
        breaches = next(filter(None, map(self._faults_of, early)), ()) or self._withdrawal(early)
        places = None if self._closes == NEVER else standing_at(self._spot, self._closes)
        if breaches or places is None:
            return Fit(breaches=breaches, net=None if early or self._closes < NEVER else 0)
        staked = [place for place in places if self._spot.stacks[place].chips]
        if not staked:
            return self._forbid("insurance-late", [stack for stack in self._placed if stack.first >= self._closes])
        won = self._dealer.hand.blackjack  # then a later stack is more likely its payout
        return best_of([self._resolve(place, strained=won and place != staked[0]) for place in staked])

    def _breach(self, provision: str, stack: Stack, due: int | None = None) -> Breach:
        return Breach(provision, self._box.number, stack.value, due, on_insurance=True)

    def _unaccountable(self, stack: Stack) -> bool:
        """A blind spell, or the last round's chips, which may or may not be meant as insurance."""
        if stack.blind:
            return stack.first < self._second_card
        return not self._left_over.isdisjoint(stack.chips) and stack.last > self._box.paired_at

    def _forbid(self, provision: str, stacks: list[Stack]) -> Fit:
        for stack in stacks:
            if self._spot.seen_after(stack, self._dealer.card_at(0)):
                return Fit(if_unswept=self._breach(provision, stack), arrived=stack.first, net=0, verified=True)
        return NOTHING_STAKED

    def _faults_of(self, stack: Stack) -> tuple[Breach, ...]:
        box, wager = self._box, self._staking.wager
        if stack.value is None or stack.flagged:
            return bad_chips(stack, box.number, on_insurance=True)
        if self._rules.blackjack_only and box.size >= 2 and not box.hands[0].blackjack:
            return (self._breach("insurance-without-blackjack", stack),)
        if 2 * stack.value > wager and self._staking.proved:
            return (
                self._breach("insurance-amount" if stack is self._placed[0] else "insurance-raised", stack, wager // 2),
            )
        return ()

    def _withdrawal(self, early: list[Stack]) -> tuple[Breach, ...]:
        """Insurance stands once a box has drawn, until the dealer's second card decides it."""
        standing = [stack for stack in early if stack.last > self._dealer.first_draw]
        if not standing:
            return ()
        stake = standing[0]
        if self._second_card == NEVER and self._frame.over < NEVER:
            return (Breach("dealer-must-draw"),)
        for stack in self._stacks:
            if stack.held and stake.first < stack.first < self._second_card and stack.cents < stake.cents:
                breach = self._breach("insurance-changed", stack, stake.value)
                return (replace(breach, provisional=self._second_card == NEVER),)
        return ()

    def _resolve(self, place: int, strained: bool) -> Fit:
        stake, dealer = self._spot.stacks[place], self._dealer
        if stake.value is None or self._second_card == NEVER:
            return Fit(breaches=self._shortfall(stake), doubt="wager-unseen")
        won = dealer.hand.blackjack
        due = stake.value + winnings(stake.value, self._rules.pays, self._frame.table.smallest_chip) if won else 0
        terms = Terms("pay-insurance", self._second_card, stake.value, due, on_insurance=True)
        terms.bettors = self._staking.bettors
        fit = settle(self._spot, place, terms, self._frame)
        if not stake.exact or (won and stake.first > self._second_card):
            fit.net = None
        if not stake.held:
            return Fit(net=fit.net, verified=fit.verified, strained=strained, doubt=fit.doubt)
        fit.strained |= strained
        if not won and len(dealer.cards) > 2 and self._spot.seen_after(stake, dealer.card_at(2) + GRACE):
            fit.breaches = (self._breach("insurance-collection", stake),)
        fit.breaches = self._shortfall(stake) or fit.breaches
        return fit

    def _shortfall(self, stake: Stack) -> tuple[Breach, ...]:
        staking = self._staking
        exact = not self._rules.for_less and staking.bettors == 1 and staking.proved and stake.held
        half, chip = staking.wager // 2, self._frame.table.smallest_chip
        if exact and stake.value is not None and stake.value <= half - chip:
            return (self._breach("insurance-amount", stake, half),)
        return ()
