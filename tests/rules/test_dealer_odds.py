"""The hand and drawing rules, against the Wizard of Odds' published table of the dealer's final totals."""

from collections import Counter
from functools import cache

import pytest

from controller.rules.catalogue import SHIPPED, load_rule_set
from controller.rules.hands import dealer_must_draw, hand_of

# Six decks less the up-card, given no dealer blackjack: the chances of 17, 18, 19, 20, 21 and a bust.
PUBLISHED = {
    ("qld-schedule-2", 1): (0.188071, 0.189235, 0.188906, 0.189362, 0.077394, 0.167033),
    ("qld-schedule-2", 2): (0.139656, 0.134389, 0.130020, 0.124019, 0.118413, 0.353504),
    ("qld-schedule-2", 6): (0.165707, 0.106194, 0.106431, 0.101551, 0.097276, 0.422842),
    ("qld-schedule-2", 10): (0.121273, 0.121007, 0.121306, 0.368447, 0.037729, 0.230239),
    ("qld-schedule-2d", 1): (0.082842, 0.206593, 0.206757, 0.207262, 0.095264, 0.201281),
    ("qld-schedule-2d", 2): (0.130071, 0.135978, 0.131607, 0.125662, 0.120022, 0.356661),
    ("qld-schedule-2d", 6): (0.115064, 0.114574, 0.115043, 0.110177, 0.105882, 0.439259),
}


@pytest.mark.parametrize(("name", "up"), PUBLISHED)
def test_exact_enumeration_matches(name, up):
    rules = load_rule_set(name, SHIPPED)

    @cache
    def endings(drawn):
        hand = hand_of(*drawn)
        if not dealer_must_draw(hand, rules):
            return {} if hand.blackjack else {min(hand.total, 22): 1.0}
        chances = Counter()
        for value in range(1, 11):
            left = (96 if value == 10 else 24) - drawn.count(value)
            for total, chance in endings(tuple(sorted((*drawn, value)))).items():
                chances[total] += chance * left / (312 - len(drawn))
        return chances

    chances = endings((up,))
    given_no_blackjack = [chances[total] / sum(chances.values()) for total in range(17, 23)]
    assert given_no_blackjack == pytest.approx(PUBLISHED[name, up], abs=1e-6)
