"""Keeps the chip register in step with its file."""

import time
from pathlib import Path
from threading import Event

import structlog

from controller.errors import InputError
from controller.registers.cache import load_cached
from controller.registers.chips import Chip
from drivers.faults import DeviceError, Health, Outlet

LOOK_EVERY = 0.5
PAUSE = 0.0001  # long enough for a waiting thread to take the interpreter

NO_CHIPS = DeviceError(
    "it lists no chips, so every chip counts as unregistered", "Load the cage's list, or run `pitwatch enrol chips`."
)

log = structlog.get_logger()


class RegisterWorker:
    def __init__(self, path: Path, cache: Path, outlet: Outlet) -> None:
        self.health = Health(outlet, "chip register")
        self._path, self._cache = path, cache
        self._loaded = self._version()
        self._register = load_cached(path, cache)

    def look_up(self, uid: str) -> Chip | None:
        return self._register.get(uid)

    def serve(self, stop: Event) -> None:
        if not self._register:
            self.health.warn(NO_CHIPS)
        elif not self.health.failing:
            self.health.ok()
        previous = self._loaded
        while not stop.wait(LOOK_EVERY):
            version = self._version()
            if version == previous != self._loaded:  # a file that is still being saved is left alone
                self._loaded = version
                self._reload()
            previous = version

    def close(self) -> None:
        """It holds nothing open."""

    def _reload(self) -> None:
        try:
            register = load_cached(self._path, self._cache, pause=lambda: time.sleep(PAUSE))
            if not register:
                raise InputError(f"{self._path}: it lists no chips")
        except InputError as error:
            raise DeviceError(str(error), "Mend the file. The last good register stays in use.") from error
        if self._version() == self._loaded:
            self._register = register
            self.health.ok()
            log.info("register", chips=len(register))

    def _version(self) -> tuple[int, ...]:
        try:
            file = self._path.stat()
        except OSError:
            return ()
        return file.st_ino, file.st_size, file.st_mtime_ns, file.st_ctime_ns
