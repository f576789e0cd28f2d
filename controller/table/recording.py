"""Files written as the table runs: the trace, and captured bytes. They hold burnt cards, so they are private."""

import os
import re
from itertools import count
from pathlib import Path

from controller.errors import InputError
from drivers.faults import DeviceError, Health, Outlet


class Recording:
    """Unbuffered, so that another program can follow it. When a write fails it says so and stops; play goes on."""

    def __init__(self, path: Path, outlet: Outlet) -> None:
        self._path = path
        self._health = Health(outlet, f"recording {path.name}", assume_ok=True)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            _set_aside(path)
            self._descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
            if path.is_file():  # it may have been made beforehand, for all to read
                os.fchmod(self._descriptor, 0o600)
        except OSError as error:
            raise InputError(f"{path}: cannot be written: {error.strerror}") from error

    def write(self, data: bytes) -> None:
        try:
            while data and not self._health.failing:
                data = data[os.write(self._descriptor, data) :]
        except OSError as error:
            problem = f"{self._path} is no longer written: {error.strerror}"
            self._health.fail(DeviceError(problem, "Make room on the disk, then restart the controller."))


def capture_name(device: str) -> str:
    return re.sub(r"[^\w-]", "-", device) + ".bin"


def _set_aside(path: Path) -> None:
    """An earlier run's file is kept under a number, since its times start from another zero."""
    if path.is_file() and path.stat().st_size and not path.is_symlink():
        names = (path.with_name(f"{path.stem}.{number}{path.suffix}") for number in count(1))
        path.rename(next(name for name in names if not name.exists()))
