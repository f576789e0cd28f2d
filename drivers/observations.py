"""What the sensors report. Each type is also a line of a trace, with `t` in monotonic seconds."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

RANKS = "A23456789TJQK"
SUITS = "CDHS"

CardCode = Annotated[str, Meta(pattern=rf"^[{RANKS}][{SUITS}]\Z")]
Cents = Annotated[int, Meta(ge=0, le=10**12)]
Seconds = Annotated[float, Meta(ge=-1e10, le=1e10)]


class Event(Struct, tag_field="type", omit_defaults=True, gc=False):
    t: Seconds


class Card(Event, tag="card"):
    """A card left the shoe. `None` means that it was not read."""

    card: CardCode | None


class Landed(Event, tag="landed"):
    """The card drawn last reached a box or the dealer."""

    at: int | Literal["dealer"]


class Read(Event, tag="read"):
    """One antenna's inventory, true of some instant from `start` to `t`. An unregistered chip is worth `None`."""

    spot: str
    start: Seconds
    chips: dict[str, Cents | None]
    partial: bool = False
    flagged: dict[str, str] | None = None  # those of `chips` that the register flags, each with the reason


class CutCard(Event, tag="cut_card"):
    """The cutting card came out."""


class Shuffle(Event, tag="shuffle"):
    """A freshly shuffled stack is in the shoe."""


class Swept(Event, tag="swept"):
    """The dealer cleared the layout."""


class DeviceStatus(Event, tag="device"):
    """A device failed or came back.

    `sources` is the evidence that depends on it: `shoe`, `N.bet`, `N.insurance`, `N.card`, `dealer.card`, `sweep`,
    `shuffle` and `cut_card`. It is empty for a lamp, and for a warning that costs no evidence.
    """

    device: str
    ok: bool
    sources: tuple[str, ...] = ()
    problem: str = ""
    remedy: str = ""


Observation = Card | Landed | Read | CutCard | Shuffle | Swept | DeviceStatus
