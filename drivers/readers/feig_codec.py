"""FEIG's ISO Host protocol: requests in the advanced form, replies in either form."""

from fastcrc import crc16

from drivers.framing import Framer, Garbled, Message

VERSION, RF_RESET, INVENTORY, TRANSPARENT = 0x65, 0x69, 0xB0, 0xBF
_COMMANDS = (VERSION, RF_RESET, INVENTORY, TRANSPARENT)
_STX, _ANY_READER, _ISO_15693 = 0x02, 0xFF, 0x03
_RECORD = 10  # tag type, DSFID, UID
_LONGEST = 9 + 255 * _RECORD


class Reply(Message, tag="reply", frozen=True):
    command: int
    status: int
    data: bytes


def _crc(body: bytes) -> bytes:
    return crc16.mcrf4xx(body).to_bytes(2, "little")


def request(command: int, *data: int) -> bytes:
    body = bytes([_STX, *(7 + len(data)).to_bytes(2, "big"), _ANY_READER, command, *data])
    return body + _crc(body)


ASK_VERSION = request(VERSION)
RESET_FIELD = request(RF_RESET)
FIRST_PAGE = request(INVENTORY, 0x01, 0x00)
NEXT_PAGE = request(INVENTORY, 0x01, 0x80)


def select_channel(level: int, channel: int) -> bytes:
    return request(TRANSPARENT, 0x01, 0x00, 0x20, 0x02, 0x1F, 0x02, 0xDD, 0xFE, level, channel, 0x00)


def uids_in(data: bytes) -> list[str] | None:
    """The tags on a page of an inventory, or None when it is not a whole list of ISO 15693 tags."""
    records = [data[at : at + _RECORD] for at in range(1, len(data), _RECORD)]
    if not data or len(data) != 1 + data[0] * _RECORD or any(record[0] != _ISO_15693 for record in records):
        return None
    return [record[2:].hex().upper() for record in records]


def _measure(header: bytes) -> int:
    if header[0] == _STX:
        size = int.from_bytes(header[1:3], "big")
        return size if 8 <= size <= _LONGEST and header[4] in _COMMANDS else 0
    return header[0] if header[0] >= 6 and header[2] in _COMMANDS else 0


def _decode(frame: bytes | Garbled) -> Reply | Garbled:
    if isinstance(frame, Garbled):
        return frame
    body = frame[4:-2] if frame[0] == _STX else frame[2:-2]
    return Reply(body[0], body[1], body[2:])


class FeigDecoder:
    def __init__(self) -> None:
        self._framer = Framer(5, _measure, lambda frame: frame[-2:] == _crc(frame[:-2]))

    def feed(self, data: bytes) -> list[Reply | Garbled]:
        return [_decode(frame) for frame in self._framer.feed(data)]

    def flush(self) -> list[Reply | Garbled]:
        return [_decode(frame) for frame in self._framer.flush()]
