"""What a stake is due, and from when."""

from itertools import product
from operator import gt

from msgspec import Struct

from controller.judge.chips.fit import Frame
from controller.judge.chips.staking import Staking
from controller.judge.readings import Box, Dealer
from controller.judge.timing import NEVER
from controller.rules.hands import ACE, Hand
from controller.rules.payouts import hand_return, spared_by_dealer_blackjack


class Terms(Struct, gc=False):
    provision: str  # cited for a wrong amount
    decided: float  # the stake is live until then
    staked: int
    due: int  # on the spot once it is settled, stakes included
    passing: frozenset[int] = (
        frozenset()
    )  # what may stand there while hands are settled in turn, or what a player leaves
    split: bool = False
    gains: bool = True  # whether any chips are due to come to the spot
    pay_by: float = NEVER
    bettors: int = 1
    rounding: int = 0  # what paying each bettor in whole chips may add
    on_insurance: bool = False
    waits_for_dealer: bool = False


def decided_at(box: Box, dealer: Dealer) -> float:
    if box.hands[0].blackjack:
        return dealer.card_at(1) if dealer.hand.first in (ACE, 10) else box.paired_at
    return max(dealer.done_at, box.last_at) if box.needs_dealer else box.last_at


def box_terms(box: Box, staking: Staking, dealer: Dealer, against: Hand, frame: Frame) -> Terms:
    """The terms of a box that is settled against the dealer's hand `against`."""
    rules, table, stakes = frame.rules, frame.table, staking.stakes
    returns = [
        hand_return(hand, stake, against, rules, table.smallest_chip)
        for hand, stake in zip(box.hands, stakes, strict=True)
    ]
    blackjack, staked, due = box.hands[0].blackjack, sum(stakes), sum(returns)
    provision = "pay-loser" if due < staked else "pay-tie" if due == staked else "pay-win"
    if blackjack and due > staked:
        provision = "pay-blackjack"
    elif against.blackjack and staked > staking.wager:
        due = spared_by_dealer_blackjack(box.hands, stakes, staking.wager, rules, table.busted_split == "stays-lost")
        provision = "pay-spared-stakes" if due else provision
    terms = Terms(provision, decided_at(box, dealer), staked, due, bettors=staking.bettors)
    terms.waits_for_dealer = due != staked and (
        box.needs_dealer
        or (blackjack and dealer.first_draw == NEVER and all(card.t <= terms.decided for card in dealer.cards))
    )
    terms.split = len(stakes) > 1
    terms.gains = (provision == "pay-spared-stakes" and table.busted_split == "returned") or any(
        map(gt, returns, stakes)
    )
    if box.raises:
        each = ({0, min(staking.wager, stake), stake, back} for stake, back in zip(stakes, returns, strict=True))
        terms.passing = frozenset(map(sum, product(*each)))
    if provision == "pay-blackjack":
        terms.rounding = (staking.bettors - 1) * table.smallest_chip
        terms.pay_by = NEVER if dealer.hand.first in (ACE, 10) else dealer.first_draw
    return terms


def even_money_terms(box: Box, staking: Staking) -> Terms:
    wager = staking.wager
    return Terms("pay-even-money", box.paired_at, wager, 2 * wager, bettors=staking.bettors)
