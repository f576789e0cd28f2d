"""The rig's own reading of each rule set."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class House:
    """How a game is dealt. The defaults are Queensland's Schedule 2."""

    decks: range = range(5, 9)
    draws_on_soft_17: bool = False
    shuffles_every_round: bool = False
    barred_pairs: tuple[int, ...] = ()
    deals_to_both_split_hands: bool = False
    split_aces_draw: bool = False
    soft_doubles: bool = True
    exact_stakes: bool = False  # no doubling or insuring for less
    insures_blackjack_only: bool = False
    insurance_closes_at_third_card: bool = False
    even_money: bool = True
    blackjack_takes_every_stake: bool = False


HOUSES = {
    "qld-schedule-2": House(),
    "qld-schedule-2d": House(draws_on_soft_17=True),
    "british-house": House(
        decks=range(6, 7),
        shuffles_every_round=True,
        barred_pairs=(4, 5, 10),
        deals_to_both_split_hands=True,
        split_aces_draw=True,
        soft_doubles=False,
        exact_stakes=True,
        insures_blackjack_only=True,
        insurance_closes_at_third_card=True,
        even_money=False,
        blackjack_takes_every_stake=True,
    ),
}
