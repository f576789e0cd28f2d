"""Packs lines into batches, losing nothing. One segment's batches are pieces of a single deflate stream.

A batch is a JSON array. A read is `[spot, pause, length, chips]`: the ticks since the last such read, its own ticks,
and null for the same chips as that spot's last. Any other line, or an unusual read, stands whole.
"""

import zlib
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from controller.trace.lines import Line
from drivers.observations import Read

TICKS = 10_000  # in a second
_RAW = -15
_FLUSH_MARK = b"\0\0\xff\xff"  # ends every flushed piece, so it is not stored
_LONGEST_BATCH = 2**26

Chips = dict[str, int | None]
ShortRead = tuple[str, int, int, Chips | None]

_decode_batch = msgspec.json.Decoder(list[ShortRead | Line]).decode


class Packer:
    def __init__(self) -> None:
        self.waiting: list[Any] = []
        self._stream = zlib.compressobj(wbits=_RAW)
        self._tick = 0
        self._chips: dict[str, list[tuple[str, int | None]]] = {}

    def add(self, line: Line) -> None:
        self.waiting.append((type(line) is Read and self._shorten(line)) or line)

    def pack(self) -> bytes:
        text, self.waiting = msgspec.json.encode(self.waiting), []
        return (self._stream.compress(text) + self._stream.flush(zlib.Z_SYNC_FLUSH)).removesuffix(_FLUSH_MARK)

    def _shorten(self, read: Read) -> ShortRead | None:
        if read.partial or read.flagged is not None:
            return None
        start, end = round(read.start * TICKS), round(read.t * TICKS)
        if start / TICKS != read.start or end / TICKS != read.t:
            return None
        short, chips = (read.spot, start - self._tick, end - start), list(read.chips.items())
        same = self._chips.get(read.spot) == chips
        self._tick, self._chips[read.spot] = end, chips
        return *short, None if same else read.chips


def unpack(batches: Iterable[bytes]) -> Iterator[Line]:
    stream, tick = zlib.decompressobj(_RAW), 0
    chips: dict[str, Chips] = {}
    for batch in batches:
        for item in _decode_batch(stream.decompress(batch + _FLUSH_MARK, _LONGEST_BATCH)):
            if isinstance(item, tuple):
                spot, pause, length, changed = item
                if changed is not None:
                    chips[spot] = changed
                tick += pause + length
                yield Read(tick / TICKS, spot, (tick - length) / TICKS, chips[spot])
            else:
                yield item


def squeeze(value: object) -> bytes:
    return zlib.compress(msgspec.json.encode(value))


def unsqueeze(body: bytes) -> bytes:
    return zlib.decompressobj().decompress(body, _LONGEST_BATCH)
