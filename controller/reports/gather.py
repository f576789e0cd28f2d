"""Gathers one summary from any number of journals."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import zip_longest
from math import isfinite
from pathlib import Path

from controller.errors import InputError
from controller.journal import history
from controller.journal.history import Alert, PlayedRound
from controller.journal.reader import Journal, open_journal
from controller.judge.findings import Unverified, Violation
from controller.reports.activity import activity, hour_of
from controller.reports.covers import Cover, bounds, overlapping_journals, short_journals, unrecorded_lapses
from controller.reports.lapses import recorded_lapses
from controller.reports.leads import Slip, find_leads
from controller.reports.overrides import overrides
from controller.reports.payouts import count, count_round
from controller.reports.period import Period
from controller.reports.summary import Account, Code, Fate, Incident, Lapse, Override, Payouts, Summary
from controller.trace.lines import Settings

LONGEST_PAUSE = 300.0  # seconds between rounds; a longer one is a break, and does not slow the pace


def gather(paths: Iterable[Path], period: Period) -> Summary:
    gathering = Gathering(period)
    for path in paths:
        with open_journal(path) as journal:
            gathering.add(journal)
    return gathering.summary()


class Gathering:
    """Add one journal or more, and then take the summary."""

    def __init__(self, period: Period) -> None:
        self._period = period
        self._covers: list[Cover] = []
        self._rule_sets: set[str] = set()
        self._total = Account()
        self._tables: dict[str, Account] = {}
        self._dealers: defaultdict[str, Account] = defaultdict(Account)
        self._boxes: defaultdict[int, Account] = defaultdict(Account)
        self._rounds_by_hour: Counter[int] = Counter()
        self._violations_by_hour: Counter[int] = Counter()
        self._slips: defaultdict[str, list[Slip]] = defaultdict(list)
        self._payouts = Payouts()
        self._warnings: Counter[str] = Counter()
        self._overrides: list[Override] = []
        self._lapses: list[Lapse] = []
        self._incidents: list[Incident] = []

    def add(self, journal: Journal) -> None:
        since, until = self._period.on(journal.timeline)
        table = self._add_cover(journal, since, until)
        since = max(since, journal.span[0])  # pruning leaves a lead-in, of which only a part was kept
        for settings in (journal.settings_at(since), *journal.filed(Settings, since=since, until=until)):
            self._rule_sets.add(settings.rule_set.label)
            for box in range(1, settings.table.boxes + 1):
                self._boxes.setdefault(box, Account())
        self._tables.setdefault(table, Account())
        incidents = self._add_alerts(journal, table, history.alerts(journal, since, until))
        self._add_rounds(journal, table, history.rounds(journal, since, until), incidents)
        for entry in journal.entries(Unverified, since=since, until=until):
            if isinstance(entry.finding, Unverified) and entry.finding.round_start is None:
                count(self._payouts.other_doubts, entry.finding.reason)
        self._overrides += overrides(journal, table, since, until)
        self._lapses += recorded_lapses(journal, table, since, until)

    def summary(self) -> Summary:
        since, until = bounds(self._covers)
        if not any(cover.meets_period for cover in self._covers):
            first, last = min(each.first for each in self._covers), max(each.last for each in self._covers)
            raise InputError(f"nothing is recorded for those dates, only from {first:%F %R} to {last:%F %R}")
        grain, intervals = activity(self._rounds_by_hour, self._violations_by_hour)
        return Summary(
            since=since,
            until=until,
            rule_sets=sorted(self._rule_sets),
            cautions=[*short_journals(self._covers), *overlapping_journals(self._covers)],
            total=self._total,
            tables=dict(sorted(self._tables.items())),
            dealers=dict(sorted(self._dealers.items())),
            boxes=dict(sorted(self._boxes.items())),
            codes=_codes(self._incidents),
            grain=grain,
            activity=intervals,
            leads=find_leads(self._slips),
            payouts=self._payouts,
            warnings=dict(self._warnings.most_common()),
            overrides=sorted(self._overrides, key=lambda override: override.at),
            lapses=sorted([*self._lapses, *unrecorded_lapses(self._covers)], key=lambda each: (each.start, each.table)),
            incidents=sorted(self._incidents, key=lambda incident: incident.at),
        )

    def _add_cover(self, journal: Journal, since: float, until: float) -> str:
        """Gives the table's name."""
        wall, signed = journal.timeline.wall, journal.checkpoint()
        first, last = map(wall, journal.span)
        start, end = (wall(t) if isfinite(t) else None for t in (since, until))
        cover = Cover(str(journal.path), signed.table, signed.key, first, last, start, end)
        for other in self._covers:
            if other.key == cover.key and other.overlaps(cover):
                raise InputError(f"{other.name} and {cover.name} are copies of one journal; name only one")
        self._covers.append(cover)
        return cover.table

    def _add_alerts(self, journal: Journal, table: str, alerts: Iterable[Alert]) -> dict[int, Incident]:
        incidents = {}
        for alert in alerts:
            found, fate = alert.finding, _fate(alert)
            if isinstance(found, Violation):
                at, dealer = journal.timeline.wall(found.t), _dealer(alert.dealer, table)
                what = found.code, found.title, found.box, found.amount or 0, found.section, found.rules
                incidents[alert.id] = Incident(at, table, dealer, *what, fate, alert.id)
                self._add_incident(incidents[alert.id])
            elif fate != "mistaken":
                self._warnings[found.title] += 1
        return incidents

    def _add_incident(self, incident: Incident) -> None:
        self._incidents.append(incident)
        for account in (self._total, self._tables[incident.table], self._dealers[incident.dealer]):
            account.add(incident)
        if incident.box:
            self._boxes[incident.box].add(incident)
        if incident.fate != "mistaken":
            self._violations_by_hour[hour_of(incident.at)] += 1

    def _add_rounds(
        self, journal: Journal, table: str, rounds: Sequence[PlayedRound], incidents: Mapping[int, Incident]
    ) -> None:
        wall = journal.timeline.wall
        self._rounds_by_hour.update(hour_of(wall(played.start)) for played in rounds)
        for played, following in zip_longest(rounds, rounds[1:]):
            dealer, seconds = _dealer(played.dealer, table), _seconds(played, following)
            for account in (self._total, self._tables[table], self._dealers[dealer]):
                account.rounds += 1
                account.seconds += seconds
            in_play = count_round(self._payouts, played, incidents)
            for box in in_play:
                self._boxes[box].rounds += 1
            if played.entries and (slip := _slip(played, in_play, incidents)):
                self._slips[dealer].append(slip)


def _dealer(name: str, table: str) -> str:
    return name or f"Unnamed at {table}"


def _fate(alert: Alert) -> Fate:
    outcome = alert.resolved and alert.resolved.outcome
    if outcome == "mistaken":
        return "mistaken"
    return "corrected" if outcome == "corrected" or alert.corrected else "standing"


def _seconds(played: PlayedRound, following: PlayedRound | None) -> float:
    """A round is often closed only by the next one's first card, so its own length is capped as well."""
    if following and following.start - played.end <= LONGEST_PAUSE >= played.end - played.start:
        return following.start - played.start
    return min(played.end - played.start, LONGEST_PAUSE)


def _slip(played: PlayedRound, in_play: Collection[int], incidents: Mapping[int, Incident]) -> Slip | None:
    """An error that was put right was still made, so it counts."""
    amounts: dict[int, int] = {}
    for entry in played.entries:
        if (each := incidents.get(entry.id)) and each.box and each.amount and each.fate != "mistaken":
            amounts[each.box] = amounts.get(each.box, 0) + each.amount
    return Slip(frozenset(in_play), amounts) if amounts else None


def _codes(incidents: Iterable[Incident]) -> list[Code]:
    codes: dict[tuple[str, str], Code] = {}
    for each in incidents:
        if (code := codes.get((each.code, each.rules))) is None:
            code = codes[each.code, each.rules] = Code(each.code, each.title, each.rules, [], Account())
        code.account.add(each)
        if each.section and each.section not in code.sections:
            code.sections = sorted([*code.sections, each.section])
    return sorted(codes.values(), key=lambda code: (-code.account.violations, code.code, code.rules))
