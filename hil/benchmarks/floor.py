"""The floor benchmark: simulated tables, a real broker and pit server, and screens, beside a bare subscriber."""

import asyncio
import json
import multiprocessing
import sqlite3
import time
from collections.abc import Iterable
from contextlib import AsyncExitStack, closing
from multiprocessing.pool import AsyncResult
from multiprocessing.synchronize import Event as Flag
from typing import Any, TypeVar

from hil.bench.floor import BYSTANDER, Floor, login_of, open_floor
from hil.bench.screen import open_stream, screen_token
from hil.benchmarks.floor_script import write_script
from hil.benchmarks.floor_tables import Sent, connect, play_tables
from hil.benchmarks.measures import cpu_seconds, peak_megabytes, percentile

T = TypeVar("T")
Arrivals = list[tuple[str, int, float]]  # an alert's table or login, its number, and when it came

LEAST_TARGET_MS = 50
TIMES_THE_BARE = 3


async def measure_floor(tables: int, screens: int, seconds: float) -> dict[str, Any]:
    names = [f"T{number:03}" for number in range(1, tables + 1)]
    async with open_floor(names) as floor:
        script, token = await write_script(floor.config.parent), await screen_token(floor.config)
        port, passwords = floor.broker.port, {name: floor.broker.passwords[login_of(name)] for name in names}
        async with AsyncExitStack() as exits:
            seen = [await _watch(floor, token, exits) for _ in range(screens)]
            await exits.enter_async_context(open_stream(floor.pit.url, token))  # one more, which never reads
            processes = multiprocessing.get_context("spawn")
            done, pool = exits.enter_context(processes.Manager()).Event(), exits.enter_context(processes.Pool(2))
            listening = pool.apply_async(_listen, (port, floor.broker.passwords[BYSTANDER], done))
            began, cpu_before = time.monotonic(), cpu_seconds(floor.pit.pid)
            sent = await _result(pool.apply_async(play_tables, (script, port, passwords, seconds)), floor)
            cpu = (cpu_seconds(floor.pit.pid) - cpu_before) / (time.monotonic() - began)
            done.set()
            heard = await _result(listening, floor)
        cost = {"pit_cpu_percent": round(100 * cpu), "pit_megabytes": round(peak_megabytes(floor.pit.pid))}
        await floor.pit.stop()
        run = {"tables": tables, "screens": screens, "seconds": seconds}
        return run | _counts(floor, sent, seen) | _latencies(sent, seen, heard) | cost


async def _result(job: "AsyncResult[T]", floor: Floor) -> T:
    while not job.ready():
        floor.pit.check_running()
        await asyncio.sleep(0.1)
    return job.get()


async def _watch(floor: Floor, token: str, exits: AsyncExitStack) -> Arrivals:
    stream, arrivals = await exits.enter_async_context(open_stream(floor.pit.url, token)), Arrivals()

    async def note_alerts() -> None:
        rest = b""
        async for chunk in stream.iter_any():
            now, (*frames, rest) = time.monotonic(), (rest + chunk).split(b"\n\n")
            for frame in frames:
                if frame.startswith(b"event: finding") and b'"violation"' in frame:
                    alert = json.loads(frame.partition(b"data:")[2])
                    arrivals.append((login_of(alert["table"]), alert["id"], now))

    exits.callback(asyncio.create_task(note_alerts()).cancel)
    return arrivals


def _listen(port: int, password: str, done: Flag) -> Arrivals:
    """Hears all that the pit does, and only notes the time."""
    pages: list[tuple[str, bytes, float]] = []

    def note(_client: object, _data: object, message: Any) -> None:
        if b'"violation"' in message.payload:
            pages.append((message.topic.split("/")[1], message.payload, time.monotonic()))

    client = connect(port, BYSTANDER, password, "pitwatch/+/from-table")
    client.on_message = note
    client.loop_start()
    done.wait()
    client.loop_stop()
    records = ((login, record, at) for login, page, at in pages for record in json.loads(page)["records"])
    return [(login, record[0], at) for login, record, at in records if record[1] == "violation"]


def _counts(floor: Floor, sent: dict[str, Sent], seen: list[Arrivals]) -> dict[str, int]:
    """A record must be in the pit's store, and an alert on every screen too, exactly once."""
    raised = _raised(sent).keys()
    wanted = [digest for table in sent.values() for digest in table.hashes]
    stored = [digest for name in sent for digest in _stored(floor, name)]
    shown = [[arrival[:2] for arrival in screen] for screen in seen]
    lost = len(set(wanted) - set(stored)) + sum(len(raised - set(screen)) for screen in shown)
    duplicated = len(stored) - len(set(stored)) + sum(len(screen) - len(set(screen)) for screen in shown)
    return {"sent": len(wanted), "alerts": len(raised), "lost": lost, "duplicated": duplicated}


def _stored(floor: Floor, table: str) -> list[bytes]:
    if not floor.copy_of(table).exists():
        return []
    with closing(sqlite3.connect(floor.copy_of(table))) as db:
        return [digest for (digest,) in db.execute("SELECT hash FROM facts UNION ALL SELECT hash FROM batches")]


def _latencies(sent: dict[str, Sent], seen: list[Arrivals], heard: Arrivals) -> dict[str, Any]:
    raised = _raised(sent)

    def delays(arrivals: Iterable[tuple[str, int, float]]) -> dict[str, float | None]:
        ms = [1000 * (at - raised[login, number]) for login, number, at in arrivals]
        marks = {"p50": 50, "p99": 99, "max": 100}
        return {name: round(percentile(ms, percent), 1) if ms else None for name, percent in marks.items()}

    ours, bare = delays(arrival for screen in seen for arrival in screen), delays(heard)
    target = round(max(LEAST_TARGET_MS, TIMES_THE_BARE * (bare["p99"] or 0)), 1)
    met = None if ours["p99"] is None else ours["p99"] <= target
    return {"screen_ms": ours, "bare_ms": bare, "target_p99_ms": target, "met": met}


def _raised(sent: dict[str, Sent]) -> dict[tuple[str, int], float]:
    return {(login_of(name), number): at for name, table in sent.items() for number, at in table.alerts.items()}
