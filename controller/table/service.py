"""The one way in to the judge and the one way out. Everything here runs on the event loop's thread."""

import asyncio
from collections import deque
from collections.abc import Callable, Mapping

import msgspec
import structlog

from controller.journal.records import Entry, kind_of
from controller.journal.recovery import Resumption, clock_now
from controller.journal.timeline import stepped
from controller.judge.findings import Violation, Warned
from controller.judge.judge import Judge
from controller.judge.view import TableView
from controller.pit.board import Board
from controller.table.alarm import Alarm
from controller.table.keeper import Keeper
from controller.table.recording import Recording
from controller.table.showing import show_entry, show_past
from controller.trace.lines import Acknowledge, Action, Clock, DealerChange, Gap, Limits, Line, Resolve
from drivers.observations import Card, DeviceStatus, Landed, Read

VIEW_DELAY = 0.05  # a burst of changes makes one view, and no alert waits behind it
TIME_STEP = 0.0001
TICK = 1.0
CARDS_KEPT = 200
UNRECORDED_KEPT = 20
LONGEST_SILENCE = 60.0  # seconds; the journal's time moves only with lines, and a device that is down gives none

log = structlog.get_logger()


class TableService:
    """Nothing is shown, sounded or logged before the journal has it."""

    def __init__(
        self, resumed: Resumption, keeper: Keeper, board: Board, alarm: Alarm, trace: Recording | None
    ) -> None:
        self._court, self._keeper = resumed.court, keeper
        self._board, self._alarm, self._trace = board, alarm, trace
        self.attention: Mapping[str, float] = dict(self.judge.attention())  # replaced whole, for other threads
        self.devices: dict[str, DeviceStatus] = {}
        self.cards = deque((line.t for line in resumed.trace if isinstance(line, Card)), CARDS_KEPT)  # their times
        self.unrecorded: deque[Entry] = deque(maxlen=UNRECORDED_KEPT)  # the latest findings that missed the disk
        self.on_change: Callable[[], None] = lambda: None  # of anything on the screen that is not in the journal
        self._t = resumed.stopped
        self.view: TableView | None = None
        self._view_due = False
        self._shown = self._saved = -1  # revisions of the judge
        self._restore(resumed)

    @property
    def judge(self) -> Judge:
        return self._court.judge

    def accept(self, *lines: Line) -> None:
        """Takes observations or staff actions. Those given together are recorded together, or not at all."""
        entries = [entry for line in lines for entry in self._judge(line)]
        if entries or not all(type(line) in (Read, Landed) for line in lines):
            self._commit()
        for entry in entries:
            show_entry(self._board, entry)
            self._alarm.hear_finding(entry.finding, entry.id)
        if entries and not self._keeper.recording:
            self.unrecorded.extend(entries)
            self.on_change()
        self.attention = dict(self.judge.attention())
        for line in lines:
            self._show_line(line)
        for entry in entries:
            _log_finding(entry)
        if not self._view_due and self.judge.revision != self._shown:
            self._view_due = True
            asyncio.get_running_loop().call_later(VIEW_DELAY, self._show_view)

    def accept_stall(self, since: float, until: float) -> None:
        """A gap ends every fault, since devices report afresh after a restart. Here each is said again."""
        faults = self._keeper.recorder.standing.failing.values()
        self.accept(Gap(until, since), *(msgspec.structs.replace(fault, t=until) for fault in faults))
        log.warning("stalled", t=until, seconds=round(until - since, 1))

    async def tick_forever(self, clock: Callable[[], float]) -> None:
        while True:
            await asyncio.sleep(TICK)
            now, recorder = clock_now(clock()), self._keeper.recorder
            if stepped(recorder.standing.clock, now) or now.t - recorder.t >= LONGEST_SILENCE:
                self.accept(now)
            self._keeper.commit_if_due()

    def _restore(self, resumed: Resumption) -> None:
        show_past(self._board, resumed.alerts, resumed.recent)
        if resumed.standing.closed:
            self._board.show_action(resumed.standing.closed)
        self._alarm.restore([each.finding for each in resumed.alerts] + [each.finding for each in resumed.recent])

    def _judge(self, line: Line) -> list[Entry]:
        # Threads stamp their lines before they queue them, and a card is known by its time: keep it rising.
        line.t = self._t = max(line.t, round(self._t + TIME_STEP, 4), self._keeper.recorder.t)
        return self._keeper.recorder.add(line, self._court.observe(line))

    def _commit(self) -> None:
        self._keeper.commit()
        if self._keeper.recording:
            self.unrecorded.clear()
        self._saved = self.judge.revision

    def _show_line(self, line: Line) -> None:
        if self._trace:
            self._trace.write(msgspec.json.encode(line) + b"\n")
        if isinstance(line, Action):
            self._show_action(line)
        if isinstance(line, Card):
            self.cards.append(line.t)
            self._board.show_card_time(line.t)
        elif isinstance(line, DealerChange):
            self._show_view()
        elif isinstance(line, Clock | Limits):
            self._board.show_settings(self._keeper.recorder.standing.table())
            self.on_change()
        elif isinstance(line, DeviceStatus) and (line.ok or line.device in self._keeper.recorder.standing.failing):
            # A fault that came together with a gap was ended by it.
            self.devices[line.device] = line
            self.on_change()
            self._board.show_device(line)
            self._alarm.hear_device(line)
            (log.info if line.ok else log.warning)("device", **msgspec.structs.asdict(line))

    def _show_action(self, action: Action) -> None:
        self._board.show_action(action)
        if isinstance(action, Acknowledge | Resolve):
            self._alarm.silence(action.alert)
        log.info("action", type=kind_of(type(action)), t=action.t, by=action.by)  # the rest may name a burnt card

    def _show_view(self) -> None:
        self._view_due = False
        self._shown = self.judge.revision
        if (view := self.judge.view()) != self.view:
            if self._saved != self._shown:
                self._commit()
            self.view = view
            self._board.show_view(view)
            self.on_change()


def _log_finding(entry: Entry) -> None:
    finding = entry.finding
    write = log.warning if isinstance(finding, Violation | Warned) else log.info
    fields = dict.fromkeys(finding.__struct_fields__) | msgspec.to_builtins(finding, str_keys=True)
    write("finding", id=entry.id, **fields)
