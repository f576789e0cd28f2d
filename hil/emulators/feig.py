"""A FEIG ISO Host reader with a cascade of antenna multiplexers."""

import asyncio
import time

from hil.emulators.checksum import host_crc, tag_crc
from hil.emulators.chip_reader import SECONDS_PER_CHIP, SECONDS_PER_VISIT, ChipReader, Route, sleep_until

ADVANCED = 0x02
VERSION, RF_RESET, ISO_COMMAND, TRANSPARENT = 0x65, 0x69, 0xB0, 0xBF
OK, NO_TAG, BAD_PARAMETER, UNKNOWN_COMMAND, SCAN_MODE, RF_WARNING, MORE = 0x00, 0x01, 0x11, 0x80, 0x82, 0x84, 0x94
INVENTORY, NEXT_PAGE = b"\x01\x00", b"\x01\x80"
TO_MULTIPLEXER = bytes.fromhex("01 00 20 02 1F 02 DD FE")
MR102 = bytes.fromhex("03 03 00 44 4D 0D 30")
ISO_15693, DSFID = b"\x03", b"\x00"

TAGS_PER_PAGE = 16
LONGEST_REQUEST = 64
REST_AFTER_REPLY = 0.005
SECONDS_PER_RESET = 0.015
SECONDS_PER_COMMAND = 0.009
FRAME_GAP = 0.05  # after this much quiet, half a request is forgotten

Reply = tuple[int, bytes]


def frame(command: int, status: int, data: bytes, advanced: bool) -> bytes:
    body = bytes([0, command, status]) + data
    head = bytes([ADVANCED]) + (len(body) + 5).to_bytes(2) if advanced else bytes([len(body) + 3])
    return head + body + host_crc(head + body).to_bytes(2, "little")


def _stated_length(request: bytes) -> int:
    if request[0] != ADVANCED:
        return request[0]
    return int.from_bytes(request[1:3]) if len(request) >= 3 else 3


class FeigReader(ChipReader):
    scan_mode = False  # left so by other software, the reader refuses the host's inventories

    def _power_on(self) -> None:
        self._channels: dict[Route, int] = {}  # each multiplexer, by the way to it
        self._quiet: set[str] = set()
        self._unsent: list[str] = []
        self._visit_began: float | None = None

    async def run(self) -> None:
        replied = 0.0
        while True:
            request = await self._receive_frame()
            advanced = request[0] == ADVANCED
            body = request[3 if advanced else 1 : -2]
            intact = len(body) >= 2 and request[-2:] == host_crc(request[:-2]).to_bytes(2, "little")
            if intact and body[0] in (0x00, 0xFF) and time.monotonic() - replied >= REST_AFTER_REPLY:
                status, data = await self._obey(body[1], body[2:])
                replied = time.monotonic()
                await self.cable.reply(frame(body[1], status, data, advanced), inventory=body[1] == ISO_COMMAND)

    async def _receive_frame(self) -> bytes:
        request = await self.cable.receive()
        while len(request) < _stated_length(request) <= LONGEST_REQUEST:
            try:
                async with asyncio.timeout(FRAME_GAP):
                    request += await self.cable.receive()
            except TimeoutError:
                request = await self.cable.receive()
        return request

    async def _obey(self, command: int, data: bytes) -> Reply:
        if command == ISO_COMMAND:
            return await self._iso_command(data)
        if command in (RF_RESET, TRANSPARENT):
            self._visit_began = self._visit_began or time.monotonic()
        await asyncio.sleep(SECONDS_PER_RESET if command == RF_RESET else SECONDS_PER_COMMAND)
        if command == RF_RESET:
            self._drop_field()
            return OK, b""
        if command == TRANSPARENT:
            return self._switch(data)
        return (OK, MR102) if command == VERSION else (UNKNOWN_COMMAND, b"")

    async def _iso_command(self, data: bytes) -> Reply:
        if self.scan_mode:
            return SCAN_MODE, b""
        if data == INVENTORY:
            await self._take_inventory()
        elif data != NEXT_PAGE:
            return BAD_PARAMETER, b""
        return (RF_WARNING, b"") if self._is_detuned(self._route) else self._next_page()

    async def _take_inventory(self) -> None:
        """The whole visit, with its switching and its rests, takes the modelled time however few commands it has."""
        now = time.monotonic()
        began, self._visit_began = self._visit_began or now, None
        present = self._chips_at(self._route)
        self._unsent = [uid for uid in present if uid not in self._quiet]
        self._quiet = set(present)
        ready = max(began + SECONDS_PER_VISIT - REST_AFTER_REPLY, now + SECONDS_PER_COMMAND)
        await sleep_until(ready + SECONDS_PER_CHIP * len(self._unsent))

    def _next_page(self) -> Reply:
        page, self._unsent = self._unsent[:TAGS_PER_PAGE], self._unsent[TAGS_PER_PAGE:]
        if not page:
            return NO_TAG, b""
        tags = b"".join(ISO_15693 + DSFID + bytes.fromhex(uid) for uid in page)
        return MORE if self._unsent else OK, bytes([len(page)]) + tags

    def _switch(self, data: bytes) -> Reply:
        if not data.startswith(TO_MULTIPLEXER) or len(data) != len(TO_MULTIPLEXER) + 3:
            return NO_TAG, b""
        level, channel, _ = data[-3:]
        before = self._route
        if not 1 <= level <= len(before):
            return NO_TAG, b""
        if not 1 <= channel <= 8:
            return OK, _multiplexer_reply(BAD_PARAMETER)
        self._channels[before[: level - 1]] = channel
        if self._route != before:
            self._drop_field()
        return OK, _multiplexer_reply(OK)

    def _drop_field(self) -> None:
        self._quiet.clear()
        self._unsent.clear()

    @property
    def _route(self) -> Route:
        """Follow each multiplexer's channel outwards until no further one is wired."""
        route: Route = ()
        while any(len(wired) > len(route) and wired[: len(route)] == route for wired in self._spots):
            route += (self._channels.get(route, 1),)
        return route


def _multiplexer_reply(status: int) -> bytes:
    inner = bytes([0, status])
    return inner + tag_crc(inner).to_bytes(2, "little")
