"""The delays in a recording. What never happened counts as infinitely late."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from math import inf

from hil.acts import Stack
from hil.benchmarks.recording import Recording
from hil.emulators.chip_reader import visit_seconds
from hil.product import Event
from hil.simulation import Round

SAME_ROUND = 1.0  # seconds between the first card and the `round_start` of a finding about its round
ROUNDING = 0.001  # of a trace's times
# Not `swept`, which counts only once its contact has settled.
SENDERS = {"card": "shoe", "read": "reader", "landed": "pins"}


def payouts(played: Round) -> Iterator[tuple[int, Stack]]:
    """Each winning box, with the last stack of the round that raised its value."""
    for box in (box for box, net in played.net.items() if net > 0):
        stacks = [act for act in played.acts if isinstance(act, Stack) and act.spot == f"{box}.bet"]
        for before, stack in reversed(list(pairwise([None, *stacks]))):
            if stack and stack.t > played.start and (before is None or _value(stack) > _value(before)):
                yield box, stack
                break


def _value(stack: Stack) -> int:
    return sum(cents or 0 for cents in stack.chips.values())


def confirmation_delays(recording: Recording) -> Iterator[float]:
    """From each payout being placed to the end of the second complete read in a row that shows it."""
    for played in recording.rounds:
        lines = [line for line in recording.trace if played.start < line["t"] < played.swept + 10]
        for _, stack in payouts(played):
            reads = [line for line in lines if line.get("spot") == stack.spot and line["t"] > stack.t]
            agreed = (last["t"] for first, last in pairwise(reads) if _shows(first, stack) and _shows(last, stack))
            yield next(agreed, inf) - stack.t


def _shows(read: Event, stack: Stack) -> bool:
    return not read.get("partial") and read["chips"].keys() == stack.chips.keys()


def confirmation_floors(recording: Recording) -> Iterator[float]:
    """What two reads of each payout take by themselves."""
    return (_two_reads(stack) for played in recording.rounds for _, stack in payouts(played))


def _two_reads(stack: Stack) -> float:
    return 2 * visit_seconds(len(stack.chips))


def verifications(recording: Recording, readable_only: bool = False) -> Iterator[bool]:
    """For each payout, whether the round's result lists its box. A readable one stayed for the time of two reads."""
    for played in recording.rounds:
        results = [each for each in recording.logged if each.get("kind") == "round" and _is_about(each, played)]
        for box, stack in payouts(played):
            if not readable_only or _stays(stack, played) >= _two_reads(stack):
                yield any(box in result["verified"] for result in results)


def _stays(stack: Stack, played: Round) -> float:
    changes = (act.t for act in played.acts if isinstance(act, Stack) and act.spot == stack.spot and act.t > stack.t)
    return next(changes, inf) - stack.t


def alert_delays(recording: Recording) -> Iterator[float]:
    """From each mistake to its alert reaching the screen."""
    for played in recording.rounds:
        if mistake := played.mistake:
            named = (
                at for at, each in recording.pushed if each.get("code") in mistake.codes and _is_about(each, played)
            )
            yield next(named, inf) - mistake.t


def _is_about(finding: Event, played: Round) -> bool:
    return finding.get("round_start") is not None and abs(finding["round_start"] - played.start) < SAME_ROUND


def own_delays(recording: Recording) -> Iterator[float]:
    """From the last byte or edge of the line on which a finding was made to that finding reaching the screen."""
    senders = {line["t"]: SENDERS.get(line["type"]) for line in recording.trace}
    for arrived, finding in recording.pushed:
        if sender := senders.get(finding["t"]):
            moments = recording.sent[sender]
            yield arrived - moments[bisect_right(moments, finding["t"] + ROUNDING) - 1]
