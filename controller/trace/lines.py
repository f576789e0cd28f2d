"""The lines of a trace that no sensor makes: the table's settings and what staff did."""

from datetime import datetime, timedelta
from typing import Annotated, Literal

from msgspec import Meta

from drivers.observations import CardCode, Cents, Event, Observation

FitOut = Literal["full", "dealer", "bare"]
Boxes = Annotated[int, Meta(ge=1, le=9)]
Decks = Annotated[int, Meta(ge=1, le=12)]
Bettors = Annotated[int, Meta(ge=1, le=3)]
BustedSplit = Literal["stays-lost", "returned"]  # when the dealer then makes blackjack
BurnCount = Annotated[int, Meta(ge=0, le=10)]


class Table(Event, tag="table", kw_only=True, omit_defaults=False):
    """The first line: the settings in force."""

    format: Literal[1] = 1
    id: str
    started: str
    rules: str
    fit_out: FitOut
    boxes: Boxes
    decks: Decks
    min: Cents
    max: Cents
    smallest_chip: Annotated[int, Meta(ge=1)]
    burn_cards: BurnCount = 0
    bettors_per_box: Bettors = 1
    continuous_shuffler: bool = False
    busted_split: BustedSplit = "stays-lost"

    def __post_init__(self) -> None:
        try:
            datetime.fromisoformat(self.started)
        except ValueError:
            raise ValueError("`started` must be a date and time, such as 2027-01-02T20:00:00+10:00") from None

    def clock(self, t: float) -> datetime:
        """The table's local time at `t`."""
        return datetime.fromisoformat(self.started) + timedelta(seconds=t - self.t)


class CardEntered(Event, tag="card_entered"):
    """A supervisor gave the face of the unread or misread card that left the shoe at `drawn`."""

    drawn: float
    card: CardCode
    by: str = ""


class DealerChange(Event, tag="dealer_change"):
    """A new dealer took the table, and burns `burn_cards` before the next round."""

    dealer: str = ""
    burn_cards: BurnCount = 0


class OneMoreRound(Event, tag="one_more_round"):
    """A supervisor directed one more round after the cutting card."""

    by: str = ""


class VoidRound(Event, tag="void_round"):
    """A supervisor voided the round in play."""

    by: str = ""


class Limits(Event, tag="limits"):
    """A supervisor changed the table's limits, from the next round on."""

    min: Cents
    max: Cents
    by: str = ""

    def __post_init__(self) -> None:
        if self.min > self.max:
            raise ValueError("`min` is more than `max`")


class Gap(Event, tag="gap"):
    """Nothing was watched from `since` until now, as when the controller was down."""

    since: float


Action = CardEntered | DealerChange | OneMoreRound | VoidRound | Limits
Line = Observation | Action | Gap
