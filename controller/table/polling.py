"""Chooses which antenna a reader visits next. Reads no clock."""

import math
from collections.abc import Iterable, Mapping

from controller.table.config import Strategy

OVERDUE = 4.5  # seconds; no spot then waits much over 5, half the silence after which the judge counts it as blind


class Schedule:
    """Under `turns` the weights are ignored, so the spot that has waited longest is next."""

    def __init__(self, spots: Iterable[str], strategy: Strategy) -> None:
        self._attentive = strategy == "attention"
        self._most_rereads = 2 if self._attentive else 1
        self._visited = dict.fromkeys(spots, -math.inf)
        self._seen: dict[str, frozenset[str]] = {}
        self._changed: str | None = None
        self._rereads = 0

    def next(self, now: float, weights: Mapping[str, float]) -> str:
        """The spot to visit now."""
        changed, self._changed = self._changed, None
        oldest = min(self._visited, key=self._visited.__getitem__)
        overdue = now - self._visited[oldest] > OVERDUE
        if changed and self._rereads < (1 if overdue else self._most_rereads):
            self._rereads += 1
            spot = changed
        else:
            self._rereads = 0
            spot = self._most_wanted(now, weights) if self._attentive and not overdue else oldest
        self._visited[spot] = now
        return spot

    def saw(self, spot: str, uids: frozenset[str]) -> None:
        if uids != self._seen.get(spot, frozenset()):
            self._seen[spot] = uids
            self._changed = spot

    def failed(self, spot: str) -> None:
        """The visit told us nothing, so it is worth another at once."""
        self._changed = spot

    def _most_wanted(self, now: float, weights: Mapping[str, float]) -> str:
        return max(self._visited, key=lambda spot: weights.get(spot, 1.0) * (now - self._visited[spot]))
