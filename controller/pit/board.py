"""What the pit screen shows of one table. Call it on the asyncio loop; no call waits for a screen."""

import time
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from datetime import datetime

import msgspec

from controller.judge.findings import Corrected, Finding, RoundResult, Unverified
from controller.judge.view import TableView
from controller.pit.alerts import Alerts, Json
from controller.pit.clocks import Clocks, clock_of, local_start
from controller.pit.feed import Feed
from controller.trace.lines import Acknowledge, Action, Clock, CloseTable, OpenTable, Resolve, Table
from drivers.observations import DeviceStatus

UNVERIFIED_KEPT = 50
ACTIONS_KEPT = 10
CLOCK_SLACK = 0.5  # seconds; less than this is the network's jitter


class Board:
    def __init__(self, table: Table, rules_title: str, adaptation: bool) -> None:
        self.id = table.id
        self.feed = Feed()  # a floor puts its own here
        self.alerts = Alerts()
        self.clocks = Clocks(clock_of(table))
        self.view: TableView | None = None
        self.devices: dict[str, DeviceStatus] = {}
        self.findings_shown: Counter[str] = Counter()
        self.reachable = True
        self._heading = {"rules_title": rules_title, "adaptation": adaptation, "closed": None} | _dated(table)
        # Like every `t`, the board's time runs on undisturbed when the wall clock is stepped.
        self._origin = time.monotonic() - (time.time() - datetime.fromisoformat(table.started).timestamp()) - table.t
        self._last_card: float | None = None
        self._last_round: Json | None = None
        self._unverified: deque[Json] = deque(maxlen=UNVERIFIED_KEPT)
        self._actions: deque[Action] = deque(maxlen=ACTIONS_KEPT)

    def show_settings(self, table: Table) -> None:
        """The limits or the wall clock have changed."""
        self._heading |= _dated(table)
        self.clocks.add(clock_of(table))
        self._show_summary()

    def show_clocks(self, clocks: Iterable[Clock]) -> None:
        """What the wall clock showed at earlier times."""
        if sum(map(self.clocks.add, clocks)):
            self._show_summary()

    def show_view(self, view: TableView) -> None:
        if view != self.view:
            self.view = view
            self.feed.publish("view", {"table": self.id, "view": view})

    def as_shown(self, finding: Finding, **filed: object) -> Json:
        """`filed` is what the journal knows of it: its `id`, its `dealer` and any `correction`."""
        known = {"table": self.id, "id": self.findings_shown.total() + 1, "dealer": self.tile()["dealer"]}
        fields: Json = msgspec.to_builtins(finding)
        return fields | known | filed

    def show_finding(self, finding: Finding, **filed: object) -> None:
        fields = self.as_shown(finding, **filed)
        if isinstance(finding, RoundResult):
            self._last_round = fields
        elif isinstance(finding, Unverified):
            self._unverified.append(fields)
        elif isinstance(finding, Corrected):
            self._show_alert(self.alerts.correct(fields))
        elif alert := self.alerts.add(fields):
            self._show_alert(alert)
        else:
            return  # heard twice
        self.findings_shown[fields["kind"]] += 1
        self.feed.publish("finding", fields)

    def show_action(self, action: Action) -> None:
        """Any staff action that the table's journal holds."""
        if isinstance(action, Acknowledge | Resolve):
            self._show_alert(self.alerts.answer(action))
        elif isinstance(action, OpenTable | CloseTable):
            self._heading["closed"] = action if isinstance(action, CloseTable) else None
            self._show_summary()
        if action not in self._actions:
            self._actions.append(action)
            self.feed.publish("action", {"table": self.id, "action": action})

    def show_device(self, status: DeviceStatus) -> None:
        self.devices[status.device] = status
        self._show_summary()

    def show_link(self, ok: bool) -> None:
        """Whether the table itself can be reached."""
        if ok != self.reachable:
            self.reachable = ok
            self._show_summary()

    def show_time(self, t: float) -> None:
        """The table's own `t` now."""
        if abs((origin := time.monotonic() - t) - self._origin) > CLOCK_SLACK:
            self._origin = origin

    def show_card_time(self, t: float) -> None:
        self._last_card = t

    def tile(self) -> Json:
        """What changes with every round, and can wait for the next heartbeat."""
        step, dealer = (self.view.step, self.view.dealer_name) if self.view else (None, "")
        return {"step": step, "dealer": dealer, "last_card": self._last_card, "origin": self._origin}

    def summary(self) -> Json:
        health = {"reachable": self.reachable, "devices": list(self.devices.values())}
        return {"table": self.id, "clocks": self.clocks.listed()} | self._heading | health | self.tile()

    def detail(self) -> Json:
        lists = {"unverified": list(self._unverified), "actions": list(self._actions)}
        return {"table": self.id, "view": self.view, "last_round": self._last_round} | lists

    def snapshot(self, in_detail: bool) -> Iterator[tuple[str, Json]]:
        yield "table", self.summary()
        yield from (("alert", alert) for alert in self.alerts)
        if in_detail:
            yield "detail", self.detail()

    def _show_summary(self) -> None:
        self.feed.publish("table", self.summary())

    def _show_alert(self, alert: Json | None) -> None:
        if alert:
            self.feed.publish("alert", alert)


def _dated(table: Table) -> Json:
    return {"settings": table, "local_start": local_start(clock_of(table))}
