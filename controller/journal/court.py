"""Keeps a judge sitting through changes of settings. Live play, recovery and `pitwatch check` all go through it."""

from collections.abc import Sequence
from math import inf

from controller.judge.findings import Finding
from controller.judge.judge import NOTHING, Judge
from controller.judge.wording import unverified
from controller.trace.lines import DealerChange, LeadIn, Line, Settings


class Court:
    def __init__(self, settings: Settings) -> None:
        self._silent_until = -inf
        self._seat(settings)

    def observe(self, line: Line) -> Sequence[Finding]:
        findings: Sequence[Finding] = NOTHING
        if type(line) is Settings:
            findings = self._change(line)
        elif type(line) is LeadIn:
            self._silent_until = max(self._silent_until, line.until)
        else:
            findings = self.judge.observe(line)
        return findings if line.t >= self._silent_until else NOTHING

    def _seat(self, settings: Settings) -> None:
        self.settings = settings
        self.judge = Judge(settings.table, settings.rule_set, settings.remedies)

    def _change(self, settings: Settings) -> Sequence[Finding]:
        abandoned, dealer = self.judge.open_round, self.judge.view().dealer_name
        self._seat(settings)
        self.judge.observe(DealerChange(settings.t, dealer))
        return NOTHING if abandoned is None else [unverified(settings.t, abandoned, "card-missed")]
