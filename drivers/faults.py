"""How a device fails, and how its health is reported."""

from collections.abc import Callable
from dataclasses import dataclass

from drivers.observations import DeviceStatus, Observation


class DeviceError(Exception):
    """A device cannot be used for now. The words are for a technician, and never hold a card's face."""

    def __init__(self, problem: str, remedy: str) -> None:
        super().__init__(problem)
        self.problem = problem
        self.remedy = remedy


class DamagedReplyError(DeviceError):
    """One exchange with a reader was spoilt. The next may well succeed."""

    def __init__(self, problem: str = "a reply arrived damaged") -> None:
        super().__init__(problem, "If it goes on, reseat the reader's data cable and route it away from power leads.")


class AntennaError(DeviceError):
    """One antenna cannot be read, though its reader answers."""


@dataclass(frozen=True)
class Outlet:
    """Where a device's thread hands over what it sees, and the clock to stamp it with."""

    emit: Callable[[Observation], None]
    clock: Callable[[], float]


class Health:
    """Reports a device's state each time that it changes."""

    def __init__(self, outlet: Outlet, device: str, sources: tuple[str, ...] = (), *, assume_ok: bool = False) -> None:
        self.device = device
        self._outlet = outlet
        self._sources = sources
        self._said = ("", sources) if assume_ok else None
        self.lost = False  # its evidence is missing, which is worse than a warning

    @property
    def failing(self) -> bool:
        return bool(self._said and self._said[0])

    def ok(self) -> None:
        self.lost = False
        self._report("", "", self._sources)

    def fail(self, error: DeviceError) -> None:
        self.lost = True
        self._report(error.problem, error.remedy, self._sources)

    def warn(self, error: DeviceError) -> None:
        """A fault that has cost no evidence."""
        if not self.lost:
            self._report(error.problem, error.remedy, ())

    def _report(self, problem: str, remedy: str, sources: tuple[str, ...]) -> None:
        if (problem, sources) != self._said:
            self._said = (problem, sources)
            now = self._outlet.clock()
            self._outlet.emit(DeviceStatus(now, self.device, not problem, sources, problem, remedy))
