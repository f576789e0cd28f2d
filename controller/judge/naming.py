"""Once no lawful reading is left, decides whether the evidence singles out one breach.

The costs never decide whether to accuse, only what to call a breach that is already proved. A breach that would
explain almost any trouble costs more than one that fits only the trouble at hand.
"""

from collections.abc import Sequence
from typing import NamedTuple

from controller.judge.breach import Breach
from controller.judge.readings import Reading

DISTINCTIVE = 1
_ANOTHER_BREACH = 10
_COSTS = {
    "wager-timing": DISTINCTIVE,
    "blackjack-waits": DISTINCTIVE,
    "blackjack-at-once": DISTINCTIVE,
    "insurance-collection": DISTINCTIVE,
    "double-amount": DISTINCTIVE,
    "split-amount": DISTINCTIVE,
    "wager-reduced": DISTINCTIVE,
    "pay-win": DISTINCTIVE,
    "pay-blackjack": DISTINCTIVE,
    "pay-even-money": 2,
    "pay-insurance": DISTINCTIVE,
    "double-hand": 2,
    "split-hand": 2,
    "resplit": 2,
    "draw-after-double": 3,
    "draw-to-split-ace": 3,
    "wager-raised": 5,
    "dealer-must-draw": 4,
    "split-second-card": 7,
    "pay-loser": 3,
    "pay-tie": 3,
    "collect-loser": 3,
    "wager-removed": 6,
    "turn-order": 6,
    "first-deal": 8,
    "box-missed": 7,
    "box-without-wager": 7,
}
_USUAL_COST = 4
_FAR_FETCHED = 9


class Suspect(NamedTuple):
    reading: Reading
    breaches: list[Breach]


class Charge(NamedTuple):
    breach: Breach
    readings: list[Reading]
    sole: bool  # no other breach would explain the round


def _cost(breach: Breach, reading: Reading) -> int:
    if breach.evident:
        return 0
    if breach.far_fetched:
        return _FAR_FETCHED
    if breach.provision == "wager-raised" and breach.found != 2 * (breach.due or 0) and len(reading.dealer.cards) < 2:
        return DISTINCTIVE  # no payout or split looks like it
    if breach.provision == "dealer-must-draw" and len(reading.dealer.cards) < 2:
        return _COSTS["wager-removed"]
    return _COSTS.get(breach.provision, _USUAL_COST)


def _total_cost(suspect: Suspect) -> int:
    costs = [_cost(breach, suspect.reading) for breach in suspect.breaches]
    return sum(cost + _ANOTHER_BREACH if cost else 1 for cost in costs)


def _identity(breach: Breach) -> tuple[object, ...]:
    return breach.code, breach.matter, breach.amount


def _shared(suspects: Sequence[Suspect]) -> set[tuple[object, ...]]:
    return set.intersection(*({_identity(breach) for breach in suspect.breaches} for suspect in suspects))


def charges(suspects: Sequence[Suspect], placed: bool, final: bool) -> list[Charge]:
    """The breaches that can be named now.

    `placed` says that sensors show where the cards went, and `final` that no more evidence will be waited for.
    """
    if not suspects:
        return []
    costs = [_total_cost(suspect) for suspect in suspects]
    least = min(costs)
    best = [suspect for suspect, cost in zip(suspects, costs, strict=True) if cost == least]
    agreed, sole = _shared(best), _shared(suspects)
    found = []
    for breach in best[0].breaches:
        identity = _identity(breach)
        clear = placed or identity in sole or _cost(breach, best[0].reading) <= DISTINCTIVE
        if identity in agreed and (final or (clear and not breach.provisional)):
            found.append(Charge(breach, [suspect.reading for suspect in best], identity in sole))
    return found


def distinctive(suspects: Sequence[Suspect]) -> list[Charge]:
    """The charges that no other breach could rival, so that there is no need to look for one."""
    found = charges(suspects, placed=False, final=False)
    return [each for each in found if _cost(each.breach, each.readings[0]) <= DISTINCTIVE]


def rivals(suspects: Sequence[Suspect]) -> list[Breach]:
    """The simplest explanations, one for each code and box, where none is singled out."""
    ranked = sorted(suspects, key=_total_cost)
    return list({(breach.code, breach.box): breach for suspect in ranked for breach in suspect.breaches}.values())
