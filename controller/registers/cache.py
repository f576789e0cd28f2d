"""Keeps a large chip register on disk, ready to use. A restart then skips the CSV file, and a reload has room."""

import os
from contextlib import suppress
from functools import partial
from hashlib import file_digest, sha256
from importlib.metadata import version
from io import BufferedRandom, BufferedReader
from pathlib import Path

import msgspec

from controller.registers.chips import Chip, ChipRegister, Pause
from controller.registers.index import UidIndex
from controller.registers.sheet import MOST_BYTES

WORTH_CACHING = 500_000  # bytes of CSV

# The cache holds a seal, the index, its contents as JSON, and the offset at which those start.
_SEAL_BYTES, _OFFSET_BYTES = 32, 8
_Contents = tuple[list[int], list[Chip], int]


def cache_beside(journal: Path) -> Path:
    return journal.with_name(f".{journal.name}.chips")


def load_cached(path: Path, cache: Path, pause: Pause = lambda: None) -> ChipRegister:
    """Always what the CSV file holds now. A cache that is stale, damaged or unwritable only costs time and memory."""
    if source := _fingerprint(path):
        with suppress(OSError, ValueError, msgspec.DecodeError):
            return _open(cache, source)
        with suppress(OSError):
            return _build(path, cache, source, pause)
    return ChipRegister.load(path, pause)


def _fingerprint(path: Path) -> bytes:
    with suppress(OSError):
        if WORTH_CACHING <= path.stat().st_size <= MOST_BYTES:
            with path.open("rb") as file:
                return f"{version('pitwatch')} {file_digest(file, 'sha256').hexdigest()}\n".encode()
    return b""


def _seal(file: BufferedReader | BufferedRandom, source: bytes) -> bytes:
    """It changes with the CSV file, and with any damage to the cache."""
    file.seek(_SEAL_BYTES)
    return file_digest(file, partial(sha256, source)).digest()


def _build(path: Path, cache: Path, source: bytes, pause: Pause) -> ChipRegister:
    cache.unlink(missing_ok=True)  # and not overwritten, for the register in use still reads it
    file = open(cache, "x+b", opener=partial(os.open, mode=0o600))  # noqa: SIM115 - the register keeps it open
    try:
        file.write(bytes(_SEAL_BYTES))
        register = ChipRegister.load(path, pause, file)
        if _fingerprint(path) == source:
            offset = file.seek(0, os.SEEK_END)
            file.write(msgspec.json.encode((register.index.bounds.tolist(), register.kinds, len(register))))
            file.write(offset.to_bytes(_OFFSET_BYTES))
            os.pwrite(file.fileno(), _seal(file, source), 0)
    except BaseException:
        cache.unlink()  # half a cache would take room from the journal
        file.close()
        raise
    return register


def _open(cache: Path, source: bytes) -> ChipRegister:
    with cache.open("rb") as file:
        if file.read(_SEAL_BYTES) != _seal(file, source):
            raise ValueError("the cache is stale or damaged")
        end = file.seek(-_OFFSET_BYTES, os.SEEK_END)
        offset = file.seek(int.from_bytes(file.read()))
        bounds, kinds, count = msgspec.json.decode(file.read(end - offset), type=_Contents)
        return ChipRegister(UidIndex(os.fdopen(os.dup(file.fileno()), "rb"), bounds), kinds, count)
