"""The readable report of `pitwatch check`."""

import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from math import inf

import click

from controller.journal.timeline import wall_at
from controller.judge.findings import Corrected, Finding, RoundResult, Unverified, Violation, Warned
from controller.rules.describe import citation
from controller.rules.payouts import dollars
from controller.text import WIDTH, plain
from controller.trace.lines import Clock, LeadIn, Line, Settings, Table

INDENT = " " * 10


class Report:
    def __init__(self, header: Table, settings: Settings, verbose: bool) -> None:
        self._settings = settings
        self._verbose = verbose
        self._clock = Clock(header.t, header.clock(header.t))
        self._heading_due: float | None = header.t  # it waits, since a lead-in may yet put off the start
        self._day: date | None = None
        self._violations: Counter[str] = Counter()
        self._doubts: Counter[str] = Counter()
        self._results: dict[float | None, tuple[int, int]] = {}  # a round that is judged again replaces its own
        self._rounds = self._overpaid = self._underpaid = 0
        self._latest_round = -inf

    def hear(self, line: Line, findings: Sequence[Finding]) -> Iterator[str]:
        """What there is to say after a line. A read with no findings may be left out."""
        if isinstance(line, LeadIn):
            self._heading_due = max(self._heading_due or line.t, line.until)
        elif self._heading_due is not None and (findings or line.t > self._heading_due):
            yield self._heading(self._heading_due)
        yield from filter(None, map(self._add, findings))
        if isinstance(line, Clock):
            self._clock = line
        elif isinstance(line, Settings):
            self._settings = line
            if self._heading_due is None:
                yield self._heading(line.t)

    def _heading(self, t: float) -> str:
        table, since = self._settings.table, wall_at(self._clock, t)
        self._heading_due, self._day = None, since.date()
        title = f"Table {table.id}, from {since:%Y-%m-%d %H:%M:%S %z}, {table.fit_out} fit-out"
        return f"{plain(title)}\n{plain(self._settings.rule_set.label)}\n"

    def _add(self, finding: Finding) -> str | None:
        """Counts a finding, and gives its entry if it has one."""
        start = finding.round_start
        if start is not None and start > self._latest_round:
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
                self._results[start] = len(finding.net), len(finding.verified)
        return None

    def summary(self) -> str:
        results, verified = map(sum, zip((0, 0), *self._results.values(), strict=True))
        lines = [
            *([] if self._heading_due is None else [self._heading(self._heading_due)]),
            f"Rounds: {self._rounds:,}. Box results: {results:,}, {verified:,} of them seen settled.",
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
        time, start = wall_at(self._clock, finding.t), finding.round_start
        where = "" if start is None else f", in the round of {wall_at(self._clock, start):%H:%M:%S}"
        new_day, self._day = [f"{time:%A %Y-%m-%d}", ""] if time.date() != self._day else [], time.date()
        body = (
            textwrap.fill(plain(text), WIDTH, initial_indent=INDENT, subsequent_indent=INDENT) for text in paragraphs
        )
        heading = f"{time:%H:%M:%S}  {click.style(plain(title), fg=colour, bold=True)}{where}"
        return "\n".join([*new_day, heading, *body, ""])


def _tally(counts: Counter[str]) -> list[str]:
    return [f"{count:8,}  {name}" for name, count in counts.most_common()]
