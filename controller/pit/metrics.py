"""The floor's state as Prometheus metrics. They are read off the boards when scraped, and cost nothing in between."""

from collections.abc import Callable, Iterator

from prometheus_client import Metric
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector

from controller.pit.board import Board
from controller.pit.floor import Floor

_GAUGES: dict[str, tuple[str, Callable[[Board], float]]] = {
    "table_up": ("Whether the table can be reached.", lambda board: board.reachable),
    "device_faults": ("Devices at fault.", lambda board: sum(not each.ok for each in board.devices.values())),
    "alerts_unresolved": ("Alerts that nobody has resolved.", lambda board: len(board.alerts.unresolved)),
    "alerts_unacknowledged": (
        "Alerts that nobody has acknowledged or resolved.",
        lambda board: sum(each["state"] == "open" for each in board.alerts),
    ),
}


class FloorMetrics(Collector):
    def __init__(self, floor: Floor) -> None:
        self._floor = floor

    def collect(self) -> Iterator[Metric]:
        boards = [desk.board for desk in self._floor.desks.values()]
        yield GaugeMetricFamily("pitwatch_screens", "Open event streams.", self._floor.feed.screens)
        yield self._links()
        yield _findings(boards)
        for name, (meaning, read) in _GAUGES.items():
            gauge = GaugeMetricFamily(f"pitwatch_{name}", meaning, labels=["table"])
            for board in boards:
                gauge.add_metric([board.id], read(board))
            yield gauge

    def _links(self) -> Metric:
        gauge = GaugeMetricFamily("pitwatch_link_up", "Whether a link, such as the broker, works.", labels=["link"])
        for name, link in self._floor.links.items():
            gauge.add_metric([name], link["ok"])
        return gauge


def _findings(boards: list[Board]) -> Metric:
    counter = CounterMetricFamily("pitwatch_findings", "Findings shown since the start.", labels=["table", "kind"])
    for board in boards:
        for kind, count in board.findings_shown.items():
            counter.add_metric([board.id, kind], count)
    return counter
