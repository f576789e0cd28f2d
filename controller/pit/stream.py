"""`/events`: the floor's feed, for as long as its reader keeps up and stays signed in.

The page takes it over a WebSocket, because a browser has only six plain connections to a server for all its tabs.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from aiohttp import WSMsgType, web

from controller.pit.access.door import Door
from controller.pit.feed import Subscription
from controller.pit.floor import Floor

MAX_SCREENS = 128
STALL_SECONDS = 10.0
EVENTS_AT_ONCE = 100  # so that a long snapshot on a slow network is not taken for silence


async def stream_events(floor: Floor, door: Door, request: web.Request) -> web.StreamResponse:
    if floor.feed.screens >= MAX_SCREENS:
        raise web.HTTPServiceUnavailable(text=f"{MAX_SCREENS} screens are connected already.")
    socket = web.WebSocketResponse(compress=False, max_msg_size=1024)
    response = socket if socket.can_prepare(request) else web.StreamResponse()
    response.content_type = "text/event-stream"
    transport = request.transport
    with floor.feed.subscribe(floor.subscription(request.query.get("table"))) as subscription:
        await response.prepare(request)
        send = partial(socket.send_frame, opcode=WSMsgType.TEXT) if socket.prepared else response.write
        endings = [_relay(subscription, send), door.until_signed_out(request)]
        tasks = [*map(asyncio.create_task, [*endings, _until_closed(socket)] if socket.prepared else endings)]
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
            if transport:
                transport.abort()  # a polite close would wait for a stalled browser to read
    return response


async def _relay(subscription: Subscription, send: Callable[[bytes], Awaitable[None]]) -> None:
    with suppress(ConnectionError, TimeoutError):
        while True:
            news = await subscription.take()
            for start in range(0, len(news), EVENTS_AT_ONCE):
                async with asyncio.timeout(STALL_SECONDS):
                    await send(b"".join(news[start : start + EVENTS_AT_ONCE]))


async def _until_closed(socket: web.WebSocketResponse) -> None:
    await socket.receive()  # a page says nothing else
