"""How unusual a reading is, apart from the rules that it breaks, as the negative logarithm of a rough chance.

This only ranks the explanations of a breach that is already proved. Players are free to play badly.
"""

from functools import lru_cache
from itertools import pairwise

from controller.judge.chips.auditor import Auditor
from controller.judge.readings import Box, Dealer, Reading
from controller.judge.timing import NEVER
from controller.rules.hands import ACE, VALUES, hand_of

LOST_PULSE = 5.0
ODD_PLAY = 3.0
UNSEEN_PAYOUT = 2.0
MISREAD = 4.0
HESITATION = 3.0
REFUSED_WAGER = 5.0
LATE_BUST = 3.0
_DEALERS_BEAT = 3.0  # seconds between the dealer's draws, at the most, when there is no insurance to collect


class Oddities:
    def __init__(self, auditor: Auditor) -> None:
        self._auditor = auditor
        self._dealers: dict[Dealer, float] = {}

    def of(self, reading: Reading) -> float:
        dealer, over = reading.dealer, self._auditor.frame.over < NEVER
        if dealer not in self._dealers:
            self._dealers[dealer] = _of_dealer(dealer, _boxes_sensed(reading))
        total = self._dealers[dealer]
        for box in reading.boxes:
            if box.size:
                fit = self._auditor.fit(reading, box)
                unpaid = over and not fit.verified and not fit.breaches and not fit.if_unswept
                total += _of_play(box, box.number < reading.turn) + MISREAD * fit.strained + UNSEEN_PAYOUT * unpaid
                total += LATE_BUST * self._auditor.case(box).bust_stayed
            elif dealer.cards and self._auditor.case(box).refused:
                total += REFUSED_WAGER
        return total


def _boxes_sensed(reading: Reading) -> bool:
    return any(box.cards[0][0].seat for box in reading.boxes if box.size)


def _of_dealer(dealer: Dealer, boxes_sensed: bool) -> float:
    """Where the boxes have sensors too, a card with no pulse has lost one wherever it went."""
    draws = dealer.cards[2 if dealer.hand.first == ACE else 1 :]
    slow = sum(later.t - earlier.t > _DEALERS_BEAT for earlier, later in pairwise(draws))
    return HESITATION * slow + (0 if boxes_sensed else LOST_PULSE * dealer.lost_pulses)


@lru_cache(maxsize=512)
def _of_play(box: Box, passed: bool) -> float:
    """Standing where no card could bust, or drawing to a hand that nearly everyone keeps."""
    odd = 0
    for hand, cards in zip(box.hands, box.cards, strict=True):
        odd += passed and hand.size > 1 and hand.total <= 11 and not hand.doubled
        values = [VALUES[card.face[0]] for card in cards if card.face]
        for size in range(2, len(values) - hand.doubled):
            before = hand_of(*values[:size])
            odd += 17 + 2 * before.soft <= before.total < 21
    return ODD_PLAY * odd
