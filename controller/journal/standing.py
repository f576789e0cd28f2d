"""The lines that are still in force, however long ago they came."""

from collections import deque
from collections.abc import Iterable

from msgspec.structs import replace

from controller.journal.timeline import stepped
from controller.trace.lines import (
    Clock,
    CloseTable,
    DealerChange,
    FlagChip,
    Gap,
    Limits,
    Line,
    OpenTable,
    Settings,
    Table,
)
from drivers.observations import DeviceStatus, Read

DEALERS_KEPT = 10


class Standing:
    settings: Settings
    clock: Clock

    def __init__(self, lines: Iterable[Line]) -> None:
        """`lines` include settings and a clock."""
        self.limits: Limits | None = None
        self.closed: CloseTable | None = None
        self.flags: dict[str, FlagChip] = {}
        self.failing: dict[str, DeviceStatus] = {}
        self.last_event: float | None = None
        self._dealers: deque[DealerChange] = deque(maxlen=DEALERS_KEPT)
        for line in lines:
            self.hear(line)

    def hear(self, line: Line) -> None:  # noqa: C901 - one case for each type of line
        if type(line) is Read:
            return
        if not self._only_marks_time(line):
            self.last_event = line.t
        match line:
            case Settings():
                self.settings, self.limits = line, None
            case Clock():
                self.clock = line
            case Limits():
                self.limits = line
            case DealerChange():
                self._dealers.append(replace(line, burn_cards=0))
            case CloseTable() | OpenTable():
                self.closed = line if isinstance(line, CloseTable) else None
            case FlagChip(flag=""):
                self.flags.pop(line.uid, None)
            case FlagChip():
                self.flags[line.uid] = line
            case DeviceStatus(ok=True):
                self.failing.pop(line.device, None)
            case DeviceStatus():
                self.failing[line.device] = line
            case Gap():
                self.failing.clear()

    def _only_marks_time(self, line: Line) -> bool:
        return isinstance(line, Clock) and hasattr(self, "clock") and not stepped(self.clock, line)

    def lines(self) -> list[Line]:
        others = (self.limits, self.closed, *self._dealers, *self.flags.values(), *self.failing.values())
        return [self.settings, self.clock, *filter(None, others)]

    def table(self) -> Table:
        """The settings as they stand, timed by the latest clock."""
        limits = self.limits or self.settings.table
        started = self.clock.wall.isoformat()
        return replace(self.settings.table, t=self.clock.t, started=started, min=limits.min, max=limits.max)

    def dealer_at(self, t: float) -> str:
        return next((change.dealer for change in reversed(self._dealers) if change.t <= t), "")
