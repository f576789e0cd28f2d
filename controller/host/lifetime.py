"""How a service, the table's or the pit's, runs its chores and is stopped."""

import asyncio
import signal
from collections.abc import Coroutine, Iterable

from controller.host import notify

Chore = Coroutine[None, None, None]


def stop_on_signal() -> asyncio.Event:
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    return stop


async def work_until(stop: asyncio.Event, chores: Iterable[Chore]) -> None:
    """A chore that fails ends the service, so that it is restarted rather than left half alive."""
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(chore) for chore in (*chores, notify.feed_watchdog())]
        notify.ready()
        await stop.wait()
        notify.stopping()
        for task in tasks:
            task.cancel()
