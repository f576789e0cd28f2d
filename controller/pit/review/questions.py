"""What can be asked of the journals. The fields of each are the query parameters of its route."""

import struct
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

MOST_ROWS = 1000
HEADING = struct.Struct("?Q")  # of what the clerk says: whether it is a refusal, and its length


class _Question(Struct, tag=True, kw_only=True, forbid_unknown_fields=True):
    table: str | None = None


class _Dated(_Question, kw_only=True):
    since: str | None = field(name="from", default=None)
    until: str | None = field(name="to", default=None)


class Replay(_Question, kw_only=True):
    start: Annotated[float, Meta(ge=-1e12, le=1e12)]
    ahead: bool = False  # nobody has tapped it yet


class History(_Dated, kw_only=True):
    show: Literal["alerts", "unverified", "actions", "rounds"] = "alerts"
    person: str = ""  # part of the name of the dealer, or of whoever acted
    box: Annotated[int, Meta(ge=1, le=9)] | None = None
    text: str = ""
    state: Literal["open", "acknowledged", "resolved", "upheld", "corrected", "mistaken"] | None = None
    limit: Annotated[int, Meta(ge=1, le=MOST_ROWS)] = 100


class Report(_Dated, kw_only=True):
    format: Literal["html", "csv", "json"] = "html"


class Errand(Struct):
    question: Replay | History | Report
    journals: dict[str, str]  # paths, by table
