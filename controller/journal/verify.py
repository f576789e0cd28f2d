"""Proves that a journal is as its table wrote it, or names the first record that is not."""

import sqlite3
from collections.abc import Collection
from contextlib import suppress
from math import inf

import msgspec

from controller.journal.keys import is_signed
from controller.journal.reader import DAMAGE, DamagedError, Journal
from controller.journal.records import BATCH, CHECKPOINT, GENESIS, SIGN_EVERY, STARTED, Checkpoint, Record, follows
from controller.journal.store import SCHEMA

PROVE_EVERY = 200  # checkpoints; a signature takes as long to check as a hundred hashes
_BEFORE_ALL = -(2**63)
_UNSIGNED = "the checkpoint in record {} does not sign what comes before it"


class TamperedError(Exception):
    """Its message names the record."""


class Audit:
    """Goes through the whole chain as it is made. `trusted` are the table's public keys, if they are known."""

    def __init__(self, journal: Journal, trusted: Collection[str] = ()) -> None:
        self.keys: list[str] = []  # each that signed
        self.signed = 0  # the number of the last checkpoint whose signature was proved
        self._journal, self._trusted = journal, trusted
        journal.db.text_factory = lambda text: text.decode(errors="replace")  # so that its record can be named
        self._check_schema()
        self.first, anchor = self._beginning()
        self.last = self.first - 1
        self._must_sign = False
        self._sign_by = -inf
        self._unproved: list[Checkpoint] = []
        try:
            self._walk(anchor)
        except sqlite3.DatabaseError as error:
            raise TamperedError(f"The file is damaged after record {self.last}: {error}.") from error
        finally:
            self._prove()  # a forged checkpoint comes before whatever stopped the walk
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
            oldest = next((record.seq for record in self._journal.records(after=_BEFORE_ALL)), 1)
            for (body,) in self._journal.db.execute(query, (CHECKPOINT,)):
                checkpoint = _decoded(body)
                if checkpoint and checkpoint.first not in beginnings and is_signed(checkpoint):
                    with suppress(ValueError):
                        beginnings[checkpoint.first] = bytes.fromhex(checkpoint.anchor)
                    if oldest in beginnings:
                        return oldest, beginnings[oldest]
        return next(iter(beginnings.items()), (1, GENESIS))

    def _walk(self, previous: bytes) -> None:
        for record in self._journal.records(after=_BEFORE_ALL):
            if record.seq != self.last + 1 or not follows(previous, record):
                raise TamperedError(_out_of_place(record.seq, self.last + 1) + self._whereabouts())
            if record.seq == self.first > 1:
                self._sign_by = record.t + SIGN_EVERY  # at the latest: the checkpoint before it has been pruned
            if record.kind == CHECKPOINT:
                self._take_checkpoint(record, previous)
            elif self._must_sign:
                raise self._rewritten(f"a signed checkpoint belongs at record {record.seq}")
            elif record.kind == STARTED:
                self._prove()
            self._must_sign = record.t >= self._sign_by and record.kind == BATCH
            self.last, previous = record.seq, record.hash
        if self._must_sign or not self.keys:
            raise TamperedError(f"Record {self.last + 1} was removed: a signed checkpoint belongs there.")

    def _whereabouts(self) -> str:
        """When to look on the video, unless the damage hides the clock too."""
        if not self.keys:
            return ""
        try:
            signed_at = self._journal.timeline.wall(self._sign_by - SIGN_EVERY)
        except (*DAMAGE, DamagedError, ValueError, OverflowError):
            return ""
        return f" The checkpoint before it is of {signed_at:%Y-%m-%d %H:%M:%S %z}."

    def _take_checkpoint(self, record: Record, previous: bytes) -> None:
        checkpoint = _decoded(record.body)
        if not checkpoint or (checkpoint.seq, checkpoint.hash, checkpoint.t) != (self.last, previous.hex(), record.t):
            raise self._rewritten(_UNSIGNED.format(record.seq))
        if self._trusted and checkpoint.key not in self._trusted:
            if not self.keys:
                raise TamperedError(
                    f"It begins under another key, {checkpoint.key[:64]!r}. Either the key that you gave is not the one"
                    f" that table {checkpoint.table[:40]!r} had then, or the whole chain was rewritten."
                )
            raise self._rewritten(f"the checkpoint in record {record.seq} was signed with another key")
        if self._unproved and (len(self._unproved) >= PROVE_EVERY or self._unproved[-1].key != checkpoint.key):
            self._prove()
        if checkpoint.key not in self.keys:
            self.keys.append(checkpoint.key)
        self._unproved.append(checkpoint)
        self._sign_by = checkpoint.t + SIGN_EVERY

    def _prove(self) -> None:
        """A running controller holds the chain's end in memory, so its signature vouches for its earlier ones too.

        One that starts signs whatever it finds, and so vouches for nothing that came before it.
        """
        unproved, self._unproved = self._unproved, []
        for checkpoint in unproved[-1:] if unproved and is_signed(unproved[-1]) else unproved:
            if not is_signed(checkpoint):
                raise self._rewritten(_UNSIGNED.format(checkpoint.seq + 1))
            self.signed = checkpoint.seq + 1

    def _rewritten(self, sign: str) -> TamperedError:
        self._prove()
        suspect = self.signed + 1 if self.signed else self.first
        return TamperedError(f"The chain was rewritten at record {suspect} or soon after: {sign}.")


def _out_of_place(seq: int, expected: int) -> str:
    if seq > expected:
        return f"Record {expected} was removed or renumbered; the next one is {seq}."
    if seq < expected:
        return f"Record {seq} was added: there is no room for it in the chain."
    return f"Record {seq} was changed, or changed places with another."


def _decoded(body: bytes) -> Checkpoint | None:
    try:
        return msgspec.json.decode(body, type=Checkpoint)
    except (ValueError, TypeError, msgspec.DecodeError, RecursionError):
        return None
