"""JSON in and out of the HTTP server."""

from typing import TypeVar

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler

from controller.errors import InputError
from controller.pit.floor import Refused

T = TypeVar("T")


def reply(data: object, status: int = 200) -> web.Response:
    return web.Response(body=msgspec.json.encode(data), status=status, content_type="application/json")


async def read_body(request: web.Request, shape: type[T]) -> T:
    if request.content_type != "application/json":  # which no other site's form can send
        raise web.HTTPUnsupportedMediaType(text="Send the body as application/json.")
    try:
        return msgspec.json.decode(await request.read(), type=shape)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InputError(f"The body is not what was expected: {error}") from error


@web.middleware
async def explain_errors(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Every refusal is `{"error": "a sentence for a person"}`."""
    try:
        return await handler(request)
    except InputError as error:
        return reply({"error": str(error)}, 400)
    except Refused as error:
        return reply({"error": str(error)}, 409)
    except web.HTTPError as error:
        response = reply({"error": error.text}, error.status)
        response.headers.update({name: value for name, value in error.headers.items() if name != "Content-Type"})
        return response
