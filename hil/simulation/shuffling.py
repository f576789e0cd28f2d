"""The shoe between rounds: shuffles, burn cards, the cutting card and a change of dealer."""

from hil.acts import DealerChange, OneMoreRound
from hil.simulation.script import Script
from hil.simulation.shoe import BEHIND_CUT_CARD

DEALERS = ("D01", "D02", "D03", "D04")


def open_shoe(script: Script) -> None:
    """The first stack is already shuffled, so that play starts at once."""
    script.wait(0.4, 0.6)
    _load(script)
    _burn(script, after=(0.8, 1.2))


def shuffle_if_due(script: Script) -> None:
    shoe, shift = script.shoe, script.shift
    if shift.continuous_shuffler:
        shoe.refill(behind_cut=None)
    elif script.intends("dealt-past-cut-card") or script.intends("shuffle-skipped"):
        shoe.overrun = True
    elif _supervisor_steps_in(script):
        script.wait(0.5, 2)
        script.acts.append(OneMoreRound(script.clock))
        shoe.overrun = True
    elif shoe.spent:
        _shuffle(script)


def shuffle_if_cut_card_is_first(script: Script) -> None:
    if script.shoe.at_cut_card:
        script.show_cut_card()
        _shuffle(script)
        script.wait(3, 6)


def change_dealer(script: Script) -> None:
    """The new dealer burns cards, unless that would reach the cutting card."""
    shoe, count = script.shoe, script.shift.burn_cards
    burns = not shoe.spent and len(shoe.cards) - count > (shoe.behind_cut or 0)
    script.wait(5, 15)
    script.acts.append(DealerChange(script.clock, script.rng.choice(DEALERS), count if burns else 0))
    if burns:
        _burn(script)


def _supervisor_steps_in(script: Script) -> bool:
    shift = script.shift
    may = shift.one_more_round and not shift.house.shuffles_every_round and script.shoe.can_overrun
    return may and script.rng.random() < 0.5


def _shuffle(script: Script) -> None:
    script.wait(*((6, 12) if script.shift.house.shuffles_every_round else (26, 45)))
    _load(script)
    _burn(script)


def _load(script: Script) -> None:
    cut = script.rng.randint(*BEHIND_CUT_CARD) if script.shift.has_cut_card else None
    script.shoe.refill(behind_cut=cut)
    script.signal("shuffle")


def _burn(script: Script, after: tuple[float, float] = (2, 4)) -> None:
    script.wait(*after)
    for _ in range(script.shift.burn_cards):
        script.draw()
        script.wait(0.5, 0.9)
