"""The owners of a card source's port."""

import time
from collections.abc import Sequence

from drivers.framing import Decoder
from drivers.links.link import Link
from drivers.shoes import ssi
from drivers.shoes.messages import Notice, Scanned, ShoeMessage

QUIET = 0.25  # seconds of silence after which an unfinished message is given up


class Shoe:
    """A source that only talks, so an open port is all that can be known of its health."""

    def __init__(self, link: Link, decoder: Decoder[ShoeMessage]) -> None:
        self.link = link
        self.ready = False
        self.quiet = True  # the latest poll heard nothing
        self._decoder = decoder

    def connect(self) -> None:
        self._decoder.flush()
        self.link.open()
        self.ready = True

    def poll(self) -> Sequence[ShoeMessage]:
        """Waits up to `QUIET` for messages."""
        data = self.link.read(QUIET)
        self.quiet = not data
        return self._decoder.feed(data) if data else self._decoder.flush()


class SsiScanner(Shoe):
    """Acknowledges packets, and asks a quiet scanner whether it is still there."""

    IDLE = 2.0
    ASK_EVERY = 0.5
    TRIES = 3

    def __init__(self, link: Link) -> None:
        self._packets = ssi.SsiDecoder()
        super().__init__(link, self._packets)
        self._ask_at = 0.0
        self._unanswered = 0

    def connect(self) -> None:
        super().connect()
        self.ready, self._ask_at, self._unanswered = False, 0.0, 0

    def poll(self) -> Sequence[ShoeMessage]:
        if time.monotonic() >= self._ask_at:
            self._ask()
        messages = super().poll()
        if self._packets.answers:
            self.link.write(self._packets.answers)
        for message in messages:
            self._hear(message)
        return messages

    def _ask(self) -> None:
        if self._unanswered == self.TRIES:
            raise self.link.silence()
        self.link.write(ssi.ASK_REVISION if self.ready else ssi.PACKETS_ON)
        self._unanswered += 1
        self._ask_at = time.monotonic() + self.ASK_EVERY

    def _hear(self, message: ShoeMessage) -> None:
        if message == ssi.REFUSED and not self.ready:  # as the first request after the port opens is
            self._ask_at = 0.0
        elif isinstance(message, Notice | Scanned):
            self.ready, self._unanswered, self._ask_at = True, 0, time.monotonic() + self.IDLE
