"""Notices when the whole process has stood still, as it may when the machine swaps or its storage hangs.

What the devices sent meanwhile is read in a burst and in no true order, so it must accuse nobody.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Lock, Thread

STALL = 1.0  # seconds; about the time from one card to the next
LOOK_EVERY = 0.1

OnStall = Callable[[float, float], None]  # its start and its end


class WatchedClock:
    """Whichever thread first asks the time after a stall reports it, and so ahead of anything stamped later."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._lock = Lock()
        self._last = 0.0
        self._on_stall: OnStall | None = None

    def now(self) -> float:
        with self._lock:
            since, self._last = self._last, self._clock()
            if self._on_stall and self._last - since > STALL:
                self._on_stall(since, self._last)
            return self._last

    @contextmanager
    def watching(self, on_stall: OnStall) -> Iterator[None]:
        """It looks from a thread of its own: while only the event loop is held up, devices are still timed truly."""
        stop = Event()

        def look() -> None:
            while not stop.wait(LOOK_EVERY):
                self.now()

        self.now()
        self._on_stall = on_stall
        Thread(target=look, name="stalls", daemon=True).start()
        try:
            yield
        finally:
            self._on_stall = None
            stop.set()
