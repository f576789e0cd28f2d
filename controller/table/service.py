"""The one way in to the judge and the one way out. Everything here runs on the event loop's thread."""

import asyncio
from collections.abc import Callable, Mapping

import msgspec
import structlog

from controller.journal.records import Entry
from controller.journal.recovery import Resumption, clock_now
from controller.journal.timeline import wall_at
from controller.judge.findings import Violation, Warned
from controller.judge.view import TableView
from controller.pit.board import Board
from controller.table.alarm import Alarm
from controller.table.keeper import Keeper
from controller.table.recording import Recording
from controller.trace.lines import Clock, DealerChange, Limits, Line
from drivers.observations import Card, DeviceStatus, Landed, Read

VIEW_DELAY = 0.05  # a burst of changes makes one view, and no alert waits behind it
TIME_STEP = 0.0001
TICK = 1.0
CLOCK_STEP = 0.25  # seconds by which the wall clock must move before that is recorded

log = structlog.get_logger()


class TableService:
    """Nothing is shown, sounded or logged before the journal has it."""

    def __init__(
        self, resumed: Resumption, keeper: Keeper, board: Board, alarm: Alarm, trace: Recording | None
    ) -> None:
        self._court, self._keeper = resumed.court, keeper
        self._board, self._alarm, self._trace = board, alarm, trace
        self.attention: Mapping[str, float] = dict(self._court.judge.attention())  # replaced whole, for other threads
        self.heard_from: set[str] = set()
        self._t = resumed.stopped
        self._view: TableView | None = None
        self._view_due = False
        self._shown = self._saved = -1  # revisions of the judge
        self._restore(resumed)

    def accept(self, *lines: Line) -> None:
        """Takes observations or staff actions. Those given together are recorded together, or not at all."""
        entries = [entry for line in lines for entry in self._judge(line)]
        if entries or not all(type(line) in (Read, Landed) for line in lines):
            self._commit()
        for entry in entries:
            self._board.show_finding(entry.finding, id=entry.id, dealer=entry.dealer)
            self._alarm.hear_finding(entry.finding)
        self.attention = dict(self._court.judge.attention())
        for line in lines:
            self._show_line(line)
        for entry in entries:
            _log_finding(entry)
        if not self._view_due and self._court.judge.revision != self._shown:
            self._view_due = True
            asyncio.get_running_loop().call_later(VIEW_DELAY, self._show_view)

    async def tick_forever(self, clock: Callable[[], float]) -> None:
        while True:
            await asyncio.sleep(TICK)
            now, last = clock_now(clock()), self._keeper.recorder.standing.clock
            stepped = abs((now.wall - wall_at(last, now.t)).total_seconds()) > CLOCK_STEP
            if stepped or now.wall.utcoffset() != last.wall.utcoffset():
                self.accept(now)
            self._keeper.commit_if_due()

    def _restore(self, resumed: Resumption) -> None:
        for alert in resumed.alerts:
            self._board.show_finding(alert.finding, id=alert.id, dealer=alert.dealer, state=alert.state)
            if mended := alert.corrected:
                self._board.show_finding(mended.finding, id=mended.id, dealer=mended.dealer)
        for entry in resumed.recent:
            self._board.show_finding(entry.finding, id=entry.id, dealer=entry.dealer)
        self._alarm.restore([each.finding for each in resumed.alerts] + [each.finding for each in resumed.recent])

    def _judge(self, line: Line) -> list[Entry]:
        # Threads stamp their lines before they queue them, and a card is known by its time: keep it rising.
        line.t = self._t = max(line.t, round(self._t + TIME_STEP, 4), self._keeper.recorder.t)
        return self._keeper.recorder.add(line, self._court.observe(line))

    def _commit(self) -> None:
        self._keeper.commit()
        self._saved = self._court.judge.revision

    def _show_line(self, line: Line) -> None:
        if self._trace:
            self._trace.write(msgspec.json.encode(line) + b"\n")
        if isinstance(line, Card):
            self._board.show_card_time(line.t)
        elif isinstance(line, DealerChange):
            self._show_view()
        elif isinstance(line, Clock | Limits):
            self._board.show_settings(self._keeper.recorder.standing.table())
        elif isinstance(line, DeviceStatus) and (line.ok or line.device in self._keeper.recorder.standing.failing):
            # A fault that came together with a gap was ended by it.
            self.heard_from.add(line.device)
            self._board.show_device(line)
            self._alarm.hear_device(line)
            (log.info if line.ok else log.warning)("device", **msgspec.structs.asdict(line))

    def _show_view(self) -> None:
        self._view_due = False
        self._shown = self._court.judge.revision
        if (view := self._court.judge.view()) != self._view:
            if self._saved != self._shown:
                self._commit()
            self._view = view
            self._board.show_view(view)


def _log_finding(entry: Entry) -> None:
    finding = entry.finding
    write = log.warning if isinstance(finding, Violation | Warned) else log.info
    fields = dict.fromkeys(finding.__struct_fields__) | msgspec.to_builtins(finding, str_keys=True)
    write("finding", id=entry.id, **fields)
