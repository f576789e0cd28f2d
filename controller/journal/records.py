"""What a journal is made of. This is a released format: add kinds and optional fields, and change nothing."""

import struct
from hashlib import sha256
from typing import Any, NamedTuple

from msgspec import Struct

from controller.judge.findings import Finding
from controller.trace.lines import Line

GENESIS = bytes(32)
SIGN_EVERY = 60.0  # seconds; no record stays unsigned while the journal runs on for longer

# A record's kind is one of these, a finding's `kind`, or the `type` of a line that is filed to be looked up.
BATCH = "batch"
SEGMENT = "segment"
CHECKPOINT = "checkpoint"
STARTED = "started"

_pack_place = struct.Struct(">qd").pack


class Record(NamedTuple):
    seq: int  # counts from 1, with no holes
    kind: str
    t: float  # what it is filed under; for a finding, `filed_at`
    body: bytes
    hash: bytes


def link(previous: bytes, seq: int, kind: str, t: float, body: bytes) -> bytes:
    """A record's hash, which covers the hash of the one before it."""
    return sha256(previous + _pack_place(seq, t + 0.0) + kind.encode() + b"\0" + body).digest()  # no -0.0


def follows(previous: bytes, record: Record) -> bool:
    seq, kind, t, body, claimed = record
    try:
        return link(previous, seq, kind, t, body) == claimed
    except (TypeError, AttributeError):  # SQLite lets any column hold any type
        return False


def kind_of(filed: type[Struct]) -> str:
    return str(filed.__struct_config__.tag)


def filed_at(finding: Finding) -> float:
    return finding.t if finding.round_start is None else finding.round_start


class Entry(Struct, omit_defaults=True, gc=False):
    """A finding as it is filed."""

    id: int  # the number of its record, by which staff act on an alert
    finding: Finding
    dealer: str = ""  # who had the table when its round began


class Segment(Struct):
    """Heads a run of batches, which can be unpacked and judged with nothing that came before."""

    standing: list[Line]  # the earlier lines that are still in force
    last_event: float | None  # when the last line came that was neither a read nor a clock running true


class Started(Struct):
    """A controller started."""

    version: str
    config: dict[str, Any] | None = None  # none in a journal made from a trace
    boot: str = ""
    monotonic_origin: float = 0.0  # of `t`, during that boot


class Checkpoint(Struct):
    """The table's signed word for every record up to `seq`."""

    table: str
    seq: int
    hash: str
    t: float
    first: int  # the oldest record kept
    anchor: str  # the hash of the one before that
    kept_from: float | None  # after pruning, older lines are only a lead-in for the judge
    key: str
    signature: str = ""

    def message(self) -> bytes:
        times = struct.pack(">dd", self.t, self.kept_from or 0.0).hex()
        return f"pitwatch checkpoint 1 {self.seq} {self.hash} {self.first} {self.anchor} {times} {self.table}".encode()
