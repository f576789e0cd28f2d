"""Made-up tables, views and findings, and a server for them on its own thread."""

import asyncio
from contextlib import ExitStack
from datetime import datetime, timedelta, timezone
from pathlib import Path
from threading import Thread

from controller.journal.history import alerts
from controller.journal.reader import open_journal
from controller.judge.findings import Corrected, RoundResult, Unverified, Violation, Warned
from controller.judge.view import BoxView, CardView, HandView, TableView
from controller.pit.access.staff import Member, Staff
from controller.pit.board import Board
from controller.pit.floor import Floor, Refused
from controller.pit.server import serve
from controller.pit.settings import ScreenSection
from controller.trace.lines import Resolve, Table, VoidRound
from tests.journal.shifts import pitwatch, trace_text
from tests.reports.journals import Shift

RULES = "Queensland Schedule 2"


def board(*, started=None, boxes=7, name="BJ01", rules=RULES, adaptation=False):
    started = started or (datetime.now(timezone(timedelta(hours=10))) - timedelta(seconds=100)).isoformat()
    limits = {"min": 1000, "max": 50000, "smallest_chip": 250}
    table = Table(t=0, id=name, started=started, rules="qld-schedule-2", fit_out="full", boxes=boxes, decks=6, **limits)
    return Board(table, rules, adaptation)


def hand(cards, total, **flags):
    """`cards` is like "KS 5H? --": a question mark for an uncertain place, dashes for an unread card."""
    words = enumerate(cards.split())
    views = [CardView(None if word[0] == "-" else word[:2], not word.endswith("?"), 80.0 + n) for n, word in words]
    return HandView(views, total, **flags)


def box(number, *hands, chips=2500, insurance=0, wager=2500, **more):
    return BoxView(number, chips, insurance, wager, list(hands), **more)


def view(*boxes, step="playing", dealer=None, **more):
    return TableView(step, 80.0, dealer or hand("AS", 11, soft=True), list(boxes), **more)


def violation(**changes):
    fields = {
        "t": 95.0,
        "round_start": 80.0,
        "code": "payout-wrong",
        "box": 3,
        "amount": -1250,
        "section": "15(1)",
        "rules": RULES,
        "title": "Blackjack underpaid",
        "message": "Box 3 was paid $25 for a blackjack on a $25 wager. $37.50 was due.",
        "remedy": "Pay the difference before the next round.",
    }
    return Violation(**fields | changes)


def corrected(**changes):
    fields = {"t": 98.0, "round_start": 80.0, "code": "payout-wrong", "box": 3, "message": "The payout is now right."}
    return Corrected(**fields | changes)


def unverified(message="The winnings were taken before they could be read."):
    return Unverified(t=90.0, round_start=80.0, reason="payout-unseen", box=5, message=message)


def warning():
    words = {"title": "Cards in new-deck order", "message": "Twelve cards ran in sequence.", "remedy": "Shuffle."}
    return Warned(t=85.0, round_start=80.0, code="unshuffled", **words)


class Desk:
    """A table that journals nothing, and accepts any action but a second word on an alert."""

    def __init__(self, board, journal=None):
        self.board, self.journal, self.actions = board, journal, []

    async def act(self, action, round_start=None):
        if not self.board.reachable:
            raise Refused("The table cannot be reached.")
        if isinstance(action, Resolve) and action.alert not in self.board.alerts.unresolved:
            raise Refused("That alert is resolved already.")
        action.t = 100.0 + len(self.actions)
        self.actions.append(action)
        self.round_named = round_start
        self.board.show_action(action)


def floor_of(*desks):
    floor = Floor()
    for desk in desks:
        floor.add(desk)
    return floor


def recorded_desk(folder):
    """A table with the journal of a simulated shift, and that shift's alerts on its board."""
    (folder / "shift.jsonl").write_text(trace_text(rounds=14))
    pitwatch("check", folder / "shift.jsonl", "--journal", folder / "shift.db")
    with open_journal(folder / "shift.db") as journal:
        table = journal.settings_at(0).table
        desk = Desk(Board(table, RULES, False), folder / "shift.db")
        desk.board.show_time(journal.span[1])
        for alert in alerts(journal):
            desk.board.show_finding(alert.finding, id=alert.id, dealer=alert.dealer)
    return desk


def overridden_desk(folder):
    """A round a minute from 20:00: one judged twice, one mispaid, one whose alert was dismissed, and one voided."""
    shift = Shift(folder)
    shift.play()
    shift.find(RoundResult, net={1: -1000}, verified=[])
    shift.play({2: 500})
    shift.note(Resolve, *shift.play({3: 500}), "mistaken", by="Ann", why="A tip")
    shift.start, shift.t = shift.t, shift.t + 10
    shift.note(VoidRound, by="Ann", why="Misdeal")
    shift.find(Unverified, reason="voided", message="It was voided.")
    return Desk(board(), shift.save())


class Served(ExitStack):
    """Serves a floor from another thread, because Playwright holds this one's event loop."""

    def __init__(self, floor, folder, **screen):
        super().__init__()
        self.floor, self.desk = floor, next(iter(floor.desks.values()))
        settings = ScreenSection(**{"port": 0} | screen).resolved(folder)
        self.staff = Staff(Path(settings.staff))
        self.loop = asyncio.new_event_loop()
        self.callback(self.loop.close)
        thread = Thread(target=self.loop.run_forever, daemon=True)
        thread.start()
        self.callback(thread.join)
        self.callback(self.loop.call_soon_threadsafe, self.loop.stop)
        server = serve(floor, settings)
        self.url = self._wait(server.__aenter__())
        self.callback(lambda: self._wait(server.__aexit__(None, None, None)))

    def _wait(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self.loop).result(30)

    def show(self, table=None, **items):
        """`show(view=v)` calls the board's `show_view(v)` on its loop."""
        board = self.floor.desks[table].board if table else self.desk.board
        for name, item in items.items():
            self.loop.call_soon_threadsafe(getattr(board, f"show_{name}"), item)

    def issue(self, kind, role="supervisor", name=None):
        """A link or token for someone who is added if need be, and named after the role by default."""
        name = name or role.title()
        if not self.staff.find(name):
            self.staff.add(Member(name, role, None))
        return self.staff.issue(self.staff.find(name), kind)

    def link(self, role="supervisor", name=None):
        return f"{self.url}sign-in#{self.issue('link', role, name)}"
