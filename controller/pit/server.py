"""The pit screen's HTTP server: the page's files, and the board's feed at /events."""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from aiohttp import web

from controller.errors import InputError
from controller.pit.board import Board
from controller.pit.feed import Feed, Subscription
from controller.pit.guards import guard

HOST = "127.0.0.1"
MAX_SCREENS = 64
HEARTBEAT_SECONDS = 1.0
STALL_SECONDS = 10.0
SHUTDOWN_SECONDS = 0.05  # a stream never finishes by itself, so a longer wait gains nothing

WEB = Path(__file__).with_name("web")
CONTENT_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}

_FEED = web.AppKey("feed", Feed)
_FILES = web.AppKey("files", dict[str, bytes])


@asynccontextmanager
async def serve(board: Board, port: int) -> AsyncIterator[str]:
    """Serve the screen on loopback, and yield its address. Port 0 picks a free one."""
    runner = web.AppRunner(
        _application(board.feed), access_log=None, handler_cancellation=True, shutdown_timeout=SHUTDOWN_SECONDS
    )
    await runner.setup()
    heartbeat = asyncio.create_task(_beat(board))
    try:
        await _listen(runner, port)
        yield f"http://{HOST}:{runner.addresses[0][1]}/"
    finally:
        heartbeat.cancel()
        await runner.cleanup()


def _application(feed: Feed) -> web.Application:
    app = web.Application()
    guard(app)
    app[_FEED] = feed
    app[_FILES] = {path.name: path.read_bytes() for path in WEB.iterdir() if path.suffix in CONTENT_TYPES}
    app.add_routes([web.get("/events", _events, allow_head=False), web.get("/", _file), web.get("/{name}", _file)])
    return app


async def _listen(runner: web.AppRunner, port: int) -> None:
    try:
        await web.TCPSite(runner, HOST, port).start()
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else error
        raise InputError(
            f"The pit screen cannot use port {port}: {cause}. Choose another port, or stop the program that has it."
        ) from error


async def _beat(board: Board) -> None:
    while True:
        await asyncio.sleep(HEARTBEAT_SECONDS)
        board.beat()


async def _file(request: web.Request) -> web.Response:
    name = request.match_info.get("name", "index.html")
    if name not in request.app[_FILES]:
        raise web.HTTPNotFound
    return web.Response(body=request.app[_FILES][name], content_type=CONTENT_TYPES[Path(name).suffix], charset="utf-8")


async def _events(request: web.Request) -> web.StreamResponse:
    feed = request.app[_FEED]
    if feed.screens >= MAX_SCREENS:
        raise web.HTTPServiceUnavailable(text=f"{MAX_SCREENS} screens are connected already.")
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
    transport = request.transport
    try:
        with feed.subscribe() as subscription, suppress(ConnectionError, TimeoutError):
            await response.prepare(request)
            await _relay(subscription, response)
    finally:
        if transport:
            transport.abort()  # a polite close would wait for a stalled browser to read
    return response


async def _relay(subscription: Subscription, response: web.StreamResponse) -> None:
    while True:
        news = await subscription.take()
        async with asyncio.timeout(STALL_SECONDS):
            await response.write(news)
