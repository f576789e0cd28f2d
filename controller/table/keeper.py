"""Keeps the live table's journal. When it cannot, it says so and play goes on."""

import asyncio
import sqlite3
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from importlib.metadata import version
from pathlib import Path

import msgspec
import structlog

from controller.errors import InputError
from controller.journal.keys import TableKey, key_path
from controller.journal.reader import open_journal
from controller.journal.recorder import Kept, Recorder
from controller.journal.records import GENESIS, Record, Started
from controller.journal.recovery import Resumption, afresh, boot_id, resume
from controller.journal.retention import next_cut
from controller.journal.store import InUseError, Store, sole_writer
from controller.table.config import Config
from controller.trace.lines import Settings
from drivers.faults import DeviceError, Health, Outlet

# Seconds for which reads that changed nothing may wait. In play it is short, so that the gap after a crash is too.
WAIT_IN_PLAY, WAIT_WHEN_IDLE = 5.0, 60.0
IDLE_AFTER = 300.0
RETRY_EVERY = 2.0
PRUNE_EVERY = 600.0
MOST_UNSAVED = 20_000  # records; some hours of play

_MAY_PASS = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_NOMEM")
_MAKE_ROOM = "Make room on the disk, or check the SD card. Recording then resumes by itself and catches up."
_RESTART = (
    "Check the disk's room and permissions. If the journal is damaged, move it aside with its -wal file and keep both."
    " Then restart the controller."
)

log = structlog.get_logger()


class Keeper:
    recorder: Recorder

    def __init__(self, path: Path, outlet: Outlet, exits: ExitStack) -> None:
        self.path, self._outlet, self._exits = path, outlet, exits
        self._health = Health(outlet, "journal", assume_ok=True)
        self._store: Store | None = None
        self._unusable: Exception | None = None
        self._saved_at = self._retry_at = 0.0
        self.last_saved: Record | None = None
        self.on_saved: Callable[[bytes, Sequence[Record]], None] = lambda previous_hash, records: None

    @property
    def recording(self) -> bool:
        return self._store is not None and not self._health.failing

    def resume(self, settings: Settings) -> Resumption:
        """Takes the journal for this controller alone, and reads where it left off."""
        try:
            self._exits.enter_context(sole_writer(self.path))
            return resume(self.path, settings)
        except InUseError:
            raise
        except Exception as error:  # whatever is in the file, the table must still be judged
            self._unusable = error
            return afresh(settings)

    def start(self, resumed: Resumption, config: Config, t: float) -> None:
        key = TableKey()  # even with nowhere to put them, records give the alerts their numbers
        try:
            if not self._unusable:
                key, self._store = TableKey.load_or_make(key_path(self.path)), Store(self.path)
                self._exits.callback(self._close)
        except (InputError, OSError, sqlite3.Error) as error:
            self._unusable = error
        if self._unusable:
            self._give_up(self._unusable)
        started = Started(version("pitwatch"), msgspec.to_builtins(config), boot_id(), resumed.origin)
        self.recorder = Recorder(resumed.standing, key, t, started, resumed.last)
        self.recorder.kept, self.last_saved = resumed.kept, resumed.last
        if not resumed.last:  # an older journal waits, so that its start and its gap are written together
            self.commit()

    def commit(self, *, sign: bool = False) -> None:
        """Makes everything so far durable, or reports that it is not."""
        self.recorder.seal(sign=sign)
        self._saved_at = time.monotonic()
        if self._store and self.recorder.unsaved and self._saved_at >= self._retry_at:
            self._write(self._store)
        if not self._store:
            self.recorder.unsaved.clear()

    def commit_if_due(self) -> None:
        idle = self.recorder.t - (self.recorder.standing.last_event or 0) > IDLE_AFTER
        wait = RETRY_EVERY if self._health.failing else WAIT_WHEN_IDLE if idle else WAIT_IN_PLAY
        if time.monotonic() - self._saved_at >= wait:
            self.commit()

    async def prune_forever(self, keep_days: int) -> None:
        cut = None
        while self._store:
            await asyncio.sleep(RETRY_EVERY if cut else PRUNE_EVERY)
            try:
                cut = None if self._health.failing else await asyncio.to_thread(self._next_cut, keep_days)
            except InputError as error:
                log.error("not-pruned", problem=str(error))
                cut = None
            if cut:
                self.recorder.kept = cut
                self.commit(sign=True)

    def _next_cut(self, keep_days: int) -> Kept | None:
        with open_journal(self.path) as journal:
            return next_cut(journal, keep_days)

    def _write(self, store: Store) -> None:
        unsaved = self.recorder.unsaved
        try:
            store.append(unsaved, self.recorder.kept.first)
        except (OSError, sqlite3.Error) as error:
            if getattr(error, "sqlite_errorname", "").startswith(_MAY_PASS) and len(unsaved) < MOST_UNSAVED:
                self._retry_at = time.monotonic() + RETRY_EVERY
                self._health.fail(DeviceError(f"NOT RECORDING: {self.path}: {error}", _MAKE_ROOM))
            else:
                store.abandon()
                self._give_up(error)
        else:
            previous, self.last_saved, self.recorder.unsaved = self.last_saved, unsaved[-1], []
            self._health.ok()
            self.on_saved(previous.hash if previous else GENESIS, unsaved)

    def _give_up(self, error: Exception) -> None:
        self._store = None
        cause = error if isinstance(error, InputError) else f"{self.path}: {getattr(error, 'strerror', 0) or error}"
        self._health.fail(DeviceError(f"NOT RECORDING: {cause}", _RESTART))

    def _close(self) -> None:
        self._retry_at = 0.0
        self.commit(sign=True)
        if self._store:
            self._store.close()
            self._store = None
