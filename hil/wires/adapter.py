"""A real serial adapter, joined to the controller's own by a null-modem cable."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

import serial

from hil.errors import RigError
from hil.wires.cable import Cable

Ask = Callable[[str], Awaitable[None]]
LINE_SETTINGS = {"feig": (38400, serial.PARITY_EVEN), "metratec": (115200, serial.PARITY_NONE)}
SHOE_SETTINGS = (9600, serial.PARITY_NONE)


class AdapterCable(Cable):
    """`adapter` is the rig's end and `port` the controller's. Only a person can pull the controller's out."""

    def __init__(self, adapter: str, port: str, driver: str, ask: Ask) -> None:
        super().__init__()
        self._adapter = adapter
        self._port = port
        self._baud, self._parity = LINE_SETTINGS.get(driver, SHOE_SETTINGS)
        self._ask = ask
        self._pulled = False

    @property
    def address(self) -> dict[str, str]:
        return {"port": self._port}

    async def open(self) -> None:
        try:
            self._line = serial.Serial(self._adapter, self._baud, parity=self._parity, timeout=0, exclusive=True)
        except OSError as error:
            raise RigError(f"Cannot open the bench's adapter {self._adapter}: {error}") from error
        with suppress(ValueError):  # only some adapters have the setting
            self._line.set_low_latency_mode(True)
        asyncio.get_running_loop().add_reader(self._line.fileno(), self._read)

    async def close(self) -> None:
        asyncio.get_running_loop().remove_reader(self._line.fileno())
        self._line.close()

    async def plug(self) -> None:
        if self._pulled:
            await self._ask(f"Plug the controller's adapter {self._port} in again")
        self._pulled = False

    async def unplug(self) -> None:
        await self._ask(f"Pull the controller's adapter {self._port} out of its USB socket")
        self._pulled = True

    def _read(self) -> None:
        try:
            if data := self._line.read(4096):
                self._arrived(data)
        except OSError:  # the next write says so
            asyncio.get_running_loop().remove_reader(self._line.fileno())

    def _write(self, data: bytes) -> None:
        try:
            self._line.write(data)
        except OSError as error:
            raise RigError(f"The bench's adapter {self._adapter} has gone: {error}") from error
