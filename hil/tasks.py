"""Runs the rig's work so that Ctrl-C, SIGTERM or a closed terminal stops everything that it started."""

import asyncio
import signal
from collections.abc import Coroutine
from typing import Any, TypeVar

import click

from hil.errors import RigError

Result = TypeVar("Result")


def run_until_stopped(work: Coroutine[Any, Any, Result]) -> Result:
    """Raises `click.Abort` after a signal, once the work has cleaned up."""
    try:
        return asyncio.run(_cancel_on_signal(work))
    except asyncio.CancelledError:
        raise click.Abort from None


async def side_by_side(*jobs: Coroutine[Any, Any, Result]) -> list[Result]:
    """Like `gather`, but when one job fails the others have cleaned up before its error is raised."""
    try:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(job) for job in jobs]
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None
    return [task.result() for task in tasks]


async def _cancel_on_signal(work: Coroutine[Any, Any, Result]) -> Result:
    task = asyncio.create_task(work)
    signalled = False  # `task.cancelling()` cannot tell, since a TaskGroup also cancels its task when a job fails

    def cancel_once() -> None:
        nonlocal signalled
        if not signalled:  # a second Ctrl-C must not cut the cleaning up short
            signalled = True
            task.cancel()

    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(number, cancel_once)
    try:
        return await task
    except RigError:
        if signalled:  # Ctrl-C reaches the controllers too, and one may be seen to end first
            raise asyncio.CancelledError from None
        raise
