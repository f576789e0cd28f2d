"""The pit screen's HTTP server, for one table or a floor."""

import asyncio
import os
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

from aiohttp import web

from controller.errors import InputError
from controller.pit import api
from controller.pit.access.door import Door
from controller.pit.access.guards import add_headers, refuse_foreign_host, refuse_foreign_origin
from controller.pit.access.staff import Staff
from controller.pit.floor import Floor
from controller.pit.metrics import FloorMetrics
from controller.pit.replies import explain_errors
from controller.pit.review.routes import Review
from controller.pit.settings import ScreenSection
from controller.pit.stream import stream_events

HEARTBEAT_SECONDS = 1.0
SHUTDOWN_SECONDS = 0.05  # a stream never finishes by itself, so a longer wait gains nothing
LARGEST_BODY = 8 * 1024

WEB = Path(__file__).with_name("web")
CONTENT_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


@asynccontextmanager
async def serve(floor: Floor, screen: ScreenSection) -> AsyncIterator[str]:
    """Serve the screen, and yield its address. Port 0 picks a free one."""
    screen.check()
    runner = web.AppRunner(
        _application(floor, screen), access_log=None, handler_cancellation=True, shutdown_timeout=SHUTDOWN_SECONDS
    )
    await runner.setup()
    heartbeat = asyncio.create_task(_beat(floor))
    floor.registry.register(metrics := FloorMetrics(floor))
    try:
        await _listen(runner, screen)
        yield _url(screen, runner.addresses[0][1])
    finally:
        floor.registry.unregister(metrics)
        heartbeat.cancel()
        await runner.cleanup()


def _application(floor: Floor, screen: ScreenSection) -> web.Application:
    door, review = Door(Staff(Path(screen.staff))), Review()
    middlewares = [explain_errors, refuse_foreign_host(screen), refuse_foreign_origin, door.admit]
    app = web.Application(middlewares=middlewares, client_max_size=LARGEST_BODY)
    app.on_response_prepare.append(add_headers)
    app.on_cleanup.append(review.close)
    app[api.FLOOR] = floor
    app.router.add_get("/events", partial(stream_events, floor, door), allow_head=False)
    app.add_routes([*door.routes(), *api.routes, *review.routes(), *_page_routes()])
    return app


def _page_routes() -> list[web.RouteDef]:
    paths = (path for path in WEB.rglob("*") if path.suffix in CONTENT_TYPES)
    files = {path.relative_to(WEB).as_posix(): path.read_bytes() for path in paths}

    async def send(page: str, request: web.Request) -> web.Response:
        if (name := request.match_info.get("name", page)) not in files:
            raise web.HTTPNotFound
        return web.Response(body=files[name], content_type=CONTENT_TYPES[Path(name).suffix], charset="utf-8")

    return [
        web.get("/", partial(send, "index.html")),
        web.get("/sign-in", partial(send, "sign-in.html"), name="entrance"),
        web.get(r"/{name:.+\.(?:js|css|svg)}", partial(send, ""), name="asset"),
    ]


async def _listen(runner: web.AppRunner, screen: ScreenSection) -> None:
    try:
        await web.TCPSite(runner, screen.host, screen.port, ssl_context=_tls(screen)).start()
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        raise InputError(
            f"The pit screen cannot use port {screen.port} of {screen.host}: {cause}."
            " Choose another port or host, or stop the program that has it."
        ) from error


def _tls(screen: ScreenSection) -> ssl.SSLContext | None:
    if not screen.certificate:
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(screen.certificate, screen.key, password="")
    except OSError as error:
        cause = "not a PEM certificate and its unencrypted key" if isinstance(error, ssl.SSLError) else error.strerror
        raise InputError(f"screen: {screen.certificate} and {screen.key}: {cause}") from error
    return context


def _url(screen: ScreenSection, port: int) -> str:
    host = next(iter(screen.names), "localhost") if screen.host in ("0.0.0.0", "::") else screen.host
    return f"{'https' if screen.certificate else 'http'}://{f'[{host}]' if ':' in host else host}:{port}/"


async def _beat(floor: Floor) -> None:
    while True:
        await asyncio.sleep(HEARTBEAT_SECONDS)
        floor.beat()
