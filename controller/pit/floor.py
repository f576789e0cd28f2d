"""The tables that one server shows: a single live one, or a whole pit's."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Protocol

from prometheus_client import CollectorRegistry

from controller.judge.procedure import STEPS
from controller.pit.alerts import RESOLVED_KEPT, Json
from controller.pit.board import ACTIONS_KEPT, UNVERIFIED_KEPT, Board
from controller.pit.clocks import clocks_in
from controller.pit.feed import Feed, Subscription
from controller.trace.lines import Action

MOVED_ON = "The table has moved on from that round."
NO_ROUND = "There is no round to void: it is over, or void already."

_KEPT = {"resolved": RESOLVED_KEPT, "unverified": UNVERIFIED_KEPT, "actions": ACTIONS_KEPT}


class Refused(Exception):  # noqa: N818 - an answer, not a fault
    """An action was not carried out. The message is for the supervisor."""


class Desk(Protocol):
    """One table, near or far."""

    @property
    def board(self) -> Board: ...

    @property
    def journal(self) -> Path | None:
        """The table's journal, or a mirror of it."""

    async def act(self, action: Action, round_start: float | None = None) -> None:
        """Returns once the table has taken it, under its own `t` and in any round named. Otherwise raises `Refused`."""


class Floor:
    def __init__(self) -> None:
        self.registry = CollectorRegistry()
        self.feed = Feed()
        self.desks: dict[str, Desk] = {}
        self.links: dict[str, Json] = {}
        self._tiles: dict[str, Json] = {}

    def add(self, desk: Desk) -> None:
        """It takes the place of any desk for the same table."""
        board = desk.board
        board.show_clocks(clocks_in(desk.journal))
        self.desks[board.id], board.feed = desk, self.feed
        self.feed.publish("reset", {"table": board.id})
        for event, data in board.snapshot(in_detail=True):
            self.feed.publish(event, data)

    def show_link(self, name: str, ok: bool, problem: str = "") -> None:
        """Something that the server depends on. Without the one named `broker`, every table is cut off."""
        link = {"name": name, "ok": ok, "problem": problem, "carries_tables": name == "broker"}
        if link != self.links.get(name):
            self.links[name] = link
            self.feed.publish("link", link)

    def beat(self) -> None:
        """Tells the screens that the server is alive, its time, and which tiles have changed."""
        before, self._tiles = self._tiles, {name: desk.board.tile() for name, desk in self.desks.items()}
        changed = [tile | {"table": name} for name, tile in self._tiles.items() if tile != before.get(name)]
        self.feed.publish("heartbeat", {"now": time.monotonic(), "tiles": changed})

    def subscription(self, table: str | None) -> Subscription:
        """It follows the cards of `table`, or of the only table there is."""

        def follows(name: str) -> bool:
            return name == table or len(self.desks) == 1

        return Subscription(lambda: self._snapshot(follows), follows)

    def _snapshot(self, follows: Callable[[str], bool]) -> Iterator[tuple[str, Json]]:
        yield "snapshot", {"now": time.monotonic(), "steps": STEPS, "kept": _KEPT}
        yield from (("link", link) for link in self.links.values())
        for name, desk in self.desks.items():
            yield from desk.board.snapshot(follows(name))
        yield "ready", {}
