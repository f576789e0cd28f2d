"""The topics, and the JSON that passes between a table and the pit server."""

from typing import Annotated, TypeVar
from urllib.parse import quote, unquote

import msgspec
from msgspec import Meta, Struct

from controller.journal.records import Entry, Record
from controller.judge.view import TableView
from controller.trace.lines import Acknowledge, Action, CloseTable, Table
from drivers.observations import DeviceStatus, Seconds

T = TypeVar("T")

PIT_LOGIN = "pit"
FROM_TABLE, TO_TABLE = "from-table", "to-table"
MOST_BYTES = 1_000_000
PULSE_EVERY = 1.0
_TABLE_LOGIN = "table-"
_LONGEST_LOGIN = 230  # it must fit in the name of a file

Seq = Annotated[int, Meta(ge=0, le=2**53)]
Token = Annotated[str, Meta(max_length=64)]


class DroppedError(Exception):
    """A message is of no use. The argument says why, in a word."""


class _Message(Struct, tag_field="type", omit_defaults=True):
    pass


class Picture(Struct, omit_defaults=True):
    """The table as it stands."""

    table: Table
    rules_title: str
    adaptation: bool
    view: TableView | None = None
    devices: Annotated[list[DeviceStatus], Meta(max_length=200)] = []
    closed: CloseTable | None = None
    unrecorded: Annotated[list[Entry], Meta(max_length=100)] = []  # findings that its journal could not take
    acknowledged: Annotated[list[Acknowledge], Meta(max_length=100)] = []  # likewise


class Pulse(_Message, tag="pulse"):
    """Every second, and whenever the picture changes."""

    t: Seconds
    session: Token  # new with each connection
    revision: int  # of the picture
    end: tuple[Seq, bytes] | None = None  # the number and hash of the last record on its disk
    last_card: Seconds | None = None
    picture: Picture | None = None


class Page(_Message, tag="page"):
    """A run of records, each on the table's disk."""

    previous: bytes  # the hash of the record before the first
    records: Annotated[list[Record], Meta(min_length=1)]
    after: Seq | None = None  # that of the `Resend` which it answers


class Reply(_Message, tag="reply"):
    id: Token
    refusal: Annotated[str, Meta(max_length=2000)] = ""


class Resend(_Message, tag="resend"):
    after: Seq


class Redraw(_Message, tag="redraw"):
    """Asks for the picture."""


class Command(_Message, tag="command"):
    """It holds only during one connection of the table, and until the table's `t` passes `expires`."""

    id: Token
    session: Token
    expires: Seconds
    action: Action
    round_start: Seconds | None = None  # of the round that must still be on the layout


from_table: msgspec.json.Decoder[Pulse | Page | Reply] = msgspec.json.Decoder(Pulse | Page | Reply)
to_table: msgspec.json.Decoder[Resend | Redraw | Command] = msgspec.json.Decoder(Resend | Redraw | Command)


def decode(decoder: "msgspec.json.Decoder[T]", payload: bytes) -> T:
    if len(payload) > MOST_BYTES:
        raise DroppedError("oversized")
    try:
        return decoder.decode(payload)
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise DroppedError("malformed") from error


def login_of(table: str) -> str:
    """Also its level in a topic and the name of its file, so nothing in an id may mean anything to those."""
    return _TABLE_LOGIN + quote(table, safe="")


def table_of(login: str) -> str | None:
    table = unquote(login.removeprefix(_TABLE_LOGIN))
    return table if table and len(login) <= _LONGEST_LOGIN and login_of(table) == login else None


def topic(login: str, leaf: str) -> str:
    return f"pitwatch/{login}/{leaf}"
