"""The shape of a rule set file."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from controller.rules.codes import CODE_OF

Count = Annotated[int, Meta(ge=1, le=100)]
Odds = tuple[Count, Count]
CardValue = Annotated[int, Meta(ge=1, le=10)]  # an ace is 1
Total = Annotated[int, Meta(ge=2, le=20)]


class _Strict(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class ShoeRules(_Strict, frozen=True):
    min_decks: Count
    max_decks: Count
    shuffle: Literal["at-cutting-card", "every-round"]

    @property
    def decks(self) -> str:
        return str(self.min_decks) if self.min_decks == self.max_decks else f"{self.min_decks} to {self.max_decks}"


class PayoutRules(_Strict, frozen=True):
    win: Odds
    blackjack: Odds


class InsuranceRules(_Strict, frozen=True):
    pays: Odds
    blackjack_only: bool
    for_less: bool
    closes: Literal["dealer-second-card", "first-draw"]
    even_money: bool


class DoubleRules(_Strict, frozen=True):
    totals: frozenset[Total]
    with_ace: bool
    for_less: bool
    after_split: bool


class SplitRules(_Strict, frozen=True):
    values: frozenset[CardValue]
    max_hands: Annotated[int, Meta(ge=2, le=4)]
    second_cards: Literal["hand-by-hand", "together"]
    aces_draw: bool


class DealerRules(_Strict, frozen=True):
    draws_on_soft_17: bool
    blackjack_takes: Literal["original-wager", "every-stake"]


class RuleSet(_Strict, frozen=True):
    title: Annotated[str, Meta(min_length=1, max_length=120)]
    schedule: Literal["2", "2(d)", "adaptation"]
    shoe: ShoeRules
    payouts: PayoutRules
    insurance: InsuranceRules
    double: DoubleRules
    split: SplitRules
    dealer: DealerRules
    sections: dict[str, str]  # what to cite, by violation code or, more finely, by provision

    @property
    def adaptation(self) -> bool:
        return self.schedule == "adaptation"

    @property
    def label(self) -> str:
        return f"{self.title} (adaptation)" if self.adaptation else self.title

    def cite(self, provision: str) -> str:
        return self.sections.get(provision) or self.sections.get(CODE_OF[provision], "")
