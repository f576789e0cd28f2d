"""`/events`: the floor's feed, for as long as its reader keeps up and stays signed in."""

import asyncio
from contextlib import suppress

from aiohttp import web

from controller.pit.access.door import Door
from controller.pit.feed import Subscription
from controller.pit.floor import Floor

MAX_SCREENS = 128
STALL_SECONDS = 10.0


async def stream_events(floor: Floor, door: Door, request: web.Request) -> web.StreamResponse:
    if floor.feed.screens >= MAX_SCREENS:
        raise web.HTTPServiceUnavailable(text=f"{MAX_SCREENS} screens are connected already.")
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
    transport = request.transport
    with floor.feed.subscribe(floor.subscription(request.query.get("table"))) as subscription:
        await response.prepare(request)
        tasks = [*map(asyncio.create_task, (_relay(subscription, response), door.until_signed_out(request)))]
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
            if transport:
                transport.abort()  # a polite close would wait for a stalled browser to read
    return response


async def _relay(subscription: Subscription, response: web.StreamResponse) -> None:
    with suppress(ConnectionError, TimeoutError):
        while True:
            news = await subscription.take()
            async with asyncio.timeout(STALL_SECONDS):
                await response.write(news)
