"""Proves that a journal is as its table wrote it, or names the first record that is not."""

import sqlite3
from collections.abc import Collection
from contextlib import suppress
from math import inf

import msgspec

from controller.journal.keys import is_signed
from controller.journal.reader import Journal
from controller.journal.records import BATCH, CHECKPOINT, GENESIS, SIGN_EVERY, Checkpoint, Record, follows
from controller.journal.store import SCHEMA


class TamperedError(Exception):
    """Its message names the record."""


class Audit:
    """Goes through the whole chain as it is made. `trusted` are the table's public keys, if they are known."""

    def __init__(self, journal: Journal, trusted: Collection[str] = ()) -> None:
        self.keys: list[str] = []  # each that signed
        self.signed: Checkpoint | None = None  # the last
        self._journal, self._trusted = journal, trusted
        journal.db.text_factory = lambda text: text.decode(errors="replace")  # so that its record can be named
        self._check_schema()
        self.first, self._hash = self._beginning()
        self.last = self.first - 1
        self._must_sign = False
        self._signed_at = -inf
        try:
            for record in journal.records(after=-(2**63)):
                self._check(record)
        except sqlite3.DatabaseError as error:
            raise TamperedError(f"The file is damaged after record {self.last}: {error}.") from error
        if self._must_sign or not self.signed:
            raise TamperedError(f"Record {self.last + 1} was removed: a signed checkpoint belongs there.")
        self._check_index()

    def _check_schema(self) -> None:
        found = self._journal.db.execute("SELECT sql FROM sqlite_master WHERE name NOT GLOB 'sqlite_stat[1-4]'")
        if {sql for (sql,) in found} != set(SCHEMA):
            raise TamperedError("The journal's tables or its index were changed.")

    def _check_index(self) -> None:
        """Reports read through the index, and never look among the batches."""
        db = self._journal.db
        if moved := db.execute("SELECT min(seq) FROM facts WHERE kind = ?", (BATCH,)).fetchone()[0]:
            raise TamperedError(f"Record {moved} was moved to the wrong table.")
        if (verdict := db.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
            raise TamperedError(f"The file is damaged, or its index was changed: {verdict}.")

    def _beginning(self) -> tuple[int, bytes]:
        """Only a signed checkpoint can say that older records were pruned. The pit's copy still has them."""
        query = "SELECT body FROM facts NOT INDEXED WHERE kind = ? ORDER BY seq DESC"
        beginnings: dict[int, bytes] = {}
        with suppress(sqlite3.DatabaseError):  # the walk through the chain will say where
            oldest = next((record.seq for record in self._journal.records(after=-(2**63))), 1)
            for (body,) in self._journal.db.execute(query, (CHECKPOINT,)):
                if checkpoint := _genuine(body):
                    with suppress(ValueError):
                        beginnings.setdefault(checkpoint.first, bytes.fromhex(checkpoint.anchor))
                    if checkpoint.first == oldest and oldest in beginnings:
                        return oldest, beginnings[oldest]
        return next(iter(beginnings.items()), (1, GENESIS))

    def _check(self, record: Record) -> None:
        expected = self.last + 1
        if record.seq > expected:
            raise TamperedError(f"Record {expected} was removed or renumbered; the next one is {record.seq}.")
        if record.seq < expected:
            raise TamperedError(f"Record {record.seq} was added: there is no room for it in the chain.")
        if not follows(self._hash, record):
            raise TamperedError(f"Record {record.seq} was changed, or changed places with another.")
        if record.seq == self.first > 1:
            self._signed_at = record.t  # at the latest: the checkpoint before it has been pruned
        if record.kind == CHECKPOINT:
            self._check_signature(record)
        elif self._must_sign:
            raise self._rewritten(f"a signed checkpoint belongs at record {record.seq}")
        self._must_sign = record.kind == BATCH and record.t >= self._signed_at + SIGN_EVERY
        self.last, self._hash = record.seq, record.hash

    def _check_signature(self, record: Record) -> None:
        checkpoint = _genuine(record.body)
        if not checkpoint or (checkpoint.seq, checkpoint.hash, checkpoint.t) != (self.last, self._hash.hex(), record.t):
            raise self._rewritten(f"the checkpoint in record {record.seq} does not sign what comes before it")
        if self._trusted and checkpoint.key not in self._trusted:
            raise self._rewritten(f"the checkpoint in record {record.seq} was signed with another key")
        if checkpoint.key not in self.keys:
            self.keys.append(checkpoint.key)
        self.signed, self._signed_at = checkpoint, checkpoint.t

    def _rewritten(self, sign: str) -> TamperedError:
        suspect = self.signed.seq + 2 if self.signed else self.first
        return TamperedError(f"The chain was rewritten at record {suspect} or soon after: {sign}.")


def _genuine(body: bytes) -> Checkpoint | None:
    try:
        checkpoint = msgspec.json.decode(body, type=Checkpoint)
    except (ValueError, TypeError, msgspec.DecodeError, RecursionError):
        return None
    return checkpoint if is_signed(checkpoint) else None
