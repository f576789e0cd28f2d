"""Picks a table up where its journal left off."""

import time
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from math import inf
from pathlib import Path

import msgspec
from msgspec.structs import replace

from controller.journal.court import Court
from controller.journal.history import Alert
from controller.journal.present import outstanding
from controller.journal.reader import EmptyError, Journal, open_journal
from controller.journal.recorder import Kept
from controller.journal.records import STARTED, Entry, Record, Started
from controller.journal.replay import header, opening, recall
from controller.journal.standing import Standing
from controller.journal.timeline import wall_at
from controller.judge.timing import QUICKEST_SHUFFLE
from controller.trace.lines import Clock, Gap, LeadIn, Line, Settings, Table
from drivers.observations import RANKS, SUITS, DeviceStatus

_BOOT_ID = Path("/proc/sys/kernel/random/boot_id")


@dataclass
class Resumption:
    court: Court
    standing: Standing
    origin: float  # the monotonic clock's reading when `t` was 0
    trace: list[Table | Line]  # how a trace of this run must begin
    last: Record | None = None  # none for a new journal
    kept: Kept = field(default_factory=Kept)
    stopped: float = 0.0  # the last `t` on record
    whole_shoe: bool = True
    alerts: list[Alert] = field(default_factory=list)  # those not resolved, oldest first
    recent: list[Entry] = field(default_factory=list)  # the last result and the latest unverified items

    def first_lines(self, settings: Settings, t: float) -> list[Line]:
        """What the court must hear before anything that a device says."""
        if self.last is None:
            return []
        lines: list[Line] = [clock_now(t)]
        if _undated(settings) != _undated(self.standing.settings):
            lines.append(replace(settings, t=t))
        elif not self.whole_shoe:
            lines.append(DeviceStatus(t, "record of this shoe", False, ("shuffle",), "it is too long to go over again"))
        return [*lines, Gap(t, self.stopped)]


def clock_now(t: float) -> Clock:
    return Clock(t, datetime.now().astimezone())


def boot_id() -> str:
    return _BOOT_ID.read_text().strip() if _BOOT_ID.exists() else ""


def afresh(settings: Settings) -> Resumption:
    clock = clock_now(0.0)
    table = replace(settings.table, started=clock.wall.isoformat(timespec="milliseconds"))
    return Resumption(Court(settings), Standing([settings, clock]), time.monotonic(), [table])


def resume(path: Path, settings: Settings) -> Resumption:
    """Only reads, so a journal that proves to be damaged is left as it is."""
    if path.exists():
        with suppress(EmptyError), open_journal(path) as journal:
            if journal.last_record():
                return _recover(journal, settings)
    return afresh(settings)


def _recover(journal: Journal, wanted: Settings) -> Resumption:
    stack = journal.settings_at(inf).table.decks * len(RANKS) * len(SUITS)  # any more, and a shuffle went unsignalled
    past, stopped, checkpoint = recall(journal, inf, stack), journal.span[1], journal.checkpoint()
    settings, in_force = opening(journal, past.first)
    lines = [LeadIn(settings.t, stopped + 1e-5), *in_force, *past.lines]
    court, standing = Court(settings), journal.standing(past.first)
    for line in lines:
        court.observe(line)
    for line in past.lines:
        standing.hear(line)
    table = header(journal, settings)
    return Resumption(
        court,
        standing,
        _origin(journal, standing.clock, stopped),
        [replace(table, boxes=max(table.boxes, wanted.table.boxes)), settings, *lines],
        journal.last_record(),
        Kept(checkpoint.first, checkpoint.anchor, checkpoint.kept_from),
        stopped,
        past.whole_shoe,
        *outstanding(journal),
    )


def _origin(journal: Journal, clock: Clock, stopped: float) -> float:
    """After a reboot only the wall clock can time the gap, and it may be wrong: assume time enough for a shuffle."""
    record, now = journal.latest(STARTED), time.monotonic()
    started = msgspec.json.decode(record.body, type=Started) if record else Started("")
    if started.boot and started.boot == boot_id() and now - started.monotonic_origin > stopped:
        return started.monotonic_origin
    away = (datetime.now().astimezone() - wall_at(clock, stopped)).total_seconds()
    return now - stopped - max(away, QUICKEST_SHUFFLE)


def _undated(settings: Settings) -> Settings:
    return replace(settings, t=0.0, table=replace(settings.table, t=0.0, started="2000-01-01"))
