"""The SQLite file, as its one writer sees it."""

import fcntl
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from controller.errors import InputError
from controller.journal.records import BATCH, Record

APPLICATION_ID = int.from_bytes(b"PitW")
FORMAT = 1

# Both tables share one run of numbers. Batches are kept apart so that a report reads few pages.
SCHEMA = (
    "CREATE TABLE batches (seq INTEGER PRIMARY KEY, t REAL, body BLOB, hash BLOB)",
    "CREATE TABLE facts (seq INTEGER PRIMARY KEY, kind TEXT, t REAL, body BLOB, hash BLOB)",
    "CREATE INDEX facts_by_kind ON facts (kind, t)",
)
_PRAGMAS = (
    "journal_mode = WAL",
    "synchronous = FULL",
    "wal_autocheckpoint = 250",  # pages; small, so that no one commit is held up for long
    "journal_size_limit = 2000000",
    "cache_size = -500",
)


class InUseError(InputError):
    """Another process is writing this journal."""


@contextmanager
def sole_writer(path: Path) -> Iterator[None]:
    """The system drops the lock when its process dies, so a stale lock file blocks nobody."""
    real = path.resolve()
    real.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with os.fdopen(os.open(real.with_name(f".{real.name}.lock"), os.O_RDONLY | os.O_CREAT, 0o600)) as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InUseError(f"{path}: another controller is writing this journal") from None
        yield


def sync_folder(path: Path) -> None:
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)


class Store:
    def __init__(self, path: Path) -> None:
        self._path = path
        if not path.exists():
            path.touch(mode=0o600)
        path.chmod(0o600)  # SQLite's side files take the same mode
        self._inode = path.stat().st_ino
        self._db = sqlite3.connect(path, timeout=0.1)
        for pragma in _PRAGMAS:
            self._db.execute(f"PRAGMA {pragma}")
        if not self._db.execute("PRAGMA user_version").fetchone()[0]:
            marks = f"PRAGMA application_id = {APPLICATION_ID}", f"PRAGMA user_version = {FORMAT}"
            self._db.executescript(";".join(("BEGIN", *SCHEMA, *marks, "COMMIT")))

    def append(self, records: Sequence[Record], first: int) -> None:
        """Stores all of them durably or none, and drops the records before number `first`."""
        if self._path.stat().st_ino != self._inode:  # writes to a deleted file would succeed, and be lost
            raise OSError("the file was replaced")
        with self._db:
            batches = [(seq, *rest) for seq, kind, *rest in records if kind == BATCH]
            self._db.executemany("INSERT INTO batches VALUES (?, ?, ?, ?)", batches)
            self._db.executemany("INSERT INTO facts VALUES (?, ?, ?, ?, ?)", [r for r in records if r.kind != BATCH])
            self._db.execute("DELETE FROM batches WHERE seq < ?", (first,))
            self._db.execute("DELETE FROM facts WHERE seq < ?", (first,))

    def abandon(self) -> None:
        """Closes a damaged file. The last connection would write its log into it, so one that cannot goes last."""
        uri = f"{self._path.resolve().as_uri()}?mode=ro"
        with suppress(sqlite3.Error), closing(sqlite3.connect(uri, uri=True)) as witness:
            with suppress(sqlite3.Error):
                witness.execute("PRAGMA user_version")
            self.close()

    def close(self) -> None:
        self._db.close()
