"""A hash table from UIDs to small numbers. It lies in a file, so that a million chips need next to no memory."""

import os
import weakref
from array import array
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import repeat
from operator import mod
from threading import Lock
from typing import BinaryIO

BUCKETS = 1021  # a prime, so that serial UIDs spread evenly
MOST_KINDS = 2**16
MOST_HELD = 2**17  # chips in memory, before they are written

_UID_BYTES, _CHIP_BYTES = 8, 10


class UidIndex:
    """The file is a run of layers, each with a piece of every bucket: some UIDs, and then the kind of each.

    `bounds` is where each piece starts, and where the last one ends. The index owns the file.
    """

    def __init__(self, file: BinaryIO, bounds: Sequence[int]) -> None:
        self.bounds = array("Q", bounds)
        self._file, self._lock = file, Lock()
        self._start_layer()
        weakref.finalize(self, file.close)

    def add(self, uids: Sequence[int], kinds: Sequence[int]) -> None:
        """They can be found after the next `flush`. Mapping built-in functions is much quicker than a loop."""
        places = list(map(mod, uids, repeat(BUCKETS)))
        for buckets, items in ((self._uids, uids), (self._kinds, kinds)):
            deque(map(array.append, map(buckets.__getitem__, places), items), maxlen=0)
        self._held += len(uids)
        if self._held >= MOST_HELD:
            self.flush()

    def flush(self) -> None:
        self._file.seek(0, os.SEEK_END)
        for uids, kinds in zip(self._uids, self._kinds, strict=True):
            self.bounds.append(self.bounds[-1] + self._file.write(uids.tobytes() + kinds.tobytes()))
        self._file.flush()
        self._start_layer()

    def find(self, uid: int) -> int | None:
        uids, kinds = self.bucket(uid % BUCKETS)
        return kinds[uids.index(uid)] if uid in uids else None

    def bucket(self, place: int) -> tuple[Sequence[int], Sequence[int]]:
        uids, kinds = array("Q"), array("H")
        for piece in self._pieces(place):
            split = len(piece) // _CHIP_BYTES * _UID_BYTES
            uids.frombytes(piece[:split])
            kinds.frombytes(piece[split:])
        return uids, kinds

    def _pieces(self, place: int) -> Iterator[bytes]:
        for start, end in zip(self.bounds[place:-1:BUCKETS], self.bounds[place + 1 :: BUCKETS], strict=True):
            with self._lock:
                self._file.seek(start)
                piece = self._file.read(end - start)
            if len(piece) < end - start:  # or its chips would pass for unregistered ones
                raise OSError("the chip register's cache has been cut short")
            yield piece

    def _start_layer(self) -> None:
        self._uids, self._kinds = [array("Q") for _ in range(BUCKETS)], [array("H") for _ in range(BUCKETS)]
        self._held = 0
