"""The rig's side of the controller's GPIO header."""

import asyncio
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path

SOCKET_VARIABLE = "PITWATCH_RIG_PINS"


class Header(ABC):
    """Pins go by the controller's BCM numbers."""

    factory: str  # the pin factory that the controller's config names

    def __init__(self) -> None:
        self.raised: set[int] = set()  # the outputs that the controller has ever switched on

    @abstractmethod
    async def open(self) -> None: ...

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def ground(self, pin: int, grounded: bool) -> None: ...

    @property
    def environment(self) -> dict[str, str]:
        return {}


class MockHeader(Header):
    """Carries levels to and from `pin_factory` in the controller, as lines of `PIN LEVEL`."""

    factory = "pitwatch_rig"

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._path = path
        self._server: asyncio.Server | None = None
        self._clients: set[asyncio.StreamWriter] = set()
        self._inputs: dict[int, bool] = {}

    @property
    def environment(self) -> dict[str, str]:
        return {SOCKET_VARIABLE: str(self._path)}

    async def open(self) -> None:
        self._server = await asyncio.start_unix_server(self._serve, self._path)

    def close(self) -> None:
        if self._server:
            self._server.close()
        for client in self._clients:
            client.close()

    def ground(self, pin: int, grounded: bool) -> None:
        self._inputs[pin] = grounded
        for client in self._clients:
            client.write(f"{pin} {not grounded:d}\n".encode())

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._clients.add(writer)
        for pin, grounded in self._inputs.items():  # an input stays stuck through a restart of the controller
            self.ground(pin, grounded)
        with suppress(ConnectionError, asyncio.CancelledError):
            async for line in reader:
                pin, level = map(int, line.split())
                if level:
                    self.raised.add(pin)
        self._clients.remove(writer)
        writer.close()
