"""Rounds worked out by hand. One player bets 1250 and plays by the book."""

import pytest

from hil.acts import Draw, Land, Stack
from hil.simulation.hands import Hand
from tests.simulation.rounds import acts_of, deal, totals

SOFT_17 = {"rules": "qld-schedule-2d"}
BRITISH = {"rules": "british-house"}
RETURNED = {"busted_split": "returned"}
BOTH_BUST = "8 T 8 6 T 7 T"

# The cards as they leave the shoe; where each goes; the settings; the result; what the box holds in turn.
ROUNDS = {
    "a win": ("T 9 K 9", "1d1d", {}, 1250, [1250, 2500]),
    "a tie": ("T 9 9 K", "1d1d", {}, 0, [1250]),
    "a loss": ("T T 9 K", "1d1d", {}, -1250, [1250, 0]),
    "a bust needs no dealer card": ("T 9 6 K", "1d11", {}, -1250, [1250, 0]),
    "a dealer bust": ("T 6 3 K 9", "1d1dd", {}, 1250, [1250, 2500]),
    "a blackjack is rounded up": ("A 5 K", "1d1", {}, 2000, [1250, 3250]),
    "a blackjack waits for one card": ("A T K 2", "1d1d", {}, 2000, [1250, 3250]),
    "blackjacks tie": ("A A K Q", "1d1d", {}, 0, [1250]),
    "21 loses to a blackjack": ("T T 5 6 A", "1d11d", {}, -1250, [1250, 0]),
    "standing on soft 17": ("T 6 8 A", "1d1d", {}, 1250, [1250, 2500]),
    "drawing on soft 17": ("T 6 8 A 4", "1d1dd", SOFT_17, -1250, [1250, 0]),
    "a double": ("6 7 5 9 T", "1d11d", {}, 2500, [1250, 2500, 5000]),
    "a double meets a blackjack": ("6 T 5 9 A", "1d11d", {}, -1250, [1250, 2500, 1250]),
    "a British double meets a blackjack": ("6 T 5 9 A", "1d11d", BRITISH, -2500, [1250, 2500, 0]),
    "split aces make 21, not blackjack": ("A 9 A K 2 T", "1d111d", {}, 0, [1250, 2500, 1250, 2500]),
    "British split aces draw": ("A 9 A K 2 7 T", "1d1111d", BRITISH, 2500, [1250, 2500, 3750, 5000]),
    "the first split hand is finished first": ("8 7 8 4 9 T T", "1d1111d", {}, 2500, [1250, 2500, 3750, 5000]),
    "British split hands get a card each first": ("8 7 8 4 9 T T", "1d1111d", BRITISH, -1250, [1250, 2500, 1250]),
    "one busted split hand meets a blackjack": ("8 T 8 6 T T A", "1d1111d", {}, -1250, [1250, 2500, 1250]),
    "two busted split hands stay lost": (BOTH_BUST, "1d11111", {}, -2500, [1250, 2500, 1250, 0]),
    "a busted split hand is returned": (f"{BOTH_BUST} A", "1d11111d", RETURNED, -1250, [1250, 2500, 1250, 0, 1250]),
}


@pytest.mark.parametrize(("ranks", "places", "settings", "net", "stacks"), ROUNDS.values(), ids=ROUNDS)
def test_a_round(ranks, places, settings, net, stacks):
    cards = tuple(rank + "S" for rank in ranks.split())
    (played,) = deal(1, boxes=1, min=1250, max=1250, burn_cards=0, quirks=0, stacked=cards, **settings)
    assert tuple(draw.card for draw in acts_of(Draw, played)) == cards
    assert "".join(str(land.at)[0] for land in acts_of(Land, played)) == places
    assert played.net == {1: net}
    assert totals(played, "1.bet") == stacks


@pytest.mark.parametrize(
    ("cards", "doubled", "total"),
    [([1, 8, 2], False, 21), ([1, 8, 2], True, 11), ([6, 4, 1], True, 21), ([6, 5, 1], True, 12), ([1, 1], False, 12)],
)
def test_aces(cards, doubled, total):
    assert Hand(cards, doubled=doubled).total == total


@pytest.mark.parametrize(("second_card", "bet", "odds"), [("KS", -1, 2), ("7S", 1, -1)])
def test_insurance_pays_two_to_one_or_is_lost(second_card, bet, odds):
    table = {"boxes": 1, "min": 1000, "max": 1000, "burn_cards": 0, "stacked": ("TS", "AS", "QS", second_card)}
    rounds = [deal(1, seed=seed, **table)[0] for seed in range(20)]
    insured = [played for played in rounds if totals(played, "1.insurance") and len(acts_of(Draw, played)) == 4]
    assert insured
    for played in insured:
        stake = totals(played, "1.insurance")[0]
        assert stake <= 500
        assert played.net == {1: bet * 1000 + odds * stake}


@pytest.mark.parametrize("rules", ["qld-schedule-2", "british-house"])
def test_results_are_the_chips_that_change_hands(rules):
    """With no quirks, chips that arrive after the last card or leave before the sweep are the dealer's doing."""
    table = {}
    for played in deal(200, rules=rules, quirks=0, players=1):
        (box,) = played.net
        last_card = max(land.t for land in acts_of(Land, played) if land.at == box)
        dealt = acts_of(Land, played)[2].t
        moved = 0
        for stack in acts_of(Stack, played):
            change = sum(stack.chips.values()) - table.get(stack.spot, 0)
            table[stack.spot] = sum(stack.chips.values())
            moved += change if stack.t > (dealt if change < 0 else last_card) else 0
        assert moved == played.net[box]
