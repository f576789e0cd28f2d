"""A host at the other end of an emulator's cable."""

import asyncio
from contextlib import asynccontextmanager

from hil.wires.cable import Cable


class Host(Cable):
    address = None

    def __init__(self):
        super().__init__()
        self.heard = asyncio.Queue()

    async def plug(self):
        pass

    async def unplug(self):
        pass

    def _write(self, data):
        self.heard.put_nowait(data)

    def tell(self, data):
        self._arrived(bytes.fromhex(data) if isinstance(data, str) else data)

    async def listen(self):
        return await asyncio.wait_for(self.heard.get(), 20)

    async def ask(self, data):
        await asyncio.sleep(0.006)
        self.tell(data)
        return await self.listen()


@asynccontextmanager
async def running(device):
    task = asyncio.create_task(device.run())
    try:
        yield device.cable
    finally:
        task.cancel()
