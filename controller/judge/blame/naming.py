"""Once no lawful reading is left, decides whether the evidence singles out one breach.

Weights never decide whether to accuse, only what to call a breach that is already proved. A cost is the negative
logarithm of a rough chance, so a breach that would explain almost any trouble costs more than one that fits only the
trouble at hand.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from math import exp
from typing import NamedTuple

from controller.judge.breach import Breach
from controller.judge.readings import Reading
from controller.trace.lines import FitOut

# The share of all the weight that a breach needs, to be named at once and when no more evidence is coming.
CLEAR = {"full": 0.9, "dealer": 0.9, "bare": 0.98}
BEST_OF_THE_REST = {"full": 0.7, "dealer": 0.7, "bare": 0.85}

OVERWHELMING = 0.97  # where sensors place the cards, the alert need not call such a breach only the likeliest

_ADDED_CHIPS = ("wager-raised", "double-hand", "split-hand", "resplit")
_DISTINCTIVE = (
    "under-minimum",
    "over-maximum",
    "unknown-chip",
    "flagged-chip",
    "insurance-amount",
    "insurance-collection",
    "pay-insurance",
    "pay-blackjack",
    "blackjack-waits",
    "blackjack-at-once",
    "wager-reduced",
)
_ANY_BREACH = 6.0
_TOO_ODD = {"full": 9.5, "dealer": 9.5, "bare": 5.5}
_USUAL = 2.0
_FAR_FETCHED = 7.0
_COSTS = {
    "under-minimum": -3.0,
    "over-maximum": -3.0,
    "unknown-chip": -3.0,
    "flagged-chip": -3.0,
    "insurance-amount": -2.0,
    "insurance-without-ace": 0.0,
    "insurance-without-blackjack": 0.0,
    "insurance-raised": 4.0,
    "insurance-collection": -1.0,
    "pay-insurance": -1.0,
    "wager-timing": 0.0,
    "blackjack-waits": -1.0,
    "blackjack-at-once": -1.0,
    "pay-blackjack": -1.0,
    "pay-even-money": 0.0,
    "pay-win": 0.0,
    "pay-loser": 1.0,
    "pay-tie": 0.0,
    "collect-loser": 1.0,
    "double-amount": 0.0,
    "split-amount": -1.0,
    "double-hand": 1.5,
    "split-hand": 1.5,
    "resplit": 1.5,
    "wager-reduced": 0.0,
    "wager-raised": 1.0,
    "wager-removed": 4.0,
    "draw-after-double": -1.5,
    "draw-to-split-ace": -1.5,
    "draw-on-21": 1.0,
    "dealer-must-stand": 0.0,
    "dealer-must-draw": 0.0,
    "dealer-needless-card": -1.0,
    "dealer-second-card": 2.0,
    "turn-order": 3.0,
    "dealer-out-of-turn": 0.5,
    "box-out-of-turn": 2.0,
    "split-second-card": 3.0,
    "first-deal": 4.0,
    "box-missed": 3.0,
    "box-without-wager": 4.0,
}


class Suspect(NamedTuple):
    reading: Reading
    breaches: list[Breach]
    oddity: float


class Charge(NamedTuple):
    breach: Breach
    readings: list[Reading]
    sole: bool  # no other breach would explain the round
    share: float  # of the weight of all explanations


def _cost(breach: Breach, reading: Reading) -> float:
    cost, drawn = _COSTS.get(breach.provision, _USUAL), len(reading.dealer.cards)
    if breach.far_fetched:
        return _FAR_FETCHED
    if breach.provision == "wager-raised" and not breach.provisional:
        return cost + 3 * (drawn > 1) + 3 * (breach.found == 2 * (breach.due or 0))  # more like a payout or a double
    if breach.provision == "split-second-card" and not reading.boxes[(breach.box or 0) - 1].cards[0][-1].seat:
        return cost + 6  # without a sensor to place the card, it would explain any round with a split
    if breach.provision == "dealer-must-stand":
        return cost + min(reading.dealer.hand.total - 17, 2)
    if breach.provision == "split-amount" and (breach.found or 0) > (breach.due or 0):
        return cost + 3
    if breach.provision == "dealer-must-draw":
        return cost + min(16 - reading.dealer.hand.total, 4) + (drawn < 2)  # a miscount is rarely by much
    return cost


def cost_of(suspect: Suspect) -> float:
    return suspect.oddity + sum(_ANY_BREACH + _cost(breach, suspect.reading) for breach in suspect.breaches)


def _name(breach: Breach) -> Hashable:
    return breach.code, breach.matter, breach.amount


def _coarse_name(breach: Breach) -> Hashable:
    return breach.matter if breach.provision in _ADDED_CHIPS else _name(breach)


def _matter(breach: Breach) -> Hashable:
    return breach.matter if breach.matter[0] == "wager-altered" else _name(breach)


def charges(suspects: Sequence[Suspect], fit_out: FitOut, placed: bool, final: bool) -> list[Charge]:
    """The breaches that can be named now.

    `placed` says that sensors show where the cards went, and `final` that no more evidence will be waited for.
    """
    if not suspects:
        return []
    ranked = sorted(((cost_of(suspect), suspect) for suspect in suspects), key=lambda pair: pair[0])
    best = ranked[0][1]
    if not placed and best.oddity > _TOO_ODD[fit_out] and not all(each.evident for each in best.breaches):
        return []  # the true explanation is probably one that was never tried
    weighed = [(exp(ranked[0][0] - cost), suspect) for cost, suspect in ranked]
    share = (BEST_OF_THE_REST if final else CLEAR)[fit_out]
    found = _leading(weighed, _name, share)
    if not found and (final or not placed):
        leading = _leading(weighed, _matter if final else _coarse_name, share)
        found = [_plainly(charge, suspects) for charge in leading]
    return [charge for charge in found if final or not _must_wait(charge.breach)]


def _must_wait(breach: Breach) -> bool:
    """A misdeal that no sensor saw has to explain the whole settlement before it is believed."""
    return breach.provisional or breach.provision in ("dealer-out-of-turn", "box-out-of-turn")


def _leading(weighed: list[tuple[float, Suspect]], key: Callable[[Breach], Hashable], share: float) -> list[Charge]:
    weights: dict[Hashable, float] = defaultdict(float)
    holders: dict[Hashable, list[tuple[Breach, Reading]]] = defaultdict(list)
    for weight, suspect in weighed:
        for breach in suspect.breaches:
            weights[key(breach)] += weight
            holders[key(breach)].append((breach, suspect.reading))
    total = sum(weight for weight, _ in weighed)
    return [
        Charge(held[0][0], [reading for _, reading in held], len(held) == len(weighed), weights[name] / total)
        for name, held in holders.items()
        if weights[name] >= share * total
    ]


def _plainly(charge: Charge, suspects: Sequence[Suspect]) -> Charge:
    """Chips that may have been an unlawful double or an unlawful split were, either way, added to a live wager."""
    breaches = (breach for suspect in suspects for breach in suspect.breaches)
    plain = (each for each in breaches if each.provision == "wager-raised" and each.matter == charge.breach.matter)
    return charge._replace(breach=min(plain, key=lambda breach: breach.provisional, default=charge.breach))


def is_distinctive(charge: Charge) -> bool:
    """Whether it fits the chips so closely that there is no need to look for another explanation."""
    breach, reading = charge.breach, charge.readings[0]
    if breach.provision in ("pay-win", "wager-raised"):  # unless the amount is that of some other result
        return (breach.found or 0) % max((breach.due or 0) // 2, 1) != 0 and _cost(breach, reading) <= 1
    if breach.provision == "insurance-without-ace":
        return reading.dealer.cards[0].seat is not None
    return breach.provision in _DISTINCTIVE


def rivals(suspects: Sequence[Suspect]) -> list[Breach]:
    """The likeliest explanations, one for each code and box, where none is singled out."""
    ranked = sorted(suspects, key=cost_of)
    return list({(breach.code, breach.box): breach for suspect in ranked for breach in suspect.breaches}.values())
