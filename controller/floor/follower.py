"""Keeps the pit's copy of a journal in step with its table, and says when the two part ways."""

import asyncio
import sqlite3
import time
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

import structlog

from controller.errors import InputError
from controller.floor.mirror import Mirror
from controller.floor.pages import Link, links_of
from controller.floor.retention import next_first
from controller.journal.records import SEGMENT, Checkpoint
from controller.mqtt.wire import DroppedError, Page, Resend
from drivers.observations import DeviceStatus

ASK_AGAIN = 2.0
STUCK_AFTER = 15.0
MOST_DOUBTS = 5  # until somebody has looked into them; two tables with one id would otherwise fill the disk
DEVICE = "pit's copy of the journal"

log = structlog.get_logger()


class Follower:
    def __init__(self, path: Path, scribe: Executor, ask: Callable[[Resend], None]) -> None:
        self.mirror = Mirror(path, scribe)
        self.on_restart: Callable[[], None] = lambda: None
        self._scribe, self._ask = scribe, ask
        self._end = 0  # of the table's journal
        self._asked: tuple[int, float] = -1, 0.0
        self._moved_at = time.monotonic()
        self._doubts: list[str] = []
        self._doubts_filed = False
        with suppress(OSError):
            self._doubts = self.mirror.doubts.read_text("utf-8", "replace").splitlines()
            self._doubts_filed = True

    def hear_end(self, seq: int, last_hash: bytes) -> None:
        """A table's messages arrive in order, so its journal is never really shorter than the copy."""
        held, self._end = self.mirror.seq, seq
        if seq < held:
            self.start_again(f"The table's journal was cut off or replaced: it ends at record {seq}, not {held}.")
        elif seq == held and last_hash != self.mirror.hash:
            self.start_again(f"The table's journal was rewritten or replaced, at or before record {held}.")
        self._catch_up()

    def take(self, page: Page) -> tuple[list[Link], list[Link]]:
        """The records that the copy has gained, and those that are news but must wait their turn."""
        links = links_of(page)
        self._end = max(self._end, links[-1].record.seq)
        if fresh := [link for link in links if link.record.seq > self.mirror.seq]:
            self._compare(fresh[0], answers=page.after == self.mirror.seq)
        gained = fresh if fresh and self._fits(fresh[0], page) else []
        for link in gained:
            self._add(link)
        if page.after is not None or not gained:
            self._catch_up()
        return gained, [] if gained else fresh

    def start_again(self, doubt: str) -> None:
        if self._doubt(f"{doubt} The pit's earlier copy is kept as {self.mirror.path.name}.N."):
            self.mirror.set_aside()
            self.mirror = Mirror(self.mirror.path, self._scribe)
            self._asked = -1, 0.0
            self.on_restart()

    async def prune(self, keep_days: int) -> None:
        """A copy that is in doubt is evidence, and stays whole."""
        mirror = self.mirror
        try:
            while mirror.readable and not self._doubts:
                first = await asyncio.to_thread(next_first, mirror.path, keep_days, datetime.now(UTC))
                if not first or self._doubts:
                    return
                await mirror.prune(first)
        except (InputError, OSError, OverflowError, sqlite3.Error) as error:
            log.error("not-pruned", journal=str(mirror.path), problem=str(error))

    def status(self, t: float, reachable: bool) -> DeviceStatus:
        if self._doubts_filed and not self.mirror.doubts.exists():
            self._doubts, self._doubts_filed = [], False
        if not reachable or self.mirror.seq >= self._end:
            self._moved_at = time.monotonic()
        problem, remedy = self._trouble()
        return DeviceStatus(t, DEVICE, not problem, (), problem, remedy)

    def _trouble(self) -> tuple[str, str]:
        if self.mirror.problem:
            return self.mirror.problem, "Make room on the pit server's disk. The copy then catches up by itself."
        if self._doubts:
            stopped = " Until then this table's alerts may not show." * (len(self._doubts) >= MOST_DOUBTS)
            return self._doubts[-1], f"Tell surveillance. Moving {self.mirror.doubts} away clears this.{stopped}"
        if time.monotonic() - self._moved_at > STUCK_AFTER:
            problem = f"the table sends no sound record after number {self.mirror.seq}"
            return problem, "Run `pitwatch journal verify` at the table."
        return "", ""

    def _compare(self, first: Link, answers: bool) -> None:
        held = self.mirror.seq
        if held and first.record.seq == held + 1 and first.previous != self.mirror.hash:
            self.start_again(f"The table's journal was rewritten or replaced, at or before record {held}.")
        elif held and answers and first.record.seq > held + 1:
            self.start_again(f"The table no longer has records {held + 1} to {first.record.seq - 1}.")

    def _fits(self, first: Link, page: Page) -> bool:
        if self.mirror.seq:
            return (
                not self.mirror.full and first.previous == self.mirror.hash and first.record.seq == self.mirror.seq + 1
            )
        from_the_start = first.record.seq == 1 or page.after == 0
        if from_the_start and first.record.kind != SEGMENT:
            raise DroppedError("unchained")
        return from_the_start

    def _add(self, link: Link) -> None:
        if isinstance(link.told, Checkpoint):
            if self.mirror.key not in ("", link.told.key):
                self._doubt(f"From record {link.record.seq} the table signs with another key, {link.told.key}.")
            self.mirror.key = link.told.key
        self.mirror.add(link.record)
        self._moved_at = time.monotonic()

    def _catch_up(self) -> None:
        held, now = self.mirror.seq, time.monotonic()
        waiting = self._asked[0] == held and now - self._asked[1] < ASK_AGAIN
        if held < self._end and not (waiting or self.mirror.full):
            self._asked = held, now
            self._ask(Resend(held))

    def _doubt(self, doubt: str) -> bool:
        if len(self._doubts) >= MOST_DOUBTS:
            return False
        log.error("doubt", journal=str(self.mirror.path), problem=doubt)
        self._doubts.append(doubt)
        self.mirror.note_doubt(doubt)
        self._doubts_filed = self.mirror.doubts.exists()
        return True
