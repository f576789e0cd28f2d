"""An unmodified `pitwatch run` or `pitwatch pit` as a process, watched through its log."""

import asyncio
import json
import os
from asyncio.subprocess import DEVNULL, PIPE, STDOUT
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from hil.errors import ProductError
from hil.product import Event

SECONDS_TO_START = 60
SECONDS_TO_STOP = 10


class Controller:
    def __init__(self, command: Sequence[str], environment: Mapping[str, str]) -> None:
        self.url = ""
        self.origin = 0.0  # the time.monotonic() at which the trace's `t` is zero
        self.events: list[Event] = []  # `finding` and `device`, through every restart
        self.on_event: Callable[[Event], None] = self.events.append
        self._command = command
        self._environment = os.environ | dict(environment)
        self._last_words: deque[str] = deque(maxlen=12)
        self._started = asyncio.Event()

    @property
    def pid(self) -> int:
        return self._process.pid

    async def __aenter__(self) -> "Controller":
        await self.start()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.stop()

    async def start(self) -> None:
        self._started.clear()
        try:
            self._process = await asyncio.create_subprocess_exec(
                *self._command, stdin=DEVNULL, stdout=PIPE, stderr=STDOUT, env=self._environment, limit=2**20
            )
        except OSError as error:
            raise ProductError(f"Cannot run {self._command[0]}: {error.strerror}") from error
        self._log = asyncio.create_task(self._read_log())
        try:
            await self._wait_for_start()
        except BaseException:
            await self.stop()
            raise

    async def stop(self) -> None:
        with suppress(ProcessLookupError):
            self._process.terminate()
        await asyncio.wait([self._log], timeout=SECONDS_TO_STOP)
        await self.kill()

    async def kill(self) -> None:
        with suppress(ProcessLookupError):
            self._process.kill()
        await self._log

    def check_running(self) -> None:
        if self._log.done():
            said = "".join(f"\n  {line}" for line in self._last_words)
            raise ProductError(f"The controller ended with status {self._process.returncode}. It said:{said}")

    async def _wait_for_start(self) -> None:
        try:
            await asyncio.wait_for(self._started.wait(), SECONDS_TO_START)
        except TimeoutError:
            raise ProductError(f"The controller did not log `started` within {SECONDS_TO_START} s.") from None
        self.check_running()

    async def _read_log(self) -> None:
        assert self._process.stdout
        async for line in self._process.stdout:
            self._last_words.append(line.decode(errors="replace").rstrip())
            with suppress(ValueError):
                self._take(json.loads(line))
        await self._process.wait()
        self._started.set()  # it never will now

    def _take(self, entry: object) -> None:
        match entry:
            case {"event": "started", "url": str(url)} if isinstance(entry, dict):
                self.url, self.origin = url, entry.get("monotonic_origin", 0.0)
                self._started.set()
            case {"event": "finding" | "device"} if isinstance(entry, dict):
                self.on_event(entry)
