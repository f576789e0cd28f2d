"""Reads a journal, also while its controller runs. Spans are of `t`, and run from `since` to just before `until`."""

import os
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cached_property, reduce
from heapq import merge
from math import inf
from operator import or_
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from controller.errors import InputError
from controller.journal.packing import unpack, unsqueeze
from controller.journal.records import BATCH, CHECKPOINT, SEGMENT, Checkpoint, Entry, Record, Segment, follows, kind_of
from controller.journal.standing import Standing
from controller.journal.store import APPLICATION_ID, FORMAT
from controller.journal.timeline import Timeline
from controller.judge.findings import Finding, Violation, Warned
from controller.trace.lines import Clock, Line, Settings

L = TypeVar("L", bound=Line)

LAST_SEQ = 2**63 - 1
DAMAGE = (sqlite3.Error, msgspec.DecodeError, zlib.error, UnicodeError)
_FACTS = "SELECT seq, kind, t, body, hash FROM facts"
_BATCHES = f"SELECT seq, '{BATCH}', t, body, hash FROM batches"
_ALERTS = kind_of(Violation), kind_of(Warned)
_decode_entry = msgspec.json.Decoder(Entry).decode


class DamagedError(InputError):
    """The file is a journal, or was one, but cannot be read."""


class EmptyError(InputError):
    """Nothing has been recorded in the file."""


@contextmanager
def open_journal(path: Path) -> Iterator["Journal"]:
    """The journal as it stands at this moment. It is never written to."""
    try:
        with closing(_connect(path)) as db:
            db.execute("BEGIN")
            _check_format(path, db)
            yield Journal(path, db)
    except DAMAGE as error:
        hint = ". `pitwatch check TRACE --journal FILE` makes one from a trace." * (".jsonl" in path.suffixes)
        raise DamagedError(f"{path}: not a journal, or a damaged one ({error}){hint}") from error


def _connect(path: Path) -> sqlite3.Connection:
    if not (os.access(path, os.R_OK) and path.is_file()):
        raise InputError(f"{path}: no such file, or only the controller's user may read it")
    real = path.resolve()
    # On a read-only medium SQLite cannot make its side files, and with no log beside the journal it needs none.
    frozen = not os.access(real.parent, os.W_OK) and not real.with_name(f"{real.name}-wal").exists()
    return sqlite3.connect(f"{real.as_uri()}?mode=ro&immutable={frozen:d}", uri=True)


def _check_format(path: Path, db: sqlite3.Connection) -> None:
    if not db.execute("SELECT 1 FROM sqlite_master").fetchone():
        raise EmptyError(f"{path}: nothing has been recorded in it")
    if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise InputError(f"{path}: a database, but not a Pitwatch journal")
    if (found := db.execute("PRAGMA user_version").fetchone()[0]) != FORMAT:
        raise InputError(f"{path}: the journal has format {found}, and this Pitwatch reads {FORMAT}; upgrade it")


class Journal:
    def __init__(self, path: Path, db: sqlite3.Connection) -> None:
        self.path = path
        self.db = db

    @cached_property
    def timeline(self) -> Timeline:
        return Timeline([self.standing(self.segment_at(-inf)).clock, *self.filed(Clock)])

    @cached_property
    def span(self) -> tuple[float, float]:
        """The first and last `t` that it covers."""
        first, checkpoint = self.segment_at(-inf), self.checkpoint()
        kept_from = checkpoint.kept_from if first.seq >= checkpoint.first else None  # the pit's copy may keep more
        last = self._one(f"{_BATCHES} ORDER BY seq DESC") or checkpoint
        return first.t if kept_from is None else kept_from, max(checkpoint.t, last.t)

    def settings_at(self, t: float) -> Settings:
        segment = self.segment_at(t)
        return [self.standing(segment).settings, *self.filed(Settings, since=segment.t, until=t)][-1]

    def entries(
        self, *kinds: type[Finding], since: float = -inf, until: float = inf, newest_first: bool = False
    ) -> Iterator[Entry]:
        """Findings, by the start of their round; those outside any round go by their own time."""
        return map(_decode_entry, self._bodies(kinds, since, until, newest_first))

    def filed(
        self, *types: type[L], since: float = -inf, until: float = inf, newest_first: bool = False
    ) -> Iterator[L]:
        """Staff actions, and `DeviceStatus`, `Gap`, `Clock`, `Settings` and `Shuffle` lines."""
        return map(msgspec.json.Decoder(reduce(or_, types)).decode, self._bodies(types, since, until, newest_first))

    def records(self, after: int = 0, before: int = LAST_SEQ) -> Iterator[Record]:
        """Everything, in the order of the chain."""
        where = "WHERE seq > :after AND seq < :before"
        query = f"{_FACTS} {where} UNION ALL {_BATCHES} {where} ORDER BY seq"
        return map(Record._make, self.db.execute(query, {"after": after, "before": before}))

    def record(self, seq: int) -> Record | None:
        query = f"{_FACTS} WHERE seq = ? UNION ALL {_BATCHES} WHERE seq = ?"
        return self._one(query, seq, seq) if 0 < seq < LAST_SEQ else None

    def alert(self, number: int) -> Entry | None:
        """The violation or warning with this number, unless it has been pruned."""
        record = self.record(number)
        return _decode_entry(record.body) if record and record.kind in _ALERTS else None

    def alert_times(self) -> Iterator[tuple[int, float]]:
        """Each alert's number and `filed_at`, from the index alone."""
        return self.db.execute("SELECT seq, CAST(ifnull(t, 0) AS REAL) FROM facts WHERE kind IN (?, ?)", _ALERTS)

    def last_record(self) -> Record | None:
        return self._one(f"{_FACTS} UNION ALL {_BATCHES} ORDER BY seq DESC")

    def latest(self, kind: str, by: float = inf) -> Record | None:
        return self._one(f"{_FACTS} WHERE kind = ? AND t <= ? ORDER BY t DESC, seq DESC", kind, by)

    def checkpoint(self) -> Checkpoint:
        return msgspec.json.decode(self._needed(self.latest(CHECKPOINT)).body, type=Checkpoint)

    def segment_at(self, t: float) -> Record:
        """The segment that holds the first line at or after `t`, or the one before it."""
        query = f"{_FACTS} WHERE kind = '{SEGMENT}' AND t < ? ORDER BY t DESC, seq DESC"
        return self._needed(self._one(query, t) or self._one(f"{_FACTS} WHERE kind = '{SEGMENT}' ORDER BY t, seq"))

    def segment_after(self, segment: Record) -> Record | None:
        query = f"{_FACTS} WHERE kind = '{SEGMENT}' AND t >= ? AND seq > ? ORDER BY t, seq"
        return self._one(query, segment.t, segment.seq)

    def segment_before(self, segment: Record, by: float = inf) -> Record | None:
        query = f"{_FACTS} WHERE kind = '{SEGMENT}' AND t <= ? AND seq < ? ORDER BY t DESC, seq DESC"
        return self._one(query, min(by, segment.t), segment.seq)

    def head(self, segment: Record) -> Segment:
        return msgspec.json.decode(unsqueeze(segment.body), type=Segment)

    def standing(self, segment: Record) -> Standing:
        head = self.head(segment)
        standing = Standing(head.standing)
        standing.last_event = head.last_event
        return standing

    def lines(self, segment: Record) -> Iterator[Line]:
        return unpack(self._batches(segment))

    def _batches(self, segment: Record) -> Iterator[bytes]:
        previous = segment.hash
        for record in self.records(after=segment.seq):
            if not follows(previous, record):
                raise DamagedError(f"{self.path}: record {record.seq} is damaged, or follows one that is missing")
            if record.kind == SEGMENT:
                return
            if record.kind == BATCH:
                yield record.body
            previous = record.hash

    def _bodies(self, types: tuple[type[Any], ...], since: float, until: float, newest_first: bool) -> Iterator[bytes]:
        order = "t DESC, seq DESC" if newest_first else "t, seq"
        body = "CAST(ifnull(body, '') AS BLOB)"  # damage can leave any type in any column
        query = f"SELECT t, seq, {body} FROM facts WHERE kind = ? AND t >= ? AND t < ? ORDER BY {order}"
        cursors = [self.db.execute(query, (kind_of(each), since, until)) for each in types]
        return (row[2] for row in merge(*cursors, reverse=newest_first))

    def _one(self, query: str, *values: object) -> Record | None:
        row = self.db.execute(f"{query} LIMIT 1", values).fetchone()
        return msgspec.convert(row, Record) if row else None

    def _needed(self, record: Record | None) -> Record:
        if record is None:
            raise DamagedError(f"{self.path}: records are missing; `pitwatch journal verify` says which")
        return record
