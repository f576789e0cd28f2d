"""What each stake is due, in whole cents."""

from collections.abc import Sequence

from controller.rules.hands import Hand
from controller.rules.ruleset import Odds, RuleSet


def winnings(stake: int, odds: Odds, smallest_chip: int) -> int:
    """Odds that do not come out in whole chips are rounded up, in the player's favour."""
    pays, per = odds
    if per == 1:
        return stake * pays
    return -(-stake * pays // (per * smallest_chip)) * smallest_chip


def blackjack_return(stake: int, rules: RuleSet, smallest_chip: int) -> int:
    return stake + winnings(stake, rules.payouts.blackjack, smallest_chip)


def hand_return(hand: Hand, stake: int, dealer: Hand, rules: RuleSet, smallest_chip: int) -> int:
    """What stands for one hand after settlement, its stake included."""
    if hand.bust or (dealer.blackjack and not hand.blackjack):
        return 0
    if hand.blackjack:
        return stake if dealer.blackjack else blackjack_return(stake, rules, smallest_chip)
    if dealer.bust or hand.total > dealer.total:
        return stake + winnings(stake, rules.payouts.win, smallest_chip)
    return stake if hand.total == dealer.total else 0


def spared_by_dealer_blackjack(
    hands: Sequence[Hand], stakes: Sequence[int], wager: int, rules: RuleSet, busts_stay_lost: bool
) -> int:
    """The double and split stakes that go back to a box which a dealer's blackjack beats."""
    if rules.dealer.blackjack_takes == "every-stake":
        return 0
    busted = sum(stake for hand, stake in zip(hands, stakes, strict=True) if hand.bust and busts_stay_lost)
    return sum(stakes) - max(wager, busted)


def dollars(cents: int) -> str:
    whole, part = divmod(abs(cents), 100)
    return f"{'-' * (cents < 0)}${whole:,}" + (f".{part:02}" if part else "")
