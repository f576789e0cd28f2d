"""The devices that say which card left the shoe."""

import asyncio
from abc import ABC, abstractmethod
from contextlib import suppress

from hil.wires.cable import Cable

RANKS = "A23456789TJQK"
CUT_BARCODE = "X00"
BARCODES = {
    rank + suit: f"{letter}{number:02}"
    for suit, letter in zip("SHCD", "ABCD", strict=True)
    for number, rank in enumerate(RANKS, 1)
} | {"cut": CUT_BARCODE}


class Shoe(ABC):
    driver: str  # in the controller's config
    reads_barcodes = False  # and so the cutting card too

    def __init__(self, cable: Cable) -> None:
        self.cable = cable

    async def run(self) -> None:
        while True:
            await self.cable.receive()

    def draw(self, card: str | None) -> None:
        """A card leaves the shoe: `None` when it cannot be read, `cut` for the cutting card."""
        self.cable.send(self._frame(card))

    @abstractmethod
    def _frame(self, card: str | None) -> bytes: ...


class BeeTekText(Shoe):
    driver = "beetek"

    def _frame(self, card: str | None) -> bytes:
        notice = f"Card:{card}" if card else "Alarm:E3 Card Not Read"
        return f"[Manual Burn Cards]<{notice}>\r\n".encode()


class BeeTekChecksummed(Shoe):
    """This dialect has no known word for an unread card, so one leaves the shoe in silence."""

    driver = "beetek"

    def draw(self, card: str | None) -> None:
        if card:
            super().draw(card)

    def _frame(self, card: str | None) -> bytes:
        assert card
        text = f"0D{'HDCS'.index(card[1])}{RANKS.index(card[0]) + 1:X}"
        return f"*{text}{sum(text.encode()) % 256:02X}\r\n".encode()


class PlainScanner(Shoe):
    driver = "barcode"
    reads_barcodes = True

    def _frame(self, card: str | None) -> bytes:
        return f"{_barcode(card)}\r\n".encode()


def _barcode(card: str | None) -> str:
    return BARCODES[card] if card else "NR"


SCAN, ACK, NAK, SET_PARAMETERS, ASK_REVISION, REVISION = 0xF3, 0xD0, 0xD1, 0xC6, 0xA3, 0xA4
RESENT, AS_A_REAL_UNIT = 0x01, 0x80
PLEASE_RESEND = b"\x01"
CODE_128 = b"\x03"
PACKETS_ON = b"\xee\x01"
RESENDS = 2


def ssi_packet(opcode: int, status: int, data: bytes = b"") -> bytes:
    body = bytes([len(data) + 4, opcode, 0, status]) + data
    return body + _ssi_check(body)


def _ssi_check(body: bytes) -> bytes:
    return (-sum(body) & 0xFFFF).to_bytes(2)


class SsiScanner(Shoe):
    """A Zebra scanner. It sends bare text until the host turns packets on, and refuses the host's first request."""

    driver = "ssi"
    reads_barcodes = True
    ack_timeout = 2.0

    def __init__(self, cable: Cable) -> None:
        super().__init__(cable)
        self._packets_on = False
        self._awake = False
        self._scans: asyncio.Queue[bytes] = asyncio.Queue()
        self._answers: asyncio.Queue[int] = asyncio.Queue()

    async def run(self) -> None:
        await asyncio.gather(self._listen(), self._send_scans())

    def draw(self, card: str | None) -> None:
        if self._packets_on:
            self._scans.put_nowait(CODE_128 + self._frame(card))
        else:
            super().draw(card)

    def _frame(self, card: str | None) -> bytes:
        return _barcode(card).encode()

    async def _send_scans(self) -> None:
        while True:
            scan = await self._scans.get()
            for status in (0, *[RESENT] * RESENDS):
                if await self._is_acknowledged(ssi_packet(SCAN, status, scan)):
                    break

    async def _is_acknowledged(self, packet: bytes) -> bool:
        self._answers = asyncio.Queue()
        self.cable.send(packet)
        with suppress(TimeoutError):
            async with asyncio.timeout(self.ack_timeout):
                return await self._answers.get() == ACK
        return False

    async def _listen(self) -> None:
        pending = b""
        while True:
            pending = (pending + await self.cable.receive()).lstrip(b"\0")  # a host wakes a scanner with a zero
            while pending and len(pending) >= (size := pending[0] + 2):
                self._obey(pending[:size])
                pending = pending[size:].lstrip(b"\0")

    def _obey(self, packet: bytes) -> None:
        intact = len(packet) >= 6 and packet[-2:] == _ssi_check(packet[:-2])
        if intact and packet[1] in (ACK, NAK):
            self._answers.put_nowait(packet[1])
        elif intact and self._awake:
            self.cable.send_clean(self._answer(packet[1], packet[4:-2]))
        else:
            self._awake = True
            self.cable.send_clean(ssi_packet(NAK, AS_A_REAL_UNIT, PLEASE_RESEND))

    def _answer(self, opcode: int, data: bytes) -> bytes:
        if opcode == ASK_REVISION:
            return ssi_packet(REVISION, AS_A_REAL_UNIT, b"EMULATED")
        if opcode == SET_PARAMETERS and PACKETS_ON in data:
            self._packets_on = True
        return ssi_packet(ACK, AS_A_REAL_UNIT)


SHOES: dict[str, type[Shoe]] = {
    "beetek": BeeTekText,
    "beetek-checksummed": BeeTekChecksummed,
    "barcode": PlainScanner,
    "ssi": SsiScanner,
}
