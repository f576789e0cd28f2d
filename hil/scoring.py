"""Compares findings with the truth about the rounds."""

from bisect import bisect
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from statistics import median

from msgspec import Struct

UNNAMED = "round-inconsistent"


class Finding(Struct):
    kind: str
    t: float = 0.0
    round_start: float | None = None
    code: str | None = None
    box: int | None = None
    amount: int | None = None
    net: dict[int, int] = {}

    def __str__(self) -> str:
        return _describe(str(self.code), self.box, self.amount)


class TrueFault(Struct):
    fault: str
    t: float
    codes: list[str]
    box: int | None = None
    amount: int | None = None

    def named_by(self, alert: Finding) -> bool:
        return alert.code in self.codes and self.box in (None, alert.box) and self.amount in (None, alert.amount)

    def __str__(self) -> str:
        return _describe(self.fault, self.box, self.amount)


class TrueRound(Struct):
    start: float
    swept: float
    net: dict[int, int] = {}
    fault: TrueFault | None = None


def _describe(what: str, box: int | None, amount: int | None) -> str:
    return what + (f" on box {box}" if box else "") + (f" for {amount} cents" if amount else "")


@dataclass
class Score:
    """The counters are keyed by the fault's name."""

    honest_rounds: int = 0
    false_alerts: int = 0
    results_due: int = 0
    results_right: int = 0
    results_wrong: int = 0
    faults: Counter[str] = field(default_factory=Counter)
    caught: Counter[str] = field(default_factory=Counter)
    named: Counter[str] = field(default_factory=Counter)
    misnamed: int = 0
    true_alerts: int = 0
    delays: list[float] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def add_honest(self, truth: TrueRound, alerts: list[Finding], stated: set[tuple[int, int]]) -> None:
        wrong = stated - truth.net.items()
        self.honest_rounds += 1
        self.false_alerts += len(alerts)
        self.results_due += len(truth.net)
        self.results_right += len(stated - wrong)
        self.results_wrong += len(wrong)
        if alerts:
            self._note(truth, "honest play", alerts)
        for box, cents in sorted(wrong):
            self.problems.append(f"round at {truth.start}: box {box} was due {truth.net.get(box)}, not {cents}")

    def add_faulty(self, truth: TrueRound, fault: TrueFault, alerts: list[Finding]) -> None:
        named_at = [alert.t for alert in alerts if fault.named_by(alert)]
        self.faults[fault.fault] += 1
        self.caught[fault.fault] += bool(alerts)
        self.true_alerts += len(alerts)
        if named_at:
            self.named[fault.fault] += 1
            self.delays.append(max(0.0, min(named_at) - fault.t))
        elif any(alert.code != UNNAMED for alert in alerts):
            self.misnamed += 1
        if not named_at or len(alerts) > 1:
            self._note(truth, str(fault), alerts)

    def _note(self, truth: TrueRound, what: str, alerts: list[Finding]) -> None:
        self.problems.append(f"round at {truth.start}: {what} gave {', '.join(map(str, alerts)) or 'no alert'}")

    def figures(self) -> dict[str, float | None]:
        """Counts and shares. A share of nothing is `None`."""
        faults = self.faults.total()
        return {
            "honest_rounds": self.honest_rounds,
            "false_alerts": self.false_alerts,
            "faults": faults,
            "caught": share(self.caught.total(), faults),
            "named": share(self.named.total(), faults),
            "misnamed": share(self.misnamed, faults),
            "alerts_per_catch": share(self.true_alerts, self.caught.total()),
            "median_delay": median(self.delays) if self.delays else None,
            "results_stated": share(self.results_right, self.results_due),
            "results_wrong": self.results_wrong,
        }


def share(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def compare(rounds: list[TrueRound], findings: Iterable[Finding]) -> Score:
    """A finding belongs to the first round swept after its `round_start`."""
    sweeps = [truth.swept for truth in rounds[:-1]]
    by_round: list[list[Finding]] = [[] for _ in rounds]
    for finding in findings:
        by_round[bisect(sweeps, finding.t if finding.round_start is None else finding.round_start)].append(finding)
    score = Score()
    for truth, found in zip(rounds, by_round, strict=True):
        alerts = [finding for finding in found if finding.kind == "violation"]
        if truth.fault:
            score.add_faulty(truth, truth.fault, alerts)
        else:
            stated = {result for finding in found if finding.kind == "round" for result in finding.net.items()}
            score.add_honest(truth, alerts, stated)
    return score
