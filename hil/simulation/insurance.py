"""Insurance and even money."""

from hil.simulation.hands import ACE, TEN, Box
from hil.simulation.paying import leave_to_player, pay_out
from hil.simulation.script import Script


def offer_insurance(script: Script) -> None:
    up = script.dealer.cards[0]
    if up == TEN:
        insure_unlawfully(script, "insured-against-ten")
    if up != ACE:
        return
    script.wait(1, 2.5)
    for box in script.boxes:
        _answer(script, box)
    script.wait(1, 3)


def insure_unlawfully(script: Script, name: str) -> None:
    """If `name` is the planned mistake, put up insurance that only its timing or the dealer's card makes wrong."""
    if not script.intends(name):
        return
    boxes = [box for box in script.boxes if _may_insure(script, box) and box.live_hands and not box.insurance]
    if boxes:
        box = script.rng.choice(boxes)
        script.clock += 2.5  # long enough for the reader to see the spot empty
        script.errs(name, box)
        _insure(script, box, _half(script, box.wager))
        script.linger()


def collect_insurance(script: Script) -> None:
    for box in script.boxes:
        if box.insurance:
            script.wait(0.5, 1)
            script.dealer_sets(box.insurance_spot, "insurance", 0)
            box.net -= box.insurance
            box.insurance = 0


def pay_insurance(script: Script, box: Box) -> None:
    script.reach_for(box)
    evens = script.may_err("insurance-paid-evens", box, -box.insurance)
    cents = box.insurance * (1 if evens else 2)
    pay_out(script, box.insurance_spot, "paid", cents, at_once=evens)
    box.net += cents
    box.insurance = 0
    leave_to_player(script, box, box.insurance_spot)


def _half(script: Script, wager: int) -> int:
    return script.whole_chips(wager / 2)


def _can_halve(script: Script, wager: int) -> bool:
    half = _half(script, wager)
    return 2 * half == wager if script.shift.house.exact_stakes else half > 0


def _may_insure(script: Script, box: Box) -> bool:
    allowed = box.hands[0].blackjack or not script.shift.house.insures_blackjack_only
    return allowed and _can_halve(script, box.wager)


def _answer(script: Script, box: Box) -> None:
    house, hand = script.shift.house, box.hands[0]
    if cents := _wrong_stake(script, box):
        _insure(script, box, cents)
        script.linger()
    elif hand.blackjack and house.even_money and script.sometimes(0.3):
        script.reach_for(box)
        pay_out(script, box.spot, "paid", box.wager)
        box.net, hand.settled = box.wager, True
        leave_to_player(script, box, box.spot)
    elif _may_insure(script, box) and script.sometimes(0.5 if hand.blackjack else 0.3):
        _insure_lawfully(script, box)


def _wrong_stake(script: Script, box: Box) -> int:
    half = _half(script, box.wager)
    if not _may_insure(script, box):
        return half if not box.hands[0].blackjack and half and script.may_err("insured-without-blackjack", box) else 0
    if script.may_err("over-insured", box):
        return script.rng.choice((box.wager, half + script.shift.smallest_chip))
    if half > script.shift.smallest_chip and script.may_err("insured-for-less", box):
        return script.less_than(half)
    return 0


def _insure_lawfully(script: Script, box: Box) -> None:
    backed = script.backed(box)
    if _can_halve(script, backed):
        half = _half(script, backed)
        for_less = not script.shift.house.exact_stakes and script.sometimes(0.2)
        _insure(script, box, script.less_than(half) if for_less else half)


def _insure(script: Script, box: Box, cents: int) -> None:
    box.insurance = cents
    script.player_sets(box.insurance_spot, "insurance", cents)
    script.wait(0.2, 0.9)
