"""Ways to deal simulated rounds and look at them."""

from itertools import islice

from hil.acts import Stack
from hil.simulation import Shift, play


def deal(count, **settings):
    return list(islice(play(Shift(**settings)), count))


def acts_of(kind, *rounds):
    return [act for played in rounds for act in played.acts if isinstance(act, kind)]


def totals(played, spot):
    """Each amount that a spot held, in turn."""
    return [sum(stack.chips.values()) for stack in acts_of(Stack, played) if stack.spot == spot]
