"""The lines of a trace that no sensor makes: the table's settings and what staff did."""

from datetime import datetime, timedelta
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from controller.errors import InputError
from controller.rules.ruleset import RuleSet
from drivers.observations import CardCode, Cents, Event, Observation

FitOut = Literal["full", "dealer", "bare"]
Boxes = Annotated[int, Meta(ge=1, le=9)]
Decks = Annotated[int, Meta(ge=1, le=12)]
Bettors = Annotated[int, Meta(ge=1, le=3)]
BustedSplit = Literal["stays-lost", "returned"]  # when the dealer then makes blackjack
MOST_BURNS = 10
BurnCount = Annotated[int, Meta(ge=0, le=MOST_BURNS)]

SAME_INSTANT = 0.001  # seconds within which an entry names a card
NO_ALERT = 0  # the number of no record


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

    def check(self, rules: RuleSet) -> None:
        if not rules.shoe.min_decks <= self.decks <= rules.shoe.max_decks:
            raise InputError(f"decks is {self.decks}, but {rules.title} is played with {rules.shoe.decks}")
        if self.min > self.max:
            raise InputError("min is more than max")

    def clock(self, t: float) -> datetime:
        """The table's local time at `t`."""
        return datetime.fromisoformat(self.started) + timedelta(seconds=t - self.t)


class Settings(Event, tag="settings"):
    """Everything that the judge goes by from here on. It starts afresh with them."""

    table: Table
    rule_set: RuleSet
    remedies: dict[str, str] = field(default_factory=dict)


class Clock(Event, tag="clock"):
    """The table's wall clock showed `wall` at `t`. It marks a start, stop, step, new zone or silent minute."""

    wall: Annotated[datetime, Meta(tz=True)]


class Gap(Event, tag="gap"):
    """Nothing was watched from `since` until now, as when the controller was down."""

    since: float


class LeadIn(Event, tag="lead_in"):
    """The lines before `until` only bring the judge up to date, and what it finds in them is not reported."""

    until: float


class StaffAction(Event, kw_only=True):
    by: str = ""
    why: str = ""


class CardEntered(StaffAction, tag="card_entered"):
    """A supervisor gave the face of the unread or misread card that left the shoe at `drawn`."""

    drawn: float
    card: CardCode


class DealerChange(StaffAction, tag="dealer_change"):
    """A new dealer took the table, and burns `burn_cards` before the next round."""

    dealer: str = ""
    burn_cards: BurnCount = 0


class OneMoreRound(StaffAction, tag="one_more_round"):
    """A supervisor directed one more round after the cutting card."""


class VoidRound(StaffAction, tag="void_round"):
    """A supervisor voided the round in play."""


class Limits(StaffAction, tag="limits"):
    """A supervisor changed the table's limits, from the next round on."""

    min: Cents
    max: Cents

    def __post_init__(self) -> None:
        if self.min > self.max:
            raise ValueError("`min` is more than `max`")


class About(Struct, frozen=True):
    """What tells an alert from every other, in any journal."""

    t: float
    message: str


class _AboutAnAlert(StaffAction, kw_only=True):
    about: About | None = None  # only in an export


class Acknowledge(_AboutAnAlert, tag="acknowledge"):
    """Somebody has seen an alert. `alert` is the number of its record in the table's journal."""

    alert: int


class Resolve(_AboutAnAlert, tag="resolve"):
    """A supervisor closed an alert."""

    alert: int
    outcome: Literal["upheld", "corrected", "mistaken"]


class OpenTable(StaffAction, tag="open_table"):
    """The table opened for play."""


class CloseTable(StaffAction, tag="close_table"):
    """The table closed."""


class FlagChip(StaffAction, tag="flag_chip"):
    """A chip was flagged, as stolen for example. An empty `flag` lifts it."""

    uid: str
    flag: str


Answer = Acknowledge | Resolve
Action = (
    CardEntered
    | DealerChange
    | OneMoreRound
    | VoidRound
    | Limits
    | Acknowledge
    | Resolve
    | OpenTable
    | CloseTable
    | FlagChip
)
Line = Observation | Action | Gap | Settings | Clock | LeadIn
