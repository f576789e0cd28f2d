"""A queue for one clerk, which bounds the memory that errands take."""

import asyncio
import sys
from asyncio.subprocess import PIPE, Process

import msgspec
import structlog
from aiohttp import web

from controller.errors import InputError
from controller.pit.review.questions import HEADING, Errand, Report

MOST_WAITING = 16
LONGEST_ERRAND = 300.0  # seconds
CLERK_STAYS = 30.0  # seconds; starting one takes longer than most errands, but a controller cannot spare it for good

_BUSY = "The server is busy with other look-ups. Try again shortly."

log = structlog.get_logger()


class Wicket:
    def __init__(self) -> None:
        self._turn = asyncio.Lock()
        self._waiting = 0
        self._clerk: Process | None = None
        self._leaving: asyncio.Task[None] | None = None
        self._guess: tuple[Errand, asyncio.Task[bytes]] | None = None

    async def ask(self, errand: Errand) -> bytes:
        if self._waiting >= MOST_WAITING:
            raise web.HTTPServiceUnavailable(text=_BUSY)
        self._waiting += 1
        try:
            async with asyncio.timeout(LONGEST_ERRAND), self._turn:
                return await self._send_clerk(errand)
        except TimeoutError:
            raise web.HTTPServiceUnavailable(text="That took too long. Ask for fewer tables or days.") from None
        finally:
            self._waiting -= 1

    async def ask_ahead(self, errand: Errand) -> bytes:
        """For what nobody waits for yet. It never queues, and screens that ask at once share one answer."""
        if not self._guess or self._guess[1].done():
            self._guess = None if self._waiting else (errand, asyncio.create_task(self.ask(errand)))
        if not self._guess or self._guess[0] != errand:
            raise web.HTTPServiceUnavailable(text=_BUSY)
        return await asyncio.shield(self._guess[1])

    async def close(self) -> None:
        if tasks := [task for task in (self._leaving, self._guess and self._guess[1]) if task]:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
        await self._dismiss()

    async def _send_clerk(self, errand: Errand) -> bytes:
        if self._leaving:
            self._leaving.cancel()
        try:
            if not self._clerk or self._clerk.returncode is not None:
                self._clerk = await _start_clerk()
            refused, output = await _consult(self._clerk, errand)
        except BaseException:  # it may be in the middle of an answer
            await self._dismiss()
            raise
        stay = 0 if isinstance(errand.question, Report) else CLERK_STAYS  # a report leaves it large
        self._leaving = asyncio.create_task(self._dismiss_after(stay))
        if refused:
            raise InputError(output.decode())
        return output

    async def _dismiss_after(self, seconds: float) -> None:
        await asyncio.sleep(seconds)
        await self._dismiss()

    async def _dismiss(self) -> None:
        clerk, self._clerk = self._clerk, None
        if clerk and clerk.returncode is None:
            clerk.kill()
            await clerk.communicate(b"")


async def _start_clerk() -> Process:
    command = (sys.executable, "-P", "-m", "controller.pit.review.clerk")  # -P: no code from the working folder
    return await asyncio.create_subprocess_exec(*command, stdin=PIPE, stdout=PIPE, stderr=PIPE)


async def _consult(clerk: Process, errand: Errand) -> tuple[bool, bytes]:
    assert clerk.stdin and clerk.stdout
    clerk.stdin.write(msgspec.json.encode(errand) + b"\n")
    try:
        refused, length = HEADING.unpack(await clerk.stdout.readexactly(HEADING.size))
        return refused, await clerk.stdout.readexactly(length)
    except asyncio.IncompleteReadError:
        _, errors = await clerk.communicate()
        log.error("look-up-failed", status=clerk.returncode, problem=errors.decode(errors="replace"))
        raise web.HTTPInternalServerError(text="The journal could not be read. The server's log says why.") from None
