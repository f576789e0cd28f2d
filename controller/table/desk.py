"""Takes staff actions at the table. Nothing awaits between the check and the record, so a race has one winner."""

from collections import deque
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from controller.errors import InputError
from controller.journal.history import alert_numbered
from controller.journal.reader import open_journal
from controller.judge.view import TableView
from controller.pit.board import Board
from controller.pit.floor import MOVED_ON, NO_ROUND, Refused
from controller.registers.cells import parse_uid
from controller.rules.payouts import dollars
from controller.table.keeper import Keeper
from controller.table.service import TableService
from controller.trace.lines import (
    SAME_INSTANT,
    Acknowledge,
    Action,
    CardEntered,
    CloseTable,
    DealerChange,
    FlagChip,
    Limits,
    OneMoreRound,
    OpenTable,
    Resolve,
    VoidRound,
)

AT_ONCE = 3.0  # seconds within which a supervisor cannot have seen what another did
LONGEST_TEXTS = {"by": 100, "dealer": 100, "flag": 100, "why": 1000}
# A buzzer must be silenced, and a new dealer's burn not taken for a deal. Nothing is overridden off the record.
TAKEN_UNRECORDED = (Acknowledge, DealerChange)


class TableDesk:
    def __init__(self, service: TableService, keeper: Keeper, board: Board, clock: Callable[[], float]) -> None:
        self.board = board
        self.journal: Path | None = keeper.path
        self._service, self._keeper, self._clock = service, keeper, clock
        self._standing = keeper.recorder.standing
        self._taken: deque[Action] = deque(maxlen=100)

    @property
    def unrecorded(self) -> list[Acknowledge]:
        """The latest acknowledgements, for as long as the journal cannot tell the pit of them."""
        return [] if self._keeper.recording else [each for each in self._taken if isinstance(each, Acknowledge)]

    async def act(self, action: Action, round_start: float | None = None) -> None:
        self.take(action, round_start)

    def take(self, action: Action, round_start: float | None = None) -> None:
        action, view = replace(_tidied(action), t=self._clock()), self._service.judge.view()
        needs_record = not isinstance(action, TAKEN_UNRECORDED)
        if needs_record and not self._keeper.recording:
            raise Refused(
                "The table cannot write its journal, so this was not done. Note it on paper, and call a technician."
                " You can still acknowledge alerts and change the dealer."
            )
        if round_start not in (None, view.round_start):
            raise Refused(MOVED_ON)
        if objection := self._objection(action, view) or self._rival(action):
            raise Refused(objection)
        self._taken.append(action)
        self._service.accept(action)
        if not self._keeper.recording:
            self._service.on_change()
            if needs_record:
                raise Refused("The table took this, but then could not write its journal. Call a technician.")

    def _objection(self, action: Action, view: TableView) -> str | None:
        match action:
            case Acknowledge() | Resolve():
                return self._to_alert(action)
            case CardEntered() if not any(abs(t - action.drawn) < SAME_INSTANT for t in self._service.cards):
                return "No recent card left the shoe at that time."
            case VoidRound() if view.round_start is None or not self._dealt_since_void():
                return NO_ROUND
            case OneMoreRound() if not view.shuffle_due:
                return "No shuffle is due, so play goes on without a direction."
            case DealerChange() if action.dealer == view.dealer_name:
                return f"{action.dealer or 'Nobody'} has the table already."
            case Limits():
                return self._to_limits(action)
            case OpenTable() if not self._standing.closed:
                return "The table is open already."
            case CloseTable() if closed := self._standing.closed:
                return f"{closed.by} has closed the table already."
            case FlagChip():
                return self._to_flag(action)
        return None

    def _to_alert(self, action: Acknowledge | Resolve) -> str | None:
        if not self._keeper.recording:
            waiting = self.board.alerts.is_open(action.alert)
            return None if waiting else f"This table has no alert {action.alert} that waits to be acknowledged."
        try:
            with open_journal(self._keeper.path) as journal:
                alert = alert_numbered(journal, action.alert)
        except InputError as error:
            return f"The table cannot read its journal: {error}"
        if alert is None:
            return f"This table has no alert {action.alert}."
        if alert.resolved:
            return f"{alert.resolved.by} has resolved this already, as {alert.resolved.outcome}."
        if alert.acknowledged and isinstance(action, Acknowledge):
            return f"{alert.acknowledged.by} has acknowledged this already."
        return None

    def _dealt_since_void(self) -> bool:
        voided = max((each.t for each in self._taken if isinstance(each, VoidRound)), default=0.0)
        return max(self._service.cards, default=0.0) > voided

    def _to_limits(self, limits: Limits) -> str | None:
        table = self._standing.table()
        # As dollars sent for cents would be, which would put every wager over the limit.
        if limits.max < table.smallest_chip or limits.min < min(table.smallest_chip, table.min):
            asked = f"{dollars(limits.min)} to {dollars(limits.max)}"
            return f"Limits of {asked} go below the smallest chip, {dollars(table.smallest_chip)}."
        return "Those are the limits already." if (limits.min, limits.max) == (table.min, table.max) else None

    def _to_flag(self, action: FlagChip) -> str | None:
        if flagged := self._standing.flags.get(action.uid):
            return f"{flagged.by} has flagged that chip already." if flagged.flag == action.flag else None
        return None if action.flag else "Nobody flagged that chip at this table. Lift a register's flag in its file."

    def _rival(self, action: Action) -> str | None:
        for earlier in reversed(self._taken):
            if action.t - earlier.t < AT_ONCE and earlier.by != action.by and _subject(earlier) == _subject(action):
                return f"{earlier.by} did that a moment before you. Look at the table again."
        return None


def _subject(action: Action) -> tuple[object, ...]:
    return type(action), *(getattr(action, name, None) for name in ("alert", "drawn", "uid"))


def _tidied(action: Action) -> Action:
    if not action.by.strip():
        raise Refused("An action needs the name of whoever takes it.")
    for name, most in LONGEST_TEXTS.items():
        if len(getattr(action, name, "")) > most:
            raise Refused(f"`{name}` may be at most {most} characters long.")
    if not isinstance(action, FlagChip):
        return action
    try:
        return replace(action, uid=f"{parse_uid(action.uid):016X}", flag=action.flag.strip())
    except ValueError as error:
        raise Refused(f"The chip cannot be flagged: {error}.") from error
