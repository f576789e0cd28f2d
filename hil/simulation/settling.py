"""Settling each box, from the dealer's right, and sweeping the layout."""

from dataclasses import replace

from hil.simulation.hands import ACE, TEN, Box, Hand, loss_to_blackjack, three_to_two, winnings
from hil.simulation.insurance import collect_insurance, pay_insurance
from hil.simulation.paying import leave_to_player, pay_in_larger_chips, pay_out, take_stakes
from hil.simulation.script import EVIDENCE_SECONDS, Script


def pay_early_blackjacks(script: Script) -> None:
    up = script.dealer.cards[0]
    blackjacks = [box for box in script.boxes if box.hands[0].blackjack]
    if up == ACE or not blackjacks:
        return
    if script.intends("blackjack-left"):
        blackjacks.remove(script.rng.choice(blackjacks))
    for box in blackjacks:
        if up != TEN or script.intends("blackjack-paid-against-ten"):
            script.reach_for(box, 0.5, 1.5)
            early = script.errs("blackjack-paid-against-ten", box)
            _settle_hand(script, box, box.hands[0], three_to_two(box.wager, script.shift.smallest_chip))
            leave_to_player(script, box, box.spot)
            if early:
                script.linger()


def settle(script: Script) -> None:
    for box in reversed(script.boxes):
        if script.dealer.blackjack:
            _settle_against_blackjack(script, box)
        elif box.live_hands:
            _settle_box(script, box)
    collect_insurance(script)
    script.wait(1.5, 3)
    script.linger()
    script.signal("swept")
    if script.mistake and script.made("loser-left"):
        script.mistake = replace(script.mistake, t=script.clock)  # until now, it could still have been collected


def _settle_box(script: Script, box: Box) -> None:
    if box.hands[0].blackjack and script.last_to_draw and script.intends("blackjack-left"):
        script.clock += EVIDENCE_SECONDS
        script.errs("blackjack-left", box)
    else:
        script.reach_for(box)
    for index, hand in enumerate(reversed(box.live_hands)):
        if index:
            script.wait(1, 2)
        _settle_hand(script, box, hand, winnings(hand, script.dealer, script.shift.smallest_chip))
    if script.erred_on(box) and script.mistake and script.mistake.amount:
        script.hold_evidence()
    leave_to_player(script, box, box.spot)


def _settle_hand(script: Script, box: Box, hand: Hand, due: int) -> None:
    pile = f"paid {box.hands.index(hand)}"
    excess = _mispay(script, box, hand, due)
    cents = due + excess
    if cents < 0:
        take_stakes(script, box, hand)
    elif cents > 0 and not excess and len(box.hands) == 1 and script.sometimes(0.08):
        pay_in_larger_chips(script, box, hand, cents)
    elif cents > 0:
        pay_out(script, box.spot, pile, cents, at_once=bool(excess))
    if excess and script.made("mispay-put-right"):
        script.linger()
        script.wait(0.5, 3)
        cents = due
        script.dealer_sets(box.spot, pile, cents)
        script.wait(1, 3)
    box.net += cents
    hand.settled = True


def _mispay(script: Script, box: Box, hand: Hand, due: int) -> int:
    """What the player gets beyond what is due."""
    if script.plan is None or script.mistake:
        return 0
    chip = script.shift.smallest_chip
    over, under = chip * script.rng.choice((2, 10, 40)), -2 * chip if due > 2 * chip else 0
    if due > 0:
        evens = hand.stake - due if hand.blackjack else 0
        either = script.rng.choice((over, under))
        slips = {"overpaid": over, "underpaid": under, "mispay-put-right": either, "blackjack-paid-evens": evens}
    elif due < 0:
        slips = {"loser-paid": -2 * due, "loser-left": -due if len(box.hands) == 1 else 0}
    else:
        slips = {"push-paid": hand.stake}
    excess = slips.get(script.plan.name, 0)
    return excess if excess and script.may_err(script.plan.name, box, excess) else 0


def _settle_against_blackjack(script: Script, box: Box) -> None:
    """Busted stakes have gone already, so the dealer takes only the rest of the loss, or hands some back."""
    collected = sum(hand.stake for hand in box.hands if hand.total > 21)
    owing = loss_to_blackjack(box, script.shift) - collected
    if box.insurance:
        pay_insurance(script, box)
    if not box.live_hands and owing >= 0:
        return
    script.reach_for(box)
    box.net -= owing
    if owing < 0:
        script.dealer_sets(box.spot, "returned", -owing)
    for pile, cents in (stake for hand in box.live_hands for stake in hand.stakes.items()):
        taken = min(cents, max(owing, 0))
        script.dealer_sets(box.spot, pile, cents - taken)
        owing -= taken
    leave_to_player(script, box, box.spot)
