"""A rule that one reading of a round breaks. It becomes a violation only when no lawful reading is left."""

from msgspec import Struct

from controller.rules.codes import CODE_OF

# Provisions whose breach the chips show, whatever the cards do after the first deal.
_EVIDENT = frozenset(
    {
        "under-minimum",
        "over-maximum",
        "insurance-without-ace",
        "insurance-without-blackjack",
        "insurance-amount",
        "unknown-chip",
        "flagged-chip",
    }
)
OF_THE_CARDS = frozenset(
    {
        "deal-order",
        "dealer-card-early",
        "play-order",
        "draw-not-allowed",
        "dealer-stood-early",
        "dealer-overdraw",
        "dealer-needless-draw",
    }
)
OF_THE_MONEY = frozenset({"payout-wrong", "loser-not-collected"})

# Codes that are views of one act share a matter, so that the act raises one alert.
_MATTERS = {
    "wager-late": "deal-order",
    "double-not-allowed": "wager-altered",
    "double-wager": "wager-altered",
    "split-not-allowed": "wager-altered",
    "split-wager": "wager-altered",
    "loser-not-collected": "payout-wrong",
    "insurance-wager": "insurance-not-allowed",
}
_MATTER_OF = {provision: _MATTERS.get(code, code) for provision, code in CODE_OF.items()}
_ONE_FOR_THE_TABLE = frozenset({"deal-order", "dealer-card-early", "insurance-collected-late", "dealer-stood-early"})

Matter = tuple[str, int | None, bool]


class Breach(Struct, frozen=True, gc=False):
    provision: str
    box: int | None = None
    found: int | None = None  # cents on the spot
    due: int | None = None  # cents that belonged there
    on_insurance: bool = False
    provisional: bool = False  # the next card may give it a better name
    mended: bool = False  # the spot has since come to hold what was due
    far_fetched: bool = False  # the chips behind it look like lawful play, or were never seen
    detail: str = ""

    @property
    def evident(self) -> bool:
        return self.provision in _EVIDENT

    @property
    def code(self) -> str:
        return CODE_OF[self.provision]

    @property
    def matter(self) -> Matter:
        code = _MATTER_OF[self.provision]
        return (code, None, False) if code in _ONE_FOR_THE_TABLE else (code, self.box, self.on_insurance)

    @property
    def amount(self) -> int | None:
        """What the player got beyond what was due."""
        if self.found is None or self.due is None or self.code not in OF_THE_MONEY:
            return None
        return self.found - self.due
