"""The ways in which chips are paid, collected and taken back."""

from hil.simulation.betting import usual_bet
from hil.simulation.chips import Move
from hil.simulation.hands import Box, Hand
from hil.simulation.script import Script

STEP_SECONDS = (0.4, 1.4)  # between the steps of one payment, whatever the pace


def pay_out(script: Script, spot: str, pile: str, cents: int, at_once: bool = False) -> None:
    if not at_once and script.sometimes(0.15):
        script.dealer_sets(spot, pile, script.less_than(cents))
        script.clock += script.rng.uniform(*STEP_SECONDS)
    script.dealer_sets(spot, pile, cents)


def pay_in_larger_chips(script: Script, box: Box, hand: Hand, cents: int) -> None:
    """Take the stake away, and put back stake and winnings as one stack."""
    take_stakes(script, box, hand)
    if script.rng.random() < 0.5:
        script.clock += script.rng.uniform(*STEP_SECONDS)
    script.dealer_sets(box.spot, "changed", hand.stake + cents)


def take_stakes(script: Script, box: Box, hand: Hand) -> None:
    for pile in hand.stakes:
        script.dealer_sets(box.spot, pile, 0)


def collect_bust(script: Script, box: Box, hand: Hand) -> None:
    script.reach_for(box, 0.4, 1.3)
    take_stakes(script, box, hand)
    box.net -= hand.stake
    hand.settled = True
    if len(box.hands) == 1 and script.sometimes(0.2):
        script.idle_moves.append(Move(script.clock + script.seconds(1.5, 8), box.spot, "next", usual_bet(script)))
    script.wait(0.4, 0.8)


def leave_to_player(script: Script, box: Box, spot: str) -> None:
    """A spot is settled. Its player takes the winnings, with or without the stake, at once, later, or not yet."""
    # A losing wager that vanished before the sweep would pass for one that the dealer collected late.
    if not script.sometimes(0.75) or (script.erred_on(box) and script.made("loser-left")):
        return
    t = script.clock + (script.seconds(0.1, 1) if script.rng.random() < 0.3 else script.seconds(1, 9))
    if script.erred_on(box):
        t = max(t, script.evidence_until)
    piles = dict.fromkeys(move.pile for move in script.moves if move.spot == spot) | {"wager": None}
    kept = "wager" if script.rng.random() < 0.55 else ""
    script.idle_moves += [Move(t, spot, pile, 0) for pile in piles if pile != kept]
