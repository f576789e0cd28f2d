"""Compares what the controller said with what a scenario expects."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from hil.product import Event
from hil.scenario.model import Expectation

Outcome = dict[str, Any]
HARDWARE_KINDS = ("fault", "recovery", "lamp")


@dataclass
class Verdict:
    missing: list[str] = field(default_factory=list)
    unexpected: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    skipped: str = ""

    @property
    def failures(self) -> list[str]:
        return self.missing + self.unexpected


def compare(expectations: list[Expectation], events: Iterable[Event], unchecked: tuple[str, ...] = ()) -> Verdict:
    """Each expectation takes one outcome. Those whose kind is `unchecked` cannot be seen in this mode, and say so."""
    verdict, spare = Verdict(), list(outcomes(events))
    unmet = []
    for expected in sorted(expectations, key=lambda each: -len(each.outcome)):  # the most particular choose first
        if expected.outcome["kind"] in unchecked:
            verdict.notes.append(f"line {expected.line} is not checked in this mode: {expected.text}")
        elif found := next((outcome for outcome in spare if _fits(expected.outcome, outcome)), None):
            spare.remove(found)
        else:
            unmet.append(expected)
    verdict.missing = [_describe_miss(expected, spare) for expected in sorted(unmet, key=lambda each: each.line)]
    _weigh_spare(spare, expectations, verdict)
    return verdict


def _weigh_spare(spare: list[Outcome], expectations: list[Expectation], verdict: Verdict) -> None:
    """An alert fails the scenario. So does a device that nobody expected to fail, unless it came back."""
    for outcome in spare:
        if outcome["kind"] == "alert":
            verdict.unexpected.append(f"unexpected {_describe_alert(outcome)}")
        elif outcome["kind"] == "fault" and not any(_fits(each.outcome, outcome) for each in expectations):
            said = f"unexpected fault on {outcome['device']}: {outcome.get('problem', '')}"
            (verdict.notes if outcome["cleared"] else verdict.unexpected).append(said)


def outcomes(events: Iterable[Event]) -> Iterator[Outcome]:
    """The events in the terms that expectations use. A fault's `cleared` is final only once all have been read."""
    failing: dict[str, Outcome] = {}
    for event in events:
        if "device" in event:
            yield from _device_outcomes(event, failing)
        elif event["kind"] == "round":
            yield from ({"kind": "result", "box": int(box), "net": net} for box, net in event["net"].items())
        elif event["kind"] in ("violation", "warning"):
            yield event | {"kind": "alert"}
        else:
            yield event


def _device_outcomes(event: Event, failing: dict[str, Outcome]) -> Iterator[Outcome]:
    name = event["device"]
    if not event["ok"]:
        fault = event | {"kind": "fault", "cleared": False}
        if name in failing:  # still the same fault, with more to say
            failing[name]["sources"] = [*failing[name].get("sources", ()), *event.get("sources", ())]
        else:
            failing[name] = fault
            yield fault
    elif ended := failing.pop(name, None):
        ended["cleared"] = True
        yield ended | {"kind": "recovery"}


def _fits(wanted: Outcome, outcome: Outcome) -> bool:
    if wanted.get("device") in outcome.get("sources", ()):
        outcome = outcome | {"device": wanted["device"]}
    return wanted.items() <= outcome.items()


def _describe_miss(expected: Expectation, spare: list[Outcome]) -> str:
    same_box = {"kind": "result", "box": expected.outcome.get("box")}
    results = [outcome for outcome in spare if expected.outcome["kind"] == "result" and _fits(same_box, outcome)]
    instead = "".join(f" (it was due {_dollars(result['net'])})" for result in results[:1])
    return f"line {expected.line} did not happen: {expected.text}{instead}"


def _describe_alert(alert: Outcome) -> str:
    box = f" on box {alert['box']}" if alert.get("box") else ""
    amount = f" ({_dollars(alert['amount'])})" if alert.get("amount") else ""
    return f"{alert['code']}{box}{amount}: {alert['message']}"


def _dollars(cents: int) -> str:
    return f"{'-' if cents < 0 else '+'}${abs(cents) / 100:,.2f}"
