"""Says which antennas the game needs read next. A spot is visited about as often as its weight."""

from collections.abc import Sequence

from controller.judge.chips.auditor import Auditor
from controller.judge.chips.terms import decided_at
from controller.judge.chips.tracker import Felt, Spot
from controller.judge.procedure import FIRST_DEAL, PLAYING, SETTLING
from controller.judge.readings import Box, Reading
from controller.judge.timing import DWELL, NEVER
from controller.rules.hands import ACE

IDLE = 0.2
ORDINARY = 1.0
WATCHED = 4.0
DECISIVE = 12.0

Weights = dict[str, float]


def between_rounds(felt: Felt) -> Weights:
    return dict.fromkeys(felt.spots, IDLE) | {spot.name: WATCHED for spot in felt.bets}


def in_round(reading: Reading, auditor: Auditor, felt: Felt) -> Weights:
    """The weights that the likeliest reading calls for."""
    if reading.step in FIRST_DEAL:
        return between_rounds(felt)
    weights = dict.fromkeys(felt.spots, IDLE)
    dealt = [box for box in reading.boxes if box.size]
    if reading.step != SETTLING:
        waiting = [box for box in dealt if box.needs_dealer]
        weights |= {felt.bets[box.number - 1].name: ORDINARY for box in waiting}
        weights |= {felt.bets[box.number - 1].name: WATCHED for box in waiting if box.number == reading.turn}
    if reading.dealer.hand.first == ACE:
        spots = [felt.insurance[box.number - 1] for box in dealt]
        decided = reading.step != PLAYING
        weights |= {spot.name: WATCHED if decided and spot.stack.chips else ORDINARY for spot in spots}
    return weights | _settling(dealt, reading, auditor, felt)


def with_doubts(weights: Weights, felt: Felt, now: float) -> Weights:
    """Adds the spots where one more read would confirm a change, prove a stack held, or answer the judge."""
    return weights | {spot.name: DECISIVE for spot in felt.spots.values() if _is_awaited(spot, weights, felt, now)}


def _is_awaited(spot: Spot, weights: Weights, felt: Felt, now: float) -> bool:
    stack = spot.stack
    ripe = not stack.held and bool(stack.value) and DWELL <= now - stack.first < 3 * DWELL
    return spot.awaited < now or (ripe and (weights[spot.name] > IDLE or spot in felt.insurance))


def _settling(dealt: Sequence[Box], reading: Reading, auditor: Auditor, felt: Felt) -> Weights:
    """A payout can be gone within a second, so the next winner comes first and the box before it second."""
    decided = [box for box in dealt if decided_at(box, reading.dealer) < NEVER]
    fits = {box.number: auditor.fit(reading, box) for box in decided}
    done = [number for number, fit in fits.items() if fit.verified and fit.waits_for_dealer]
    owed = [number for number, fit in fits.items() if not fit.verified or fit.net == 0]
    from_the_left = bool(done and owed) and max(done) < min(owed)  # a dealer starts on the right, unless seen not to
    ahead = sorted((box for box in owed if from_the_left or box < min(done, default=NEVER)), reverse=not from_the_left)
    winners = [box for box in ahead if (fits[box].net or 0) > 0]
    weights = dict.fromkeys(owed, IDLE * 2) | dict.fromkeys(ahead[:2], WATCHED) | dict.fromkeys(winners[1:2], WATCHED)
    weights |= dict.fromkeys(winners[:1], DECISIVE)
    return {felt.bets[box - 1].name: weight for box, weight in weights.items()}
