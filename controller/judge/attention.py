"""Says which antennas the game needs read next."""

from controller.judge.round import Round
from controller.judge.tracker import Felt


def weigh_spots(current: Round | None, felt: Felt, now: float) -> dict[str, float]:
    return {name: 1.0 for name in felt.spots}
