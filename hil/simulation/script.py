"""One round as it is being written: the clock, the cards, the money, and the mistake to be made if it can be."""

from dataclasses import dataclass, field, replace
from random import Random
from typing import TYPE_CHECKING, Literal

from hil.acts import Act, Draw, Land, Mistake, Signal
from hil.simulation.chips import Move
from hil.simulation.hands import POINTS, Box, Hand
from hil.simulation.shift import Shift
from hil.simulation.shoe import Shoe

if TYPE_CHECKING:
    from hil.simulation.faults import Fault

EVIDENCE_SECONDS = 5.5  # how long a faulty stack stays put, whatever the pace


@dataclass(slots=True)
class Script:
    shift: Shift
    rng: Random
    shoe: Shoe
    clock: float
    seats: list[int]
    changing_dealer: bool = False
    plan: "Fault | None" = None
    mistake: Mistake | None = None
    boxes: list[Box] = field(default_factory=list)
    dealer: Hand = field(default_factory=Hand)
    acts: list[Act] = field(default_factory=list)
    moves: list[Move] = field(default_factory=list)
    idle_moves: list[Move] = field(default_factory=list)  # players' moves that nobody waits for; the sweep cancels them
    start: float = 0.0
    dealt: float = 0.0
    last_to_draw: int = 0
    evidence_until: float = 0.0

    def fork(self) -> "Script":
        """A copy, taken before the first card, in which to try the round."""
        return replace(
            self,
            shoe=self.shoe.copy(),
            boxes=[Box(box.number, box.shares) for box in self.boxes],
            dealer=Hand(),
            acts=self.acts.copy(),
            moves=self.moves.copy(),
            idle_moves=[],
        )

    def empty_boxes(self) -> list[int]:
        """The boxes with no bet that the deal passes after its first card."""
        return [number for number in range(self.seats[0], self.shift.boxes + 1) if number not in self.seats]

    def sometimes(self, chance: float) -> bool:
        """Whether somebody does an odd but lawful thing."""
        return self.rng.random() < chance * self.shift.quirks

    def seconds(self, least: float, most: float) -> float:
        return self.rng.uniform(least, most) * self.shift.pace

    def wait(self, least: float, most: float) -> None:
        self.clock += self.seconds(least, most)

    def signal(self, name: Literal["shuffle", "cut_card", "swept"]) -> None:
        self.acts.append(Signal(self.clock, name))

    def show_cut_card(self) -> None:
        self.signal("cut_card")
        self.shoe.behind_cut, self.shoe.spent = None, True
        self.wait(0.22, 0.25)

    def draw(self, ranks: str = "") -> str:
        if self.shoe.at_cut_card:
            self.show_cut_card()
        card = self.shoe.plant(self.rng) if self.errs("surplus-card") else self.shoe.draw(self.rng, ranks)
        self.acts.append(Draw(self.clock, card, readable=self.rng.random() >= self.shift.unread_rate))
        return card

    def place_card(self, hand: Hand, at: int | Literal["dealer"], ranks: str = "") -> None:
        hand.cards.append(POINTS[self.draw(ranks)[0]])
        self.clock += self.rng.uniform(0.11, 0.3) * min(self.shift.pace, 1)
        self.acts.append(Land(self.clock, at))

    def deal(self, hand: Hand, at: int | Literal["dealer"], ranks: str = "") -> None:
        """Place a card, and reach for the next."""
        drawn = self.clock
        self.place_card(hand, at, ranks)
        self.clock = max(self.clock, drawn + self.seconds(0.5, 0.9))

    def player_sets(self, spot: str, pile: str, cents: int) -> None:
        self.moves.append(Move(self.clock, spot, pile, cents))

    def dealer_sets(self, spot: str, pile: str, cents: int) -> None:
        self.moves.append(Move(self.clock, spot, pile, cents, by_dealer=True))

    def intends(self, name: str) -> bool:
        return self.plan is not None and self.plan.name == name and self.mistake is None

    def errs(self, name: str, box: Box | None = None, amount: int | None = None) -> bool:
        """Make this mistake now, if it is the one planned. The caller then acts it out."""
        if self.plan is None or not self.intends(name):
            return False
        self.mistake = Mistake(self.clock, name, self.plan.story, self.plan.codes, box.number if box else None, amount)
        if self.plan.shows_in_chips:
            self.hold_evidence()
        return True

    def may_err(self, name: str, box: Box, amount: int | None = None) -> bool:
        """Like `errs`, but pass up half of the chances, so that the mistake is not always on the first box."""
        return self.intends(name) and self.rng.random() < 0.5 and self.errs(name, box, amount)

    def made(self, name: str) -> bool:
        return self.mistake is not None and self.mistake.name == name

    def erred_on(self, box: Box) -> bool:
        return self.mistake is not None and self.mistake.box == box.number

    def hold_evidence(self) -> None:
        self.evidence_until = self.clock + EVIDENCE_SECONDS

    def reach_for(self, box: Box, least: float = 1, most: float = 2) -> None:
        """The dealer gets to a box's chips, but not before a mistake on that box has had time to be read."""
        self.wait(least, most)
        if self.erred_on(box):
            self.linger()

    def linger(self) -> None:
        """Leave the chips as they are until the mistake, if one has been made, has had time to be read."""
        self.clock = max(self.clock, self.evidence_until)

    def whole_chips(self, cents: float) -> int:
        return int(cents // self.shift.smallest_chip) * self.shift.smallest_chip

    def less_than(self, cents: int) -> int:
        """A smaller stake, where the chips allow one."""
        return max(self.whole_chips(cents * self.rng.uniform(0.2, 0.98)), self.shift.smallest_chip)

    def backed(self, box: Box) -> int:
        """The wagers of the controlling player and of the bettors who follow them into a further stake."""
        return box.shares[0] + sum(share for share in box.shares[1:] if self.rng.random() < 0.6)
