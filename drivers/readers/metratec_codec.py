"""Metratec's ASCII protocol: lines that end in CR, each with a checksum once those are on."""

from fastcrc import crc16

from drivers.framing import PRINTABLE, Garbled, LineCutter, Message


class Line(Message, tag="line", frozen=True):
    text: str
    checked: bool  # it ended in the right checksum, which `text` leaves out


def _with_checksum(text: bytes) -> bytes:
    return b"%s %04X" % (text, crc16.mcrf4xx(text + b" "))


def request(text: str, *, checked: bool) -> bytes:
    return (_with_checksum(text.encode()) if checked else text.encode()) + b"\r"


def _decode(line: bytes | Garbled) -> Line | Garbled:
    if isinstance(line, Garbled) or not PRINTABLE.fullmatch(line):
        return Garbled()
    checked = line == _with_checksum(line[:-5])
    return Line((line[:-5] if checked else line).decode(), checked)


class MetratecDecoder:
    def __init__(self) -> None:
        self._lines = LineCutter()

    def feed(self, data: bytes) -> list[Line | Garbled]:
        return [_decode(line) for line in self._lines.feed(data)]

    def flush(self) -> list[Line | Garbled]:
        return [_decode(line) for line in self._lines.flush()]
