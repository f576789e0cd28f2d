"""Carries staff's answers through an export. An alert's number holds in one journal only."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from controller.journal.reader import Journal
from controller.journal.records import Entry
from controller.judge.findings import Violation, Warned
from controller.trace.lines import NO_ALERT, About, Answer, Line
from drivers.observations import Read


def spelt_out(journal: Journal, lines: Iterable[Line]) -> Iterator[Line]:
    """The lines as they are exported: each answer says which alert its number means."""
    for line in lines:
        if type(line) is Read or not isinstance(line, Answer):
            yield line
        else:
            entry = journal.alert(line.alert)
            yield replace(line, about=_about(entry) if entry else None)


class Renumbering:
    """Gives the answers in a trace the numbers that their alerts have in a new journal."""

    def __init__(self) -> None:
        self.unmatched = 0
        self._numbers: dict[About, int] = {}

    def note(self, entry: Entry) -> None:
        if about := _about(entry):
            self._numbers[about] = entry.id

    def renumbered(self, line: Line) -> Line:
        if not isinstance(line, Answer):
            return line
        number = self._numbers.get(line.about, NO_ALERT) if line.about else NO_ALERT
        self.unmatched += number == NO_ALERT
        return replace(line, alert=number, about=None)


def _about(entry: Entry) -> About | None:
    finding = entry.finding
    return About(finding.t, finding.message) if isinstance(finding, Violation | Warned) else None
