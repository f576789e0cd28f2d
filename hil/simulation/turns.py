"""The players' turns: standing, drawing, doubling and splitting."""

from hil.simulation.chips import Move
from hil.simulation.hands import ACE, Box, Hand
from hil.simulation.insurance import insure_unlawfully
from hil.simulation.paying import collect_bust
from hil.simulation.script import Script

BARRED_PAIR_FAULTS = {4: "split-fours-or-tens", 5: "split-fives", 10: "split-fours-or-tens"}


def take_turns(script: Script) -> None:
    boxes = [box for box in script.boxes if box.live_hands and not box.hands[0].blackjack]
    if script.intends("played-out-of-turn") and len(boxes) > 1:
        index = script.rng.randrange(len(boxes) - 1)
        boxes.insert(index + 1, boxes.pop(index))
    for box in boxes:
        Turn(script, box).play()
        if script.last_to_draw:
            insure_unlawfully(script, "insured-after-third-card")


class Turn:
    """One box's turn."""

    def __init__(self, script: Script, box: Box) -> None:
        self._script = script
        self._box = box
        self._house = script.shift.house
        self._up = script.dealer.cards[0]

    def play(self) -> None:
        hand = self._box.hands[0]
        if self._script.erred_on(self._box):
            self._script.linger()
        self._think()
        if not hand.pair and not self._may_double(hand):
            self._tamper(hand)
        if stake := self._split_stake(hand):
            self._play_split(hand, stake)
        else:
            self._play_hand(hand)

    def _think(self) -> None:
        self._script.wait(*((10, 25) if self._script.sometimes(0.015) else (0.4, 3.5)))

    def _errs(self, name: str) -> bool:
        return self._script.may_err(name, self._box)

    def _hit(self, hand: Hand) -> None:
        script, number = self._script, self._box.number
        script.errs("hole-card")
        if number < script.last_to_draw:
            script.errs("played-out-of-turn", self._box)
        script.last_to_draw = max(script.last_to_draw, number)
        script.deal(hand, number)

    def _stake(self, hand: Hand, pile: str, cents: int) -> None:
        hand.stakes[pile] = cents
        self._script.player_sets(self._box.spot, pile, cents)
        self._script.linger()
        self._script.wait(0.3, 1.5)

    def _tamper(self, hand: Hand) -> None:
        script, wager = self._script, self._box.wager
        if script.intends("capped") or script.intends("pinched"):
            script.clock = max(script.clock, script.dealt + 2)  # the reader has to have seen the original wager
        if hand.total >= 17 and self._errs("capped"):
            self._stake(hand, "wager", wager + script.shift.smallest_chip * script.rng.choice((2, 10, 40)))
        elif hand.total < 17 and wager > script.shift.smallest_chip and self._errs("pinched"):
            self._stake(hand, "wager", script.less_than(wager))

    def _split_stake(self, hand: Hand) -> int:
        """What the player puts up to split, or 0 for no split."""
        script, box, value = self._script, self._box, hand.cards[0]
        if not hand.pair:
            return box.wager if not self._may_double(hand) and self._errs("split-unequal") else 0
        if value in self._house.barred_pairs:
            return box.wager if self._errs(BARRED_PAIR_FAULTS[value]) else 0
        if value != 5 and box.wager > script.shift.smallest_chip and self._errs("split-for-less"):
            return script.less_than(box.wager)
        by_the_book = value in (ACE, 8) or (value in (2, 3, 6, 7, 9) and 2 <= self._up <= 7)
        return script.backed(box) if by_the_book != script.sometimes(0.12) else 0

    def _split(self, hand: Hand, stake: int) -> Hand:
        other = Hand([hand.cards.pop()], split=True)
        hand.split = True
        self._box.hands.insert(self._box.hands.index(hand) + 1, other)
        self._stake(other, f"split {len(self._box.hands)}", stake)
        return other

    def _play_split(self, first: Hand, stake: int) -> None:
        second = self._split(first, stake)
        self._hit(first)
        # Split 5s with one card between them would pass for a lawful double.
        if first.cards[0] != 5 and self._script.errs("split-hand-left-short"):
            return
        if self._house.deals_to_both_split_hands:
            self._hit(second)
        for hand in (first, second):
            if len(hand.cards) == 1:
                self._script.wait(0.2, 1)
                self._hit(hand)
            self._play_split_hand(hand)

    def _play_split_hand(self, hand: Hand) -> None:
        if hand.split_ace and not self._house.split_aces_draw:
            if hand.total < 21 and self._errs("hit-split-ace"):
                self._hit(hand)
            return
        self._think()
        if hand.pair and hand.cards[0] != 5 and self._errs("resplit"):
            self._play_split(hand, self._box.wager)
        else:
            self._play_hand(hand)

    def _play_hand(self, hand: Hand) -> None:
        if stake := self._double_stake(hand):
            self._double(hand, stake)
        else:
            self._draw(hand)
        if hand.total > 21:
            collect_bust(self._script, self._box, hand)

    def _may_double(self, hand: Hand) -> bool:
        barred = hand.total == 21 or hand.split_ace or (hand.soft and not self._house.soft_doubles)
        return 9 <= sum(hand.cards) <= 11 and not barred

    def _double_stake(self, hand: Hand) -> int:
        """What the player puts up to double, or 0 for no double."""
        script = self._script
        if not hand.split and not hand.pair and (stake := self._unlawful_double(hand)):
            return stake
        by_the_book = not hand.soft and (3 <= self._up <= 6 if hand.total == 9 else 2 <= self._up < hand.total)
        if not self._may_double(hand) or by_the_book == script.sometimes(0.15):
            return 0
        stake = min(script.backed(self._box), hand.stake)
        return script.less_than(stake) if not self._house.exact_stakes and script.sometimes(0.2) else stake

    def _unlawful_double(self, hand: Hand) -> int:
        script, wager = self._script, self._box.wager
        if not self._may_double(hand):
            return wager if hand.total == 12 and self._errs("double-on-12") else 0
        if self._errs("double-over-bet"):
            return wager + script.rng.choice((wager, script.less_than(wager)))
        if wager > script.shift.smallest_chip and self._errs("double-for-less"):
            return script.less_than(wager)
        return 0

    def _double(self, hand: Hand, stake: int) -> None:
        script, box = self._script, self._box
        plain = not hand.split and not hand.pair
        pile = f"double {box.hands.index(hand)}"
        if not hand.split and script.mistake is None and script.sometimes(0.2):
            script.moves.append(Move(script.rng.uniform(script.dealt, script.clock), box.spot, pile, stake))
        self._stake(hand, pile, stake)
        hand.doubled = True
        self._hit(hand)
        if plain and hand.total < 21 and self._errs("two-cards-on-double"):
            self._hit(hand)

    def _draw(self, hand: Hand) -> None:
        script = self._script
        while hand.total < 21 and self._wants_card(hand) != script.sometimes(0.06):
            self._hit(hand)
            if hand.total <= 21:
                self._think()
        if hand.total == 21 and not hand.split and self._errs("hit-on-21"):
            self._hit(hand)

    def _wants_card(self, hand: Hand) -> bool:
        if hand.soft:
            return hand.total < 18
        return hand.total < (12 if 2 <= self._up <= 6 else 17)
