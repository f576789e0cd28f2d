"""What staff did that changed a round, an alert or the table's terms."""

from collections.abc import Iterator

from controller.journal.history import actions
from controller.journal.reader import Journal
from controller.judge.findings import Violation, Warned
from controller.reports.summary import Override
from controller.rules.payouts import dollars
from controller.trace.lines import (
    NO_ALERT,
    Action,
    CardEntered,
    CloseTable,
    FlagChip,
    Limits,
    OneMoreRound,
    OpenTable,
    Resolve,
    VoidRound,
)

_SIMPLE: dict[type[Action], str] = {
    OneMoreRound: "Directed one more round after the cutting card",
    VoidRound: "Voided the round",
    OpenTable: "Opened the table",
    CloseTable: "Closed the table",
}


def overrides(journal: Journal, table: str, since: float, until: float) -> Iterator[Override]:
    for action in actions(journal, since, until):
        if what := _describe(action, journal):
            yield Override(journal.timeline.wall(action.t), table, action.by, what, action.why)


def _describe(action: Action, journal: Journal) -> str | None:
    match action:
        case Resolve():
            return f"Resolved as {action.outcome}: {_alert(journal, action.alert)}"
        case CardEntered():  # never its face, for it may be a burnt card of the shoe in play
            return f"Entered the card drawn at {journal.timeline.wall(action.drawn):%H:%M:%S}"
        case Limits():
            return f"Set the limits at {dollars(action.min)} to {dollars(action.max)}"
        case FlagChip(flag=""):
            return f"Lifted the flag on chip {action.uid}"
        case FlagChip():
            return f"Flagged chip {action.uid}: {action.flag}"
    return _SIMPLE.get(type(action))


def _alert(journal: Journal, number: int) -> str:
    """It may be from before the period, or have been pruned."""
    if not (entry := journal.alert(number)):
        return "an alert that is not in this journal" if number == NO_ALERT else f"alert {number}"
    finding = entry.finding
    assert isinstance(finding, Violation | Warned)
    box = f", box {finding.box}" if isinstance(finding, Violation) and finding.box else ""
    return f"{finding.title}{box}, at {journal.timeline.wall(finding.t):%Y-%m-%d %H:%M:%S}"
