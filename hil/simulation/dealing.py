"""The first deal: a card to each box, one to the dealer, and another to each box."""

from collections.abc import Callable
from random import Random

from hil.simulation.betting import usual_bet
from hil.simulation.hands import Box, Hand
from hil.simulation.script import Script

DEALER = 0
LATE_BET_SECONDS = 3.0  # after the first card, so that the reader has seen the box empty


def _skip(seats: list[int], rng: Random) -> list[int]:
    missed = rng.choice(seats)
    return [*(seat for seat in seats if seat != missed), DEALER, *seats, missed]


def _swap(seats: list[int], rng: Random) -> list[int]:
    order = [*seats, DEALER, *seats]
    index = rng.randrange(len(seats) - 1) + rng.choice((0, len(seats) + 1))
    order[index], order[index + 1] = order[index + 1], order[index]
    return order


WRONG_ORDERS: dict[str, Callable[[list[int], Random], list[int]]] = {
    "box-skipped": _skip,
    "boxes-swapped": _swap,
    "dealer-dealt-first": lambda seats, _: [DEALER, *seats, *seats],
    "dealer-dealt-last": lambda seats, _: [*seats, *seats, DEALER],
}


def first_deal(script: Script) -> None:
    script.start = script.clock
    name = script.plan.name if script.plan else ""
    lawful = [*script.seats, DEALER, *script.seats]
    for index, to in enumerate(_order(script, name)):
        if script.intends("late-bet-dealt") and to != DEALER and to not in script.seats:
            _bet_late(script, to)
        elif name != "late-bet-dealt" and script.mistake is None and to != lawful[index]:
            script.errs(name)
        _deal_to(script, to)
    if script.intends("hole-card"):
        _deal_to(script, DEALER)
    script.dealt = script.clock


def _order(script: Script, name: str) -> list[int]:
    seats = script.seats
    if name in WRONG_ORDERS:
        return WRONG_ORDERS[name](seats, script.rng)
    if name in ("late-bet-dealt", "card-to-empty-box"):
        wider = sorted([*seats, script.rng.choice(script.empty_boxes())])
        return [*wider, DEALER, *(wider if name == "late-bet-dealt" else seats)]
    return [*seats, DEALER, *seats]


def _deal_to(script: Script, to: int) -> None:
    if to == DEALER:
        script.deal(script.dealer, "dealer", script.plan.up if script.plan and not script.dealer.cards else "")
    else:
        script.deal(next((box.hands[0] for box in script.boxes if box.number == to), Hand()), to)


def _bet_late(script: Script, number: int) -> None:
    box = Box(number, (usual_bet(script),))
    script.boxes = sorted([*script.boxes, box], key=lambda each: each.number)
    script.clock = max(script.clock + script.seconds(1.5, 2.5), script.start + LATE_BET_SECONDS)
    script.player_sets(box.spot, "wager", box.wager)
    script.wait(0.4, 0.9)
    script.errs("late-bet-dealt", box)
