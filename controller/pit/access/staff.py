"""Staff, and the sessions, links and tokens issued to them. The server and `pitwatch staff` share this file.

It holds only hashes, so a copy of it signs nobody in.
"""

import secrets
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from hashlib import sha256
from math import inf
from pathlib import Path
from typing import Literal, NamedTuple
from unicodedata import normalize

from controller.errors import InputError
from controller.host.ownership import give_to_folders_owner

Kind = Literal["session", "link", "token"]

LIFETIMES = {"session": 12 * 3600.0, "link": 3600.0, "token": inf}
LONGEST_NAME = 40

_SCHEMA = """
PRAGMA foreign_keys = ON;
CREATE TABLE IF NOT EXISTS staff (key TEXT PRIMARY KEY, name TEXT NOT NULL, role TEXT NOT NULL, password TEXT);
CREATE TABLE IF NOT EXISTS issued (
    hash BLOB PRIMARY KEY, key TEXT NOT NULL REFERENCES staff ON DELETE CASCADE, kind TEXT NOT NULL, ends REAL NOT NULL
);
"""
_MEMBERS = "SELECT name, role, password FROM staff"


class Member(NamedTuple):
    name: str
    role: str
    password: str | None  # its hash

    def lifetime(self, kind: Kind) -> float:
        """A wall display has nobody to sign it in again."""
        return inf if (kind, self.role) == ("session", "display") else LIFETIMES[kind]


class Staff:
    def __init__(self, path: Path) -> None:
        self.path = path

    def members(self) -> list[Member]:
        with self._open() as db:
            return [Member(*row) for row in db.execute(f"{_MEMBERS} ORDER BY key")]

    def find(self, name: str) -> Member | None:
        return self._one(f"{_MEMBERS} WHERE key = ?", key_of(name))

    def add(self, member: Member) -> None:
        name = " ".join(member.name.split())
        if not (0 < len(name) <= LONGEST_NAME and name.isprintable()):
            raise InputError(f"a name must have 1 to {LONGEST_NAME} printable characters")
        with self._open(make=True) as db:
            row = (key_of(name), name, member.role, member.password)
            if not db.execute("INSERT OR IGNORE INTO staff VALUES (?, ?, ?, ?)", row).rowcount:
                raise InputError(f"{name} is on the staff already")

    def remove(self, member: Member) -> None:
        with self._open() as db:
            db.execute("DELETE FROM staff WHERE key = ?", [key_of(member.name)])

    def set_password(self, member: Member, hashed: str) -> None:
        """Whatever was issued under the old one ends."""
        with self._open() as db:
            db.execute("UPDATE staff SET password = ? WHERE key = ?", [hashed, key_of(member.name)])
            db.execute("DELETE FROM issued WHERE key = ?", [key_of(member.name)])

    def issue(self, member: Member, kind: Kind) -> str:
        secret, now = secrets.token_hex(24), time.time()
        with self._open() as db:
            db.execute("DELETE FROM issued WHERE ends < ?", [now])
            db.execute(
                "INSERT INTO issued SELECT ?, key, ?, ? FROM staff WHERE key = ? AND password IS ?",
                [_digest(secret), kind, now + member.lifetime(kind), key_of(member.name), member.password],
            )
        return secret

    def holder(self, secret: str, kind: Kind) -> Member | None:
        query = f"{_MEMBERS} JOIN issued USING (key) WHERE hash = ? AND kind = ? AND ends > ?"
        return self._one(query, _digest(secret), kind, time.time())

    def revoke(self, secret: str) -> bool:
        """Of two callers at once, only one is told True."""
        with self._open() as db:
            return db.execute("DELETE FROM issued WHERE hash = ?", [_digest(secret)]).rowcount > 0

    def _one(self, query: str, *values: object) -> Member | None:
        with self._open() as db:
            row = db.execute(query, values).fetchone()
        return Member(*row) if row else None

    @contextmanager
    def _open(self, make: bool = False) -> Iterator[sqlite3.Connection]:
        """With no file yet, it is an empty list."""
        try:
            if make and not self.path.exists():
                self._make()
            with closing(sqlite3.connect(self.path if self.path.exists() else ":memory:")) as db, db:
                db.executescript(_SCHEMA)
                yield db
        except (OSError, sqlite3.Error) as error:
            cause = getattr(error, "strerror", None) or error
            raise InputError(f"{self.path}: the staff list cannot be used: {cause}") from error

    def _make(self) -> None:
        self.path.touch(0o600)
        give_to_folders_owner(self.path)


def key_of(name: str) -> str:
    """Tablets capitalise a name and put a space after it."""
    return " ".join(normalize("NFKC", name).casefold().split())


def _digest(secret: str) -> bytes:
    return sha256(secret.encode(errors="replace")).digest()
