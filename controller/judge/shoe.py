"""Follows the stack: burn cards, the cutting card, shuffles, copies of each card, and decks still in factory order."""

from collections import Counter
from itertools import pairwise

from controller.judge.breach import Breach
from controller.judge.readings import Drawn
from controller.judge.timing import NEVER
from controller.rules.ruleset import RuleSet
from controller.trace.lines import Table
from drivers.observations import RANKS

# A shuffled stack gives such a run about once in 200 million cards.
UNSHUFFLED_RUN = 6
MOST_SURPLUS = 6
_SUIT_NAMES = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}
_RANK_NAMES = {"A": "ace", "T": "10", "J": "jack", "Q": "queen", "K": "king"}
_NEXT_IN_A_NEW_DECK = {
    (first + suit, second + suit): step
    for step in (1, -1)
    for suit in _SUIT_NAMES
    for first, second in pairwise(RANKS[::step])
}


class Shoe:
    def __init__(self, table: Table, rules: RuleSet) -> None:
        self.to_burn = 0
        self.signal_lost = False  # the shuffle button is down
        self._table = table
        self._unsure = True  # a shuffle may have gone unseen since the last round began
        self._every_round = rules.shoe.shuffle == "every-round"
        self._copies: Counter[str] = Counter()
        self._surplus = 0
        self._unreported: list[tuple[Drawn, bool]] = []  # each surplus card, and whether it was burnt
        self._known_from = -NEVER  # the last time at which it may have been shuffled
        self._spent_at = NEVER  # a round that starts later needs a shuffle first
        self._one_more = False
        self._previous = ""
        self._run = self._direction = 0
        self._warned = False

    @property
    def _shuffles_seen(self) -> bool:
        """Unless they are, no check that rests on them holds."""
        return not (self.signal_lost or self._table.continuous_shuffler)

    @property
    def shuffle_due(self) -> bool:
        return self._spent_at < NEVER and self._shuffles_seen

    @property
    def unseen_burns(self) -> int:
        """How many cards may be burnt before the next round, after a shuffle that nothing signalled."""
        return self._table.burn_cards if self._unsure or self.signal_lost or self.shuffle_due else 0

    def shuffle(self, t: float) -> None:
        self.forget(t)
        self._unsure = False
        self.to_burn = self._table.burn_cards
        self._warned = False

    def forget(self, t: float) -> None:
        """A shuffle may have happened unseen."""
        self._unsure, self._known_from = True, t
        self._copies.clear()
        self._surplus, self._one_more, self._spent_at = 0, False, NEVER

    def cut_card(self, t: float) -> None:
        self._spent_at = min(self._spent_at, t)

    def one_more_round(self) -> None:
        self._one_more = True

    def begin_round(self, start: float) -> Breach | None:
        """A missed shuffle, if this round needed one."""
        if start < self._known_from:
            return None  # it was recognised only after a shuffle may have followed it
        overdue = self.shuffle_due and self._spent_at < start
        breach = None
        if overdue and self._one_more and not self._every_round:
            self._one_more = False
        elif overdue:
            self.forget(start)  # the dealer may have shuffled and only missed the button
            self._unreported.clear()
            breach = Breach("shuffle", detail="since the last one" if self._every_round else "after the cutting card")
        if self._every_round:
            self._spent_at = start
        self._unsure = False
        return breach

    def count(self, card: Drawn, burnt: bool) -> None:
        if not card.face or not self._shuffles_seen or (card.unseen_burns and self.shuffle_due):
            return  # the last may be a new stack's burn
        self._copies[card.face] += 1
        if self._copies[card.face] > self._table.decks:
            self._surplus += 1
            self._unreported.append((card, burnt))

    def correct(self, card: Drawn, misread: str | None) -> None:
        """The card's face has been put right."""
        if card.t > self._known_from:
            self._copies -= Counter([misread] if misread else [])
            self.count(card, burnt=False)

    def take_surplus(self) -> list[tuple[float, Breach]]:
        """Each card too many since the last call, with when it was drawn."""
        found, self._unreported = self._unreported, []
        return [(card.t, self._too_many(None if burnt or card.maybe_burnt else card.face)) for card, burnt in found]

    def _too_many(self, face: str | None) -> Breach:
        name = f"the {_RANK_NAMES.get(face[0], face[0])} of {_SUIT_NAMES[face[1]]}" if face else "a burnt card"
        return Breach(
            "stack", detail=f"More copies of {name} have come out than the stack's {self._table.decks} decks hold."
        )

    @property
    def overrun(self) -> bool:
        return self._surplus >= MOST_SURPLUS

    def proves_unshuffled(self, face: str) -> bool:
        """Whether this card completes the stack's first run in factory order, which may cross suits."""
        previous, self._previous = self._previous, face
        step = _NEXT_IN_A_NEW_DECK.get((previous, face))
        if step is None:
            changes_suit = self._run > 1 and previous[0] in "AK" and face[0] in "AK"
            self._run, self._direction = (self._run if changes_suit else 1), 0
            return False
        self._run = self._run + 1 if self._direction in (0, step) else 2
        self._direction = step
        if self._run < UNSHUFFLED_RUN or self._warned:
            return False
        self._warned = True
        return True
