"""Every mistake that the simulated people can make. Each is acted out where `errs` or `may_err` names it."""

from collections.abc import Callable
from dataclasses import dataclass
from difflib import get_close_matches

from hil.errors import RigError
from hil.simulation.script import Script
from hil.simulation.shift import Shift


@dataclass(frozen=True, slots=True)
class Fault:
    """`codes` are the findings that name it rightly: more than one where the sensors cannot tell them apart."""

    name: str
    codes: tuple[str, ...]
    story: str
    applies: Callable[[Shift], bool] = lambda shift: True  # can it happen at this table?
    ready: Callable[[Script], bool] = lambda script: True  # can it happen in the coming round?
    up: str = ""  # the dealer's first card that it needs, to save trying rounds in vain

    @property
    def shows_in_chips(self) -> bool:
        return not self.codes[0].startswith(("deal", "draw", "play-order", "shuffle", "extra-card"))


def _two_boxes(script: Script) -> bool:
    return len(script.seats) >= 2


def _empty_box(script: Script) -> bool:
    return bool(script.empty_boxes())


def _card_used_up(script: Script) -> bool:
    shoe = script.shoe
    return not shoe.spent and not shoe.at_cut_card and not script.changing_dealer and bool(shoe.used_up())


def _shoe_spent(script: Script) -> bool:
    return script.shoe.can_overrun


def _one_bettor(shift: Shift) -> bool:
    return shift.bettors_per_box == 1


def _exact_stakes(shift: Shift) -> bool:
    return shift.house.exact_stakes and _one_bettor(shift)


def _bars_pairs(shift: Shift) -> bool:
    return bool(shift.house.barred_pairs)


DEAL = ("deal-order",)
DRAW = ("draw-not-allowed",)
PAYOUT = ("payout-wrong",)
INSURANCE = ("insurance-not-allowed",)
# A matching stake on a hand that may not split looks just like a bad double, or a raised wager and some hits.
SPLIT = ("split-not-allowed", "double-not-allowed", "wager-altered")
TENS = "TJQK"

# fmt: off
_FAULTS = [
    # The shoe
    Fault("dealt-past-cut-card", ("shuffle-missed",), "The dealer starts another round after the cutting card.",
          lambda shift: shift.has_cut_card, _shoe_spent),
    Fault("shuffle-skipped", ("shuffle-missed",), "The dealer does not shuffle between rounds.",
          lambda shift: shift.house.shuffles_every_round and not shift.continuous_shuffler, _shoe_spent),
    Fault("surplus-card", ("extra-card",), "A card from another set comes out of the shoe.",
          lambda shift: shift.has_cut_card, _card_used_up),

    # Wagers
    Fault("under-minimum", ("wager-limit",), "The dealer accepts a wager under the minimum.",
          lambda shift: shift.min > shift.smallest_chip),
    Fault("over-maximum", ("wager-limit",), "The dealer accepts a wager over the maximum."),
    Fault("unregistered-chip", ("chip-unknown",), "A wager holds a chip that the casino never issued."),
    Fault("late-bet-dealt", ("wager-late", "deal-order"), "A player bets after the first card and is dealt in.",
          ready=_empty_box),
    Fault("capped", ("wager-altered", "double-not-allowed"), "A player adds to the wager after seeing the cards."),
    Fault("pinched", ("wager-altered",), "A player takes back part of the wager after seeing the cards."),

    # The first deal
    Fault("box-skipped", DEAL, "The dealer misses a box and makes up its card at the end.", ready=_two_boxes),
    Fault("boxes-swapped", DEAL, "The dealer deals to two boxes in the wrong order.", ready=_two_boxes),
    Fault("dealer-dealt-first", DEAL, "The dealer takes the first card."),
    Fault("dealer-dealt-last", DEAL, "The dealer takes no card until every box has two."),
    Fault("card-to-empty-box", DEAL, "The dealer gives a card to a box with no bet.", ready=_empty_box),
    Fault("hole-card", ("dealer-card-early", "deal-order"), "The dealer takes a second card before the players draw.",
          up="23456789" + TENS),

    # Insurance
    Fault("over-insured", ("insurance-wager",), "A player insures for more than half the wager.", up="A"),
    Fault("insured-for-less", ("insurance-wager",), "A player insures for less than the required half.",
          _exact_stakes, up="A"),
    Fault("insured-against-ten", INSURANCE, "The dealer accepts insurance against a ten.", up=TENS),
    Fault("insured-without-blackjack", INSURANCE, "The dealer accepts insurance from a player with no blackjack.",
          lambda shift: shift.house.insures_blackjack_only, up="A"),
    Fault("insured-after-third-card", INSURANCE, "A player insures after another box has drawn.",
          lambda shift: shift.house.insurance_closes_at_third_card, _two_boxes, up="A"),
    Fault("insured-after-dealer-card", INSURANCE, "A player insures after seeing the dealer's blackjack.", up="A"),
    Fault("insurance-left", ("insurance-collected-late",), "The dealer draws on with losing insurance uncollected.",
          up="A"),
    Fault("insurance-paid-evens", PAYOUT, "The dealer pays insurance at 1 to 1.", up="A"),

    # Blackjacks
    Fault("blackjack-left", ("blackjack-paid-late",), "The dealer leaves a blackjack unpaid while others draw.",
          ready=_two_boxes, up="23456789"),
    Fault("blackjack-paid-against-ten", ("blackjack-paid-early",),
          "The dealer shows a ten and pays a blackjack at once.", up=TENS),
    Fault("blackjack-paid-evens", PAYOUT, "The dealer pays a blackjack at 1 to 1.", up="23456789"),

    # The players' turns
    Fault("played-out-of-turn", ("play-order",), "A box draws after a later box has drawn.", ready=_two_boxes),
    Fault("hit-on-21", DRAW, "The dealer gives a card to a hand of 21."),
    Fault("double-on-12", ("double-not-allowed", "wager-altered"), "A player doubles on 12."),
    Fault("double-over-bet", ("double-wager",), "A player doubles for more than the wager."),
    Fault("double-for-less", ("double-wager",), "A player doubles for less than the required wager.", _exact_stakes),
    Fault("two-cards-on-double", DRAW, "The dealer gives a doubled hand a second card."),
    Fault("split-for-less", ("split-wager",), "A player splits for less than the wager.", _one_bettor),
    Fault("split-unequal", SPLIT, "A player splits two cards of different values."),
    Fault("resplit", SPLIT, "A player splits a split hand again."),
    Fault("split-fours-or-tens", SPLIT, "A player splits 4s or ten-values.", _bars_pairs),
    Fault("split-fives", ("split-not-allowed", *DRAW), "A player splits 5s.", _bars_pairs),
    Fault("split-hand-left-short", (*DEAL, *SPLIT[1:]), "The dealer leaves a split hand with one card."),
    Fault("hit-split-ace", DRAW, "The dealer lets a split ace draw.", lambda shift: not shift.house.split_aces_draw),

    # The dealer's hand
    Fault("dealer-stood-16", ("dealer-stood-early",), "The dealer stands on 16."),
    Fault("dealer-stood-soft-17", ("dealer-stood-early",), "The dealer stands on a soft 17.",
          lambda shift: shift.house.draws_on_soft_17),
    Fault("dealer-hit-17", ("dealer-overdraw",), "The dealer draws on 17."),
    Fault("overdraw-set-aside", ("dealer-overdraw",), "The dealer draws on 17, sets the card aside and settles on 17."),
    Fault("dealer-played-alone", ("dealer-needless-draw",), "The dealer draws on with nothing left to decide.",
          ready=lambda script: len(script.seats) <= 3),

    # Settlement
    Fault("overpaid", PAYOUT, "The dealer pays a winner too much."),
    Fault("underpaid", PAYOUT, "The dealer pays a winner too little."),
    Fault("mispay-put-right", PAYOUT, "The dealer pays a winner the wrong amount, and then puts it right."),
    Fault("push-paid", PAYOUT, "The dealer pays a tied hand."),
    Fault("loser-paid", PAYOUT, "The dealer pays a losing hand."),
    Fault("loser-left", ("loser-not-collected",), "The dealer leaves a losing wager on the layout."),
]
# fmt: on
FAULTS = {fault.name: fault for fault in _FAULTS}


def find_fault(name: str, shift: Shift) -> Fault:
    if name not in FAULTS:
        nearest = ", ".join(get_close_matches(name, FAULTS, cutoff=0))
        raise RigError(f"there is no fault called {name!r}; the nearest are {nearest}")
    if not FAULTS[name].applies(shift):
        raise RigError(f"{name} cannot happen under {shift.rules} with this table's settings")
    return FAULTS[name]


def faults_for(shift: Shift) -> list[Fault]:
    """The faults that a shift draws from."""
    return [find_fault(name, shift) for name in shift.only] or [fault for fault in _FAULTS if fault.applies(shift)]
