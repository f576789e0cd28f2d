import asyncio
import json
import socket
from contextlib import asynccontextmanager

import pytest
from aiohttp import ClientSession
from yarl import URL

from controller.errors import InputError
from controller.pit import server
from controller.pit.board import KEPT
from controller.pit.feed import MAX_BACKLOG
from drivers.observations import DeviceStatus
from tests.pit import samples


@pytest.fixture
def board():
    return samples.board()


def run(coroutine):
    return asyncio.run(asyncio.wait_for(coroutine, 30))


@asynccontextmanager
async def client(board):
    async with server.serve(board, 0) as url, ClientSession(url) as session:
        yield session


def parse(frames):
    pairs = (frame.split("\n") for frame in frames.decode().split("\n\n")[:-1])
    return [(name.removeprefix("event: "), json.loads(data.removeprefix("data: "))) for name, data in pairs]


async def next_event(response, wanted):
    while True:
        [(name, data)] = parse(await response.content.readuntil(b"\n\n"))
        if name == wanted:
            return data


def snapshot_of(board):
    with board.feed.subscribe() as subscription:
        [(_, snapshot)] = parse(run(subscription.take()))
    return snapshot["tables"][0]


def test_a_screen_gets_the_past_as_a_snapshot_and_then_each_finding(board):
    async def scenario():
        board.show_view(samples.view(dealer_name="Ana\n\nevent: view"))
        board.show_finding(samples.violation(box=1))
        async with client(board) as session, session.get("/events") as events:
            snapshot = await next_event(events, "snapshot")
            board.show_finding(samples.violation(box=2))
            return snapshot["tables"][0], await next_event(events, "finding")

    table, finding = run(scenario())
    assert [alert["box"] for alert in table["lists"]["alerts"]] == [1]
    expected = {"kind": "violation", "code": "payout-wrong", "box": 2, "amount": -1250, "table": "BJ01", "id": 2}
    assert finding.items() >= expected.items()
    assert finding["dealer"] == "Ana\n\nevent: view"


def test_an_idle_table_sends_its_time(board, monkeypatch):
    monkeypatch.setattr(server, "HEARTBEAT_SECONDS", 0.01)

    async def scenario():
        async with client(board) as session, session.get("/events") as events:
            return [(await next_event(events, "heartbeat"))["now"] for _ in range(3)]

    first, _, last = run(scenario())
    assert 99 < first < last


def test_an_unchanged_view_is_not_sent_again(board):
    async def scenario():
        with board.feed.subscribe() as subscription:
            await subscription.take()
            for step in ["betting", "betting", "playing"]:
                board.show_view(samples.view(step=step))
            return parse(await subscription.take())

    assert [view["step"] for _, view in run(scenario())] == ["betting", "playing"]


def test_a_screen_that_falls_behind_starts_again_with_nothing_lost(board):
    async def scenario():
        with board.feed.subscribe() as subscription:
            await subscription.take()
            for t in range(MAX_BACKLOG):
                board.show_card_time(t)
            board.show_finding(samples.violation())
            caught_up = parse(await subscription.take())
            board.show_card_time(999)
            return caught_up, parse(await subscription.take())

    [(name, snapshot)], later = run(scenario())
    assert (name, len(snapshot["tables"][0]["lists"]["alerts"])) == ("snapshot", 1)
    assert later == [("card", {"t": 999, "table": "BJ01"})]


def test_unverified_items_are_bounded_and_push_out_no_violation(board):
    board.show_finding(samples.violation())
    for _ in range(KEPT["unverified"] + 500):
        board.show_finding(samples.unverified())
    table = snapshot_of(board)
    assert (len(table["lists"]["alerts"]), table["dropped"]["alerts"]) == (1, 0)
    assert (len(table["lists"]["unverified"]), table["dropped"]["unverified"]) == (KEPT["unverified"], 500)


def test_only_a_devices_latest_status_is_kept(board):
    board.show_device(DeviceStatus(1, "shoe", ok=False))
    board.show_device(DeviceStatus(2, "shoe", ok=True))
    assert [device["ok"] for device in snapshot_of(board)["devices"]] == [True]


async def connect_and_never_read(board, url):
    stalled = socket.create_connection((url.host, url.port))
    screens = board.feed.screens
    stalled.sendall(b"GET /events HTTP/1.1\r\nHost: localhost\r\n\r\n")
    while board.feed.screens == screens:
        await asyncio.sleep(0.01)
    return stalled


def test_a_stalled_screen_holds_up_neither_another_screen_nor_shutdown(board, monkeypatch):
    monkeypatch.setattr(server, "STALL_SECONDS", 3600)

    async def scenario():
        seen = []
        async with ClientSession() as session, server.serve(board, 0) as url:
            stalled = await connect_and_never_read(board, URL(url))
            events = await session.get(url + "events")
            await next_event(events, "snapshot")
            for _ in range(300):  # more than the sockets' buffers hold
                board.show_finding(samples.unverified("x" * 50_000))
                seen.append((await next_event(events, "finding"))["id"])
        stalled.close()
        events.close()
        return seen

    assert run(scenario()) == list(range(1, 301))
    assert board.feed.screens == 0


def test_a_stalled_screen_is_dropped(board, monkeypatch):
    monkeypatch.setattr(server, "STALL_SECONDS", 0.05)

    async def scenario():
        async with server.serve(board, 0) as url:
            with await connect_and_never_read(board, URL(url)):
                while board.feed.screens:
                    board.show_finding(samples.unverified("x" * 500_000))
                    await asyncio.sleep(0.01)
            async with ClientSession() as session, session.get(url) as response:
                return response.status

    assert run(scenario()) == 200


def test_one_screen_too_many_is_refused(board, monkeypatch):
    monkeypatch.setattr(server, "MAX_SCREENS", 1)

    async def scenario():
        async with client(board) as session, session.get("/events") as first, session.get("/events") as second:
            return first.status, second.status

    assert run(scenario()) == (200, 503)


@pytest.mark.parametrize(
    ("path", "host", "status"),
    [
        ("/", "localhost:9000", 200),
        ("/main.js", "127.0.0.1", 200),
        ("/events", "LocalHost", 200),
        ("/board.py", "localhost", 404),
        ("/..%2Fboard.py", "localhost", 404),
        ("/", "casino.example", 421),
        ("/events", "localhost.casino.example:8421", 421),
    ],
)
def test_only_our_files_are_served_and_only_under_our_name(board, path, host, status):
    async def scenario():
        async with client(board) as session, session.get(path, headers={"Host": host}) as response:
            return response

    response = run(scenario())
    assert response.status == status
    assert response.headers["Content-Security-Policy"].startswith("default-src 'none'")


def test_a_busy_port_is_an_input_error(board):
    async def scenario(port):
        async with server.serve(board, port):
            pass

    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(InputError, match=f"port {port}: Address already in use"):
            run(scenario(port))
