from collections import Counter
from itertools import pairwise

import pytest

from controller.table.polling import Schedule

SPOTS = [f"{box}.{kind}" for kind in ("bet", "insurance") for box in range(1, 8)]
VISIT = 0.1


def visits(strategy, weights, chips=lambda spot, visit: (), count=1000):
    schedule, visited = Schedule(SPOTS, strategy), []
    for visit in range(count):
        visited.append(spot := schedule.next(visit * VISIT, weights))
        schedule.saw(spot, frozenset(chips(spot, visit)))
    return visited


def test_turns_ignore_weights_and_reread_once():
    visited = visits("turns", {"5.bet": 20}, lambda spot, visit: [visit] if spot == "2.bet" else [], count=30)
    assert visited == [*SPOTS[:2], *SPOTS[1:]] * 2


def test_attention_follows_the_weights():
    shares = Counter(visits("attention", dict.fromkeys(SPOTS, 0.2) | {"3.bet": 20, "4.bet": 4}))
    assert shares["3.bet"] > 2 * shares["4.bet"] > 4 * shares["5.bet"]


def test_attention_rereads_a_change_at_once():
    visited = visits("attention", {}, lambda spot, visit: ["chip"] if spot == "2.bet" else [], count=4)
    assert visited == ["1.bet", "2.bet", "2.bet", "3.bet"]


@pytest.mark.parametrize("chips", [lambda spot, visit: (), lambda spot, visit: [visit] if spot == "3.bet" else []])
def test_no_spot_starves(chips):
    visited = visits("attention", dict.fromkeys(SPOTS, 0) | {"3.bet": 20}, chips)
    for spot in SPOTS:
        turns = [0, *(visit for visit, name in enumerate(visited) if name == spot), len(visited)]
        assert max(later - earlier for earlier, later in pairwise(turns)) * VISIT <= 5
