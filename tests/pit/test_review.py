import asyncio
import json

import pytest
from aiohttp import web

from controller.errors import InputError
from controller.pit.review import wicket
from controller.pit.review.history import look_up
from controller.pit.review.questions import Errand, History, Replay
from tests.floor.tables import until
from tests.pit import samples
from tests.pit.client import Client


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    return samples.recorded_desk(tmp_path_factory.mktemp("shift"))


def rows(desk, **filters):
    return look_up(History(**filters), {desk.board.id: str(desk.journal)})["rows"]


def test_history_is_newest_first_and_each_filter_narrows_it(desk):
    everything = rows(desk)
    assert [row["id"] for row in everything] == sorted(desk.board.alerts.unresolved, reverse=True)
    boxed = next(row for row in everything if row.get("box"))
    assert rows(desk, box=boxed["box"]) == [row for row in everything if row.get("box") == boxed["box"]]
    assert rows(desk, text=boxed["code"].upper()) == [row for row in everything if row["code"] == boxed["code"]]
    assert rows(desk, state="open") == everything
    assert rows(desk, state="mistaken") == rows(desk, person="Nobody") == rows(desk, until="2001-01-01") == []
    assert len(rows(desk, show="rounds", limit=3)) == 3
    with pytest.raises(InputError, match="expected a date"):
        rows(desk, since="soon")


def test_every_round_is_listed_once_at_its_first_card_with_its_alerts(tmp_path):
    desk = samples.overridden_desk(tmp_path)
    voided, dismissed, mispaid, twice = listed = rows(desk, show="rounds")
    assert [f"{row['time']:%H:%M}" for row in listed] == ["20:03", "20:02", "20:01", "20:00"]
    assert (voided["net"], voided["message"], twice["net"]) == ({}, "It was voided.", {1: -1000})
    assert [[alert.get("outcome") for alert in row["alerts"]] for row in listed] == [[], ["mistaken"], [None], []]
    assert rows(desk, show="rounds", text="payout-wrong") == [dismissed, mispaid]
    assert rows(desk, show="rounds", box=7) == [voided]
    assert rows(desk, show="rounds", since="2027-01-02 20:01", until="2027-01-02 20:02") == [mispaid]


def test_an_override_names_its_alert_and_its_round(tmp_path):
    desk = samples.overridden_desk(tmp_path)
    void, resolve = rows(desk, show="actions")
    assert (void["round_start"], resolve["round_start"], resolve["subject"]["code"]) == (180, 120, "payout-wrong")
    assert rows(desk, show="actions", box=3) == rows(desk, show="actions", text="wrong payout") == [resolve]
    assert rows(desk, show="actions", text="void", person="ann") == [void]


def test_history_names_the_tables_that_it_could_not_read(desk, serve, tmp_path):
    (tmp_path / "bad.db").write_text("not a database" * 20)
    others = samples.Desk(samples.board(name="Bad"), tmp_path / "bad.db"), samples.Desk(samples.board(name="New"))
    client = Client(serve(desk, *others), "surveillance")
    found = client.json("/api/history?limit=2&box=")
    assert (len(found["rows"]), found["more"], found["unread"]) == (2, True, ["Bad", "New"])
    assert "no journal of New" in client.json("/api/report")["error"]


def test_a_report_downloads_and_bad_questions_are_explained(desk, serve):
    served = serve(desk)
    client = Client(served, "surveillance")
    with client.open("/api/report?format=csv") as response:
        assert desk.board.id in response.read().decode("utf-8-sig")
    assert "no such round" in client.json(f"/api/tables/{desk.board.id}/round?start=-5")["error"]
    assert "unknown field `boxx`" in client.json("/api/history?boxx=1")["error"]
    assert [Client(served, "display").status(path) for path in ("/api/history", "/api/report")] == [403, 403]


def test_many_tables_give_the_newest_rows_of_all(desk):
    journals = dict.fromkeys("ABC", str(desk.journal))
    everything = look_up(History(show="rounds", limit=1000), journals)["rows"]
    assert look_up(History(show="rounds", limit=7), journals)["rows"] == everything[:7]


@pytest.fixture
def clerks(monkeypatch):
    """Each one that is started."""
    started, start = [], wicket._start_clerk

    async def start_noted():
        started.append(await start())
        return started[-1]

    monkeypatch.setattr(wicket, "_start_clerk", start_noted)
    return started


async def test_a_clerk_stays_for_the_next_errand_but_not_for_good_nor_after_one_given_up(desk, clerks, monkeypatch):
    queue, errand = wicket.Wicket(), Errand(History(limit=1), {"A": str(desk.journal)})
    with pytest.raises(InputError, match="no such round"):
        await queue.ask(Errand(Replay(start=-5), errand.journals))
    given_up = asyncio.create_task(queue.ask(Errand(History(limit=2), errand.journals)))
    await asyncio.sleep(0)
    assert len(clerks) == 1
    given_up.cancel()
    monkeypatch.setattr(wicket, "CLERK_STAYS", 0.01)
    assert len(json.loads(await queue.ask(errand))["rows"]) == 1
    assert len(clerks) == 2
    await until(lambda: all(clerk.returncode is not None for clerk in clerks))


async def test_screens_that_ask_ahead_share_an_answer_and_hold_up_nobody(desk):
    queue, journals = wicket.Wicket(), {"A": str(desk.journal)}
    errands = [Errand(History(limit=limit), journals) for limit in (1, 1, 2)]
    first, second, other = await asyncio.gather(*map(queue.ask_ahead, errands), return_exceptions=True)
    await queue.close()
    assert first is second
    assert isinstance(other, web.HTTPServiceUnavailable)
