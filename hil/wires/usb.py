"""A USB cable. `usb_device` plays the kernel's part in a process of its own, which umockdev needs."""

import asyncio
import sys
from asyncio.subprocess import PIPE, Process
from shutil import which

from hil.errors import RigError
from hil.wires.cable import Cable

USB_ID = "0ab1:0002"
INSTALL_UMOCKDEV = "sudo apt-get install umockdev libusb-1.0-0"


class UsbCable(Cable):
    def __init__(self) -> None:
        super().__init__()
        self._device: Process | None = None
        self._testbed = ""
        self._done = asyncio.Event()

    @property
    def address(self) -> dict[str, str]:
        return {"usb": USB_ID}

    @property
    def environment(self) -> dict[str, str]:
        return {"LD_PRELOAD": "libumockdev-preload.so.0", "UMOCKDEV_DIR": self._testbed}

    async def open(self) -> None:
        await self._start()
        await self.plug()

    async def plug(self) -> None:
        await self._ask("plug")

    async def unplug(self) -> None:
        await self._ask("unplug")

    async def close(self) -> None:
        if self._device and self._device.stdin:
            self._device.stdin.close()
            await self._listener
            await self._device.wait()

    async def _start(self) -> None:
        if not (wrapper := which("umockdev-wrapper")):
            raise RigError(f"A USB reader is emulated with umockdev, which is missing. Run: {INSTALL_UMOCKDEV}")
        command = (wrapper, sys.executable, "-P", "-m", "hil.wires.usb_device")
        device = await asyncio.create_subprocess_exec(*command, stdin=PIPE, stdout=PIPE, start_new_session=True)
        assert device.stdout
        self._testbed = (await device.stdout.readline()).decode().strip()
        if not self._testbed:
            raise RigError(f"The emulated USB device did not start. Run: {INSTALL_UMOCKDEV}")
        self._device = device
        self._listener = asyncio.create_task(self._listen(device.stdout))

    async def _listen(self, output: asyncio.StreamReader) -> None:
        async for line in output:
            if line == b"done\n":
                self._done.set()
            else:
                self._arrived(bytes.fromhex(line.decode()))
        self._done.set()

    async def _ask(self, request: str) -> None:
        self._done.clear()
        self._tell(request)
        await self._done.wait()

    def _write(self, data: bytes) -> None:
        self._tell(data.hex())

    def _tell(self, line: str) -> None:
        if self._device and self._device.stdin:
            self._device.stdin.write(f"{line}\n".encode())
