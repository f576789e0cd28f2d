"""A report's heading, headline figures and sentences."""

from typing import NamedTuple

from controller.reports.cells import duration, percent
from controller.reports.lapses import seconds_in
from controller.reports.leads import FALSE_LEADS
from controller.reports.summary import Lapse, Lead, Summary
from controller.rules.payouts import dollars
from controller.text import plain

LEADS_NOTE = (
    "A lead is a reason for surveillance to review the video, not a verdict: a habit or a faulty antenna can leave the"
    f" same pattern. Chance gives a lead in at most 1 report in {1 / FALSE_LEADS:.0f}, however many dealers and boxes"
    " it covers."
)
NO_LEADS = "None. No dealer's money errors favour a side or a box beyond chance; a few errors are too few to tell."
REASONS = {
    "payout-unseen": "No read showed the box settled",
    "chips-added": "Late chips may be the next bet",
    "wager-unseen": "The stake was not established",
    "spot-unread": "An antenna was not read",
    "chip-unknown": "A chip's value was unknown",
    "several-bettors": "Several bettors may share the box",
    "result-open": "The cards have several lawful readings",
    "rests-on-unread-card": "The result rests on an unread card",
    "unread-card": "The shoe did not read a card",
    "after-breach": "Not checked after an alert",
    "box-after-breach": "A box not checked after its alert",
    "collection-unseen": "No read showed the loser collected",
    "alert-dismissed": "Its alert was dismissed as mistaken",
    "round-unfinished": "Cleared before it was seen to finish",
    "round-unfollowed": "A round's start was not seen",
    "round-void": "A supervisor voided the round",
    "rounds-unclear": "Unclear where a round ended",
    "stray-card": "A card reached no hand",
    "card-missed": "A card may have left the shoe unseen",
    "too-many-readings": "Too many readings to follow",
    "chip-on-two-spots": "Two antennas reported one chip",
    "unmonitored": "Nothing was watched for a time",
    "sensor-lost": "A device went down",
    "counts-unreliable": "A shuffle probably went unsignalled",
    "entry-unmatched": "An entered card matched no round",
    "internal-error": "Pitwatch itself failed",
}


class Headline(NamedTuple):
    label: str
    figure: str
    detail: str


def title(summary: Summary) -> str:
    tables = list(summary.tables)
    return f"Table {plain(tables[0])}" if len(tables) == 1 else f"{len(tables)} tables"


def dates(summary: Summary) -> str:
    since, until = summary.since, summary.until
    zones = " to ".join(dict.fromkeys(f"UTC{moment.isoformat()[-6:]}" for moment in (since, until)))
    return f"{since:%a %F %R} to {until:%a %F %R}, local time ({zones})"


def headlines(summary: Summary) -> list[Headline]:
    total, payouts = summary.total, summary.payouts
    standing, corrected, share = total.standing, total.corrected, payouts.share(payouts.verified)
    unsettled = f"; {counted(payouts.rounds_unsettled, 'round')} had no result" if payouts.rounds_unsettled else ""
    return [
        Headline("Rounds", f"{total.rounds:,}", f"{total.pace or 0:.0f} an hour in {duration(total.seconds)} of play"),
        Headline(
            "Violations",
            f"{total.violations:,}",
            f"{corrected.count:,} corrected; {counted(total.mistaken.count, 'dismissed alert')} not counted",
        ),
        Headline(
            "Payouts verified",
            "none" if share is None else percent(share),
            f"{payouts.verified:,} of {payouts.total:,}{unsettled}",
        ),
        Headline("Overpaid", dollars(standing.overpaid), f"apart from {dollars(corrected.overpaid)} corrected"),
        Headline("Underpaid", dollars(standing.underpaid), f"apart from {dollars(corrected.underpaid)} corrected"),
        _unmonitored(summary.lapses),
    ]


def _unmonitored(lapses: list[Lapse]) -> Headline:
    in_all, wholly = seconds_in(lapses), seconds_in(each for each in lapses if each.total)
    partly = round(in_all - wholly, 3)
    return Headline("Unmonitored", duration(in_all), f"{duration(wholly)} wholly, and {duration(partly)} in part")


def pattern(lead: Lead) -> str:
    if lead.box is None:
        found = f"In {lead.hits:,} of {lead.rounds:,} rounds with a money error, it favoured the {lead.favours}."
        return f"{found} Every one went the same way." if lead.hits == lead.rounds else found
    error = "an overpayment" if lead.favours == "players" else "an underpayment"
    return f"In {lead.hits:,} of {lead.rounds:,} rounds with {error} and box {lead.box} in play, it fell on that box."


def odds(chance: float) -> str:
    return "under 1 in a million" if chance < 1e-6 else f"about 1 in {float(f'{1 / chance:.1g}'):,.0f}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
