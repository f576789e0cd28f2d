"""What every chip reader offers, and the listening that they share."""

import time
from collections import deque
from typing import Generic, NamedTuple, Protocol, TypeVar

from drivers.faults import AntennaError, DamagedReplyError
from drivers.framing import Decoder, Garbled
from drivers.links.link import Link

T = TypeVar("T")
Antenna = tuple[int, ...]  # the way to it; empty for a reader's only antenna

COMMAND_TIMEOUT = 0.75
MOST_CHIPS = 500
_QUIET = 0.25  # a reply that pauses for this long has ended


class Inventory(NamedTuple):
    uids: frozenset[str]
    partial: bool = False


class ChipReader(Protocol):
    link: Link

    def connect(self) -> str:
        """Opens the link, discards late replies, sets the reader up and gives its model. Call it after any error."""

    def inventory(self, antenna: Antenna, timeout: float) -> Inventory:
        """The chips on one antenna. It raises `DeviceError` rather than call an unread antenna empty."""


def detuned() -> AntennaError:
    return AntennaError(
        "the antenna is unplugged, detuned or jammed", "Check its coaxial cable, and move metal away from it."
    )


class Listener(Generic[T]):
    """Hands out a reader's messages one at a time."""

    def __init__(self, link: Link, decoder: Decoder[T | Garbled]) -> None:
        self.passed_over = 0  # how often noise has come before an intact message
        self._link = link
        self._decoder = decoder
        self._heard: deque[T | Garbled] = deque()

    def drain(self) -> None:
        """Discards all that has arrived so far."""
        self._link.read(0)
        self.forget()

    def forget(self) -> None:
        self._decoder.flush()
        self._heard.clear()

    def next(self, deadline: float) -> T:
        """The next intact message. Noise before it is passed over; noise and then silence was the reply itself."""
        noisy = False
        while True:
            while self._heard:
                if not isinstance(message := self._heard.popleft(), Garbled):
                    self.passed_over += noisy
                    return message
                noisy = True
            left = deadline - time.monotonic()
            data = self._link.read(min(left, _QUIET))
            self._heard.extend(self._decoder.feed(data) if data else self._decoder.flush())
            if (left <= 0 or (noisy and not data)) and all(isinstance(heard, Garbled) for heard in self._heard):
                raise DamagedReplyError if noisy or self._heard else self._link.silence()
