"""Tells systemd how the service is doing, as sd_notify(3) describes. Outside systemd it does nothing."""

import asyncio
import os
import socket
from contextlib import suppress

FEEDS_PER_TIMEOUT = 4


def ready() -> None:
    _send(b"READY=1")


def stopping() -> None:
    _send(b"STOPPING=1")


async def feed_watchdog() -> None:
    """Run it on the loop that does the work, so that systemd restarts the service when that loop hangs."""
    if timeout := _watchdog_timeout():
        while True:
            _send(b"WATCHDOG=1")
            await asyncio.sleep(timeout / FEEDS_PER_TIMEOUT)


def _watchdog_timeout() -> float:
    ours = os.environ.get("WATCHDOG_PID") in (None, str(os.getpid()))
    microseconds = os.environ.get("WATCHDOG_USEC", "")
    return int(microseconds) / 1e6 if ours and microseconds.isdecimal() else 0


def _send(state: bytes) -> None:
    if address := os.environ.get("NOTIFY_SOCKET"):
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as line:
            line.settimeout(0.1)  # a busy systemd must not hold up the table
            line.sendto(state, "\0" + address[1:] if address.startswith("@") else address)
