"""One table played through the wire, with everything timed."""

import asyncio
import time
from collections.abc import AsyncIterable
from dataclasses import dataclass
from pathlib import Path

from hil.bench.bench import Bench, open_bench
from hil.bench.fitting import Fitting
from hil.bench.screen import events_in, open_stream, screen_token
from hil.bench.shifts import play_rounds, rounds_within
from hil.bench.table_files import TableSpec
from hil.bench.wiring import TRACE, VirtualWiring
from hil.benchmarks.measures import cpu_seconds, peak_megabytes
from hil.product import Event, json_lines
from hil.simulation import Round, Shift, chip_stock


@dataclass(frozen=True)
class Recording:
    """Every time is on the trace's clock."""

    rounds: list[Round]
    trace: list[Event]
    logged: list[Event]
    pushed: list[tuple[float, Event]]  # each finding that reached the screen, and when
    sent: dict[str, list[float]]  # when the shoe, the reader and the pins each sent something
    cpu_share: float
    peak_megabytes: float


async def record(shift: Shift, polling: str, seconds: float, keep_in: Path | None) -> Recording:
    rounds = rounds_within(shift, seconds)
    table = TableSpec(shift, Fitting(polling=polling), chip_stock(shift))
    async with open_bench(table, VirtualWiring(traced=True), keep_in) as bench:
        controller, sent = bench.controller, _time_sending(bench)
        pushed: list[tuple[float, Event]] = []
        async with open_stream(controller.url, await screen_token(bench.config)) as stream:
            listener = asyncio.create_task(_time_arrivals(stream, controller.origin, pushed))
            began, cpu_before = time.monotonic(), cpu_seconds(controller.pid)
            try:
                rounds = await play_rounds(bench, rounds)
            finally:
                listener.cancel()
        cpu_share = (cpu_seconds(controller.pid) - cpu_before) / (time.monotonic() - began)
        peak = peak_megabytes(controller.pid)
        await controller.stop()
        trace = json_lines((bench.folder / TRACE).read_text(encoding="utf-8"))
    sent = {device: [moment - controller.origin for moment in moments] for device, moments in sent.items()}
    return Recording(rounds, trace, controller.events, pushed, sent, cpu_share, peak)


def _time_sending(bench: Bench) -> dict[str, list[float]]:
    sent: dict[str, list[float]] = {"shoe": [], "reader": [], "pins": []}
    bench.cables["shoe"].sent_at = sent["shoe"]
    bench.cables["reader 1"].sent_at = sent["reader"]
    bench.inputs.sent_at = sent["pins"]
    return sent


async def _time_arrivals(stream: AsyncIterable[bytes], origin: float, pushed: list[tuple[float, Event]]) -> None:
    async for event, data in events_in(stream):
        if event == "finding":
            pushed.append((time.monotonic() - origin, data))
