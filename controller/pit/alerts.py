"""One table's alerts, each with what has become of it. Only a resolved one is ever let go."""

from collections import deque
from collections.abc import Iterator
from typing import Any

import msgspec

from controller.trace.lines import Acknowledge, Resolve

Json = dict[str, Any]

RESOLVED_KEPT = 5
_MATTER = ("round_start", "code", "box")


class Alerts:
    """Each change returns the alert that it changed, if any. The first word on an alert stands."""

    def __init__(self) -> None:
        self.unresolved: dict[int, Json] = {}
        self._resolved: deque[Json] = deque(maxlen=RESOLVED_KEPT)

    def __iter__(self) -> Iterator[Json]:
        yield from self._resolved
        yield from self.unresolved.values()

    def is_open(self, number: int) -> bool:
        return number in self.unresolved and self.unresolved[number]["state"] == "open"

    def add(self, alert: Json) -> Json | None:
        if alert["id"] in self.unresolved or any(alert["id"] == each["id"] for each in self._resolved):
            return None
        alert = self.unresolved[alert["id"]] = alert | {"state": "open"}
        return alert

    def correct(self, correction: Json) -> Json | None:
        same = [each for each in self if all(each.get(key) == correction.get(key) for key in _MATTER)]
        alert = max(same, key=lambda each: each["id"], default=None)
        if alert:
            alert["correction"] = correction
        return alert

    def answer(self, action: Acknowledge | Resolve) -> Json | None:
        state = "resolved" if isinstance(action, Resolve) else "acknowledged"
        alert = self.unresolved.get(action.alert)
        if not alert or state in alert:
            return None
        alert |= {"state": state, state: msgspec.to_builtins(action)}
        if isinstance(action, Resolve):
            self._resolved.append(self.unresolved.pop(action.alert))
        return alert
