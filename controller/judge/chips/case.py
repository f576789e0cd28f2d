"""One history of one box, checked against that box's two spots."""

from collections.abc import Sequence
from functools import cached_property

from msgspec.structs import replace

from controller.judge.breach import Breach
from controller.judge.chips.fit import (
    IMPOSSIBLE,
    NOTHING_STAKED,
    UNSEEN_SPOT,
    Fit,
    Frame,
    bad_chips,
    best_of,
    broken,
    together,
)
from controller.judge.chips.insurance import check_insurance, untouched
from controller.judge.chips.settlement import settle
from controller.judge.chips.staking import Staking
from controller.judge.chips.terms import box_terms, decided_at, even_money_terms
from controller.judge.chips.tracker import Spot, Stack
from controller.judge.chips.wagers import missed_wager, stakings
from controller.judge.readings import Box, Dealer
from controller.judge.timing import BUST, GRACE, NEVER
from controller.rules.hands import ACE, may_double
from controller.rules.payouts import blackjack_return

_LONGEST_DEAL = 10.0  # seconds
_ANY_DEALER = Dealer()
_READ_LAG = 2.0  # seconds from chips being placed to their first read, as a rule
LIVE = Fit(doubt="round-unfinished")
ODDLY_LIVE = Fit(doubt="round-unfinished", strained=True)


class Case:
    def __init__(self, box: Box, bet: Spot, insurance: Spot, frame: Frame, plain: "Case | None") -> None:
        """`plain` is any case of this box with no double or split, on a wager that has not moved since the deal."""
        self._box, self._bet, self._insurance, self._frame = box, bet, insurance, frame
        self._fits: dict[tuple[bool, Dealer], Fit] = {}
        self._missed: Breach | None = None
        self._accounts: Sequence[Staking | Fit] = ()
        self.possible = True
        # Whether it is lawful whatever the dealer holds, which is the usual case and saves asking.
        self.quiet: bool
        if not box.size:
            self._missed = missed_wager(bet, frame)
            self.quiet = not self._missed
        elif not frame.late_busts and self.bust_stayed:
            self._accounts, self.possible, self.quiet = (IMPOSSIBLE,), False, False
        elif plain and not box.raises:
            self._accounts, self.quiet = plain._accounts, plain.quiet
        else:
            self._accounts = stakings(bet, box, frame)
            self.possible = any(each is not IMPOSSIBLE for each in self._accounts)
            self.quiet = any(map(self._is_quiet, self._accounts)) or self._is_spent()

    @property
    def wager(self) -> int | None:
        box = self._box
        while box.raises and box.before:
            box = box.before
        accounts = stakings(self._bet, box, self._frame)
        wagers = {each.wager for each in accounts if isinstance(each, Staking) and not each.strained}
        return wagers.pop() if len(wagers) == 1 else None

    @property
    def raised(self) -> bool:
        """Whether the chips of its doubles and splits have been seen, or are being confirmed."""
        if any(isinstance(each, Staking) for each in self._accounts):
            return any(isinstance(each, Staking) and not each.wrong_raise for each in self._accounts)
        return not self._bet.stack.held and self._bet.stack.first > self._box.raises[-1].earliest

    @cached_property
    def refused(self) -> bool:
        """Whether a wager came to this undealt box around the first card, and stayed for the round."""
        stack = self._bet.stack_at(self._frame.start + _LONGEST_DEAL)
        return stack.held and bool(stack.value) and stack.last > self._frame.start + _LONGEST_DEAL

    def fit(self, passed: bool, dealer: Dealer) -> Fit:
        """`passed` says that play has moved on from this box."""
        fit = self._fits.get((passed, dealer))
        if fit is None:
            fit = self._fits[passed, dealer] = self._fit(passed, dealer)
        return fit

    @property
    def bust_stayed(self) -> bool:
        box, bet = self._box, self._bet
        if len(box.hands) > 1 or not box.hands[0].bust:
            return False
        stake = bet.stack_at(box.last_at)
        return stake.held and bool(stake.chips) and bet.seen_after(stake, box.last_at + BUST)

    def _is_spent(self) -> bool:
        """A bust that has been collected, with nothing left for the dealer's hand to decide."""
        box = self._box
        if box.raises or not box.hands[0].bust or not untouched(self._insurance, self._frame):
            return False
        fit = self.fit(True, _ANY_DEALER)
        return not fit.breaches and not fit.if_unswept

    def _is_quiet(self, account: Staking | Fit) -> bool:
        if isinstance(account, Fit):
            return account.possible and not account.breaches
        unmoved = account.departure is None and not account.breaches and self._frame.over == NEVER
        return unmoved and self._bet.stacks[account.top] is self._bet.stack and untouched(self._insurance, self._frame)

    def _fit(self, passed: bool, dealer: Dealer) -> Fit:
        if not self._box.size:
            return broken(self._missed) if self._missed and (passed or dealer.cards) else NOTHING_STAKED
        return best_of(
            [each if isinstance(each, Fit) else self._judge(each, passed, dealer) for each in self._accounts]
        )

    def _judge(self, staking: Staking, passed: bool, dealer: Dealer) -> Fit:
        insurance = check_insurance(self._insurance, self._box, staking, dealer, self._frame)
        fit = self._play(staking, passed, dealer)
        if self._may_take_even_money(dealer) and not (insurance.net or insurance.breaches):
            fit = best_of([fit, self._even_money(staking, dealer, insurance)])
        if not staking.proved:
            fit = Fit(net=fit.net, verified=fit.verified, strained=fit.strained or bool(fit.breaches), doubt=fit.doubt)
        if not staking.exact:
            fit = replace(fit, net=None)
        if staking.breaches or staking.strained:
            fit = replace(fit, breaches=staking.breaches + fit.breaches, strained=fit.strained or staking.strained)
        return together(fit, insurance)

    def _play(self, staking: Staking, passed: bool, dealer: Dealer) -> Fit:
        box, frame, moved = self._box, self._frame, staking.departure
        decided = decided_at(box, dealer)
        if moved and moved.first < decided and (passed or staking.offered_on is not box):
            return self._moved_while_live(staking, moved, passed, dealer)
        if staking.wrong_raise:
            return Fit(doubt="wager-unseen", strained=True)  # the stack may be the payout of a double that no read saw
        if decided == NEVER:
            if frame.over < NEVER:
                return broken(Breach("dealer-must-draw"))
            return ODDLY_LIVE if (moved and box.half_dealt) or staking.brief_raise < box.last_at + _READ_LAG else LIVE
        fit = settle(self._bet, staking.top, box_terms(box, staking, dealer, dealer.hand, frame), frame)
        for hand in dealer.mistaken:
            as_settled = settle(self._bet, staking.top, box_terms(box, staking, dealer, hand, frame), frame)
            fit = replace(best_of([fit, as_settled]), net=fit.net)
        if moved and staking.offered_on and moved.since < decided:
            fit.breaches = tuple(replace(breach, far_fetched=True) for breach in fit.breaches)
        fit.strained = fit.strained or staking.brief_raise < decided
        return fit

    def _may_take_even_money(self, dealer: Dealer) -> bool:
        return self._frame.rules.insurance.even_money and dealer.hand.first == ACE and self._box.hands[0].blackjack

    def _even_money(self, staking: Staking, dealer: Dealer, insurance: Fit) -> Fit:
        """Even money is paid before the dealer's second card, and never to a box that has insured."""
        bet, moved = self._bet, staking.departure
        if staking.bettors > 1:
            return Fit(doubt="several-bettors")
        insured = insurance is not NOTHING_STAKED and self._insurance.stack.held and bool(self._insurance.stack.value)
        paid_after = moved and moved.cents > staking.wager and moved.since > dealer.card_at(1) + GRACE
        if insured or paid_after:
            return IMPOSSIBLE
        fit = settle(bet, staking.top, even_money_terms(self._box, staking), self._frame)
        if fit.if_unswept and fit.arrived < dealer.card_at(1):
            fit.breaches, fit.if_unswept, fit.arrived = (fit.if_unswept,), None, NEVER
        return fit

    def _moved_while_live(self, staking: Staking, moved: Stack, passed: bool, dealer: Dealer) -> Fit:
        box, staked = self._box, sum(staking.stakes)
        if moved.blind:
            return self._unseen(staking, dealer)
        if moved.value is None or (moved.flagged and staking.wrong_raise is None):
            return Fit(breaches=bad_chips(moved, box.number), doubt="chip-unknown")
        if staking.wrong_raise:
            return broken(staking.wrong_raise)
        if box.hands[0].blackjack and moved.value > staked:
            due = blackjack_return(staked, self._frame.rules, self._frame.table.smallest_chip)
            early = moved.value == due or dealer.hand.first != ACE or moved.value == 2 * staked
            provision = "blackjack-waits" if early else "pay-even-money"
            return broken(Breach(provision, box.number, moved.value, None if early else 2 * staked))
        provision = "wager-raised" if moved.value > staked else "wager-reduced" if moved.value else "wager-removed"
        mended = self._bet.stack.held and self._bet.stack.value == staked and self._bet.stack.first < dealer.card_at(1)
        offered = staking.offered_on is not None
        awaits_card = offered or (not passed and self._looks_like_a_raise(moved.value - staked, staking))
        return broken(
            Breach(
                provision, box.number, moved.value, staked, provisional=awaits_card, mended=mended, far_fetched=offered
            )
        )

    def _looks_like_a_raise(self, amount: int, staking: Staking) -> bool:
        hand = self._box.hands[self._box.playing]
        return amount == staking.wager or (amount > 0 and (hand.pair or may_double(hand, self._frame.rules)))

    def _unseen(self, staking: Staking, dealer: Dealer) -> Fit:
        """The spot went blind while the box was live. What it is due still follows from the stakes seen before."""
        if decided_at(self._box, dealer) == NEVER or staking.wrong_raise:
            return UNSEEN_SPOT
        terms = box_terms(self._box, staking, dealer, dealer.hand, self._frame)
        return replace(UNSEEN_SPOT, net=terms.due - terms.staked)
