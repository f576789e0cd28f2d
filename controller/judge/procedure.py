"""The dealer's procedure: what may happen next at each step of a round, and which provision anything else breaks.

For each move the first row that fits is taken, so a lawful row stands above the breaches that it rules out.
The sections in the comments are those of Schedule 2.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from transitions import Machine

from controller.rules import hands
from controller.rules.hands import Hand
from controller.rules.ruleset import RuleSet

STEPS = {
    "betting": "Taking bets",
    "first_cards": "First cards",
    "second_cards": "Second cards",
    "playing": "Players' turns",
    "dealer_drawing": "Dealer's hand",
    "settling": "Settling",
    "unfollowed": "Waiting for the next round",
}
BETTING, FIRST_CARDS, SECOND_CARDS, PLAYING, DEALER_DRAWING, SETTLING, UNFOLLOWED = STEPS
FIRST_DEAL = (BETTING, FIRST_CARDS, SECOND_CARDS)
DEALERS_TURN = (DEALER_DRAWING, SETTLING)


class Row(NamedTuple):
    move: str
    sources: tuple[str, ...]
    dest: str
    when: tuple[str, ...] = ()
    breach: str | None = None


def _players_move(move: str, bars: dict[str, str]) -> list[Row]:
    """A hit, a double or a split: lawful in turn unless one of `bars` holds."""
    return [
        Row(move, DEALERS_TURN, PLAYING, breach="dealer-second-card"),  # 21(5)
        Row(move, (PLAYING,), PLAYING, ("out_of_order",), "turn-order"),  # 21(2)
        Row(move, (PLAYING,), PLAYING, ("leaves_one_card",), "split-second-card"),  # 27(3)
        *(Row(move, (PLAYING,), PLAYING, (bar,), breach) for bar, breach in bars.items()),
        Row(move, (PLAYING,), PLAYING),
    ]


TABLE = [
    # 21(1): a card to each wagered box from the dealer's left, one to the dealer, then one to each box again
    Row("deal", FIRST_DEAL, UNFOLLOWED, ("out_of_order",), "first-deal"),
    Row("deal", (BETTING, FIRST_CARDS), FIRST_CARDS),
    Row("dealer_draws", (FIRST_CARDS,), SECOND_CARDS),
    Row("deal", (SECOND_CARDS,), PLAYING, ("ends_the_deal",)),
    Row("deal", (SECOND_CARDS,), SECOND_CARDS),
    Row("dealer_draws", (BETTING, SECOND_CARDS), UNFOLLOWED, breach="first-deal"),
    Row("deal", (PLAYING, *DEALERS_TURN), UNFOLLOWED, breach="box-without-wager"),
    # 26, 27, 28: each box in turn draws, doubles or splits. Standing moves nothing, so it has no row.
    *_players_move(
        "hit", {"doubled": "draw-after-double", "on_21": "draw-on-21", "split_ace_is_done": "draw-to-split-ace"}
    ),
    *_players_move("double", {"may_not_double": "double-hand"}),
    *_players_move("split", {"split_too_often": "resplit", "may_not_split": "split-hand"}),
    # 21(5), 29: the dealer takes a second card, then draws to 17 while any hand depends on it
    Row("dealer_draws", (PLAYING,), UNFOLLOWED, ("leaves_one_card",), "split-second-card"),
    Row("dealer_draws", (PLAYING, *DEALERS_TURN), SETTLING, ("dealer_stands",), "dealer-must-stand"),
    Row("dealer_draws", (PLAYING, *DEALERS_TURN), SETTLING, ("nothing_depends_on_it",), "dealer-needless-card"),
    Row("dealer_draws", (PLAYING, DEALER_DRAWING), SETTLING, ("ends_the_hand",)),
    Row("dealer_draws", (PLAYING, DEALER_DRAWING), DEALER_DRAWING),
    # 14, 22: the boxes are settled and the cards are swept
    Row("settle", (PLAYING, DEALER_DRAWING), SETTLING, ("dealer_owes_a_card",), "dealer-must-draw"),
    Row("settle", (PLAYING, SETTLING), SETTLING),
    Row("sweep", (SETTLING, UNFOLLOWED), BETTING),
]


class Facts(NamedTuple):
    """All that the procedure asks about a move."""

    hand: Hand = Hand()  # the one that gets the card
    value: int = 0  # of the card, where the dealer gets it
    hands_on_box: int = 1
    out_of_order: bool = False
    ends_the_deal: bool = False
    leaves_one_card: bool = False  # play moves on from a split hand that has no second card
    needs_dealer: bool = True  # otherwise at most insurance and blackjacks remain, which a second card decides


class Outcome(NamedTuple):
    step: str
    breach: str | None


class _Situation:
    """The machine's model: one step of one reading, with the conditions that the table names."""

    def __init__(self, step: str, facts: Facts, rules: RuleSet) -> None:
        hand, needed = facts.hand, facts.needs_dealer
        self.state = step
        self.breach: str | None = None
        self.out_of_order = facts.out_of_order
        self.ends_the_deal = facts.ends_the_deal
        self.leaves_one_card = facts.leaves_one_card
        self.doubled = hand.doubled
        self.on_21 = hand.total >= 21
        self.split_ace_is_done = hand.split_ace and hand.size >= 2 and not rules.split.aces_draw
        self.may_not_double = not hands.may_double(hand, rules)
        self.split_too_often = facts.hands_on_box >= rules.split.max_hands
        self.may_not_split = not hands.may_split(hand, facts.hands_on_box, rules)
        self.dealer_stands = not hands.dealer_must_draw(hand, rules)
        self.nothing_depends_on_it = hand.size >= 2 and not needed
        self.ends_the_hand = not needed or not hands.dealer_must_draw(hand.hit(facts.value), rules)
        self.dealer_owes_a_card = needed and not self.dealer_stands


def _record(breach: str | None) -> Callable[[_Situation], None]:
    return lambda situation: setattr(situation, "breach", breach)


def _build_machine() -> Machine:
    machine = Machine(model=None, states=list(STEPS), initial=BETTING, auto_transitions=False)
    for row in TABLE:
        machine.add_transition(
            row.move, list(row.sources), row.dest, conditions=list(row.when), after=_record(row.breach)
        )
    return machine


MACHINE = _build_machine()
Procedure = Callable[[str, str, Facts], Outcome | None]


def procedure_for(rules: RuleSet) -> Procedure:
    """Asks the machine where a move leads from a step. Readings meet the same few situations, so answers are kept."""

    @cache
    def follow(step: str, move: str, facts: Facts) -> Outcome | None:
        event, situation = MACHINE.events[move], _Situation(step, facts, rules)
        if step in event.transitions and event.trigger(situation, situation):
            return Outcome(situation.state, situation.breach)
        return None

    return follow
