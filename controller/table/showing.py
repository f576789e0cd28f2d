"""Puts what a journal holds on a board."""

from controller.journal.history import Alert
from controller.journal.records import Entry
from controller.pit.board import Board


def show_entry(board: Board, entry: Entry) -> None:
    board.show_finding(entry.finding, id=entry.id, dealer=entry.dealer)


def show_past(board: Board, alerts: list[Alert], recent: list[Entry]) -> None:
    for alert in alerts:
        board.show_finding(alert.finding, id=alert.id, dealer=alert.dealer)
        if alert.acknowledged:
            board.show_action(alert.acknowledged)
        if alert.corrected:
            show_entry(board, alert.corrected)
    for entry in recent:
        show_entry(board, entry)
