"""Both ends of the protocol joined directly, so that a test can hold back, repeat or change any message."""

import asyncio
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta
from unittest.mock import Mock

import msgspec
import pytest
from msgspec.structs import replace

from controller.floor import remote
from controller.floor.follower import DEVICE
from controller.floor.public import announcement
from controller.floor.retention import next_first
from controller.journal.keys import key_path
from controller.journal.reader import open_journal
from controller.journal.recorder import Kept
from controller.journal.records import SEGMENT, Record, link
from controller.mqtt import wire
from controller.mqtt.settings import BrokerSection
from controller.mqtt.wire import DroppedError, Page
from controller.pit.floor import Floor, Refused
from controller.table.forwarder import Forwarder
from controller.trace.lines import Acknowledge, CardEntered, Clock, CloseTable, OpenTable, VoidRound
from tests.floor.tables import open_table, records
from tests.journal.shifts import pitwatch

DAY = 86_400
LONG_AGO = datetime(2020, 1, 1, tzinfo=UTC)


class Pit:
    def __init__(self, path, scribe):
        self.up, self.down, self.announced = [], [], {}
        connection = Mock(up=True, send=self._send)
        self.table = remote.RemoteTable("BJ01", path, connection, Floor(), scribe)
        self.path = path

    def _send(self, topic, message, **_):
        if topic.endswith("to-table"):
            self.down.append(msgspec.json.encode(message))
        else:
            self.announced[message["id"]] = message

    def join(self, table):
        self.far = Forwarder(BrokerSection("localhost", 1), table.service, table.keeper, table.desk, table.clock)
        self.far._connection.send = self._tell
        self.up.clear()
        self.far._on_link(True, "")

    def _tell(self, topic, message, **_):
        if topic.endswith("from-table"):
            self.up.append(msgspec.json.encode(message))

    async def settle(self):
        while self.up or self.down:
            if self.up:
                self.table.hear(wire.decode(wire.from_table, self.up.pop(0)))
            else:
                self.far._hear("", self.down.pop(0))
        await self.table.follower.mirror.save()
        self.table.look()

    async def act(self, *command):
        acting = asyncio.create_task(self.table.act(*command))
        await asyncio.sleep(0)
        await self.settle()
        await acting

    @property
    def fault(self):
        return self.table.board.devices[DEVICE].problem if DEVICE in self.table.board.devices else ""

    @property
    def alerts(self):
        return list(self.table.board.alerts.unresolved)


@asynccontextmanager
async def open_pit(folder):
    with ThreadPoolExecutor(1) as scribe:
        pit = Pit(folder / "copy.journal", scribe)
        if pit.path.exists():
            pit.table.resume()
        yield pit
        pit.table.follower.mirror.close()


@asynccontextmanager
async def joined(folder):
    async with open_pit(folder) as pit, open_table(folder / "a.journal") as table:
        pit.join(table)
        await pit.settle()
        yield pit, table


async def test_lost_and_repeated_pages_make_no_difference(tmp_path):
    async with joined(tmp_path) as (pit, table):
        await table.play_to_alert()
        await table.play_to_alert()
        pit.up[:] = [message for message in pit.up[1::2] for _ in range(2)]
        pit.far._pulse()
        await pit.settle()
        assert (records(pit.path), pit.fault) == (records(table.journal), "")
        assert pit.table.board.findings_shown == table.board.findings_shown


async def test_a_new_alert_does_not_wait_behind_a_backlog(tmp_path):
    async with joined(tmp_path) as (pit, table):
        await table.play_to_alert()
        pit.up.clear()
        alert = await table.play_to_alert()
        for message in pit.up:
            pit.table.hear(wire.decode(wire.from_table, message))
        assert pit.alerts == [alert]


async def test_a_table_whose_disk_is_full_still_alerts_the_pit_only_once_and_can_be_silenced(tmp_path):
    async with joined(tmp_path) as (pit, table):
        full = sqlite3.OperationalError("full")
        full.sqlite_errorname = "SQLITE_FULL"
        table.keeper._store.append = Mock(side_effect=full)
        alert = await table.play_to_alert()
        await pit.settle()
        assert pit.alerts == [alert]
        await pit.act(Acknowledge(0, alert, by="Ann"))
        table.signals.hush.assert_called_once()
        assert not pit.table.board.alerts.is_open(alert)
        del table.keeper._store.append
        table.keeper._retry_at = 0
        table.keeper.commit()
        await pit.settle()
        assert (records(pit.path), pit.table.board.findings_shown) == (
            records(table.journal),
            table.board.findings_shown,
        )
        assert sum(b'"acknowledge"' in body for _, _, body, _ in records(pit.path)) == 1
        assert len(pit.table.board.detail()["actions"]) == 1


async def test_a_table_with_no_journal_at_all_can_be_silenced_from_the_pit(tmp_path):
    (tmp_path / "a.journal").write_text("not a journal, by any means")
    async with joined(tmp_path) as (pit, table):
        alert = await table.play_to_alert()
        await pit.settle()
        with pytest.raises(Refused, match="no alert"):  # such a number would be one of the copy's
            await pit.act(Acknowledge(0, alert, by="Ann"))
        await pit.act(Acknowledge(0, *pit.alerts, by="Ann"))
        table.signals.hush.assert_called_once()
        assert [each["state"] for each in pit.table.board.alerts] == ["acknowledged"]


async def test_a_void_that_arrives_after_its_round_spares_the_next(tmp_path):
    async with joined(tmp_path) as (pit, table):

        def on_layout():
            return table.service.judge.view().round_start

        await table.play(until=on_layout)
        first, cards = on_layout(), table.service.cards
        await table.play(until=lambda: on_layout() is None)
        swept = table.t
        await table.play(until=lambda: cards[-1] > swept)
        with pytest.raises(Refused, match="no round"):
            table.desk.take(VoidRound(0, by="Ann"))
        await table.play(until=on_layout)
        pit.far._pulse()
        await pit.settle()
        with pytest.raises(Refused, match="moved on"):
            await pit.act(VoidRound(0, by="Ann"), first)
        await pit.act(VoidRound(0, by="Ann"), on_layout())


async def test_a_pit_whose_disk_is_full_says_so_and_still_alerts_and_catches_up(tmp_path, monkeypatch):
    async with joined(tmp_path) as (pit, table):
        with monkeypatch.context() as full:
            full.setattr("controller.floor.mirror.MOST_UNSAVED", 3)
            full.setattr(pit.table.follower.mirror._store, "append", Mock(side_effect=OSError("no room")))
            alert = await table.play_to_alert()
            await pit.settle()
            assert (pit.alerts, "no room" in pit.fault) == ([alert], True)
        pit.far._pulse()
        await pit.settle()
        assert (records(pit.path), pit.fault) == (records(table.journal), "")
        assert pit.table.board.findings_shown == table.board.findings_shown


@pytest.mark.parametrize("delay", ["time", "reconnection"])
async def test_a_late_action_is_refused(tmp_path, delay):
    async with joined(tmp_path) as (pit, table):
        acting = asyncio.create_task(pit.table.act(CloseTable(0, by="Ann")))
        await asyncio.sleep(0)
        if delay == "time":
            table.t += 3600
        else:
            pit.far._on_link(True, "")
        await pit.settle()
        with pytest.raises(Refused, match="too late"):
            await acting
        assert table.keeper.recorder.standing.closed is None


async def test_a_repeated_action_is_taken_once(tmp_path):
    async with joined(tmp_path) as (pit, table):
        acting = asyncio.create_task(pit.table.act(CloseTable(0, by="Ann")))
        await asyncio.sleep(0)
        (command,) = pit.down
        await pit.settle()
        await acting
        table.desk.take(OpenTable(0, by="Ann"))
        pit.far._hear("", command)
        assert table.keeper.recorder.standing.closed is None


async def test_an_unanswered_action_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(remote, "REPLY_WITHIN", 0.01)
    async with joined(tmp_path) as (pit, _):
        with pytest.raises(Refused, match="did not answer"):
            await pit.table.act(CloseTable(0, by="Ann"))


async def test_a_rewritten_journal_shows_until_somebody_clears_it(tmp_path):
    async with joined(tmp_path) as (pit, table):
        await pit.settle()
    held = records(pit.path)
    async with open_pit(tmp_path) as pit, open_table(tmp_path / "b.journal") as table:
        await table.play_to_alert()
        pit.join(table)
        await pit.settle()
        assert ("rewritten" in pit.fault, pit.alerts) == (True, list(table.alerts))
    assert (records(tmp_path / "copy.journal.1"), records(pit.path)) == (held, records(table.journal)[:-1])
    async with open_pit(tmp_path) as pit:
        await pit.settle()
        assert ("rewritten" in pit.fault, pit.table.board.reachable) == (True, False)
        (tmp_path / "copy.doubts").unlink()
        await pit.settle()
        assert pit.fault == ""


async def test_a_change_of_key_shows(tmp_path):
    async with joined(tmp_path) as (pit, table):
        key_path(table.journal).unlink()
    async with joined(tmp_path) as (pit, table):
        assert "another key" in pit.fault


async def test_a_damaged_copy_is_kept_and_made_again(tmp_path):
    (tmp_path / "copy.journal").write_text("not a database, by any means")
    async with joined(tmp_path) as (pit, table):
        assert ("could not be read" in pit.fault, records(pit.path)) == (True, records(table.journal))
    assert (tmp_path / "copy.journal.1").read_text() == "not a database, by any means"


async def test_the_copy_keeps_what_the_table_prunes_and_a_late_copy_starts_at_the_cut(tmp_path):
    async with joined(tmp_path) as (pit, table):
        table.service.accept(CloseTable(1000))
        await pit.settle()
        with open_journal(table.journal) as journal:
            cut = journal.latest(SEGMENT)
            table.keeper.recorder.kept = Kept(cut.seq, journal.record(cut.seq - 1).hash.hex(), cut.t)
        table.keeper.commit(sign=True)
        await pit.settle()
        (tmp_path / "late").mkdir()
        async with open_pit(tmp_path / "late") as late:
            late.join(table)
            await late.settle()
    assert (records(pit.path)[0][0], records(late.path)[0][0]) == (1, cut.seq)
    assert [pitwatch("journal", "verify", each.path).exit_code for each in (pit, late)] == [0, 0]
    with open_journal(pit.path) as copy:
        assert copy.span[0] == 0


async def play_days(pit, table, days, table_keeps):
    """A record every twelve hours, long ago."""
    for t in range(DAY // 2, days * DAY + 1, DAY // 2):
        table.service.accept(Clock(float(t), LONG_AGO + timedelta(seconds=t)))
        with open_journal(table.journal) as journal:
            if table_keeps and (cut := journal.latest(SEGMENT, t - table_keeps * DAY)) and cut.t:
                table.keeper.recorder.kept = Kept(cut.seq, journal.record(cut.seq - 1).hash.hex(), cut.t)
        table.keeper.commit(sign=True)
        await pit.settle()


@pytest.mark.parametrize(("table_keeps", "pit_keeps", "days_left"), [(2, 5, 5), (5, 2, 5), (None, 2, 10), (2, 20, 10)])
async def test_a_pruned_copy_keeps_its_days_and_verifies(tmp_path, monkeypatch, table_keeps, pit_keeps, days_left):
    monkeypatch.setattr("controller.floor.retention.MOST_AT_ONCE", 10)
    async with joined(tmp_path) as (pit, table):
        await play_days(pit, table, 10, table_keeps)
        await pit.table.follower.prune(pit_keeps)
    with open_journal(pit.path) as copy:
        assert copy.span == ((10 - days_left) * DAY, 10 * DAY)
    assert pitwatch("journal", "verify", pit.path).exit_code == 0
    async with open_pit(tmp_path) as pit, open_table(table.journal, t=10.0 * DAY + 1) as table:
        pit.join(table)
        await pit.settle()
        assert (pit.fault, records(pit.path)[-1]) == ("", records(table.journal)[-1])


async def test_neither_a_table_that_leaps_ahead_nor_a_copy_in_doubt_is_pruned(tmp_path):
    async with joined(tmp_path) as (pit, table):
        await play_days(pit, table, 10, table_keeps=2)
        assert next_first(pit.path, 5, now=LONG_AGO + timedelta(days=5)) is None
        pit.table.follower._doubt("The table signs with another key.")
        await pit.table.follower.prune(5)
    assert records(pit.path)[0][0] == 1


@pytest.mark.parametrize("pit_was_up", [True, False])
async def test_an_alert_keeps_its_time_when_the_clock_steps_later(tmp_path, pit_was_up):
    def shown(pit):
        return [pit.table.board.clocks.wall(table.alerts[each]["t"]) for each in (before, after)]

    async with open_pit(tmp_path) as pit, open_table(tmp_path / "a.journal") as table:
        if pit_was_up:
            pit.join(table)
            await pit.settle()
        before = await table.play_to_alert()
        table.service.accept(Clock(table.t, LONG_AGO))
        after = await table.play_to_alert()
        pit.join(table)
        await pit.settle()
        with open_journal(table.journal) as journal:
            true = [journal.timeline.wall(table.alerts[each]["t"]) for each in (before, after)]
        assert shown(pit) == true
        assert not pit_was_up or [pit.announced[each]["time"] for each in (before, after)] == true
    async with open_pit(tmp_path) as pit:
        assert shown(pit) == true


async def test_a_changed_record_or_an_unsigned_checkpoint_is_dropped(tmp_path):
    async with joined(tmp_path) as (pit, table):
        last = table.keeper.last_saved
        with open_journal(table.journal) as journal:
            body = msgspec.json.encode(replace(journal.checkpoint(), seq=last.seq, hash=last.hash.hex()))
        fields = last.seq + 1, "checkpoint", 1.0, body
        for reason, digest in (("unchained", bytes(32)), ("unsigned", link(last.hash, *fields))):
            with pytest.raises(DroppedError, match=reason):
                pit.table.hear(Page(last.hash, [Record(*fields, digest)]))
        assert pit.table.follower.mirror.seq == last.seq


async def test_an_entered_card_is_not_announced(tmp_path):
    async with open_table(tmp_path / "a.journal") as table:
        entered = CardEntered(5, 4, "QH", by="Ann", why="It was the QH")
        _, message = announcement(table.board, 9, entered)
    assert (message["type"], b"QH" in msgspec.json.encode(message)) == ("card_entered", False)
