"""Compares the cards that went through the shoe with a whole stack."""

from collections import Counter

from drivers.observations import RANKS, Card, DeviceStatus, Observation

DECK = [rank + suit for suit in "SHDC" for rank in RANKS]


class StackCount:
    def __init__(self, decks: int) -> None:
        self._whole = Counter(DECK * decks)
        self._seen = Counter[str]()
        self._unread = 0
        self._faults: list[str] = []

    @property
    def drawn(self) -> int:
        return self._seen.total() + self._unread

    @property
    def begun(self) -> bool:
        """A fault may be a card too: one whose barcode is not known."""
        return bool(self.drawn or self._faults)

    @property
    def proved_whole(self) -> bool:
        return self._seen == self._whole and not self._unread and not self._faults

    def hear(self, observation: Observation) -> None:
        if isinstance(observation, Card) and observation.card:
            self._seen[observation.card] += 1
        elif isinstance(observation, Card):
            self._unread += 1
        elif isinstance(observation, DeviceStatus) and not observation.ok and observation.sources:
            self._faults.append(f"After card {self.drawn}: {observation.problem}.")

    def report(self) -> list[str]:
        doubtful = self._unread or self._faults
        lines = [f"Counted {self.drawn} cards of {self._whole.total()}."]
        if missing := self._whole - self._seen:
            lines.append(f"{'Not seen' if doubtful else 'Missing'}: {_list(missing)}")
        if surplus := self._seen - self._whole:
            lines.append(f"Surplus: {_list(surplus)}")
        if self._unread:
            lines.append(f"Drawn but not read: {self._unread}")
        return [*lines, *self._faults, self._verdict(missing, surplus)]

    def _verdict(self, missing: Counter[str], surplus: Counter[str]) -> str:
        if self.proved_whole:
            return "The stack is whole."
        if surplus or (missing.total() != self._unread and not self._faults):
            return "The stack is NOT whole."
        return "The count proves nothing either way. Run the stack through again."


def _list(cards: Counter[str]) -> str:
    return ", ".join(card if cards[card] == 1 else f"{card} x{cards[card]}" for card in DECK if card in cards)
