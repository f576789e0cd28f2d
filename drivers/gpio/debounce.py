"""Turns an input's edges into pulses, and notices an input that is stuck or chatters. Reads no clock."""

import math
from collections import deque
from typing import Literal

SETTLE = 0.04  # edges closer together than this are one contact's bounce
HOLD_OFF = 0.15  # well under the 0.4 s between two cards
STUCK_AFTER = 3.0
LONGEST_BOUNCE = 0.5
CHATTER_PRESSES, CHATTER_WINDOW = 7, 1.0
CALM_AFTER = 1.0

Trouble = Literal["stuck", "chattering"]


class Debouncer:
    """A card sensor counts on its first edge, which must be timed against the shoe.

    A button counts `on_release`, so that one which jams is never taken for a press.
    """

    def __init__(self, now: float, *, active: bool, on_release: bool) -> None:
        self.trouble: Trouble | None = None
        self.active = active
        self._on_release = on_release
        self._last_edge = now if active else -math.inf
        self._burst_start = self._last_pulse = -math.inf
        self._presses: deque[float] = deque(maxlen=CHATTER_PRESSES)
        self._pressed = False  # a press that is not counted yet

    @property
    def waiting(self) -> bool:
        """Whether a release needs a `tick` after `SETTLE` to be counted."""
        return self._pressed and not self.active

    def edge(self, now: float, active: bool) -> bool:
        """Whether this edge makes a pulse."""
        if active == self.active:
            return False
        settled = now - self._last_edge >= SETTLE
        self.active, self._last_edge = active, now
        if settled:
            self._burst_start = now
        if settled and active:
            self._presses.append(now)
            self._pressed = True
        if self._chatters(now):
            self.trouble = "chattering"
        return not self._on_release and self._count(now)

    def tick(self, now: float) -> bool:
        """Whether the time that has passed makes a pulse."""
        still = now - self._last_edge
        if self.active:
            self.trouble = "stuck" if still >= STUCK_AFTER else self.trouble
            return False
        pulse = still >= SETTLE and self._count(now)
        if still >= (CALM_AFTER if self.trouble == "chattering" else SETTLE):
            self.trouble = None
        return pulse

    def _chatters(self, now: float) -> bool:
        too_many = len(self._presses) == CHATTER_PRESSES and now - self._presses[0] < CHATTER_WINDOW
        return too_many or now - self._burst_start > LONGEST_BOUNCE

    def _count(self, now: float) -> bool:
        pulse = self._pressed and not self.trouble and now - self._last_pulse >= HOLD_OFF
        self._pressed = False
        if pulse:
            self._last_pulse = now
        return pulse
