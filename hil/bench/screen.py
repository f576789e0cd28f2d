"""The rig's one way in to the pit screen."""

import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import aiohttp

from hil.bench.controller import Controller, Event


def screen_link(controller: Controller) -> str:
    """What a person opens in a browser."""
    return controller.url


@asynccontextmanager
async def follow_findings(url: str) -> AsyncIterator[AsyncIterator[Event]]:
    """Each finding as the screen at `url` pushes it."""
    async with (
        aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(), raise_for_status=True) as session,
        session.get(f"{url.rstrip('/')}/events") as response,
    ):
        yield _findings(response.content)


async def _findings(stream: aiohttp.StreamReader) -> AsyncIterator[Event]:
    event = b""
    async for line in stream:
        field, _, value = line.partition(b":")
        if field == b"event" or not line.strip():
            event = value.strip()
        elif field == b"data" and event == b"finding":
            yield json.loads(value)
