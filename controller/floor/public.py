"""What a casino's own systems may hear. Only listed fields pass, and none of them can name a card."""

from typing import Any

import msgspec

from controller.journal.records import Entry
from controller.pit.board import Board
from controller.trace.lines import Action

_OF_FINDINGS = {"kind", "t", "round_start", "code", "reason", "box", "amount", "section", "rules", "title", "remedy"}
_OF_RESULTS = {"net", "verified"}
_OF_ACTIONS = {"type", "t", "by", "alert", "outcome", "dealer", "min", "max", "uid", "flag"}


def announcement(board: Board, seq: int, told: Entry | Action) -> tuple[str, dict[str, Any]]:
    """The last level of its topic, and its message."""
    if isinstance(told, Entry):
        fields = _only(_OF_FINDINGS | _OF_RESULTS, told.finding) | {"dealer": told.dealer}
        return "findings", fields | _heading(board, seq, told.finding.t)
    return "actions", _only(_OF_ACTIONS, told) | _heading(board, seq, told.t)


def _only(names: set[str], whole: object) -> dict[str, Any]:
    return {name: value for name, value in msgspec.to_builtins(whole).items() if name in names}


def _heading(board: Board, seq: int, t: float) -> dict[str, Any]:
    return {"table": board.id, "id": seq, "time": board.clocks.wall(t)}
