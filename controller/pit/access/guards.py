"""What keeps other web sites away from the live cards and the actions."""

import re

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from controller.pit.settings import ScreenSection

_HOST = re.compile(r"(?:\[(?P<v6>[\da-f:.]+)\]|(?P<name>[\w.-]+))(?::\d+)?")  # any port, to allow an SSH tunnel

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "frame-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'self'; "
        "require-trusted-types-for 'script'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def refuse_foreign_host(screen: ScreenSection) -> Middleware:
    """A site that points its own name at this machine would otherwise count as the screen's origin."""
    names = {name.lower() for name in ("localhost", "127.0.0.1", "::1", screen.host, *screen.names)} - {"0.0.0.0", "::"}

    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        host = _HOST.fullmatch(request.headers.get("Host", "").lower())
        reached_at = request.get_extra_info("sockname", [None])[0]
        if not host or (host["v6"] or host["name"]) not in {*names, reached_at}:
            raise web.HTTPMisdirectedRequest(text="The pit screen does not answer to that name. See screen.names.")
        return await handler(request)

    return check


@web.middleware
async def refuse_foreign_origin(request: web.Request, handler: Handler) -> web.StreamResponse:
    """A browser says which site a request comes from. A program says nothing, and carries nobody's cookie."""
    own = f"{request.scheme}://{request.host}".lower()
    if request.headers.get("Origin", own).lower() != own:
        raise web.HTTPForbidden(text="Requests from other sites are refused.")
    return await handler(request)


async def add_headers(_request: web.Request, response: web.StreamResponse) -> None:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
