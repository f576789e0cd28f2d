"""The one way in to the judge and the one way out. Everything here runs on the event loop's thread."""

import asyncio
from collections.abc import Mapping

import msgspec
import structlog

from controller.judge.findings import Finding, Violation, Warned
from controller.judge.judge import Judge
from controller.pit.board import Board
from controller.table.alarm import Alarm
from controller.table.recording import Recording
from controller.trace.lines import Line
from drivers.observations import Card, DeviceStatus

VIEW_DELAY = 0.05  # a burst of changes makes one view, and no alert waits behind it
TIME_STEP = 0.0001

log = structlog.get_logger()


class TableService:
    def __init__(self, judge: Judge, board: Board, alarm: Alarm, trace: Recording | None) -> None:
        self.attention: Mapping[str, float] = dict(judge.attention())  # replaced whole, so any thread may read it
        self.heard_from: set[str] = set()
        self._judge, self._board, self._alarm, self._trace = judge, board, alarm, trace
        self._t = 0.0
        self._view_due = False
        self._shown = judge.revision
        self._show_view()

    def accept(self, line: Line) -> None:
        """Takes an observation or a staff action."""
        # Threads stamp their lines before they queue them, and a card is known by its time: keep it rising.
        line.t = self._t = max(line.t, round(self._t + TIME_STEP, 4))
        findings = self._judge.observe(line)
        for finding in findings:
            self._board.show_finding(finding)
            self._alarm.hear_finding(finding)
        self.attention = dict(self._judge.attention())
        if self._trace:
            self._trace.write(msgspec.json.encode(line) + b"\n")
        self._show_line(line)
        for finding in findings:
            _log_finding(finding)
        if not self._view_due and self._judge.revision != self._shown:
            self._view_due = True
            asyncio.get_running_loop().call_later(VIEW_DELAY, self._show_view)

    def _show_line(self, line: Line) -> None:
        if isinstance(line, Card):
            self._board.show_card_time(line.t)
        elif isinstance(line, DeviceStatus):
            self.heard_from.add(line.device)
            self._board.show_device(line)
            self._alarm.hear_device(line)
            (log.info if line.ok else log.warning)("device", **msgspec.structs.asdict(line))

    def _show_view(self) -> None:
        self._view_due = False
        self._shown = self._judge.revision
        self._board.show_view(self._judge.view())


def _log_finding(finding: Finding) -> None:
    write = log.warning if isinstance(finding, Violation | Warned) else log.info
    fields = dict.fromkeys(finding.__struct_fields__) | msgspec.to_builtins(finding, str_keys=True)
    write("finding", **fields)
