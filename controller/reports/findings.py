"""The readable report of `pitwatch check`."""

import textwrap
from collections import Counter

import click

from controller.judge.findings import Corrected, Finding, RoundResult, Unverified, Violation, Warned
from controller.rules.describe import citation
from controller.rules.payouts import dollars
from controller.rules.ruleset import RuleSet
from controller.text import WIDTH, plain
from controller.trace.lines import Table

INDENT = " " * 10


class Report:
    def __init__(self, table: Table, rules: RuleSet, verbose: bool) -> None:
        self._table = table
        self._rules = rules
        self._verbose = verbose
        self._violations: Counter[str] = Counter()
        self._doubts: Counter[str] = Counter()
        self._rounds = self._results = self._verified = self._overpaid = self._underpaid = 0
        self._latest_round: float | None = None

    def heading(self) -> str:
        table = self._table
        return (
            plain(f"Table {table.id}, from {table.clock(table.t):%Y-%m-%d %H:%M:%S %z}, {table.fit_out} fit-out")
            + f"\n{plain(self._rules.label)}\n"
        )

    def add(self, finding: Finding) -> str | None:
        """Counts a finding, and gives its entry if it has one."""
        start = finding.round_start
        if start is not None and (self._latest_round is None or start > self._latest_round):
            self._rounds, self._latest_round = self._rounds + 1, start
        match finding:
            case Violation():
                return self._violation(finding)
            case Warned():
                return self._entry(finding, f"WARNING: {finding.title}", "yellow", finding.message, finding.remedy)
            case Corrected():
                return self._entry(finding, f"Corrected: {finding.code}", "green", finding.message)
            case Unverified():
                self._doubts[finding.reason] += 1
                return self._entry(finding, "Unverified", "cyan", finding.message) if self._verbose else None
            case RoundResult():
                self._results += len(finding.net)
                self._verified += len(finding.verified)
        return None

    def summary(self) -> str:
        lines = [
            f"Rounds: {self._rounds:,}. Box results: {self._results:,}, {self._verified:,} of them seen settled.",
            f"Violations: {self._violations.total():,}",
            *_tally(self._violations),
        ]
        if self._overpaid or self._underpaid:
            lines.append(f"Overpaid: {dollars(self._overpaid)}. Underpaid: {dollars(self._underpaid)}.")
        hint = " (-v lists them)" if self._doubts and not self._verbose else ""
        return "\n".join(
            [*lines, f"Unverified, and nobody's fault: {self._doubts.total():,}{hint}", *_tally(self._doubts)]
        )

    def _violation(self, violation: Violation) -> str:
        self._violations[violation.code] += 1
        self._overpaid += max(violation.amount or 0, 0)
        self._underpaid -= min(violation.amount or 0, 0)
        title = f"{violation.title}, box {violation.box}" if violation.box else violation.title
        reference = "; ".join(filter(None, (violation.code, citation(violation.section))))
        remedy = f"House remedy: {violation.remedy}"
        return self._entry(violation, f"VIOLATION: {title} ({reference})", "red", violation.message, remedy)

    def _entry(self, finding: Finding, title: str, colour: str, *paragraphs: str) -> str:
        clock, start = self._table.clock, finding.round_start
        where = "" if start is None else f", in the round of {clock(start):%H:%M:%S}"
        body = (
            textwrap.fill(plain(text), WIDTH, initial_indent=INDENT, subsequent_indent=INDENT) for text in paragraphs
        )
        heading = f"{clock(finding.t):%H:%M:%S}  {click.style(plain(title), fg=colour, bold=True)}{where}"
        return "\n".join([heading, *body, ""])


def _tally(counts: Counter[str]) -> list[str]:
    return [f"{count:8,}  {name}" for name, count in counts.most_common()]
