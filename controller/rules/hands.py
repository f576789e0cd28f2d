"""A hand, reduced to what the rules ask of it, and what each hand may do."""

from typing import NamedTuple

from controller.rules.ruleset import RuleSet

ACE = 1
VALUES = {rank: min(place, 10) for place, rank in enumerate("A23456789TJQK", start=1)}


class Hand(NamedTuple):
    total: int = 0
    soft: bool = False
    size: int = 0
    first: int = 0  # the value of its first card
    doubled: bool = False
    split: bool = False

    @property
    def hard(self) -> int:
        return self.total - 10 * self.soft

    @property
    def bust(self) -> bool:
        return self.total > 21

    @property
    def blackjack(self) -> bool:
        return self.total == 21 and self.size == 2 and not self.split

    @property
    def pair(self) -> bool:
        return self.size == 2 and self.hard == 2 * self.first

    @property
    def split_ace(self) -> bool:
        return self.split and self.first == ACE

    def hit(self, value: int) -> "Hand":
        hard = self.hard + value
        soft = (self.soft or value == ACE) and hard <= 11
        return Hand(hard + 10 * soft, soft, self.size + 1, self.first or value, self.doubled, self.split)

    def double(self, value: int) -> "Hand":
        """An ace already in the hand stays 1; an ace that is the double card counts as usual."""
        return Hand(self.hard, False, self.size, self.first, True, self.split).hit(value)

    def halves(self) -> tuple["Hand", "Hand"]:
        return Hand(split=True).hit(self.first), Hand(split=True).hit(self.hard - self.first)


def hand_of(*values: int) -> Hand:
    hand = Hand()
    for value in values:
        hand = hand.hit(value)
    return hand


def may_double(hand: Hand, rules: RuleSet) -> bool:
    if hand.size != 2 or hand.total == 21 or hand.split_ace:
        return False
    double = rules.double
    return hand.hard in double.totals and (double.with_ace or not hand.soft) and (double.after_split or not hand.split)


def may_split(hand: Hand, hands_on_box: int, rules: RuleSet) -> bool:
    return hand.pair and hand.first in rules.split.values and hands_on_box < rules.split.max_hands


def dealer_must_draw(hand: Hand, rules: RuleSet) -> bool:
    return hand.total < 17 or (hand.total == 17 and hand.soft and rules.dealer.draws_on_soft_17)
