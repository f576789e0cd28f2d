"""Hands, boxes, and the arithmetic of blackjack."""

from dataclasses import dataclass, field

from hil.simulation.shift import Shift

POINTS = dict(zip("A23456789TJQK", (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10), strict=True))
ACE, TEN = 1, 10


@dataclass(slots=True, eq=False)
class Hand:
    """Cards as points, an ace being 1. `stakes` names the piles of chips that ride on them."""

    cards: list[int] = field(default_factory=list)
    stakes: dict[str, int] = field(default_factory=dict)
    split: bool = False
    doubled: bool = False
    settled: bool = False

    @property
    def total(self) -> int:
        hard = sum(self.cards)
        # An ace that was doubled on stays 1.
        has_free_ace = ACE in (self.cards[2:] if self.doubled else self.cards)
        return hard + 10 if has_free_ace and hard <= 11 else hard

    @property
    def soft(self) -> bool:
        return self.total != sum(self.cards)

    @property
    def blackjack(self) -> bool:
        return not self.split and self.cards in ([ACE, TEN], [TEN, ACE])

    @property
    def pair(self) -> bool:
        return len(self.cards) == 2 and self.cards[0] == self.cards[1]

    @property
    def split_ace(self) -> bool:
        return self.split and self.cards[0] == ACE

    @property
    def stake(self) -> int:
        return sum(self.stakes.values())


@dataclass(slots=True)
class Box:
    """A wagered box. `shares` holds each bettor's wager, the controlling player's first."""

    number: int
    shares: tuple[int, ...]
    hands: list[Hand] = field(init=False)
    insurance: int = 0
    net: int = 0

    def __post_init__(self) -> None:
        self.hands = [Hand(stakes={"wager": self.wager})]

    @property
    def wager(self) -> int:
        return sum(self.shares)

    @property
    def live_hands(self) -> list[Hand]:
        return [hand for hand in self.hands if not hand.settled]

    @property
    def spot(self) -> str:
        return f"{self.number}.bet"

    @property
    def insurance_spot(self) -> str:
        return f"{self.number}.insurance"


def three_to_two(stake: int, smallest_chip: int) -> int:
    return -(-3 * stake // (2 * smallest_chip)) * smallest_chip


def winnings(hand: Hand, dealer: Hand, smallest_chip: int) -> int:
    """What a standing hand wins, or loses if negative, against a dealer who has no blackjack."""
    if hand.blackjack:
        return three_to_two(hand.stake, smallest_chip)
    if dealer.total > 21 or hand.total > dealer.total:
        return hand.stake
    return 0 if hand.total == dealer.total else -hand.stake


def loss_to_blackjack(box: Box, shift: Shift) -> int:
    """All that a box loses when the dealer makes blackjack, hands that have already bust included."""
    if box.hands[0].blackjack:
        return 0
    if shift.house.blackjack_takes_every_stake:
        return sum(hand.stake for hand in box.hands)
    busted = sum(hand.stake for hand in box.hands if hand.total > 21)
    return max(box.wager, busted) if shift.busted_split == "stays-lost" else box.wager
