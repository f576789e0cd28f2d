"""Limits how often a password can be guessed."""

import time
from collections import deque

WINDOW = 300.0  # seconds
MOST_FOR_A_NAME, MOST_FROM_AN_ADDRESS, MOST_IN_ALL = 5, 20, 1000


class Throttle:
    """An attempt counts from its start, so that many at once gain nothing, and is forgiven if it succeeds."""

    def __init__(self) -> None:
        self._attempts: deque[tuple[float, str, str]] = deque()

    def attempt(self, name: str, address: str) -> float:
        """The seconds to wait, or 0 if this one may go ahead."""
        now = time.monotonic()
        while self._attempts and self._attempts[0][0] <= now - WINDOW:
            self._attempts.popleft()
        limits = [
            ([t for t, tried, _ in self._attempts if tried == name], MOST_FOR_A_NAME),
            ([t for t, _, source in self._attempts if source == address], MOST_FROM_AN_ADDRESS),
            ([t for t, _, _ in self._attempts], MOST_IN_ALL),
        ]
        if waits := [times[0] + WINDOW - now for times, most in limits if len(times) >= most]:
            return max(waits)
        self._attempts.append((now, name, address))
        return 0.0

    def forgive(self, name: str, address: str) -> None:
        self._attempts = deque(each for each in self._attempts if each[1:] != (name, address))
