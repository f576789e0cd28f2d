"""Made-up tables, views and findings, and a server for them on its own thread."""

import asyncio
from contextlib import ExitStack
from datetime import datetime, timedelta, timezone
from threading import Thread

from controller.judge.findings import Corrected, Unverified, Violation, Warned
from controller.judge.view import BoxView, CardView, HandView, TableView
from controller.pit.board import Board
from controller.pit.server import serve
from controller.trace.lines import Table

RULES = "Queensland Schedule 2"


def board(*, started=None, boxes=7, name="BJ01", rules=RULES, adaptation=False):
    started = started or (datetime.now(timezone(timedelta(hours=10))) - timedelta(seconds=100)).isoformat()
    limits = {"min": 1000, "max": 50000, "smallest_chip": 250}
    table = Table(t=0, id=name, started=started, rules="qld-schedule-2", fit_out="full", boxes=boxes, decks=6, **limits)
    return Board(table, rules, adaptation)


def hand(cards, total, **flags):
    """`cards` is like "KS 5H? --": a question mark for an uncertain place, dashes for an unread card."""
    views = [CardView(None if word[0] == "-" else word[:2], not word.endswith("?")) for word in cards.split()]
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


class Served(ExitStack):
    """Serves a board from another thread, because Playwright holds this one's event loop."""

    def __init__(self, board, port=0):
        super().__init__()
        self.board = board
        self.loop = asyncio.new_event_loop()
        self.callback(self.loop.close)
        thread = Thread(target=self.loop.run_forever, daemon=True)
        thread.start()
        self.callback(thread.join)
        self.callback(self.loop.call_soon_threadsafe, self.loop.stop)
        server = serve(board, port)
        self.url = self._wait(server.__aenter__())
        self.callback(lambda: self._wait(server.__aexit__(None, None, None)))

    def _wait(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self.loop).result(30)

    def show(self, **items):
        """`show(view=v)` calls the board's `show_view(v)` on its loop."""
        for name, item in items.items():
            self.loop.call_soon_threadsafe(getattr(self.board, f"show_{name}"), item)
