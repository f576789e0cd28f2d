"""The stack of cards. Each card is chosen as it is drawn, so a round can be tried again with other cards."""

from dataclasses import dataclass, field, replace
from random import Random

FACES = [rank + suit for rank in "A23456789TJQK" for suit in "CDHS"]
BEHIND_CUT_CARD = (60, 100)
ENOUGH_FOR_A_ROUND = 52


@dataclass(slots=True)
class Shoe:
    decks: int
    stacked: list[str]
    cards: list[str] = field(default_factory=list)
    behind_cut: int | None = None  # None when there is no cutting card in the stack
    spent: bool = True  # a shuffle is due
    overrun: bool = False  # a round has been dealt since it fell due
    planted: frozenset[str] = frozenset()

    def copy(self) -> "Shoe":
        return replace(self, stacked=self.stacked.copy(), cards=self.cards.copy())

    def refill(self, behind_cut: int | None) -> None:
        self.cards = FACES * self.decks
        self.behind_cut = behind_cut
        self.spent = self.overrun = False
        self.planted = frozenset()

    @property
    def at_cut_card(self) -> bool:
        return len(self.cards) == self.behind_cut

    @property
    def can_overrun(self) -> bool:
        return self.spent and not self.overrun and len(self.cards) >= ENOUGH_FOR_A_ROUND

    def used_up(self) -> list[str]:
        """The cards of which exactly every copy has come out."""
        return sorted(set(FACES) - set(self.cards) - self.planted)

    def draw(self, rng: Random, ranks: str = "") -> str:
        """Take a card, one of `ranks` if any is left."""
        if self.stacked:
            return self.cards.pop(self.cards.index(self.stacked.pop(0)))
        wanted = [index for index, card in enumerate(self.cards) if card[0] in ranks] if ranks else []
        return self.cards.pop(rng.choice(wanted or range(len(self.cards))))

    def plant(self, rng: Random) -> str:
        """Produce a card from another set."""
        card = rng.choice(self.used_up())
        self.planted |= {card}
        return card
