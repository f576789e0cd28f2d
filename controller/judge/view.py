"""The table as it stands, for a screen. It never holds a burnt card."""

from msgspec import Struct


class CardView(Struct):
    card: str | None  # None when it was not read, or may have been burnt
    certain: bool  # whether every likely reading puts it in this hand
    drawn: float = 0.0  # when it left the shoe, by which a supervisor names it
    set_aside: bool = False  # the dealer drew it past a standing total


class HandView(Struct):
    cards: list[CardView]
    total: int | None  # None with an unread card
    soft: bool = False
    blackjack: bool = False
    doubled: bool = False


class BoxView(Struct):
    box: int
    chips: int  # cents on the betting spot now
    insurance: int  # cents on the insurance spot now
    wager: int | None  # the original wager, once the box has been dealt to
    hands: list[HandView]
    in_play: bool = False
    due: int | None = None  # the box's net result, once it is known


class TableView(Struct):
    step: str  # a key of `procedure.STEPS`
    round_start: float | None
    dealer: HandView
    boxes: list[BoxView]
    shuffle_due: bool = False
    dealer_name: str = ""
