"""Turns a scenario's steps into timed acts, at the pace of a real dealer."""

from typing import Literal

from hil.acts import Chips, Draw, Land, Signal, Stack
from hil.faults import Fault, FaultName, Happening

DENOMINATIONS = (100_000, 50_000, 10_000, 2500, 500, 250, 100, 50)
BET, CARD, DEALER_CARD, CHIP_MOVE, BUTTON, HAND_ON_CABLE = 0.5, 0.8, 1.4, 1.8, 1.0, 0.5  # seconds that each takes
SHOE_TO_BOX = 0.25
BEFORE_THE_DEAL, BEFORE_THE_SWEEP, AFTER_THE_SWEEP = 2.5, 0.7, 4.0


class Stage:
    def __init__(self) -> None:
        self.now = 1.0
        self.acts: list[Happening] = []
        self.register: dict[str, int] = {}
        self.flags: dict[str, str] = {}
        self._spots: dict[str, Chips] = {}
        self._minted = 0
        self._dealing = False
        self.press("shuffle")

    def wait(self, seconds: float) -> None:
        self.now += seconds

    def press(self, button: Literal["shuffle", "cut_card"]) -> None:
        self._act(Signal(self.now, button), BUTTON)

    def sweep(self) -> None:
        self.wait(BEFORE_THE_SWEEP)
        self._act(Signal(self.now, "swept"), AFTER_THE_SWEEP)
        self._dealing = False

    def burn(self, card: str) -> None:
        self._act(Draw(self.now, card), CARD)

    def deal(self, card: str, to: int | Literal["dealer"], readable: bool) -> None:
        if not self._dealing:
            self.wait(BEFORE_THE_DEAL)
            self._dealing = True
        self._act(Draw(self.now, card, readable), SHOE_TO_BOX)
        self._act(Land(self.now, to), (DEALER_CARD if to == "dealer" else CARD) - SHOE_TO_BOX)

    def replace(self, spot: str, cents: int) -> None:
        self._place(spot, self._chips(cents))

    def add(self, spot: str, cents: int) -> None:
        self._place(spot, self._held(spot) | self._chips(cents))

    def add_unregistered(self, spot: str) -> None:
        self._place(spot, self._held(spot) | {self._mint(): None})

    def add_flagged(self, spot: str, cents: int, flag: str) -> None:
        uid = self._mint()
        self.register[uid], self.flags[uid] = cents, flag
        self._place(spot, self._held(spot) | {uid: cents})

    def remove(self, spot: str, cents: int | None) -> None:
        """Take `cents` off, giving change if need be, or take everything."""
        held = self._held(spot)
        total = sum(value or 0 for value in held.values())
        left = 0 if cents is None else total - cents
        if not held:
            raise ValueError("there are no chips on that spot")
        if left < 0:
            raise ValueError(f"there is only ${total / 100:,.2f} on that spot")
        kept: Chips = {}
        for uid, value in held.items():
            if value and value <= left:
                kept[uid], left = value, left - value
        self._place(spot, kept | self._chips(left))

    def fault(self, name: FaultName, device: str) -> None:
        self._act(Fault(self.now, name, device), HAND_ON_CABLE)

    def _held(self, spot: str) -> Chips:
        return self._spots.get(spot, {})

    def _place(self, spot: str, chips: Chips) -> None:
        self._spots[spot] = chips
        self._act(Stack(self.now, spot, chips), CHIP_MOVE if self._dealing else BET)

    def _chips(self, cents: int) -> Chips:
        chips: dict[str, int] = {}
        for value in DENOMINATIONS:
            count, cents = divmod(cents, value)
            chips |= {self._mint(): value for _ in range(count)}
        self.register |= chips
        return {**chips}

    def _mint(self) -> str:
        self._minted += 1
        return f"E0040150{self._minted:08X}"

    def _act(self, act: Happening, seconds: float) -> None:
        self.acts.append(act)
        self.wait(seconds)
