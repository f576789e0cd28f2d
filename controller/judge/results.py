"""States what each box was due, where every reading agrees, and says what was left unverified."""

from collections.abc import Sequence

from controller.judge.chips.auditor import Auditor
from controller.judge.chips.fit import Fit
from controller.judge.chips.terms import decided_at
from controller.judge.findings import Finding, RoundResult
from controller.judge.procedure import UNFOLLOWED
from controller.judge.readings import Box, Dealer, Reading
from controller.judge.search import Reported
from controller.judge.wording import unverified

Account = tuple[Box, Dealer, Fit]


def results(t: float, readings: Sequence[Reading], auditor: Auditor, reported: Reported) -> list[Finding]:
    start = auditor.frame.start
    net, verified, doubts = {}, [], []
    alerted = {box for _, box, _ in reported.matters}
    whole_table = len(reported.boxes) >= auditor.frame.table.boxes  # which has been said already
    for number, accounts in enumerate(zip(*_plainest(readings, auditor), strict=True), start=1):
        misplayed = number in reported.boxes
        due, doubt = _verdict(accounts, misplayed)
        doubt = "box-after-breach" if misplayed else "spot-unread" if auditor.blind(number) else doubt
        if due is not None:
            net[number] = due
        if doubt and not whole_table and ("payout-wrong", number, False) not in reported.matters:
            doubts.append(unverified(t, start, doubt, number))
        elif due is not None and not doubt and number not in alerted:
            verified.append(number)
    return [RoundResult(t=t, round_start=start, net=net, verified=verified), *doubts]


def waiting_results(readings: Sequence[Reading], auditor: Auditor) -> dict[int, int]:
    """The results that the dealer's hand decides, where the readings agree."""
    by_box = enumerate(zip(*_plainest(readings, auditor), strict=True), start=1)
    nets = {box: _verdict(accounts, False)[0] for box, accounts in by_box if accounts[0][0].needs_dealer}
    return {box: net for box, net in nets.items() if net is not None}


def settlement_seen(readings: Sequence[Reading], auditor: Auditor) -> bool:
    """Whether, in some reading, most of the boxes that waited on the dealer's hand were seen paid or cleared."""
    for reading in readings:
        seen = [
            fit.verified or fit.cleared for box in reading.boxes if (fit := auditor.fit(reading, box)).waits_for_dealer
        ]
        if 2 * sum(seen) > len(seen):
            return True
    return False


def _plainest(readings: Sequence[Reading], auditor: Auditor) -> list[list[Account]]:
    """A reading that takes a misread is enough to excuse, but does not leave open what the others agree on."""
    if len(readings) > 1:
        readings = [each for each in readings if each.step != UNFOLLOWED] or readings
        plain = [each for each in readings if not auditor.strained(each)]
        if any(_unseen_payouts(each, auditor) < 2 for each in plain):  # or else those are no plainer than a misread
            readings = plain
    return [[(box, each.dealer, auditor.fit(each, box)) for box in each.boxes] for each in readings]


def _unseen_payouts(reading: Reading, auditor: Auditor) -> int:
    return sum(auditor.fit(reading, box).doubt == "payout-unseen" for box in reading.boxes)


def _verdict(accounts: Sequence[Account], misplayed: bool) -> tuple[int | None, str]:
    """One box's net result if it is settled, and why its settlement is unverified if it is."""
    dealt = [(box, dealer, fit) for box, dealer, fit in accounts if box.size]
    if not dealt:
        return None, ""
    if any(_rests_on_unread_card(box, dealer) for box, dealer, _ in dealt):
        return None, "rests-on-unread-card"
    nets = {fit.net for _, _, fit in dealt}
    doubt = next((fit.doubt for _, _, fit in dealt if fit.doubt), "")
    if len(dealt) < len(accounts) or len(nets) > 1:
        return None, "result-open"
    if None in nets or (misplayed and not all(dealer.overdrew for _, dealer, _ in dealt)):
        return None, doubt or "result-open"
    return nets.pop(), doubt


def _rests_on_unread_card(box: Box, dealer: Dealer) -> bool:
    decided = decided_at(box, dealer)
    dealers = [card for card in dealer.cards if card.t <= decided and not all(hand.bust for hand in box.hands)]
    return any(card.face is None for cards in (*box.cards, dealers) for card in cards)
