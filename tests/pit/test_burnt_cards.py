"""A real table and server. The burnt cards are the shift's only queens of hearts, so any sight of one is a leak."""

import re
from contextlib import asynccontextmanager

import aiohttp
import pytest
from msgspec.structs import replace

from controller.pit.access.staff import Member, Staff
from controller.pit.server import serve
from controller.pit.settings import ScreenSection
from controller.trace.lines import DealerChange
from drivers.observations import Card, Swept
from tests.floor.tables import open_table, running, until
from tests.journal.shifts import simulated
from tests.pit.samples import floor_of

SHIFT = {"rounds": 3, "fault_rate": 0.4}
BURNT = re.compile("QH|queen of hearts|Q♥", re.IGNORECASE)


def with_marked_burns(lines, recorded_first):
    """The shuffle's burn, and a new dealer's between the first two rounds."""
    cards = [line for line in lines if isinstance(line, Card)]
    first_sweep = next(line for line in simulated(fit_out="full", **SHIFT)[1] if isinstance(line, Swept))
    t = next(card.t for card in cards if card.t > first_sweep.t) - 4
    change = [DealerChange(t - 0.5 if recorded_first else t + 0.5, "Dee", 1), Card(t, "QH")]
    others = (replace(each, card="QD") if getattr(each, "card", "") == "QH" else each for each in lines)
    marked = [replace(each, card="QH") if each.t == cards[0].t and isinstance(each, Card) else each for each in others]
    return sorted(marked + change, key=lambda line: line.t)


@asynccontextmanager
async def signed_in(table, folder):
    (staff := Staff(folder / "staff.db")).add(member := Member("Ann", "supervisor", None))
    headers = {"Authorization": f"Bearer {staff.issue(member, 'token')}"}
    async with (
        serve(floor_of(table.desk), ScreenSection(port=0).resolved(folder)) as url,
        aiohttp.ClientSession(url, headers=headers, raise_for_status=True) as session,
    ):
        yield session


@pytest.mark.parametrize(("fit_out", "recorded_first"), [("full", True), ("bare", True), ("bare", False)])
async def test_no_route_serves_a_burnt_card_while_its_shoe_is_in_play(tmp_path, monkeypatch, fit_out, recorded_first):
    settings, lines = simulated(fit_out=fit_out, **SHIFT)
    lines = with_marked_burns(lines, recorded_first)
    monkeypatch.setattr("tests.floor.tables.simulated", lambda **_: (settings, lines))
    monkeypatch.setattr("controller.table.service.VIEW_DELAY", 0)
    served = {"stream": ""}

    async with open_table(tmp_path / "a.journal") as table, signed_in(table, tmp_path) as session:

        async def get(path):
            async with session.get(path) as response:
                served[path] = served.get(path, "") + await response.text()
                return await response.json() if response.content_type == "application/json" else None

        async def listen():
            async with session.get("/events") as response:
                async for piece in response.content.iter_any():
                    served["stream"] += piece.decode()

        async with running(listen()):
            await until(lambda: served["stream"])
            for t in [*(line.t for line in lines if isinstance(line, Card)), lines[-1].t]:
                await table.play(until=lambda t=t: table.t >= t)
                await get("/api/tables/BJ01")
            shows = ("alerts", "unverified", "actions", "rounds")
            rows = [row for show in shows for row in (await get(f"/api/history?show={show}"))["rows"]]
            rounds = {f"/api/tables/BJ01/round?start={row['round_start']}" for row in rows if row.get("round_start")}
            for path in (*rounds, "/api/tables", "/api/alerts", "/api/report", "/api/report?format=csv"):
                await get(path)

    dealt = f'"card":"{[line.card for line in lines if isinstance(line, Card)][1]}"'
    assert all(dealt in served[path] for path in ("stream", "/api/tables/BJ01"))
    assert len(rounds) > 1
    assert any(dealt in served[path] for path in rounds)
    assert [path for path, text in served.items() if BURNT.search(text)] == []
