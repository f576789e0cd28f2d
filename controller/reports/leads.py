"""Exact tests of whether a dealer's money errors favour one side or one box."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import exp, lgamma, log
from typing import NamedTuple

from msgspec.structs import replace

from controller.reports.summary import Lead, Side

FALSE_LEADS = 0.01  # the most that chance may give, as a share of reports on even-handed dealers
_NEGLIGIBLE = 1e-18
_SIGNS: dict[Side, int] = {"players": 1, "house": -1}


class Slip(NamedTuple):
    """A round with money errors. One misread hand mispays several boxes, so the round is the unit of every test."""

    in_play: frozenset[int]
    amounts: Mapping[int, int]  # by box


def find_leads(slips: Mapping[str, Sequence[Slip]]) -> list[Lead]:
    """Sides and boxes each get half of the allowance, shared among their tests (Bonferroni)."""
    sides = [_side_test(dealer, rounds) for dealer, rounds in slips.items()]
    boxes = [test for dealer, rounds in slips.items() for side in _SIGNS for test in _box_tests(dealer, rounds, side)]
    tests = [replace(test, chance=2 * len(family) * test.chance) for family in (sides, boxes) for test in family]
    return sorted((test for test in tests if test.chance < FALSE_LEADS), key=lambda lead: lead.chance)


def _side_test(dealer: str, slips: Sequence[Slip]) -> Lead:
    """A two-sided sign test."""
    nets = [net for slip in slips if (net := sum(slip.amounts.values()))]
    overpaid = sum(net > 0 for net in nets)
    hits = max(overpaid, len(nets) - overpaid)
    side: Side = "players" if hits == overpaid else "house"
    return Lead(dealer, side, None, hits, len(nets), len(nets) / 2, 2 * at_least(hits, {0.5: len(nets)}))


def _box_tests(dealer: str, slips: Sequence[Slip], side: Side) -> Iterator[Lead]:
    """By chance, a round's errors fall evenly on the boxes that were in play in that round."""
    hits: Counter[int] = Counter()
    trials: defaultdict[int, Counter[float]] = defaultdict(Counter)
    for slip in slips:
        if struck := [box for box, amount in slip.amounts.items() if amount * _SIGNS[side] > 0]:
            hits.update(struck)
            for box in slip.in_play:
                trials[box][len(struck) / len(slip.in_play)] += 1
    for box, odds in trials.items():
        expected = sum(chance * count for chance, count in odds.items())
        chance = at_least(hits[box], odds) if hits[box] > expected else 1.0
        yield Lead(dealer, side, box, hits[box], odds.total(), expected, chance)


def at_least(hits: int, trials: Mapping[float, int]) -> float:
    """The chance of so many hits or more, given how many independent trials had each chance of a hit."""
    spread = {0: 1.0}
    for chance, count in trials.items():
        joint: defaultdict[int, float] = defaultdict(float)
        for more, weight in _binomial(count, chance).items():
            for so_far, before in spread.items():
                joint[so_far + more] += before * weight
        spread = {total: weight for total, weight in joint.items() if weight > _NEGLIGIBLE}
    return sum(weight for total, weight in spread.items() if total >= hits)


def _binomial(count: int, chance: float) -> dict[int, float]:
    if chance == 1:
        return {count: 1.0}
    hit, miss, orders = log(chance), log(1 - chance), lgamma(count + 1)
    logs = (orders - lgamma(k + 1) - lgamma(count - k + 1) + k * hit + (count - k) * miss for k in range(count + 1))
    return {hits: weight for hits, weight in enumerate(map(exp, logs)) if weight > _NEGLIGIBLE}
