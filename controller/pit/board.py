"""What the pit screen shows of one table. Call it on the asyncio loop; no call waits for a screen."""

import time
from collections import Counter, defaultdict, deque
from datetime import datetime
from typing import Any

import msgspec

from controller.judge.findings import Finding
from controller.judge.procedure import STEPS
from controller.judge.view import TableView
from controller.pit.feed import Feed
from controller.trace.lines import Table
from drivers.observations import DeviceStatus

Json = dict[str, Any]

# Findings are kept in separate lists, so that a run of unverified items cannot push out a violation.
# A correction shares its violation's list, and so is never dropped before it.
LIST_OF_KIND = {
    "violation": "alerts",
    "corrected": "alerts",
    "warning": "warnings",
    "unverified": "unverified",
    "round": "rounds",
}
KEPT = {"alerts": 200, "warnings": 20, "unverified": 50, "rounds": 1}


class Board:
    def __init__(self, table: Table, rules_title: str, adaptation: bool) -> None:
        self.feed = Feed(self._snapshot)
        self._id = table.id
        self._heading = {"rules_title": rules_title, "adaptation": adaptation} | _dated(table)
        # Like every `t`, the board's time runs on undisturbed when the wall clock is stepped.
        self._monotonic_start = (
            time.monotonic() - (time.time() - datetime.fromisoformat(table.started).timestamp()) - table.t
        )
        self._view: Json | None = None
        self._last_card: float | None = None
        self._devices: dict[str, Json] = {}
        self._lists: defaultdict[str, deque[Json]] = defaultdict(deque)
        self._dropped: Counter[str] = Counter()
        self._findings_made = 0

    def show_settings(self, table: Table) -> None:
        """The limits or the wall clock have changed."""
        self._heading |= _dated(table)
        self.feed.publish("snapshot", self._snapshot())

    def show_view(self, view: TableView) -> None:
        fields = msgspec.to_builtins(view)
        if fields != self._view:
            self._view = fields
            self._publish("view", fields)

    def show_finding(self, finding: Finding, **filed: object) -> None:
        """`filed` is what the journal knows of it: its `id`, its `dealer` and its `state`."""
        self._findings_made += 1
        dealer = self._view["dealer_name"] if self._view else ""
        fields = msgspec.to_builtins(finding) | {"id": self._findings_made, "dealer": dealer} | filed
        self._keep(fields)
        self._publish("finding", fields)

    def show_device(self, status: DeviceStatus) -> None:
        self._devices[status.device] = msgspec.to_builtins(status)
        self._publish("device", self._devices[status.device])

    def show_card_time(self, t: float) -> None:
        self._last_card = t
        self._publish("card", {"t": t})

    def beat(self) -> None:
        """Tell the screens that the table is alive, and its time."""
        self._publish("heartbeat", {"now": self._now()})

    def _now(self) -> float:
        return time.monotonic() - self._monotonic_start

    def _keep(self, finding: Json) -> None:
        name = LIST_OF_KIND[finding["kind"]]
        self._lists[name].append(finding)
        if len(self._lists[name]) > KEPT[name] and self._lists[name].popleft()["kind"] != "corrected":
            self._dropped[name] += 1

    def _publish(self, event: str, fields: Json) -> None:
        self.feed.publish(event, fields | {"table": self._id})

    def _snapshot(self) -> Json:
        table = self._heading | {
            "now": self._now(),
            "view": self._view,
            "last_card": self._last_card,
            "devices": list(self._devices.values()),
            "lists": {name: list(self._lists[name]) for name in KEPT},
            "dropped": {name: self._dropped[name] for name in KEPT},
        }
        return {"steps": STEPS, "list_of_kind": LIST_OF_KIND, "kept": KEPT, "tables": [table]}


def _dated(table: Table) -> Json:
    local_start = (table.clock(0).replace(tzinfo=None) - datetime(1970, 1, 1)).total_seconds()
    return {"settings": table, "local_start": local_start}
