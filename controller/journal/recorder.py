"""Turns lines and findings into chained, signed records. It does no IO and reads no clock."""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

import msgspec

from controller.journal.keys import TableKey
from controller.journal.packing import Packer, squeeze
from controller.journal.records import (
    BATCH,
    CHECKPOINT,
    GENESIS,
    SEGMENT,
    SIGN_EVERY,
    STARTED,
    Checkpoint,
    Entry,
    Record,
    Segment,
    Started,
    filed_at,
    kind_of,
    link,
)
from controller.journal.standing import Standing
from controller.judge.findings import Finding, Violation, Warned
from controller.trace.lines import Clock, Gap, Line, Settings, StaffAction
from drivers.observations import DeviceStatus, Read, Shuffle

SEGMENT_SECONDS = 300.0
MOST_IN_A_BATCH = 5000
FILED = (StaffAction, DeviceStatus, Gap, Clock, Settings, Shuffle)


class Kept(NamedTuple):
    """Where the journal begins, as its checkpoints say."""

    first: int = 1
    anchor: str = GENESIS.hex()
    kept_from: float | None = None


class Recorder:
    def __init__(self, standing: Standing, key: TableKey, t: float, started: Started, after: Record | None) -> None:
        self.standing = standing
        self.kept = Kept()
        self.t = t
        self.unsaved: list[Record] = []  # the caller stores them, and empties this
        self._key = key
        self._seq, self._hash = (after.seq, after.hash) if after else (0, GENESIS)
        self._signed_at = -inf
        self._begin_segment()
        self._append(STARTED, t, msgspec.json.encode(started))

    def add(self, line: Line, findings: Sequence[Finding]) -> list[Entry]:
        if line.t >= self._segment_ends:
            self.seal()
            self.t = line.t
            self._begin_segment()
        elif len(self._packer.waiting) >= MOST_IN_A_BATCH:
            self.seal()
        self.t = line.t
        self._packer.add(line)
        if type(line) is not Read:
            self._file_line(line)
        return [self._file_finding(finding) for finding in findings] if findings else []

    def seal(self, *, sign: bool = False) -> None:
        """Leaves everything so far in `unsaved`."""
        if self._packer.waiting:
            self._append(BATCH, self.t, self._packer.pack())
        if sign or self.t >= self._signed_at + SIGN_EVERY:
            table = self.standing.settings.table.id
            checkpoint = Checkpoint(table, self._seq, self._hash.hex(), self.t, *self.kept, self._key.public)
            self._key.sign(checkpoint)
            self._append(CHECKPOINT, self.t, msgspec.json.encode(checkpoint))
            self._signed_at = self.t

    def _file_line(self, line: Line) -> None:
        self.standing.hear(line)
        if isinstance(line, FILED):
            self._append(kind_of(type(line)), line.t, msgspec.json.encode(line))
        if isinstance(line, StaffAction):
            self._signed_at = -inf

    def _file_finding(self, finding: Finding) -> Entry:
        t = filed_at(finding)
        entry = Entry(self._seq + 1, finding, self.standing.dealer_at(t))
        self._append(kind_of(type(finding)), t, msgspec.json.encode(entry))
        if isinstance(finding, Violation | Warned):
            self._signed_at = -inf
        return entry

    def _begin_segment(self) -> None:
        self._packer = Packer()
        self._segment_ends = self.t + SEGMENT_SECONDS
        self._append(SEGMENT, self.t, squeeze(Segment(self.standing.lines(), self.standing.last_event)))

    def _append(self, kind: str, t: float, body: bytes) -> None:
        self._seq += 1
        self._hash = link(self._hash, self._seq, kind, t, body)
        self.unsaved.append(Record(self._seq, kind, t, body, self._hash))
