"""A round's story in words, for a terminal."""

import textwrap
from collections.abc import Iterator
from datetime import datetime

import msgspec

from controller.journal.records import kind_of
from controller.journal.story import CardStep, EventStep, FindingStep, Seat, Settlement, StackStep, Step, Story
from controller.judge.findings import Corrected, Violation, Warned
from controller.rules.describe import citation
from controller.rules.payouts import dollars
from controller.text import WIDTH, plain
from controller.trace.lines import Gap, Line
from drivers.observations import CutCard, DeviceStatus, Shuffle, Swept

INDENT = " " * 18
_SIGNALS = {Swept: "The layout was swept.", Shuffle: "A shuffled stack went in.", CutCard: "The cutting card came out."}


def in_words(story: Story) -> Iterator[str]:
    dealer = f", dealer {story.dealer}" if story.dealer else ""
    yield plain(f"Table {story.table}, the round of {story.time:%Y-%m-%d %H:%M:%S %z}{dealer}")
    yield plain(story.rules) + "\n"
    for number, step in enumerate(story.steps, 1):
        first, *rest = map(plain, step_words(step))
        yield textwrap.fill(f"{number:3}  {_clock(step.time)}   {first}", WIDTH, subsequent_indent=INDENT)
        yield from (textwrap.fill(text, WIDTH, initial_indent=INDENT, subsequent_indent=INDENT) for text in rest)
    yield ""
    yield from map(settlement_words, story.settlements)


def step_words(step: Step) -> list[str]:
    match step:
        case CardStep():
            return [_card(step)]
        case StackStep():
            return [_stack(step)]
        case EventStep():
            return [_event(step.line)]
    return _finding(step)


def _card(step: CardStep) -> str:
    face = "A card, withheld until the shuffle," if step.withheld else step.card or "An unread card"
    if not step.seats:
        return f"{face} left the shoe. Where it went is not known."
    how = "sensed" if step.sensed else "deduced" if len(step.seats) == 1 else "the evidence leaves it open"
    return f"{face} to {' or '.join(map(_seat, step.seats))} ({how})"


def _seat(seat: Seat) -> str:
    return "the dealer" if seat == "dealer" else f"box {seat}"


def _stack(step: StackStep) -> str:
    spot = f"Box {step.box}" + (" insurance" if step.spot.endswith("insurance") else "")
    if step.chips is None:
        return f"{spot}: not being read"
    total = dollars(sum((value or 0) * count for value, count in step.chips))
    chips = ", ".join(f"{count} x {'unregistered' if v is None else dollars(v)}" for v, count in step.chips)
    return f"{spot}: {f'{total} ({chips})' if chips else 'empty'}, first read at {_clock(step.first_read)}"


def _event(line: Line) -> str:
    if isinstance(line, DeviceStatus):
        return f"The {line.device} is working." if line.ok else f"Fault on the {line.device}: {line.problem}"
    if isinstance(line, Gap):
        return f"The controller is back, after {line.t - line.since:,.1f} s unwatched."
    if type(line) in _SIGNALS:
        return _SIGNALS[type(line)]
    fields = ((name, value) for name, value in msgspec.structs.asdict(line).items() if value and name != "t")
    said = ", ".join(f"{name} {dollars(value) if name in ('min', 'max') else value}" for name, value in fields)
    return f"Staff: {kind_of(type(line)).replace('_', ' ')}" + (f" ({said})" if said else "")


def _finding(step: FindingStep) -> list[str]:
    finding, message = step.entry.finding, getattr(step.entry.finding, "message", "")
    details = [message, f"Evidence: steps {_runs([place + 1 for place in step.evidence])}."]
    if resolved := step.resolved:
        why = f": {resolved.why}" if resolved.why else "."
        details.append(f"Resolved as {resolved.outcome} by {resolved.by or 'a supervisor'}{why}")
    if isinstance(finding, Violation):
        cited = "; ".join(filter(None, (finding.code, citation(finding.section))))
        return [f"VIOLATION {step.entry.id}: {finding.title} ({cited})", *details]
    if isinstance(finding, Warned):
        return [f"WARNING {step.entry.id}: {finding.title}", *details]
    return [f"{'Corrected' if isinstance(finding, Corrected) else 'Unverified'}: {message}"]


def _runs(numbers: list[int]) -> str:
    starts = [n for n in numbers if n - 1 not in numbers]
    ends = [n for n in numbers if n + 1 not in numbers]
    return ", ".join(f"{a}" if a == b else f"{a}-{b}" for a, b in zip(starts, ends, strict=True))


def settlement_words(box: Settlement) -> str:
    wager = dollars(box.wager) if box.wager else "not established"
    due = "open" if box.due is None else _net(box.due)
    paid = "not verified" if box.paid is None else _net(box.paid) + (", then put right" if box.corrected else "")
    return f"Box {box.box}: wager {wager}. Due: {due}. Settled: {paid}."


def _net(cents: int) -> str:
    return f"{'wins' if cents > 0 else 'loses'} {dollars(abs(cents))}" if cents else "stand-off"


def _clock(time: datetime) -> str:
    return f"{time:%H:%M:%S}.{time.microsecond // 100_000}"
