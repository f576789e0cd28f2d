"""The Bee-Tek shoe's two dialects: `[Game]<Card:4S>` and `*0D01D5`."""

import re

from drivers.framing import Garbled
from drivers.observations import RANKS
from drivers.shoes.messages import Drawn, Notice, ShoeMessage

BAUD = 9600

# No terminator is known for the text dialect, so a piece ends at its own bracket or at the next one's.
_PIECE = re.compile(rb"(?P<opened>[\[<*][^\[<*\]>\r\n]{0,62})(?P<closed>[\]>\r\n])?|[^\[<*]+")
_CARD = re.compile(rb"<Card:([A2-9TJQK]|10)([CDHS])>")
_CHECKED_CARD = re.compile(rb"\*(0D([0-3])([1-9A-D]))([0-9A-F]{2})\s*")
_UNREAD = re.compile(rb"<Alarm:E3\b[ A-Za-z]*>")
_DAMAGED_CARD = re.compile(rb"<Card:.{0,4}|\*0D.{0,5}", re.DOTALL)
_NOTICE = re.compile(rb"<(Game|W0x0[12])>")
_ALARM = re.compile(rb"<Alarm:(E\d{1,3})\b[ -~]*>")
_FILLER = re.compile(rb"\[[A-Za-z ]+\]|\s+")


class BeetekDecoder:
    def __init__(self) -> None:
        self._held = b""
        self._skipping = False

    def feed(self, data: bytes) -> list[ShoeMessage]:
        pieces = list(_PIECE.finditer(self._held + data))
        unfinished = pieces and pieces[-1]["opened"] and not pieces[-1]["closed"]
        self._held = pieces.pop()[0] if unfinished else b""
        return self._decode([piece[0] for piece in pieces])

    def flush(self) -> list[ShoeMessage]:
        messages = self._decode([self._held] if self._held else [])
        self._held, self._skipping = b"", False
        return messages

    def _decode(self, pieces: list[bytes]) -> list[ShoeMessage]:
        messages = []
        for message in (_meaning(piece) for piece in pieces if not _FILLER.fullmatch(piece)):
            noise = message == Garbled()
            if not (noise and self._skipping):
                messages.append(message)
            self._skipping = noise
        return messages


def _meaning(piece: bytes) -> ShoeMessage:
    if card := _CARD.fullmatch(piece):
        return Drawn((card[1].replace(b"10", b"T") + card[2]).decode())
    if (card := _CHECKED_CARD.fullmatch(piece)) and sum(card[1]) % 256 == int(card[4], 16):
        return Drawn(RANKS[int(card[3], 16) - 1] + "HDCS"[int(card[2])])
    if _UNREAD.fullmatch(piece):
        return Drawn(None)
    if _DAMAGED_CARD.fullmatch(piece):
        return Drawn(None, damaged=True)
    if notice := _NOTICE.fullmatch(piece):
        return Notice(notice[1].decode())
    if alarm := _ALARM.fullmatch(piece):
        return Garbled(f"the shoe raised alarm {alarm[1].decode()}")
    return Garbled()
