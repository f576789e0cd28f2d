"""Physical chips: each is in the dealer's tray, in front of a player, or on one spot."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from random import Random
from typing import NamedTuple

from hil.acts import Stack
from hil.simulation.shift import Shift

CHIPS_OF_EACH_VALUE = 300
PLAYER_KEEPS = 10  # of each value; the rest are changed at the tray
TRAVEL_SECONDS = 0.5
TALL_STACK = 10


class Move(NamedTuple):
    """A named pile on a spot is made up, or cut down, to `cents`."""

    t: float
    spot: str
    pile: str
    cents: int
    by_dealer: bool = False
    counterfeit: bool = False


@dataclass(slots=True, eq=False)
class Chip:
    uid: str
    cents: int
    registered: bool = True
    lifted: float = -TRAVEL_SECONDS


def denominations(shift: Shift) -> list[int]:
    """The table's chip values, largest first."""
    multiples = [1, 2, 10, 40]
    while multiples[-1] * shift.smallest_chip < shift.max:
        multiples.append(multiples[-1] * 5)
    return [cents for multiple in reversed(multiples) if (cents := multiple * shift.smallest_chip) <= shift.max]


def chip_stock(shift: Shift) -> dict[str, int]:
    """Every registered chip, as UID to cents."""
    values = denominations(shift) * CHIPS_OF_EACH_VALUE
    serials = Random(f"stock {shift.seed}").sample(range(2**32), len(values))
    return {f"E0040150{serial:08X}": cents for serial, cents in zip(serials, values, strict=True)}


class Layout:
    """Turns moves of money into stacks of particular chips."""

    def __init__(self, shift: Shift) -> None:
        self._rng = Random(f"chips {shift.seed}")
        self._values = denominations(shift)
        self._tray: dict[int, deque[Chip]] = defaultdict(deque)
        self._purses: dict[tuple[str, int], deque[Chip]] = defaultdict(deque)
        self._spots: dict[str, dict[str, list[Chip]]] = defaultdict(dict)
        for uid, cents in chip_stock(shift).items():
            self._tray[cents].append(Chip(uid, cents))

    def total(self, spot: str) -> int:
        return sum(chip.cents for chip in self._chips(spot))

    def fit_to_bet(self, spot: str) -> bool:
        chips = self._chips(spot)
        return len(chips) <= TALL_STACK and all(chip.registered for chip in chips)

    def perform(self, moves: Iterable[Move]) -> Iterator[Stack]:
        """Make a round's moves. Whatever is then left on a spot is its `wager` pile."""
        for (t, spot), together in groupby(sorted(moves, key=lambda move: move[:2]), key=lambda move: move[:2]):
            before = self._chips(spot)
            for move in together:
                self._make(move)
            if (chips := self._chips(spot)) != before:
                yield Stack(t, spot, {chip.uid: chip.cents if chip.registered else None for chip in chips})
        for spot in self._spots:
            self._spots[spot] = {"wager": self._chips(spot)}

    def _chips(self, spot: str) -> list[Chip]:
        return [chip for pile in self._spots[spot].values() for chip in pile]

    def _make(self, move: Move) -> None:
        pile, short = [], move.cents
        for chip in self._spots[move.spot].get(move.pile, []):
            if chip.cents <= short:
                pile.append(chip)
                short -= chip.cents
            elif chip.registered:
                self._put_away(chip, move)
        for cents in self._values:
            count, short = divmod(short, cents)
            pile += [self._fetch(cents, move) for _ in range(count)]
        if move.counterfeit:
            genuine = pile.pop()
            self._put_away(genuine, move)
            pile.append(Chip(f"E0040151{self._rng.getrandbits(32):08X}", genuine.cents, registered=False))
        self._spots[move.spot][move.pile] = pile

    def _rack(self, cents: int, move: Move) -> deque[Chip]:
        return self._tray[cents] if move.by_dealer else self._purses[move.spot.partition(".")[0], cents]

    def _put_away(self, chip: Chip, move: Move) -> None:
        chip.lifted = move.t
        rack = self._rack(chip.cents, move)
        rack.append(chip)
        if not move.by_dealer and len(rack) > PLAYER_KEEPS:
            self._tray[chip.cents].append(rack.popleft())

    def _fetch(self, cents: int, move: Move) -> Chip:
        """The chip put away last comes out first, so a dealer pays one box with what another has just lost."""
        rack = self._rack(cents, move)
        for chip in reversed(rack):
            if move.t - chip.lifted >= TRAVEL_SECONDS:
                rack.remove(chip)
                return chip
        return self._tray[cents].popleft()
