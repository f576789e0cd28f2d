"""The least that any controller could do: copy bytes from a pty to a socket. Its delay is the floor for ours."""

import asyncio
import sys
import time
from contextlib import closing

from hil.folders import work_folder
from hil.wires.pty import PtyCable

RELAY = """
import os, socket, sys
port = os.open(sys.argv[1], os.O_RDONLY | os.O_NOCTTY)
screen = socket.create_connection(("127.0.0.1", int(sys.argv[2])))
screen.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
while data := os.read(port, 4096):
    screen.sendall(data)
"""
INTERVAL = 0.25


async def relay_delays(seconds: float) -> list[float]:
    screens: asyncio.Queue[tuple[asyncio.StreamReader, asyncio.StreamWriter]] = asyncio.Queue()
    server = await asyncio.start_server(lambda *streams: screens.put_nowait(streams), "127.0.0.1", 0)
    with work_folder() as folder, closing(server):
        cable = PtyCable(folder / "port")
        await cable.open()
        arguments = (cable.address["port"], str(server.sockets[0].getsockname()[1]))
        relay = await asyncio.create_subprocess_exec(sys.executable, "-c", RELAY, *arguments, start_new_session=True)
        try:
            screen, writer = await screens.get()
            with closing(writer):
                return [await _time_one_byte(cable, screen) for _ in range(max(1, int(seconds / INTERVAL)))]
        finally:
            relay.kill()
            await relay.wait()
            await cable.close()


async def _time_one_byte(cable: PtyCable, screen: asyncio.StreamReader) -> float:
    await asyncio.sleep(INTERVAL)
    sent = time.monotonic()
    cable.send(b".")
    await screen.readexactly(1)
    return time.monotonic() - sent
