"""A serial adapter: a pty behind a symlink, as an adapter is behind `/dev/serial/by-id`."""

import asyncio
import os
import termios
import tty
from contextlib import suppress
from pathlib import Path

from hil.wires.cable import Cable


class PtyCable(Cable):
    def __init__(self, link: Path) -> None:
        super().__init__()
        self._link = link
        self._name = ""
        self._ends: tuple[int, int] | None = None

    @property
    def address(self) -> dict[str, str]:
        return {"port": str(self._link)}

    async def plug(self) -> None:
        if self._ends:
            return
        master, slave = self._ends = _open_pty(other_than=self._name)
        self._name = os.ttyname(slave)
        tty.setraw(slave)
        os.set_blocking(master, False)
        asyncio.get_running_loop().add_reader(master, self._read, master, slave)
        self._link.symlink_to(self._name)

    async def unplug(self) -> None:
        if not self._ends:
            return
        self._link.unlink()
        asyncio.get_running_loop().remove_reader(self._ends[0])
        _close(self._ends)
        self._ends = None

    def _read(self, master: int, slave: int) -> None:
        _forget_speed(slave)
        with suppress(BlockingIOError):
            self._arrived(os.read(master, 4096))

    def _write(self, data: bytes) -> None:
        if self._ends:
            with suppress(BlockingIOError):  # nobody is reading, and a real line would lose the bytes too
                os.write(self._ends[0], data)


def _open_pty(other_than: str) -> tuple[int, int]:
    """An adapter that is plugged in again gets a new device name."""
    ends = os.openpty()
    if os.ttyname(ends[1]) != other_than:
        return ends
    other = os.openpty()
    _close(ends)
    return other


def _close(ends: tuple[int, int]) -> None:
    for end in ends:
        os.close(end)


def _forget_speed(slave: int) -> None:
    """A pty drops parity, and libc refuses a setting that changes nothing else. Leave the next opener a change."""
    settings = termios.tcgetattr(slave)
    if settings[tty.OSPEED] != termios.B50:
        settings[tty.ISPEED] = settings[tty.OSPEED] = termios.B50
        termios.tcsetattr(slave, termios.TCSANOW, settings)
