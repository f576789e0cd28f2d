"""The pit's copy of one table's journal. It keeps what the table has signed and later lost."""

import asyncio
import sqlite3
import time
from collections.abc import Sequence
from concurrent.futures import Executor
from contextlib import suppress
from datetime import datetime
from itertools import count
from pathlib import Path

from controller.journal.reader import Journal
from controller.journal.records import BATCH, CHECKPOINT, Record
from controller.journal.store import Store

BATCHES_WAIT = 2.0  # seconds; the table has them safe, so they are gathered into fewer writes
MOST_UNSAVED = 5000


class Mirror:
    """Its files are touched only on the `scribe` thread, so that no alert waits for the disk."""

    def __init__(self, path: Path, scribe: Executor) -> None:
        self.path = path
        self.doubts = path.with_suffix(".doubts")
        self.seq, self.hash = 0, b""  # of its last record, saved or not
        self.key = ""  # that signed the last checkpoint
        self.readable = False
        self.problem = ""
        self._scribe = scribe
        self._store: Store | None = None
        self._written = 0  # a close may overlap a save
        self._unsaved: list[Record] = []
        self._due = 0.0
        self._saving = asyncio.Lock()

    @property
    def full(self) -> bool:
        return len(self._unsaved) >= MOST_UNSAVED

    @property
    def due(self) -> bool:
        return bool(self._unsaved) and time.monotonic() >= self._due and not self._saving.locked()

    def resume(self, journal: Journal) -> None:
        if last := journal.last_record():
            self.seq, self.hash = last.seq, last.hash
        if journal.latest(CHECKPOINT):
            self.key, self.readable = journal.checkpoint().key, True

    def add(self, record: Record) -> None:
        if record.kind != BATCH and not self.problem:
            self._due = 0.0
        elif not self._unsaved:
            self._due = time.monotonic() + BATCHES_WAIT
        self._unsaved.append(record)
        self.seq, self.hash = record.seq, record.hash

    async def save(self) -> None:
        """What cannot be written waits for the next try."""
        async with self._saving:
            records, signed = self._unsaved[:], bool(self.key)
            try:
                if records:
                    await asyncio.wrap_future(self._scribe.submit(self._write, records))
            except (OSError, sqlite3.Error) as error:
                self.problem = f"{self.path} cannot be written: {getattr(error, 'strerror', None) or error}"
                self._due = time.monotonic() + BATCHES_WAIT
            else:
                del self._unsaved[: len(records)]
                self.problem, self.readable = "", signed

    async def prune(self, first: int) -> None:
        """Drops the records before that one."""
        await asyncio.wrap_future(self._scribe.submit(lambda: self._opened().append([], first)))

    def close(self) -> None:
        self._scribe.submit(self._close, self._unsaved[:])

    def set_aside(self) -> None:
        """Keeps the file under a number, and leaves its name to a new copy."""
        self.close()
        self._unsaved = []
        self._scribe.submit(self._rename)

    def note_doubt(self, doubt: str) -> None:
        with suppress(OSError), self.doubts.open("a", encoding="utf-8") as file:  # it is logged and shown as well
            file.write(f"{datetime.now().astimezone():%Y-%m-%d %H:%M:%S %z}  {doubt}\n")

    def _opened(self) -> Store:
        self._store = self._store or Store(self.path)
        return self._store

    def _write(self, records: Sequence[Record]) -> None:
        self._opened().append([record for record in records if record.seq > self._written], first=0)
        self._written = records[-1].seq

    def _close(self, records: Sequence[Record]) -> None:
        with suppress(OSError, sqlite3.Error):  # the table will be asked for them again
            if records:
                self._write(records)
        if self._store:
            self._store.close()

    def _rename(self) -> None:
        names = (self.path.with_name(f"{self.path.name}.{number}") for number in count(1))
        kept = next(name for name in names if not name.exists())
        for ending in ("", "-wal", "-shm"):
            with suppress(FileNotFoundError):
                self.path.with_name(self.path.name + ending).rename(kept.with_name(kept.name + ending))
