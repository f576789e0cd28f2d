"""Sorts each round's payouts into verified, wrong and unverified."""

from collections.abc import Collection, Mapping

from controller.journal.history import PlayedRound
from controller.judge.findings import Unverified
from controller.reports.summary import Incident, Payouts

_OF_THE_ANTENNAS = "chip-on-two-spots"  # it names a box, which need not be in play


def count_round(payouts: Payouts, played: PlayedRound, incidents: Mapping[int, Incident]) -> Collection[int]:
    """Gives the boxes that were in play, as far as that is known. `incidents` are by the number of their record."""
    if played.net and not played.entries and len(played.net) == len(played.verified):
        payouts.verified += len(played.net)
        return played.net
    reasons, wrong = _doubts_and_errors(payouts, played, incidents)
    payouts.rounds_unsettled += not (played.net or reasons)
    in_play = played.net.keys() | reasons.keys() | wrong
    verified = set(played.verified) - wrong  # a card that was entered later ends the doubts about it
    payouts.verified += len(verified)
    payouts.wrong += len(wrong)
    for box in in_play - verified - wrong:
        count(payouts.unverified, reasons.get(box, "after-breach"))
    return in_play


def _doubts_and_errors(
    payouts: Payouts, played: PlayedRound, incidents: Mapping[int, Incident]
) -> tuple[dict[int, str], set[int]]:
    reasons, wrong = {}, set()
    for entry in played.entries:
        if type(doubt := entry.finding) is Unverified:
            if doubt.box is None or doubt.reason == _OF_THE_ANTENNAS:
                count(payouts.other_doubts, doubt.reason)
            else:
                reasons[doubt.box] = doubt.reason
        elif (incident := incidents.get(entry.id)) and incident.box:
            if incident.amount and incident.fate != "mistaken":
                wrong.add(incident.box)
            elif played.net:
                reasons.setdefault(incident.box, "alert-dismissed" if incident.fate == "mistaken" else "after-breach")
    return reasons, wrong


def count(counts: dict[str, int], key: str) -> None:
    counts[key] = counts.get(key, 0) + 1
