"""A reader's Ethernet port, on loopback."""

import asyncio
from contextlib import suppress

from hil.wires.cable import Cable

HOST = "127.0.0.1"


class TcpCable(Cable):
    """Takes one client at a time: a new one displaces the last."""

    def __init__(self) -> None:
        super().__init__()
        self.port = 0  # any free one at first, and the same one after that
        self._server: asyncio.Server | None = None
        self._client: asyncio.StreamWriter | None = None

    @property
    def address(self) -> dict[str, str]:
        return {"tcp": f"{HOST}:{self.port}"}

    async def plug(self) -> None:
        if not self._server:
            self._server = await asyncio.start_server(self._serve, HOST, self.port)
            self.port = self._server.sockets[0].getsockname()[1]

    async def unplug(self) -> None:
        if self._server:
            self._server.close()
            self._server = None
        self._hang_up()

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._hang_up()
        self._client = writer
        with suppress(ConnectionError, asyncio.CancelledError):  # Python 3.11 logs a handler that ends cancelled
            while data := await reader.read(4096):
                self._arrived(data)
        writer.close()

    def _hang_up(self) -> None:
        if self._client:
            self._client.close()
            self._client = None

    def _write(self, data: bytes) -> None:
        if self._client and not self._client.is_closing():
            self._client.write(data)
