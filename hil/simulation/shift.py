"""The settings of a simulated shift, and what one round of it yields."""

from dataclasses import dataclass

from hil.acts import Act, Mistake
from hil.errors import RigError
from hil.simulation.house import HOUSES, House

BUSTED_SPLIT = ("stays-lost", "returned")


@dataclass(frozen=True, kw_only=True)
class Shift:
    """A table and its people. Equal shifts play alike. Money is in cents."""

    seed: int = 1
    rules: str = "qld-schedule-2"
    decks: int = 6
    boxes: int = 7
    min: int = 1000
    max: int = 50000
    smallest_chip: int = 250
    burn_cards: int = 1
    bettors_per_box: int = 1
    continuous_shuffler: bool = False
    busted_split: str = "stays-lost"  # when the dealer then makes blackjack

    pace: float = 1.0  # multiplies how long things take, so 1.4 is slow
    players: int | None = None  # occupied boxes; with None, people come and go
    quirks: float = 1.0  # multiplies how often people do odd but lawful things; with 0 they play by the book
    dealer_rounds: int = 0  # rounds between changes of dealer; with 0, one dealer stays
    one_more_round: bool = False  # a supervisor directs another round after about half of the cutting cards
    unread_rate: float = 0.0  # the share of cards too worn to read, on top of the sensors' noise
    stacked: tuple[str, ...] = ()  # the first cards out of the shoe, burn cards included

    fault_rate: float = 0.0  # the share of rounds with a mistake
    only: tuple[str, ...] = ()  # the faults to choose from; all of them if empty
    first_fault: str | None = None  # made as early as the cards and the shoe allow

    def __post_init__(self) -> None:
        if self.rules not in HOUSES:
            raise RigError(f"rules must be one of {', '.join(HOUSES)}, not {self.rules!r}")
        for name, valid, expected in self._limits():
            if not valid:
                raise RigError(f"{name} must be {expected}, not {getattr(self, name)!r}")

    def _limits(self) -> list[tuple[str, bool, str]]:
        decks, chip = self.house.decks, max(self.smallest_chip, 1)
        return [
            ("decks", self.decks in decks, f"{' or '.join(map(str, decks))} under {self.rules}"),
            ("boxes", 1 <= self.boxes <= 9, "from 1 to 9"),
            ("players", self.players is None or 1 <= self.players <= self.boxes, f"from 1 to {self.boxes}"),
            ("smallest_chip", self.smallest_chip > 0, "above 0"),
            ("min", self.min > 0 and self.min % chip == 0, f"a multiple of the smallest chip, {chip}"),
            ("max", self.max >= self.min and self.max % chip == 0, f"a multiple of {chip}, from {self.min} up"),
            ("burn_cards", 0 <= self.burn_cards <= 10, "from 0 to 10"),
            ("bettors_per_box", 1 <= self.bettors_per_box <= 3, "from 1 to 3"),
            ("busted_split", self.busted_split in BUSTED_SPLIT, " or ".join(BUSTED_SPLIT)),
            ("pace", 0.05 <= self.pace <= 20, "from 0.05 to 20"),
            ("quirks", 0 <= self.quirks <= 3, "from 0 to 3"),
            ("dealer_rounds", self.dealer_rounds >= 0, "0 or more"),
            ("fault_rate", 0 <= self.fault_rate <= 1, "from 0 to 1"),
        ]

    @property
    def house(self) -> House:
        return HOUSES[self.rules]

    @property
    def has_cut_card(self) -> bool:
        return not self.continuous_shuffler and not self.house.shuffles_every_round


@dataclass(frozen=True, slots=True)
class Round:
    """Everything from the last sweep to this one. `start` is the time of the first card dealt.

    `net` is what each box won or lost, which is what it was due unless there is a `mistake`.
    """

    acts: list[Act]
    start: float
    swept: float
    net: dict[int, int]
    mistake: Mistake | None
