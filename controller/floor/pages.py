"""Checks a page of records by itself, and reads what the screen needs from it."""

from collections.abc import Callable
from math import isfinite
from typing import NamedTuple, get_args

import msgspec

from controller.journal.history import FINDINGS
from controller.journal.keys import is_signed
from controller.journal.records import CHECKPOINT, Checkpoint, Entry, Record, follows, kind_of
from controller.mqtt.wire import DroppedError, Page
from controller.trace.lines import Action, Clock

Told = Entry | Action | Checkpoint | Clock

_READERS: dict[str, Callable[[bytes], Told]] = {
    CHECKPOINT: msgspec.json.Decoder(Checkpoint).decode,
    kind_of(Clock): msgspec.json.Decoder(Clock).decode,
    **dict.fromkeys(map(kind_of, FINDINGS), msgspec.json.Decoder(Entry).decode),
    **dict.fromkeys(map(kind_of, get_args(Action)), msgspec.json.Decoder(Action).decode),
}


class Link(NamedTuple):
    previous: bytes  # the hash that it follows
    record: Record
    told: Told | None


def links_of(page: Page) -> list[Link]:
    links, previous = [], page.previous
    for seq, record in enumerate(page.records, page.records[0].seq):
        if not (0 < seq == record.seq < 2**53 and isfinite(record.t) and follows(previous, record)):
            raise DroppedError("unchained")
        links.append(Link(previous, record, _read(record, previous)))
        previous = record.hash
    return links


def _read(record: Record, previous: bytes) -> Told | None:
    try:
        told = _READERS[record.kind](record.body) if record.kind in _READERS else None
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise DroppedError("malformed") from error
    if isinstance(told, Entry) and told.id != record.seq:
        raise DroppedError("malformed")
    if isinstance(told, Checkpoint) and not (told.hash == previous.hex() and is_signed(told)):
        raise DroppedError("unsigned")
    return told
