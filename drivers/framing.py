"""Cuts a byte stream into frames, with a bounded buffer, and finds its place again after damage."""

import re
from collections.abc import Callable, Sequence
from typing import Protocol, TypeVar

from msgspec import Struct

T_co = TypeVar("T_co", covariant=True)

PRINTABLE = re.compile(rb"[ -~]+")


class Message(Struct, tag_field="type", frozen=True, omit_defaults=True):
    """Something that a device sent. Each type is also a line of `pitwatch decode`."""


class Garbled(Message, tag="garbled", frozen=True):
    """Bytes that mean nothing that we know. The reason never quotes them: they may hold a burnt card."""

    reason: str = "bytes arrived that make no message"


class Decoder(Protocol[T_co]):
    def feed(self, data: bytes) -> Sequence[T_co]:
        """The messages that these bytes complete."""

    def flush(self) -> Sequence[T_co]:
        """The line has gone quiet, so what is left will never be completed."""


class Framer:
    """For binary frames. `measure` gives the size of the frame that a header starts, or 0 if it starts none."""

    def __init__(self, header: int, measure: Callable[[bytes], int], intact: Callable[[bytes], bool]) -> None:
        self._header = header
        self._measure = measure
        self._intact = intact
        self._held = b""
        self._skipping = False

    def feed(self, data: bytes) -> list[bytes | Garbled]:
        self._held += data
        return self._cut(final=False)

    def flush(self) -> list[bytes | Garbled]:
        frames = self._cut(final=True)
        self._skipping = False
        return frames

    def _cut(self, *, final: bool) -> list[bytes | Garbled]:
        frames: list[bytes | Garbled] = []
        held, at = self._held, 0
        while left := len(held) - at:
            size = self._measure(held[at : at + self._header]) if left >= self._header else self._header
            if size > left and not final:
                break
            good = 0 < size <= left and self._intact(held[at : at + size])
            if good or not self._skipping:
                frames.append(held[at : at + size] if good else Garbled())
            self._skipping = not good
            at += size if good else 1
        self._held = held[at:]
        return frames


class LineCutter:
    """For text that ends in CR, LF or both. Blank lines are dropped; a long or unfinished one is garbled."""

    LONGEST = 128

    def __init__(self) -> None:
        self._held = b""

    def feed(self, data: bytes) -> list[bytes | Garbled]:
        *lines, rest = re.split(rb"[\r\n]", self._held + data)
        self._held = rest[: self.LONGEST + 1]
        return [Garbled() if len(line) > self.LONGEST else line for line in lines if line]

    def flush(self) -> list[Garbled]:
        held, self._held = self._held, b""
        return [Garbled("a line arrived without its end")] if held else []
