"""Server-Sent Events for many screens, none of which can hold up the sender or another screen."""

import asyncio
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import msgspec

MAX_BACKLOG = 2048
FOR_FOLLOWERS = ("detail", "view")  # these go only to the screens that show that table

Events = Iterable[tuple[str, object]]


def _frame(event: str, data: object) -> bytes:
    # JSON escapes every line break, so no text in `data` can end the event.
    return b"event: %s\ndata: %s\n\n" % (event.encode(), msgspec.json.encode(data))


class Subscription:
    """One screen's place in the feed. It starts with a snapshot, and starts again with one if it falls behind."""

    def __init__(self, snapshot: Callable[[], Events], follows: Callable[[str], bool]) -> None:
        self.follows = follows  # whether it wants a table's cards and chips
        self._snapshot = snapshot
        self._backlog: list[bytes] = []
        self._needs_snapshot = True
        self._ready = asyncio.Event()
        self._ready.set()

    def offer(self, frame: bytes) -> None:
        if len(self._backlog) < MAX_BACKLOG:
            self._backlog.append(frame)
        else:
            self._needs_snapshot = True
        self._ready.set()

    async def take(self) -> list[bytes]:
        """Wait for news, and return all of it."""
        await self._ready.wait()
        self._ready.clear()
        backlog, self._backlog = self._backlog, []
        if self._needs_snapshot:
            self._needs_snapshot = False
            backlog = [_frame(*event) for event in self._snapshot()]  # which already holds all that the backlog told
        return backlog


class Feed:
    def __init__(self) -> None:
        self._subscriptions: set[Subscription] = set()

    @property
    def screens(self) -> int:
        return len(self._subscriptions)

    def publish(self, event: str, data: dict[str, Any]) -> None:
        if readers := [
            each for each in self._subscriptions if event not in FOR_FOLLOWERS or each.follows(data["table"])
        ]:
            frame = _frame(event, data)
            for subscription in readers:
                subscription.offer(frame)

    @contextmanager
    def subscribe(self, subscription: Subscription) -> Iterator[Subscription]:
        self._subscriptions.add(subscription)
        try:
            yield subscription
        finally:
            self._subscriptions.remove(subscription)
