"""Lays a summary out as tables, once for the terminal, the spreadsheet and the page."""

from collections import Counter, defaultdict
from collections.abc import Callable

from controller.reports import words
from controller.reports.cells import Column, Section
from controller.reports.summary import Account, Errors, Lapse, Summary
from controller.rules.describe import citation

_TABLE, _DEALER, _WHEN = Column("Table", "text"), Column("Dealer", "text"), Column("When", "time")
_COUNTS = Column("Violations"), Column("Of them corrected"), Column("Alerts dismissed")
_MONEY = Column("Overpaid", "money"), Column("Underpaid", "money")
_PLAY = Column("Rounds"), Column("Rounds an hour", "rate"), *_COUNTS, Column("Per 1,000 rounds", "rate")
_FATES = {"standing": "Not corrected", "corrected": "Corrected", "mistaken": "Dismissed as mistaken"}


def _counts(account: Account) -> tuple[int, int, int]:
    return account.violations, account.corrected.count, account.mistaken.count


def _rate(account: Account) -> float | None:
    return 1000 * account.violations / account.rounds if account.rounds else None


def _play(account: Account) -> tuple[float | None, ...]:
    return account.rounds, account.pace, *_counts(account), _rate(account)


def _owed(account: Account) -> tuple[int, int]:
    return account.standing.overpaid, account.standing.underpaid


def _leads(summary: Summary) -> Section:
    columns = _DEALER, Column("Pattern", "text"), Column("Expected", "rate"), Column("Odds by chance", "text")
    rows = [(each.dealer, words.pattern(each), each.expected, words.odds(each.chance)) for each in summary.leads]
    return Section("Leads for surveillance", columns, rows, words.LEADS_NOTE, words.NO_LEADS)


def _tables(summary: Summary) -> Section:
    rows = [(name, *_play(each), *_owed(each)) for name, each in summary.tables.items()]
    return Section("By table", (_TABLE, *_PLAY, *_MONEY), rows, "The money is what was not corrected.")


def _activity(summary: Summary) -> Section:
    columns = Column("From", "time"), Column("Rounds"), Column("Violations")
    rows = [(each.start, each.rounds, each.violations) for each in summary.activity]
    return Section(f"Rounds by the {summary.grain}", columns, rows)


def _dealers(summary: Summary) -> Section:
    note = "A violation is listed under whoever dealt the round, even one that a player committed."
    note += " An alert that a supervisor dismissed as mistaken counts against nobody."
    rows = [(name, *_play(each)) for name, each in summary.dealers.items()]
    return Section("By dealer", (_DEALER, *_PLAY), rows, note)


def _money(summary: Summary) -> Section:
    columns = _DEALER, Column("Outcome", "text"), Column("Times overpaid"), _MONEY[0], Column("Times underpaid")
    rows = []
    for name, account in summary.dealers.items():
        for fate, outcome in _FATES.items():
            errors: Errors = getattr(account, fate)
            if errors.overpayments or errors.underpayments:
                rows.append(
                    (name, outcome, errors.overpayments, errors.overpaid, errors.underpayments, errors.underpaid)
                )
    note = "A losing wager that was left on the layout is an overpayment. Dismissed amounts are in no total."
    return Section("Money overpaid and underpaid", (*columns, _MONEY[1]), rows, note)


def _codes(summary: Summary) -> Section:
    columns = *(Column(title, "text") for title in ("Violation", "Code", "Section", "Rule set")), *_COUNTS
    rows = [
        (each.title, each.code, "; ".join(map(citation, each.sections)) or "none", each.rules, *_counts(each.account))
        for each in summary.codes
    ]
    return Section("By violation", columns, rows)


def _boxes(summary: Summary) -> Section:
    columns = Column("Box"), Column("Rounds in play"), *_COUNTS, _PLAY[-1], *_MONEY
    rows = [(box, each.rounds, *_counts(each), _rate(each), *_owed(each)) for box, each in summary.boxes.items()]
    note = (
        "Boxes count from the dealer's left. Some violations concern no one box. The money is what was not corrected."
    )
    return Section("By box", columns, rows, note)


def _warnings(summary: Summary) -> Section:
    return Section("Warnings", (Column("Warning", "text"), Column("Times")), list(summary.warnings.items()))


def _reasons(counts: dict[str, int]) -> list[tuple[str, int]]:
    return [(words.REASONS.get(reason, reason), count) for reason, count in Counter(counts).most_common()]


def _payouts(summary: Summary) -> Section:
    payouts = summary.payouts
    counts = [("Verified", payouts.verified), ("Found wrong", payouts.wrong)]
    counts += [(f"Unverified: {reason.lower()}", count) for reason, count in _reasons(payouts.unverified)]
    note = "A payout is one box's settlement, won, tied or lost. What is unverified is nobody's fault."
    if payouts.rounds_unsettled:
        note += f" Payouts could not be counted in {words.counted(payouts.rounds_unsettled, 'round')} with no result."
    columns = Column("Outcome", "text"), Column("Payouts"), Column("Share", "share")
    return Section("Payouts", columns, [(label, count, payouts.share(count)) for label, count in counts], note)


def _doubts(summary: Summary) -> Section:
    columns = Column("Why", "text"), Column("Times")
    return Section("Also unverified", columns, _reasons(summary.payouts.other_doubts))


def _overrides(summary: Summary) -> Section:
    columns = _WHEN, _TABLE, *(Column(title, "text") for title in ("Who", "What", "Why"))
    rows = [(o.at, o.table, o.by or "Not recorded", o.what, o.why or "Not recorded") for o in summary.overrides]
    return Section("Overrides", columns, rows)


def _unmonitored(summary: Summary) -> Section:
    causes: defaultdict[tuple[str, str], list[Lapse]] = defaultdict(list)
    for lapse in summary.lapses:
        causes[lapse.table, lapse.cause].append(lapse)
    rows = [
        (*cause, len(lapses), sum(each.seconds for each in lapses), sum(each.closed for each in lapses))
        for cause, lapses in sorted(causes.items())
    ]
    lengths = Column("In all", "duration"), Column("Of it while closed", "duration")
    note = "With the controller or the shoe down, a table is wholly unmonitored. With another device down, judging goes"
    note += " on in part. A time with two causes is in both rows, and counts once in the heading."
    return Section("Unmonitored time", (_TABLE, Column("Cause", "text"), Column("Times"), *lengths), rows, note)


def _lapses(summary: Summary) -> Section:
    columns = Column("From", "time"), _TABLE, Column("Cause", "text"), Column("Length", "duration")
    rows = [(each.start, each.table, each.cause, each.seconds) for each in summary.lapses]
    return Section("Each unmonitored period", columns, rows)


def _violations(summary: Summary) -> Section:
    what = Column("Code", "text"), Column("Box"), Column("Overpaid by", "money"), Column("Outcome", "text")
    cited = Column("Section", "text"), Column("Rule set", "text")
    rows = []
    for v in summary.incidents:
        happened = v.code, v.box, v.amount or None, _FATES[v.fate]
        rows.append((v.at, v.table, v.dealer, *happened, citation(v.section), v.rules, v.alert))
    note = "A negative amount is owed to the player. An alert's number finds its round in the journal."
    return Section("Each violation", (_WHEN, _TABLE, _DEALER, *what, *cited, Column("Alert", "number")), rows, note)


SECTIONS: dict[str, Callable[[Summary], Section]] = {
    "leads": _leads,
    "tables": _tables,
    "activity": _activity,
    "dealers": _dealers,
    "money": _money,
    "codes": _codes,
    "boxes": _boxes,
    "warnings": _warnings,
    "payouts": _payouts,
    "doubts": _doubts,
    "unmonitored": _unmonitored,
    "lapses": _lapses,
    "overrides": _overrides,
    "violations": _violations,
}
_LISTS = ("lapses", "violations")
_SIDELINES = ("warnings", "doubts", "lapses")


def for_reading(summary: Summary, lists: bool) -> dict[str, Section]:
    """Without what a person would skip, and without what the heading says already."""
    skipped = [*(() if lists else _LISTS), *(["tables"] if len(summary.tables) == 1 else [])]
    said = {"Table": len(summary.tables) == 1, "Rule set": len(summary.rule_sets) == 1}
    sections = {name: build(summary) for name, build in SECTIONS.items() if name not in skipped}
    return {name: _without(each, said) for name, each in sections.items() if each.rows or name not in _SIDELINES}


def _without(section: Section, said: dict[str, bool]) -> Section:
    kept = [place for place, column in enumerate(section.columns) if not said.get(column.title)]
    rows = [[row[place] for place in kept] for row in section.rows]
    return section._replace(columns=[section.columns[place] for place in kept], rows=rows)
