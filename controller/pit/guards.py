"""What keeps other web sites away from the live cards."""

import re

from aiohttp import web
from aiohttp.typedefs import Handler

# Any port, so that the screen works through an SSH tunnel.
_LOOPBACK_HOST = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:\d+)?", re.IGNORECASE)

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def guard(app: web.Application) -> None:
    app.middlewares.append(_refuse_foreign_host)
    app.on_response_prepare.append(_add_headers)


@web.middleware
async def _refuse_foreign_host(request: web.Request, handler: Handler) -> web.StreamResponse:
    """A site that points its own name at 127.0.0.1 would otherwise count as the screen's origin."""
    if not _LOOPBACK_HOST.fullmatch(request.headers.get("Host", "")):
        raise web.HTTPMisdirectedRequest(text="The pit screen answers only as localhost or 127.0.0.1.")
    return await handler(request)


async def _add_headers(_request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
