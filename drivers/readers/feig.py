"""A FEIG reader and its multiplexers."""

import time

from drivers.faults import AntennaError, DamagedReplyError, DeviceError
from drivers.links.link import Link
from drivers.readers import feig_codec as codec
from drivers.readers.feig_codec import Reply
from drivers.readers.reader import COMMAND_TIMEOUT, MOST_CHIPS, Antenna, Inventory, Listener, detuned

BAUD, PARITY = 38400, "E"
USB_VENDOR = 0x0AB1
CHANNELS, LEVELS = 8, 3  # of a multiplexer, and of a cascade of them

_REST = 0.005  # the reader needs it after each reply
_OK, _NO_TAG, _SCAN_MODE, _RF_WARNING, _MORE = 0x00, 0x01, 0x82, 0x84, 0x94
_UNFINISHED = (0x02, 0x83, 0x93, 0x95)
_MODELS = {77: "MR102", 45: "LR1002", 43: "LR2500", 44: "LR2500"}


class FeigReader:
    def __init__(self, link: Link) -> None:
        self.link = link
        self._listener = Listener[Reply](link, codec.FeigDecoder())
        self._selected: Antenna | None = None

    def connect(self) -> str:
        self.link.open()
        self._listener.drain()
        self._selected = None
        self._send(codec.ASK_VERSION)
        deadline = time.monotonic() + COMMAND_TIMEOUT
        # Replies carry no sequence number but come in order, so all before this one are late.
        while (reply := self._listener.next(deadline)).command != codec.VERSION:
            if time.monotonic() > deadline:
                raise _refusal(_SCAN_MODE)
        if reply.status != _OK or len(reply.data) < 5:
            raise _refusal(reply.status)
        major, minor, _, _, model = reply.data[:5]
        return f"FEIG {_MODELS.get(model, f'reader type {model}')}, firmware {major}.{minor}"

    def inventory(self, antenna: Antenna, timeout: float) -> Inventory:
        if antenna != self._selected:
            self._select(antenna)
        # A tag stays quiet once it has been read, until the field drops.
        _check(self._ask(codec.RESET_FIELD, codec.RF_RESET).status, _OK)
        return self._read_pages(timeout)

    def _select(self, antenna: Antenna) -> None:
        self._selected = None
        for level, channel in enumerate(antenna, 1):
            reply = self._ask(codec.select_channel(level, channel), codec.TRANSPARENT)
            _check(reply.status, _OK, _NO_TAG, *_UNFINISHED, _RF_WARNING)  # a broken antenna may be the last one's
            if reply.status in _UNFINISHED:
                raise DamagedReplyError("a multiplexer's reply arrived damaged")
            if reply.status == _NO_TAG or reply.data[:2] != b"\0\0":
                raise AntennaError(
                    f"the multiplexer at level {level} does not switch to channel {channel}",
                    "Check its power, its coaxial cable and its address switches.",
                )
        self._selected = antenna

    def _read_pages(self, timeout: float) -> Inventory:
        uids: set[str] = set()
        for page in range(MOST_CHIPS):
            reply = self._ask(codec.NEXT_PAGE if page else codec.FIRST_PAGE, codec.INVENTORY, timeout)
            if reply.status == _NO_TAG:
                return Inventory(frozenset(uids), partial=page > 0)
            _check(reply.status, _OK, _MORE, *_UNFINISHED)
            found = codec.uids_in(reply.data)
            uids.update(found or ())
            if reply.status != _MORE or not found or len(uids) > MOST_CHIPS:
                return Inventory(frozenset(uids), partial=reply.status != _OK or found is None)
        return Inventory(frozenset(uids), partial=True)

    def _ask(self, request: bytes, command: int, timeout: float = COMMAND_TIMEOUT) -> Reply:
        self._send(request)
        deadline = time.monotonic() + timeout
        while (reply := self._listener.next(deadline)).command != command:
            if reply.command != codec.VERSION or time.monotonic() > deadline:  # greetings pile up in a silence
                raise DamagedReplyError("a reply arrived late")
        return reply

    def _send(self, request: bytes) -> None:
        time.sleep(_REST)
        self._listener.forget()
        self.link.write(request)


def _check(status: int, *expected: int) -> None:
    if status not in expected:
        raise detuned() if status == _RF_WARNING else _refusal(status)


def _refusal(status: int) -> DeviceError:
    if status == _SCAN_MODE:
        return DeviceError("the reader is in scan mode", "Set it to ISO Host mode with FEIG's ISOStart program.")
    return DeviceError(
        f"the reader refuses a command with status {status:02X}",
        "Restore its factory settings with FEIG's ISOStart program, in ISO Host mode.",
    )
