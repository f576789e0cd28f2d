"""The device's end of a cable, and the faults that any cable can have."""

import asyncio
import time
from abc import ABC, abstractmethod

LATE_BY = 2.0  # seconds: longer than any reader takes to answer


class Cable(ABC):
    def __init__(self) -> None:
        self.silent = False
        self.late = False  # the next inventory comes late
        self.noisy = False  # the next card or inventory is garbled
        self.sent_at: list[float] | None = None  # a benchmark sets this to a list to have each write timed
        self.heard_host = asyncio.Event()
        self._inbox: asyncio.Queue[bytes] = asyncio.Queue()

    @property
    @abstractmethod
    def address(self) -> dict[str, str]:
        """How the controller's config names this cable."""

    @abstractmethod
    async def plug(self) -> None: ...

    @abstractmethod
    async def unplug(self) -> None: ...

    @abstractmethod
    def _write(self, data: bytes) -> None: ...

    @property
    def environment(self) -> dict[str, str]:
        """What the controller's process needs to see this cable."""
        return {}

    async def open(self) -> None:
        await self.plug()

    async def close(self) -> None:
        await self.unplug()

    async def receive(self) -> bytes:
        return await self._inbox.get()

    def send(self, data: bytes) -> None:
        if self.noisy:
            data, self.noisy = garble(data), False
        self.send_clean(data)

    def send_clean(self, data: bytes) -> None:
        if self.silent:
            return
        if self.sent_at is not None:
            self.sent_at.append(time.monotonic())
        self._write(data)

    async def reply(self, data: bytes, inventory: bool) -> None:
        """Answer the host. A fault waits for an inventory, where it can do most harm."""
        if not inventory:
            self.send_clean(data)
            return
        if self.late:
            self.late = False
            await asyncio.sleep(LATE_BY)
        self.send(data)

    def _arrived(self, data: bytes) -> None:
        self.heard_host.set()
        if not self.silent:
            self._inbox.put_nowait(data)


def garble(frame: bytes) -> bytes:
    """Flip the top bit of the two middle bytes, as a burst of noise would."""
    middle = len(frame) // 2
    return bytes(byte ^ 0x80 if middle - 1 <= at <= middle else byte for at, byte in enumerate(frame))
