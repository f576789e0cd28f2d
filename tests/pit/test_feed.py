import asyncio

from controller.pit.alerts import RESOLVED_KEPT
from controller.pit.board import UNVERIFIED_KEPT
from controller.pit.feed import MAX_BACKLOG
from controller.trace.lines import Acknowledge, Resolve
from drivers.observations import DeviceStatus
from tests.pit import samples
from tests.pit.client import parse


def floor_and_boards(count):
    boards = [samples.board(name=f"BJ{number}") for number in range(count)]
    return samples.floor_of(*map(samples.Desk, boards)), boards


def news(floor, happen, table=None):
    """The events that a connected screen gets while `happen` runs."""

    async def listen():
        with floor.feed.subscribe(floor.subscription(table)) as subscription:
            await subscription.take()
            happen()
            return parse(b"".join(await subscription.take()))

    return asyncio.run(listen())


def test_a_screen_gets_the_changed_cards_of_its_own_table_only():
    floor, boards = floor_and_boards(3)

    def play():
        for step in ["betting", "betting", "playing"]:
            for board in boards:
                board.show_view(samples.view(step=step))

    seen = [(data["table"], data["view"]["step"]) for _, data in news(floor, play, "BJ1")]
    assert seen == [("BJ1", "betting"), ("BJ1", "playing")]


def test_a_heartbeat_carries_only_the_tiles_that_changed():
    floor, boards = floor_and_boards(3)
    floor.beat()
    boards[2].show_view(samples.view(dealer_name="D101"))
    boards[2].show_time(5000)
    [(_, beat)] = news(floor, floor.beat)
    [tile] = beat["tiles"]
    assert (tile["table"], tile["dealer"]) == ("BJ2", "D101")
    assert beat["now"] - tile["origin"] >= 5000


def test_a_screen_that_falls_behind_starts_again_with_nothing_lost():
    floor, [board] = floor_and_boards(1)

    def flood():
        for _ in range(MAX_BACKLOG):
            board.show_finding(samples.unverified())
        board.show_finding(samples.violation())

    events = news(floor, flood)
    assert [name for name, _ in events] == ["snapshot", "table", "alert", "detail", "ready"]
    assert len(dict(events)["detail"]["unverified"]) == UNVERIFIED_KEPT


def test_only_resolved_alerts_are_ever_let_go():
    board = samples.board()
    for number in range(1000):
        board.show_finding(samples.violation(), id=number)
        if number % 2:
            board.show_action(Resolve(1, number, "upheld"))
    assert list(board.alerts.unresolved) == list(range(0, 1000, 2))
    assert len(list(board.alerts)) == 500 + RESOLVED_KEPT


def test_news_heard_twice_counts_once_and_the_first_word_stands():
    floor, [board] = floor_and_boards(1)

    def repeat():
        for name in ["D101", "D102"]:
            board.show_finding(samples.violation(), id=7)
            board.show_action(Acknowledge(1, 7, by=name))
            board.show_action(Resolve(2, 7, "upheld", by=name))

    assert [name for name, _ in news(floor, repeat) if name != "action"] == ["alert", "finding", "alert", "alert"]
    [alert] = board.alerts
    assert (alert["state"], alert["acknowledged"]["by"], alert["resolved"]["by"]) == ("resolved", "D101", "D101")


def test_only_a_devices_latest_status_is_kept():
    board = samples.board()
    board.show_device(DeviceStatus(1, "shoe", ok=False))
    board.show_device(DeviceStatus(2, "shoe", ok=True))
    assert [device.ok for device in board.summary()["devices"]] == [True]
