"""One table as the pit server knows it: its board, and the way to act on it."""

import asyncio
import secrets
import time
from concurrent.futures import Executor
from contextlib import suppress
from math import inf
from pathlib import Path

from msgspec.structs import replace

from controller.errors import InputError
from controller.floor.follower import DEVICE, Follower
from controller.floor.public import announcement
from controller.journal.present import outstanding, standing_now
from controller.journal.reader import EmptyError, open_journal
from controller.journal.records import Checkpoint, Entry
from controller.mqtt import wire
from controller.mqtt.connection import Connection
from controller.mqtt.wire import Command, DroppedError, Page, Picture, Pulse, Redraw, Reply, Resend
from controller.pit.board import Board
from controller.pit.clocks import clocks_in
from controller.pit.floor import Floor, Refused
from controller.table.showing import show_entry, show_past
from controller.trace.lines import Acknowledge, Action, Clock, CloseTable, OpenTable
from drivers.observations import DeviceStatus

SILENT_AFTER = 3.5
COMMAND_LASTS = 2.0
REPLY_WITHIN = 4.0  # well past that, so that an action which was given up on is never taken afterwards
MOST_EARLY = 5000


class RemoteTable:
    board: Board  # from its first picture on

    def __init__(self, table: str, path: Path, connection: Connection, floor: Floor, scribe: Executor) -> None:
        self.follower = Follower(path, scribe, self._send)
        self.follower.on_restart = self._forget
        self._table, self._login = table, wire.login_of(table)
        self._connection, self._floor = connection, floor
        self._picture: Picture | None = None
        self._drawn: tuple[str, int] | None = None  # the picture's session and revision
        self._pulse, self._heard_at = Pulse(0.0, "", 0), -inf
        self._closed = self._copy_read = False
        self._early: dict[tuple[int, float], None] = {}  # findings that were shown before the copy had them
        self._replies: dict[str, asyncio.Future[str]] = {}

    @property
    def journal(self) -> Path | None:
        return self.follower.mirror.path if self.follower.mirror.readable else None

    @property
    def reachable(self) -> bool:
        return self._connection.up and time.monotonic() - self._heard_at < SILENT_AFTER

    def resume(self) -> None:
        """Shows the table as the copy left it, so that one which stays silent is missed."""
        try:
            with open_journal(self.follower.mirror.path) as journal:
                self.follower.mirror.resume(journal)
                if self.journal:
                    standing = standing_now(journal)
                    rules, table = standing.settings.rule_set, replace(standing.table(), id=self._table)
                    self._draw(Picture(table, rules.title, rules.adaptation, closed=standing.closed))
        except EmptyError:
            pass
        except Exception as error:  # whatever is in one file, the other tables must still be shown
            self.follower.start_again(f"The pit's copy could not be read: {error}.")

    async def act(self, action: Action, round_start: float | None = None) -> None:
        if not self.reachable:
            raise Refused(f"Table {self._table} cannot be reached, so nothing was done.")
        if isinstance(action, Acknowledge):
            action = _renumbered(action, self._pulse)
        command = Command(secrets.token_hex(8), self._pulse.session, self._now() + COMMAND_LASTS, action, round_start)
        reply = self._replies[command.id] = asyncio.get_running_loop().create_future()
        self._send(command)
        try:
            if refusal := await asyncio.wait_for(reply, REPLY_WITHIN):
                raise Refused(refusal)
        except TimeoutError:
            raise Refused(
                f"Table {self._table} did not answer. If it took this, that will show; it will not take it later."
            ) from None
        finally:
            del self._replies[command.id]
        await asyncio.shield(self.follower.mirror.save())

    def hear(self, message: Pulse | Page | Reply) -> None:
        if isinstance(message, Pulse):
            self._hear_pulse(message)
        elif isinstance(message, Page):
            self._hear_page(message)
        elif (reply := self._replies.get(message.id)) and not reply.done():
            reply.set_result(message.refusal)

    def look(self) -> None:
        """Call it often: it is how silence is noticed."""
        if self._picture:
            if self.journal and not self._copy_read:  # a journal's first clock is in no record of its own
                self._copy_read = True
                self.board.show_clocks(clocks_in(self.journal))
            self.board.show_link(self.reachable)
            status = self.follower.status(self._now(), self.reachable)
            shown = self.board.devices.get(DEVICE)
            if status.problem != (shown.problem if shown else ""):
                self.board.show_device(status)

    def _hear_pulse(self, pulse: Pulse) -> None:
        if pulse.picture and pulse.picture.table.id != self._table:
            raise DroppedError("misaddressed")
        if pulse.session != self._pulse.session and self._picture and self._picture.unrecorded:
            self._forget()  # a restart loses those findings, and uses their numbers again
        if pulse.end:
            self.follower.hear_end(*pulse.end)
        if pulse.picture:
            self._draw(pulse.picture)
            for action in (_renumbered(each, pulse) for each in pulse.picture.acknowledged):
                if self.board.alerts.is_open(action.alert):
                    self.board.show_action(action)
            self._drawn = pulse.session, pulse.revision
        elif self._drawn != (pulse.session, pulse.revision):
            self._send(Redraw())
        if self._picture:
            self._show_pulse(pulse)

    def _show_pulse(self, pulse: Pulse) -> None:
        if pulse.last_card is not None:
            self.board.show_card_time(pulse.last_card)
        self._pulse, self._heard_at = pulse, time.monotonic()
        self.board.show_time(pulse.t)
        self.board.show_link(True)

    def _hear_page(self, page: Page) -> None:
        if not self._picture:
            return  # there is nowhere to show it yet, and it will be asked for again
        gained, ahead = self.follower.take(page)
        for _, record, told in gained:
            if isinstance(told, Clock):
                self.board.show_clocks([told])
            elif told and not isinstance(told, Checkpoint):
                self._show_filed(told)
                leaf, message = announcement(self.board, record.seq, told)
                self._connection.send(wire.topic(self._login, leaf), message, qos=1)
        for link in ahead:
            if isinstance(link.told, Entry):
                self._show_early(link.told)

    def _show_filed(self, told: Entry | Action) -> None:
        if not isinstance(told, Entry):
            self._show_action(told)
        elif (told.id, told.finding.t) not in self._early:
            show_entry(self.board, told)

    def _show_action(self, action: Action) -> None:
        if isinstance(action, CloseTable | OpenTable):
            self._closed = isinstance(action, CloseTable)
        self.board.show_action(action)

    def _show_early(self, entry: Entry) -> None:
        """A new alert does not wait behind a backlog, or for a table's full disk."""
        if (key := (entry.id, entry.finding.t)) not in self._early:
            self._early[key] = None
            if len(self._early) > MOST_EARLY:
                del self._early[next(iter(self._early))]
            show_entry(self.board, entry)

    def _draw(self, picture: Picture) -> None:
        before = self._picture
        if not before or (before.rules_title, before.adaptation) != (picture.rules_title, picture.adaptation):
            self._hang_board(picture)
        elif picture.table != before.table:
            self.board.show_settings(picture.table)
        self._picture = picture
        if picture.view:
            self.board.show_view(picture.view)
        if picture.closed and not self._closed:
            self._show_action(picture.closed)
        self._show_devices(picture.devices)
        for entry in picture.unrecorded:
            self._show_early(entry)

    def _hang_board(self, picture: Picture) -> None:
        self.board = Board(picture.table, picture.rules_title, picture.adaptation)
        self.board.show_link(False)
        self._early, self._closed, self._copy_read = {}, False, bool(self.journal)
        if self.journal:
            with suppress(InputError), open_journal(self.journal) as journal:
                show_past(self.board, *outstanding(journal))
        self._floor.add(self)

    def _show_devices(self, devices: list[DeviceStatus]) -> None:
        listed = {status.device: status for status in devices}
        for name, status in self.board.devices.items():
            if name != DEVICE and not status.ok:  # a restarted controller does not report a warning that has passed
                listed.setdefault(name, DeviceStatus(self._now(), name, ok=True))
        for name, status in listed.items():
            if status != self.board.devices.get(name):
                self.board.show_device(status)

    def _forget(self) -> None:
        """The alerts on the board have numbers that the table's journal does not know."""
        self._drawn = None
        if self._picture:
            self._hang_board(self._picture)

    def _now(self) -> float:
        """The table's `t`. It errs early, by the time that the last pulse took to come."""
        return self._pulse.t + (time.monotonic() - self._heard_at if self._heard_at > -inf else 0)

    def _send(self, message: Resend | Redraw | Command) -> None:
        self._connection.send(wire.topic(self._login, wire.TO_TABLE), message)


def _renumbered(action: Acknowledge, pulse: Pulse) -> Acknowledge:
    """From the table's number to the pit's, or back. The alerts of a table with no journal at all are negative here."""
    return action if pulse.end else replace(action, alert=-action.alert)
