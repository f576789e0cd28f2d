"""Everything that a report says, as plain data that msgspec can send. Money is in cents, and times are local."""

from datetime import datetime
from typing import Literal

from msgspec import Struct, field

Fate = Literal["standing", "corrected", "mistaken"]
Side = Literal["players", "house"]
Grain = Literal["hour", "day", "month"]


class Incident(Struct, gc=False):
    """One violation, and what became of it."""

    at: datetime
    table: str
    dealer: str
    code: str
    title: str
    box: int | None
    amount: int  # what the player got beyond what was due
    section: str
    rules: str
    fate: Fate
    alert: int  # its number in the table's journal


class Errors(Struct):
    count: int = 0
    overpayments: int = 0
    underpayments: int = 0
    overpaid: int = 0
    underpaid: int = 0

    def add(self, amount: int) -> None:
        self.count += 1
        self.overpayments += amount > 0
        self.underpayments += amount < 0
        self.overpaid += max(amount, 0)
        self.underpaid -= min(amount, 0)


class Account(Struct):
    """The play and the violations of a dealer, a box, a table, a code or everything."""

    rounds: int = 0
    seconds: float = 0.0  # of play, without breaks
    standing: Errors = field(default_factory=Errors)
    corrected: Errors = field(default_factory=Errors)
    mistaken: Errors = field(default_factory=Errors)

    def add(self, incident: Incident) -> None:
        getattr(self, incident.fate).add(incident.amount)

    @property
    def violations(self) -> int:
        """An alert that a supervisor dismissed is none."""
        return self.standing.count + self.corrected.count

    @property
    def pace(self) -> float | None:
        return 3600 * self.rounds / self.seconds if self.seconds else None


class Code(Struct):
    code: str
    title: str
    rules: str
    sections: list[str]
    account: Account


class Lead(Struct):
    """A pattern in one dealer's money errors that chance explains badly."""

    dealer: str
    favours: Side
    box: int | None  # none when the pattern is in the side alone
    hits: int
    rounds: int  # with an error that could have been a hit
    expected: float
    chance: float  # of so strong a pattern anywhere in the report, at most


class Payouts(Struct):
    """A payout is one box's settlement in one round, whether it won, tied or lost."""

    verified: int = 0
    wrong: int = 0
    unverified: dict[str, int] = field(default_factory=dict)  # by reason
    rounds_unsettled: int = 0  # these have no result, so their payouts cannot even be counted
    other_doubts: dict[str, int] = field(default_factory=dict)  # about a round or the table, by reason

    @property
    def total(self) -> int:
        return self.verified + self.wrong + sum(self.unverified.values())

    def share(self, count: int) -> float | None:
        return count / self.total if self.total else None


class Override(Struct):
    at: datetime
    table: str
    by: str
    what: str
    why: str


class Lapse(Struct):
    """A time for which a table's evidence is missing, wholly or in part."""

    start: datetime
    seconds: float
    table: str
    cause: str
    total: bool  # no round was followed: the controller or the shoe was down, or there is no journal
    closed: float = 0.0  # seconds of it for which the table was recorded as closed


class Interval(Struct):
    start: datetime
    rounds: int
    violations: int


class Summary(Struct):
    since: datetime
    until: datetime
    rule_sets: list[str]  # an adaptation's name says that it is one
    cautions: list[str]
    total: Account
    tables: dict[str, Account]
    dealers: dict[str, Account]
    boxes: dict[int, Account]
    codes: list[Code]
    grain: Grain
    activity: list[Interval]
    leads: list[Lead]
    payouts: Payouts
    warnings: dict[str, int]  # by title, without those that were dismissed
    overrides: list[Override]
    lapses: list[Lapse]
    incidents: list[Incident]
