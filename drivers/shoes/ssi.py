"""Zebra's Simple Serial Interface: length, opcode, source, status, data and a 16-bit check."""

from drivers.framing import Framer, Garbled
from drivers.shoes.barcode import read_scan
from drivers.shoes.messages import Notice, ShoeMessage

_REQUEST_REVISION, _PARAM_SEND, _ACK, _NAK, _SCAN = 0xA3, 0xC6, 0xD0, 0xD1, 0xF3
_SCANNER, _HOST = 0x00, 0x04
_RESENT, _MORE, _PERMANENT = 0x01, 0x02, 0x08
_LOWEST_OPCODE = 0x80  # of those that a scanner sends without being asked for them

ACKED, REFUSED, REPEATED = Notice("ACK"), Notice("NAK"), Notice("the last packet again")


def _check(body: bytes) -> bytes:
    return (-sum(body) & 0xFFFF).to_bytes(2, "big")


def _packet(opcode: int, *data: int, status: int = 0) -> bytes:
    body = bytes([4 + len(data), opcode, _HOST, status, *data])
    return body + _check(body)


ACK = _packet(_ACK)
RESEND = _packet(_NAK, 0x01)
ASK_REVISION = _packet(_REQUEST_REVISION)
PACKETS_ON = _packet(_PARAM_SEND, 0xFF, 238, 1, status=_PERMANENT)


def _measure(header: bytes) -> int:
    length, opcode, source = header
    return length + 2 if length >= 4 and opcode >= _LOWEST_OPCODE and source == _SCANNER else 0


class SsiDecoder:
    def __init__(self) -> None:
        self._framer = Framer(3, _measure, lambda frame: frame[-2:] == _check(frame[:-2]))
        self._last: tuple[int, bytes] | None = None
        self._continued = False
        self.answers = b""  # what the host owes the scanner for the latest `feed` or `flush`

    def feed(self, data: bytes) -> list[ShoeMessage]:
        self.answers = b""
        return [self._decode(frame) for frame in self._framer.feed(data)]

    def flush(self) -> list[ShoeMessage]:
        self.answers = b""
        return [self._decode(frame) for frame in self._framer.flush()]

    def _decode(self, frame: bytes | Garbled) -> ShoeMessage:
        if isinstance(frame, Garbled):
            self.answers += RESEND
            return frame
        opcode, status, data = frame[1], frame[3], frame[4:-2]
        if opcode in (_ACK, _NAK):
            return ACKED if opcode == _ACK else REFUSED
        self.answers = self.answers.removesuffix(RESEND) + ACK
        return self._scan(status, data) if opcode == _SCAN else Notice(f"packet {opcode:02X}")

    def _scan(self, status: int, data: bytes) -> ShoeMessage:
        packet = (status & _MORE, data)
        if status & _RESENT and packet == self._last:
            return REPEATED
        in_parts = self._continued or status & _MORE
        self._last, self._continued = packet, bool(status & _MORE)
        return Garbled("a barcode was scanned that is too long for a card's") if in_parts else read_scan(data[1:])
