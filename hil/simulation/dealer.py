"""The dealer's own hand."""

from hil.simulation.hands import ACE, TEN, Hand
from hil.simulation.insurance import collect_insurance, insure_unlawfully
from hil.simulation.script import Script


def play_dealer(script: Script) -> None:
    plays_out = any(not hand.blackjack for box in script.boxes for hand in box.live_hands)
    if len(script.dealer.cards) == 1 and (plays_out or _second_card_matters(script) or script.sometimes(0.4)):
        _draw(script, script.dealer)
    if script.dealer.blackjack:
        if script.dealer.cards[0] == ACE:
            insure_unlawfully(script, "insured-after-dealer-card")
        return
    if plays_out:
        _play_out(script)
    elif len(script.dealer.cards) == 2 and _must_draw(script) and script.intends("dealer-played-alone"):
        collect_insurance(script)
        _draw(script, script.dealer, "dealer-played-alone")
        _draw_to_17(script)
    elif not script.sometimes(0.3):
        collect_insurance(script)


def _second_card_matters(script: Script) -> bool:
    if any(box.insurance for box in script.boxes):
        return True
    refunds = script.shift.busted_split == "returned"
    undecided = any(box.live_hands or (refunds and len(box.hands) > 1) for box in script.boxes)
    return undecided and script.dealer.cards[0] in (ACE, TEN)


def _must_draw(script: Script) -> bool:
    dealer = script.dealer
    return dealer.total < 17 or (dealer.total == 17 and dealer.soft and script.shift.house.draws_on_soft_17)


def _draw(script: Script, hand: Hand, mistake: str = "") -> None:
    script.wait(0.7, 1.7)
    script.errs(mistake)
    script.place_card(hand, "dealer")


def _play_out(script: Script) -> None:
    if any(box.insurance for box in script.boxes) and _must_draw(script) and script.intends("insurance-left"):
        _draw(script, script.dealer, "insurance-left")
        _draw_to_17(script)
        script.linger()
    collect_insurance(script)
    _draw_to_17(script)
    if script.dealer.total == 17 and script.intends("dealer-hit-17"):
        _draw(script, script.dealer, "dealer-hit-17")
        _draw_to_17(script)
    elif script.dealer.total == 17 and script.intends("overdraw-set-aside"):
        _draw(script, Hand(), "overdraw-set-aside")


def _draw_to_17(script: Script) -> None:
    early_stands = {16: "dealer-stood-16", 17: "dealer-stood-soft-17"}
    while _must_draw(script) and not script.errs(early_stands.get(script.dealer.total, "")):
        _draw(script, script.dealer)
