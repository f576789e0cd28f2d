"""What physically happens at a table, before any sensor sees it. Times are seconds from the start of play."""

from dataclasses import dataclass
from typing import Literal

Chips = dict[str, int | None]  # UID to cents, or to None if it is unregistered


@dataclass(frozen=True, slots=True)
class Draw:
    """A card leaves the shoe."""

    t: float
    card: str
    readable: bool = True


@dataclass(frozen=True, slots=True)
class Land:
    """The card drawn last is put on a box or in front of the dealer."""

    t: float
    at: int | Literal["dealer"]


@dataclass(frozen=True, slots=True)
class Stack:
    """From now on a spot (`3.bet`, `3.insurance`) holds exactly these chips."""

    t: float
    spot: str
    chips: Chips


@dataclass(frozen=True, slots=True)
class Signal:
    """The dealer presses a button or sweeps the layout."""

    t: float
    name: Literal["shuffle", "cut_card", "swept"]


@dataclass(frozen=True, slots=True)
class Mistake:
    """The dealer or a player breaks a rule. No sensor reports this: it is the truth to compare findings with."""

    t: float
    name: str
    story: str
    codes: tuple[str, ...]
    box: int | None = None
    amount: int | None = None


@dataclass(frozen=True, slots=True)
class DealerChange:
    """A new dealer takes the table, and is about to burn cards."""

    t: float
    dealer: str
    burn_cards: int


@dataclass(frozen=True, slots=True)
class OneMoreRound:
    """A supervisor directs one more round after the cutting card."""

    t: float


Act = Draw | Land | Stack | Signal | Mistake | DealerChange | OneMoreRound
