"""Decides what the table's own lamp and buzzer do."""

from collections.abc import Iterable
from typing import Protocol

from controller.judge.findings import Finding, RoundResult, Violation
from controller.table.gpio_worker import Lamp
from drivers.observations import DeviceStatus


class Signals(Protocol):
    def show(self, lamp: Lamp) -> None: ...

    def buzz(self) -> None: ...

    def hush(self) -> None: ...


class Alarm:
    """A violation lights the lamp until the next round ends, and buzzes until then or until it is acknowledged.

    A device fault makes the lamp blink.
    """

    def __init__(self, signals: Signals) -> None:
        self._signals = signals
        self._faulty_round: float | None = None
        self._failing: set[str] = set()
        self._sounding: set[int] = set()

    def hear_finding(self, finding: Finding, number: int) -> None:
        if isinstance(finding, Violation):
            self._sounding.add(number)
            self._signals.buzz()
        self.restore([finding])
        if self._faulty_round is None:  # nobody may be at the screen, and the game must go on
            self.silence(*self._sounding)

    def silence(self, *alerts: int) -> None:
        if self._sounding and not self._sounding.difference(alerts):
            self._signals.hush()
        self._sounding.difference_update(alerts)

    def restore(self, findings: Iterable[Finding]) -> None:
        """Lights the lamp as these left it, without a sound."""
        for finding in findings:
            start = finding.t if finding.round_start is None else finding.round_start
            if isinstance(finding, Violation):
                self._faulty_round = max(start, self._faulty_round or start)
            elif isinstance(finding, RoundResult) and start > (self._faulty_round or 0):
                self._faulty_round = None
        self._show()

    def hear_device(self, status: DeviceStatus) -> None:
        (self._failing.discard if status.ok else self._failing.add)(status.device)
        self._show()

    def _show(self) -> None:
        self._signals.show("on" if self._faulty_round is not None else "blinking" if self._failing else "off")
