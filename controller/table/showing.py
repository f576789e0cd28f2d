"""Puts what a journal holds on a board."""

from controller.journal.history import Alert
from controller.journal.records import Entry
from controller.pit.board import Board


def show_entry(board: Board, entry: Entry) -> None:
    board.show_finding(entry.finding, id=entry.id, dealer=entry.dealer)


def show_past(board: Board, alerts: list[Alert], recent: list[Entry]) -> None:
    for alert in alerts:
        # A correction shown by itself would be sought among all the alerts before it.
        fix = alert.corrected
        mended = {"correction": board.as_shown(fix.finding, id=fix.id, dealer=fix.dealer)} if fix else {}
        board.show_finding(alert.finding, id=alert.id, dealer=alert.dealer, **mended)
        if alert.acknowledged:
            board.show_action(alert.acknowledged)
    for entry in recent:
        show_entry(board, entry)
