"""The rig's one way in to the pit screen. It makes its own accounts, as a technician would."""

import json
from collections.abc import AsyncIterable, AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import aiohttp

from hil.product import Event, pitwatch_output

PERSON, PROGRAM = "Demo supervisor", "Rig"


async def screen_link(url: str, config: Path) -> str:
    """What a person opens in a browser. It signs in once."""
    return url.rstrip("/") + await _enrol(config, PERSON, "link")


async def screen_token(config: Path) -> str:
    return await _enrol(config, PROGRAM, "token")


async def _enrol(config: Path, name: str, credential: str) -> str:
    await pitwatch_output("staff", "--config", config, "add", name, "--role", "supervisor", "--no-password")
    return (await pitwatch_output("staff", "--config", config, credential, name)).strip()


def _bearing(token: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {token}"}


async def name_dealer(url: str, token: str, table: str, dealer: str) -> None:
    async with aiohttp.ClientSession(headers=_bearing(token), raise_for_status=True) as session:
        action = {"type": "dealer_change", "dealer": dealer}
        await session.post(f"{url.rstrip('/')}/api/tables/{table}/actions", json=action)


@asynccontextmanager
async def open_stream(url: str, token: str) -> AsyncIterator[aiohttp.StreamReader]:
    async with (
        aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(), raise_for_status=True, read_bufsize=2**20) as session,
        session.get(f"{url.rstrip('/')}/events", headers=_bearing(token)) as response,
    ):
        yield response.content


async def events_in(lines: AsyncIterable[bytes]) -> AsyncIterator[tuple[str, Event]]:
    """The name and data of each event that the screen pushes."""
    event = b""
    async for line in lines:
        field, _, value = line.partition(b":")
        if field == b"event":
            event = value.strip()
        elif field == b"data" and line.endswith(b"\n"):
            yield event.decode(), json.loads(value)
