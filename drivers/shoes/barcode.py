"""A barcode scanner in plain mode: a line for each scan."""

from drivers.framing import PRINTABLE, Garbled, LineCutter
from drivers.shoes.messages import Drawn, Scanned, ShoeMessage

BAUD = 9600


def read_scan(text: bytes) -> ShoeMessage:
    code = text.strip()
    if code == b"NR":
        return Drawn(None)
    return Scanned(code.decode()) if PRINTABLE.fullmatch(code) else Garbled()


class BarcodeDecoder:
    def __init__(self) -> None:
        self._lines = LineCutter()

    def feed(self, data: bytes) -> list[ShoeMessage]:
        return [line if isinstance(line, Garbled) else read_scan(line) for line in self._lines.feed(data)]

    def flush(self) -> list[ShoeMessage]:
        return list(self._lines.flush())
