import json
from types import SimpleNamespace

import pytest

from controller.journal.history import actions
from controller.journal.reader import open_journal
from controller.pit.floor import Refused
from controller.table.config import GpioSection
from controller.table.gpio_worker import GpioWorker
from controller.trace.lines import (
    Acknowledge,
    CardEntered,
    CloseTable,
    DealerChange,
    FlagChip,
    Limits,
    OneMoreRound,
    OpenTable,
    Resolve,
    VoidRound,
)
from drivers.faults import Outlet
from drivers.observations import CutCard
from tests.drivers.frames import uid
from tests.floor.tables import Screen, open_table, until


def journalled(table):
    with open_journal(table.journal) as journal:
        return actions(journal)


@pytest.mark.parametrize(
    ("action", "words"),
    [
        (Acknowledge(0, 1, by="Ann"), "no alert 1"),
        (Resolve(0, 2**70, "upheld", by="Ann"), "no alert"),
        (CardEntered(0, 5.0, "AS", by="Ann"), "No recent card"),
        (VoidRound(0, by="Ann"), "no round"),
        (OneMoreRound(0, by="Ann"), "No shuffle is due"),
        (Limits(0, 0, 5000, by="Ann"), "below the smallest chip"),
        (Limits(0, 25, 500, by="Ann"), r"\$0.25 to \$5 go below the smallest chip"),
        (Limits(0, 1000, 50000, by="Ann"), "already"),
        (OpenTable(0, by="Ann"), "open already"),
        (FlagChip(0, "12", "stolen", by="Ann"), "not a UID"),
        (FlagChip(0, uid(1), "", by="Ann"), "Nobody flagged"),
        (CloseTable(0), "name"),
        (DealerChange(0, "x" * 101, by="Ann"), "at most 100"),
    ],
)
async def test_an_action_that_makes_no_sense_is_refused_and_not_journalled(tmp_path, action, words):
    async with open_table(tmp_path / "a.journal") as table:
        with pytest.raises(Refused, match=words):
            await table.desk.act(action)
        assert journalled(table) == []


async def test_each_action_is_journalled_with_who_when_and_why_and_a_rival_loses(tmp_path):
    async with open_table(tmp_path / "a.journal") as table:
        alert = await table.play_to_alert()
        last_card = table.service.cards[-1]
        await table.play(until=lambda: table.service.cards[-3] > last_card and table.service.judge.open_round)
        table.service.accept(CutCard(table.t))
        wishes = [
            (Acknowledge, alert),
            (Resolve, alert, "upheld"),
            (CardEntered, table.service.cards[-1], "AS"),
            (VoidRound,),
            (OneMoreRound,),
            (DealerChange, "Dee"),
            (Limits, 2500, 100000),
            (FlagChip, uid(1).lower(), "stolen"),
            (CloseTable,),
            (OpenTable,),
        ]
        for kind, *fields in wishes:
            await table.desk.act(kind(0, *fields, by="Ann", why="Seen"))
            with pytest.raises(Refused):
                await table.desk.act(kind(0, *fields, by="Bob", why="Seen too"))
        taken = [(type(each), each.by, each.why, round(each.t - table.t)) for each in journalled(table)]
        assert taken == [(kind, "Ann", "Seen", 0) for kind, *_ in wishes]


async def test_the_buzzer_is_hushed_by_the_last_acknowledgement_which_survives_a_restart(tmp_path):
    async with open_table(tmp_path / "a.journal") as table:
        await table.play_to_alert()
        for alert in list(table.alerts):
            table.signals.hush.assert_not_called()
            await table.desk.act(Acknowledge(0, alert, by="Ann"))
        table.signals.hush.assert_called_once()
        await table.desk.act(CloseTable(0, by="Ann"))
    async with open_table(tmp_path / "a.journal", t=table.t + 10) as table:
        assert (table.alerts[alert]["acknowledged"]["by"], table.board.summary()["closed"].by) == ("Ann", "Ann")
        with pytest.raises(Refused, match="Ann has acknowledged"):
            await table.desk.act(Acknowledge(0, alert, by="Bob"))


def test_the_buzzer_chirps_until_it_is_hushed():
    worker = GpioWorker(GpioSection("mock", buzzer=27), Outlet(print, lambda: 0.0))
    worker.buzz()
    assert [worker._sounds(t) for t in (0.5, 2, 5.1, 6)] == [True, False, True, False]
    worker.hush()
    assert not worker._sounds(0.5)


async def test_a_table_that_cannot_record_can_be_silenced_and_change_its_dealer_but_overrides_nothing(tmp_path):
    (tmp_path / "a.journal").write_text("not a journal, by any means")
    async with open_table(tmp_path / "a.journal") as table:
        alert = await table.play_to_alert()
        for action in (CloseTable(0, by="Ann"), VoidRound(0, by="Ann"), Resolve(0, alert, "mistaken", by="Ann")):
            with pytest.raises(Refused, match="cannot write its journal"):
                await table.desk.act(action)
        await table.desk.act(Acknowledge(0, alert, by="Ann"))
        table.signals.hush.assert_called_once()
        with pytest.raises(Refused, match="waits to be acknowledged"):
            await table.desk.act(Acknowledge(0, alert, by="Ann"))
        await table.desk.act(DealerChange(0, "Dee", by="Ann"))
        assert table.board.view.dealer_name == "Dee"


async def test_a_flagged_chip_is_flagged_in_reads_and_still_is_after_a_kill(table):
    def last_flags(trace):
        lines = (json.loads(line) for line in trace.read_text().split("\n")[:-1])
        return [None, *(line.get("flagged") for line in lines if line.get("spot") == "1.bet")][-1]

    table.feig.channels[1] = [uid(1)]
    run = table.start("run", "--trace", trace := table.folder / "trace.jsonl")
    screen = await Screen.of(SimpleNamespace(url=run.logs(event="started")["url"]), table.config)
    flag = {"type": "flag_chip", "uid": uid(1).lower(), "flag": "stolen", "why": "Reported"}
    assert (await screen.ask("api/tables/BJ01/actions", flag))[0] == 200
    await until(lambda: last_flags(trace) == {uid(1): "stolen"})
    run.process.kill()
    run.finish()

    table.feig.channels[1] = [uid(1), uid(2)]
    table.start("run", "--trace", trace := table.folder / "again.jsonl").logs(event="started")
    await until(lambda: last_flags(trace) == {uid(1): "stolen", uid(2): "stolen"})
