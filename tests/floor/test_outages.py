"""A real broker and a real pit server, killed in mid-play."""

import asyncio
import json
import shutil
from urllib.parse import quote

import pytest

from hil.bench.floor import open_floor
from tests.floor.tables import Screen, client, open_table, records, until
from tests.journal.shifts import pitwatch

pytestmark = pytest.mark.usefixtures("mosquitto")

ODD = "B/J +#2 ../é"


async def in_step(floor, table, name="BJ01"):
    table.keeper.commit(sign=True)
    await until(lambda: records(floor.copy_of(name)) == records(table.journal))


async def test_killing_the_broker_and_the_pit_loses_and_doubles_nothing(tmp_path):
    async with (
        open_floor(["BJ01", ODD]) as floor,
        open_table(tmp_path / "a.journal", floor.broker) as first,
        open_table(tmp_path / "b.journal", floor.broker, ODD) as second,
    ):
        screen = await Screen.of(floor.pit, floor.config)

        async def play():
            await asyncio.gather(first.play_to_alert(), second.play_to_alert())

        for victim in (floor.broker, floor.pit):
            await until(screen.reaches)
            await until(lambda: screen.reaches(ODD))
            playing = asyncio.create_task(play())
            await first_record_after(second)
            await victim.kill()
            await playing
            await play()
            await victim.start()
            await in_step(floor, first)
            await in_step(floor, second, ODD)
            assert sorted(await screen.alerts()) == sorted([*first.alerts, *second.alerts])

        assert first.signals.buzz.call_count == len(first.alerts) >= 4
        assert await screen.faults() == []
        assert pitwatch("journal", "verify", floor.copy_of(ODD)).exit_code == 0
        await until(lambda: screen.reaches(ODD))  # a copy can catch up before the first pulse
        acknowledge = {"type": "acknowledge", "alert": max(second.alerts)}
        assert (await screen.ask(f"api/tables/{quote(ODD, safe='')}/actions", acknowledge))[0] == 200


async def first_record_after(table):
    last = table.keeper.last_saved
    while table.keeper.last_saved == last:
        await asyncio.sleep(0)


async def test_two_supervisors_give_one_outcome_and_an_unreachable_table_takes_nothing(tmp_path):
    async with open_table(tmp_path / "a.journal") as table:
        alert = await table.play_to_alert()
    async with open_floor(["BJ01"]) as floor, open_table(table.journal, floor.broker, t=table.t + 1) as table:
        screen = await Screen.of(floor.pit, floor.config)
        await until(screen.alerts)
        verdicts = [{"type": "resolve", "alert": alert, "outcome": o, "why": "Seen"} for o in ("upheld", "mistaken")]
        replies = await asyncio.gather(*(screen.ask("api/tables/BJ01/actions", each) for each in verdicts))
        assert sorted(status for status, _ in replies) == [200, 409]
        assert alert not in await screen.alerts()
        assert sum(b'"resolve"' in body for _, _, body, _ in records(floor.copy_of("BJ01"))) == 1

        await floor.broker.kill()
        await until(lambda: is_lost(screen))
        status, refusal = await screen.ask("api/tables/BJ01/actions", {"type": "close_table", "why": "Quiet"})
        assert (status, "cannot be reached" in refusal["error"]) == (409, True)
        assert 'pitwatch_link_up{link="broker"} 0' in (await screen.ask("metrics"))[1]
        await floor.broker.start()
        await until(screen.reaches)
        assert table.keeper.recorder.standing.closed is None


async def is_lost(screen):
    return await screen.reaches() is False


async def test_a_cut_off_journal_shows_and_the_pit_keeps_what_was_signed(tmp_path):
    journal, backup = tmp_path / "a.journal", tmp_path / "backup"
    async with open_floor(["BJ01"]) as floor:
        screen = await Screen.of(floor.pit, floor.config)
        async with open_table(journal) as table:
            await table.play_to_alert()
        shutil.copy(journal, backup)
        async with open_table(journal, floor.broker, t=table.t + 1) as table:
            await table.play_to_alert()
            await in_step(floor, table)
        signed = records(floor.copy_of("BJ01"))
        await until(lambda: is_lost(screen))

        shutil.copy(backup, journal)
        async with open_table(journal, floor.broker, t=table.t + 1) as table:
            assert "cut off" in (await until(screen.faults))[0]
            await table.play_to_alert()
            await in_step(floor, table)
            assert await screen.alerts() == list(table.alerts)
        assert records(floor.copy_of("BJ01").with_suffix(".journal.1")) == signed


async def test_a_casino_hears_findings_but_no_card_and_bad_messages_are_counted(tmp_path):
    async with (
        open_floor(["BJ01", "BJ02"]) as floor,
        client(floor.broker.section("casino"), "casino", "#") as casino,
        client(floor.broker.section("table-BJ02"), "table-BJ02", "#") as other,
        open_table(tmp_path / "a.journal", floor.broker) as table,
    ):
        screen, alert = await Screen.of(floor.pit, floor.config), await table.play_to_alert()
        for sender in (casino, other):
            sender.send("pitwatch/table-BJ01/from-table", {"type": "reply", "id": 0})
        for junk in ("text", {"type": "pulse"}, "x" * 1_000_001):
            other.send("pitwatch/table-BJ02/from-table", junk)
        casino.send("pitwatch/casino/from-table", {"type": "reply", "id": ""})

        async def counted():
            metrics = (await screen.ask("metrics"))[1]
            counts = {"malformed": 2, "oversized": 1, "misaddressed": 1}
            return all(f'dropped_total{{reason="{reason}"}} {n}.0' in metrics for reason, n in counts.items())

        await until(counted)
        heard = await until(lambda: [json.loads(m) for _, m in casino.heard if json.loads(m).get("id") == alert])
        assert (heard[0]["code"], "message" in heard[0]) == (table.alerts[alert]["code"], False)
        assert {topic for topic, _ in casino.heard} == {"pitwatch/table-BJ01/status", "pitwatch/table-BJ01/findings"}
        assert other.heard == []
