"""One round, step by step, with the table as it stood at each. It never holds a card that may have been burnt."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from math import inf
from typing import Literal

from msgspec import Struct, field

from controller.journal.court import Court
from controller.journal.history import PlayedRound, alerts_filed_at, round_after
from controller.journal.reader import Journal
from controller.journal.records import Entry
from controller.journal.replay import replay
from controller.judge.findings import Corrected, Violation
from controller.judge.judge import Judge
from controller.judge.readings import DEALER, Drawn
from controller.judge.timing import AFTER_SWEEP
from controller.judge.view import TableView
from controller.trace.lines import Clock, LeadIn, Line, Resolve, Settings
from drivers.observations import Card, Landed, Read, Shuffle, Swept

LONGEST_REST = 300.0  # seconds

Seat = int | Literal["dealer"]


class _Step(Struct, tag_field="step", kw_only=True):
    t: float
    time: datetime  # the table's local time
    view: TableView


class CardStep(_Step, tag="card", kw_only=True):
    card: str | None = None  # none if it was unread or is withheld
    withheld: bool = False  # it may have been burnt, and its shoe is still in play
    seats: list[Seat] = field(default_factory=list)  # several if the evidence leaves it open; none if nothing fits
    sensed: bool = False


class StackStep(_Step, tag="stack", kw_only=True):
    spot: str
    box: int
    first_read: datetime
    chips: list[tuple[int | None, int]] | None  # each value in cents and how many; none if the antenna was not read


class EventStep(_Step, tag="event", kw_only=True):
    line: Line  # a signal, a device's health, a gap or a staff action


class FindingStep(_Step, tag="finding", kw_only=True):
    entry: Entry
    evidence: list[int] = field(default_factory=list)  # places in `steps`
    resolved: Resolve | None = None  # a supervisor's word on an alert, however much later


Step = CardStep | StackStep | EventStep | FindingStep


class Settlement(Struct):
    box: int
    wager: int | None
    due: int | None  # the net result; none where the evidence leaves it open
    paid: int | None  # the net result as the dealer settled it; none where that was not seen
    corrected: bool


class Story(Struct):
    table: str
    rules: str
    dealer: str
    start: float
    time: datetime
    steps: list[Step]
    settlements: list[Settlement]


def tell(journal: Journal, played: PlayedRound) -> Story:
    """The cards and stacks are followed afresh. The findings are those that were made at the time."""
    settings, lines = replay(journal, played.start, round_after(journal, played.start + 1e-5, default=inf))
    court, witness = Court(settings), _Witness(journal, played)
    for line in _until_over(lines, played):
        if line.t >= played.start and not witness.steps:
            witness.see_stakes(court.judge)
        court.observe(line)
        if line.t >= played.start:
            witness.see(line, court.judge)
    steps = witness.finish(shoe_in_play=not any(journal.filed(Shuffle, since=witness.last_card)))
    title, time = court.settings.rule_set.label, journal.timeline.wall(played.start)
    return Story(court.settings.table.id, title, played.dealer, played.start, time, steps, _settle(played, steps))


def _until_over(lines: Iterator[Line], played: PlayedRound) -> Iterator[Line]:
    """A round that the judge gave up is still told to its end, since that is the kind that gets disputed."""
    over = played.end + (AFTER_SWEEP if played.net else LONGEST_REST)
    ended = bool(played.net)
    for line in lines:
        if line.t > over or (ended and line.t > played.end and isinstance(line, Card)):
            return
        if line.t >= played.end and isinstance(line, Swept | Shuffle):
            over, ended = min(over, line.t + AFTER_SWEEP), True
        yield line


class _Witness:
    def __init__(self, journal: Journal, played: PlayedRound) -> None:
        self.steps: list[Step] = []
        self.last_card = played.start
        self._played, self._wall = played, journal.timeline.wall
        self._cards: dict[float, Drawn] = {}  # those that the judge took for this round's, so none that it saw burnt
        self._seats: dict[float, set[int]] = {}
        self._stacks: dict[str, object] = {}
        self._revision = -1
        self._untold = list(played.entries)
        self._resolved = {alert.id: alert.resolved for alert in alerts_filed_at(journal, played.start)}

    def see_stakes(self, judge: Judge) -> None:
        self._stacks = {name: spot.stack for name, spot in judge.felt.spots.items() if not spot.stack.chips}
        self._see_stacks(self._played.start, judge)

    def see(self, line: Line, judge: Judge) -> None:
        if judge.revision != self._revision:
            self._revision, self._view = judge.revision, judge.view()
            self._follow_cards(judge)
            self._see_stacks(line.t, judge)
        if isinstance(line, Card):
            self.steps.append(CardStep(t=line.t, time=self._wall(line.t), view=self._view))
        elif isinstance(line, Landed) and self.steps and isinstance(self.steps[-1], CardStep):
            self.steps[-1].view = self._view
        elif not isinstance(line, Read | Landed | Clock | LeadIn | Settings):
            self.steps.append(EventStep(t=line.t, time=self._wall(line.t), view=self._view, line=line))
        self._tell_findings(line.t)

    def finish(self, shoe_in_play: bool) -> list[Step]:
        self._tell_findings(inf)
        steps = [step for step in self.steps if not isinstance(step, CardStep) or step.t in self._cards]
        for place, step in enumerate(steps):
            if isinstance(step, CardStep):
                self._place(step, shoe_in_play)
            elif isinstance(step, FindingStep):
                step.resolved = self._resolved.get(step.entry.id)
                step.evidence = [n for n, earlier in enumerate(steps[:place]) if _bears_on(earlier, step.entry)]
        return steps

    def _tell_findings(self, until: float) -> None:
        while self._untold and (t := self._untold[0].finding.t) <= until:
            self.steps.append(FindingStep(t=t, time=self._wall(t), view=self._view, entry=self._untold.pop(0)))

    def _see_stacks(self, t: float, judge: Judge) -> None:
        for name, spot in judge.felt.spots.items():
            if (stack := spot.stack) is not self._stacks.get(name):
                self._stacks[name] = stack
                chips = None if stack.blind else sorted(Counter(stack.chips.values()).items(), key=_largest_first)
                time, first = self._wall(t), self._wall(t if stack.blind else stack.first)
                self.steps.append(
                    StackStep(t=t, time=time, view=judge.view(), spot=name, box=spot.box, first_read=first, chips=chips)
                )

    def _follow_cards(self, judge: Judge) -> None:
        """Later evidence narrows the places, so each card is told with the last that was known of it."""
        for each in judge.recent_rounds:
            if each.start == self._played.start:
                self._cards = {card.t: card for card in each.cards}
                self.last_card = each.cards[-1].t
                if readings := each.search.finishers() or each.search.readings:
                    self._seats = {}
                for reading in readings if len(each.cards) > 1 else ():
                    held = [(box.number, cards) for box in reading.boxes for cards in box.cards]
                    for seat, cards in (*held, (DEALER, reading.dealer.cards)):
                        for card in cards:
                            self._seats.setdefault(card.t, set()).add(seat)

    def _place(self, step: CardStep, shoe_in_play: bool) -> None:
        card = self._cards[step.t]
        seats = self._seats.get(card.t, set()) if card.seat is None else {card.seat}
        step.seats = ["dealer" if seat == DEALER else seat for seat in sorted(seats)]
        step.sensed, step.withheld = card.seat is not None, shoe_in_play and (not seats or card.maybe_burnt)
        step.card = None if step.withheld else card.face


def _largest_first(count: tuple[int | None, int]) -> int:
    return -(count[0] or 0)


def _bears_on(step: Step, entry: Entry) -> bool:
    box = getattr(entry.finding, "box", None)
    if isinstance(step, CardStep):
        return box is None or not step.seats or box in step.seats or "dealer" in step.seats
    return box in (None, step.box) if isinstance(step, StackStep) else isinstance(step, EventStep)


def _settle(played: PlayedRound, steps: list[Step]) -> list[Settlement]:
    views = [step.view for step in steps if step.view.round_start == played.start]
    wagers = {box.box: box.wager for view in views for box in view.boxes if box.wager}
    told = [step for step in steps if isinstance(step, FindingStep)]
    findings = [step.entry.finding for step in told if not (step.resolved and step.resolved.outcome == "mistaken")]
    settlements = []
    for box in sorted({*wagers, *played.net}):
        errors = [each.amount for each in findings if isinstance(each, Violation) and each.box == box and each.amount]
        due = played.net.get(box)
        paid = due + sum(errors) if due is not None and (errors or box in played.verified) else None
        corrected = any(isinstance(each, Corrected) and each.box == box for each in findings)
        settlements.append(Settlement(box, wagers.get(box), due, paid, corrected))
    return settlements
