"""Decides what the table's own lamp and buzzer do."""

from typing import Protocol

from controller.judge.findings import Finding, RoundResult, Violation
from controller.table.gpio_worker import Lamp
from drivers.observations import DeviceStatus


class Signals(Protocol):
    def show(self, lamp: Lamp) -> None: ...

    def buzz(self) -> None: ...


class Alarm:
    """A violation buzzes, and lights the lamp until the next round ends. A device fault makes it blink."""

    def __init__(self, signals: Signals) -> None:
        self._signals = signals
        self._faulty_round: float | None = None
        self._failing: set[str] = set()

    def hear_finding(self, finding: Finding) -> None:
        if isinstance(finding, Violation):
            start = finding.t if finding.round_start is None else finding.round_start
            self._faulty_round = max(start, self._faulty_round or start)
            self._signals.buzz()
        elif isinstance(finding, RoundResult) and (finding.round_start or 0) > (self._faulty_round or 0):
            self._faulty_round = None
        self._show()

    def hear_device(self, status: DeviceStatus) -> None:
        (self._failing.discard if status.ok else self._failing.add)(status.device)
        self._show()

    def _show(self) -> None:
        self._signals.show("on" if self._faulty_round is not None else "blinking" if self._failing else "off")
