"""Checks what happened on a spot, once its stake was decided, against what was due.

Sensors cannot see who took a stack away, so chips that leave never accuse. Chips that come, or stay, may.
"""

from controller.judge.breach import Breach
from controller.judge.chips.fit import Fit, Frame
from controller.judge.chips.terms import Terms
from controller.judge.chips.tracker import Spot, Stack
from controller.judge.timing import GRACE, HAND_TO_HAND, NEVER


def settle(spot: Spot, top: int, terms: Terms, frame: Frame) -> Fit:
    """`top` is the place in the spot's history of the stack that held the whole stake."""
    stacks = spot.stacks
    live = max(top, spot.index_at(terms.decided))
    while live > top and not stacks[live].held:
        live -= 1
    after = [stack for stack in stacks[live + 1 :] if stack.first < frame.horizon]
    return _Settlement(spot, stacks[live], terms, frame).follow(after)


class _Settlement:
    def __init__(self, spot: Spot, stake: Stack, terms: Terms, frame: Frame) -> None:
        self._spot, self._terms, self._frame = spot, terms, frame
        self._stake = self._standing = self._last_held = stake
        self._paid = self._paid_in_full = False
        self._fit = Fit(
            net=terms.due - terms.staked,
            waits_for_dealer=terms.waits_for_dealer,
            doubt="payout-unseen" if terms.due else "collection-unseen",
        )

    def follow(self, after: list[Stack]) -> Fit:
        terms, fit = self._terms, self._fit
        if terms.due == self._stake.value and not terms.gains:
            self._verify()  # nothing is left to do, as on a tie
        self._follow(after)
        return fit

    def _follow(self, after: list[Stack]) -> None:
        for place, stack in enumerate(after):
            if stack.first > self._frame.over:
                self._check_what_stayed()
            if stack.value is None:
                self._fit.doubt = self._fit.doubt and ("spot-unread" if stack.blind else "chip-unknown")
                return
            if self._ends_with(stack, after[place + 1 :]):
                return
            self._standing, self._last_held = stack, stack if stack.held else self._last_held
        self._check_what_stayed()

    def _ends_with(self, stack: Stack, later: list[Stack]) -> bool:
        """Takes the next stack, and says whether the rest are the player's own business."""
        terms, value = self._terms, stack.cents
        if stack.first <= terms.decided:
            return False
        if self._is_due(value) and not (self._paid or terms.due == terms.staked == self._standing.value):
            self._pay(stack)
            return terms.due == 0 or (stack.held and not terms.passing)
        if stack.chips.keys().isdisjoint(self._stake.chips):
            self._follow_cleared(stack, later)
            return True
        if self._is_lawful(value) or (value < terms.due and stack.chips.keys() <= self._last_held.chips.keys()):
            return False
        if not stack.held or (terms.split and terms.gains and not self._outlasts_split(stack)):
            if stack.held or (value > max(terms.staked, terms.due, *terms.passing) and terms.due <= terms.staked):
                self._fit.hinted = min(self._fit.hinted, stack.first)
            return False
        self._accuse(stack, later)
        return True

    def _is_due(self, value: int) -> bool:
        return self._terms.due <= value <= self._terms.due + self._terms.rounding

    def _is_lawful(self, value: int) -> bool:
        terms = self._terms
        if not terms.gains and value > max(self._last_held.cents, terms.due):
            return False
        taken_in_part = (self._paid or terms.bettors > 1) and value <= terms.due
        unsettled = value == terms.staked or (terms.bettors > 1 and value < terms.staked)
        return taken_in_part or unsettled or value in terms.passing

    def _outlasts_split(self, stack: Stack) -> bool:
        """Until then the other hand may be unsettled, and the amount would be misstated."""
        return self._spot.seen_after(stack, stack.first + HAND_TO_HAND)

    def _verify(self) -> None:
        self._fit.verified, self._fit.doubt = True, ""

    def _pay(self, stack: Stack) -> None:
        self._paid, self._paid_in_full = True, self._paid_in_full or stack.held
        self._verify()
        self._fit.dealer_acted = self._last_held.last
        if self._stake.sure > self._terms.pay_by + GRACE and stack.repeated:
            self._fit.if_unswept = Breach("blackjack-at-once", self._spot.box)
            self._fit.arrived = stack.first

    def _follow_cleared(self, stack: Stack, later: list[Stack]) -> None:
        """The stake's own chips are gone: collected, pulled, or changed for larger ones."""
        self._fit.cleared = True
        if self._terms.due == 0:
            self._pay(stack)
            return
        for each in (stack, *later):
            if not self._paid and each.value and self._is_due(each.value) and self._terms.due != self._terms.staked:
                self._verify()
            if each.held:
                break

    def _accuse(self, stack: Stack, later: list[Stack]) -> None:
        terms, fit = self._terms, self._fit
        # Taking the excess looks the same as giving it back, so that counts only while the dealer is still at the box.
        until = NEVER if stack.cents < terms.due else self._frame.over
        mended = terms.due > 0 and any(each.held and self._mends(each) for each in later if each.first < until)
        breach = Breach(terms.provision, self._spot.box, stack.value, terms.due, terms.on_insurance, mended=mended)
        if terms.due == 0 or not self._paid:
            fit.verified, fit.doubt = False, "chips-added"
        if terms.due == 0:
            fit.breaches = (breach,)
        else:
            fit.if_unswept, fit.arrived = breach, stack.first

    def _mends(self, stack: Stack) -> bool:
        return stack.value is not None and self._is_due(stack.value)

    def _check_what_stayed(self) -> None:
        terms, spot, stack, over = self._terms, self._spot, self._standing, self._frame.over
        value = stack.cents
        if over == NEVER or not stack.held or stack.first > over or self._is_due(value) or self._paid_in_full:
            return
        if value > terms.due:
            provision = "collect-loser" if value <= terms.staked else terms.provision
        elif self._unpaid(stack):
            provision = terms.provision
        else:
            return
        if spot.seen_after(stack, over):
            breach = Breach(provision, spot.box, value, terms.due, terms.on_insurance)
            if stack is self._stake or terms.due == 0:
                self._fit.breaches = (breach,)
            else:
                self._fit.if_unswept, self._fit.arrived = breach, stack.first

    def _unpaid(self, stack: Stack) -> bool:
        """Whether a stack short of what was due cannot be what a quick player left."""
        terms = self._terms
        if self._paid or terms.bettors > 1 or terms.due <= terms.staked:
            return False
        if stack is self._stake:
            return self._spot.watched_since <= terms.decided
        return stack.value in terms.passing and stack.cents > terms.staked
