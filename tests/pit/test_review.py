import pytest

from controller.errors import InputError
from controller.pit.review.history import look_up
from controller.pit.review.questions import History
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
