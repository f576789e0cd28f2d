"""Keeps a large chip register ready to use, because reading a million rows would hold up a restart for seconds."""

import os
from contextlib import suppress
from hashlib import file_digest
from importlib.metadata import version
from pathlib import Path

from msgspec import DecodeError

from controller.registers.chips import ChipRegister, Pause
from controller.registers.sheet import MOST_BYTES

WORTH_CACHING = 500_000  # bytes of CSV


def load_cached(path: Path, cache: Path, pause: Pause = lambda: None) -> ChipRegister:
    """Always what the CSV file holds now. A cache that is stale, damaged or unwritable only costs time."""
    if not (source := _fingerprint(path)):
        return ChipRegister.load(path, pause)
    with suppress(OSError, ValueError, DecodeError), cache.open("rb") as file:
        if file.read(len(source)) == source:
            return ChipRegister.restore(file)
    register = ChipRegister.load(path, pause)
    if _fingerprint(path) == source:
        _save(register, source, cache)
    return register


def _fingerprint(path: Path) -> bytes:
    with suppress(OSError):
        if WORTH_CACHING <= path.stat().st_size <= MOST_BYTES:
            with path.open("rb") as file:
                return f"{version('pitwatch')} {file_digest(file, 'sha256').hexdigest()}\n".encode()
    return b""


def _save(register: ChipRegister, source: bytes, cache: Path) -> None:
    try:
        with os.fdopen(os.open(cache, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
            file.write(source)
            register.dump(file)
    except OSError:
        with suppress(OSError):
            cache.unlink()  # half a cache would take room from the journal
