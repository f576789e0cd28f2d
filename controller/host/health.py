"""Warns of under-voltage, a filling disk and an unsynchronised clock. What the machine cannot tell is left unsaid."""

import asyncio
import math
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from drivers.faults import DeviceError, Health, Outlet
from drivers.observations import DeviceStatus, Observation

LOOK_EVERY = 1.0  # the kernel shows a dip in the supply for two seconds
DIP_HELD = 600.0  # a weak supply dips again and again, which should make one warning
LOW_DISK, ROOM_AGAIN = 250_000_000, 300_000_000  # bytes
FIRST_SYNC_WITHIN = 120.0  # seconds after boot
SYNC_LASTS = 86_400.0

UNDER_VOLTAGE = DeviceError(
    "the supply voltage has dropped too low",
    "Use the official Raspberry Pi power supply, and give USB devices a powered hub.",
)
DISK_LOW = DeviceError(
    f"less than {ROOM_AGAIN // 10**6} MB of the disk is free", "Make room soon: recording stops when it is full."
)
CLOCK_ADRIFT = DeviceError(
    "the clock is not synchronised, so times may not match the video",
    "Check the network, and the time server in /etc/systemd/timesyncd.conf.",
)


class Host:
    """Each check raises `OSError`, or finds nothing wrong, on a machine that cannot tell."""

    def __init__(self, folder: Path, root: Path = Path("/")) -> None:
        self._folder, self._root = folder, root
        self._last_dip = -math.inf
        self._disk_low = False

    def look(self, uptime: float) -> dict[str, DeviceError | None]:
        found = {}
        for name, check in (("power supply", self._power), ("disk", self._disk), ("clock", self._clock)):
            with suppress(OSError):
                found[name] = check(uptime)
        return found

    def _power(self, uptime: float) -> DeviceError | None:
        for alarm in self._root.glob("sys/class/hwmon/*/in0_lcrit_alarm"):
            if alarm.with_name("name").read_text().strip() == "rpi_volt" and alarm.read_text().strip() == "1":
                self._last_dip = uptime
        return UNDER_VOLTAGE if uptime - self._last_dip < DIP_HELD else None

    def _disk(self, _uptime: float) -> DeviceError | None:
        usage = shutil.disk_usage(self._folder)  # some virtual file systems give a size of 0
        self._disk_low = usage.total > 0 and usage.free < (ROOM_AGAIN if self._disk_low else LOW_DISK)
        return DISK_LOW if self._disk_low else None

    def _clock(self, uptime: float) -> DeviceError | None:
        """systemd-timesyncd has this folder while it runs, and touches the file at each synchronisation."""
        stamp = self._root / "run/systemd/timesync/synchronized"
        if not stamp.parent.is_dir() or uptime < FIRST_SYNC_WITHIN:
            return None
        return None if stamp.exists() and time.time() - stamp.stat().st_mtime < SYNC_LASTS else CLOCK_ADRIFT


async def watch_host(folder: Path, report: Callable[[DeviceStatus], None]) -> None:
    """Reports each warning as it starts and ends, with `t` left at 0. `folder` is on the disk that matters."""

    def emit(status: Observation) -> None:
        assert isinstance(status, DeviceStatus)
        report(status)

    host, outlet = Host(folder), Outlet(emit, lambda: 0.0)
    parts: dict[str, Health] = {}
    while True:
        for name, trouble in (await asyncio.to_thread(host.look, time.monotonic())).items():
            health = parts.setdefault(name, Health(outlet, name, assume_ok=True))
            if trouble:
                health.warn(trouble)
            else:
                health.ok()
        await asyncio.sleep(LOOK_EVERY)
