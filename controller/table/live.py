"""Puts a live table together, and runs it until it is told to stop."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import AsyncExitStack, ExitStack, suppress
from pathlib import Path

import msgspec
import structlog

from controller.errors import InputError
from controller.host.health import watch_host
from controller.host.lifetime import Chore, stop_on_signal, work_until
from controller.journal.recovery import Resumption, clock_now
from controller.pit.board import Board
from controller.pit.floor import Floor
from controller.pit.server import serve
from controller.registers.cache import cache_beside
from controller.registers.chips import Chip
from controller.table.alarm import Alarm
from controller.table.config import Config
from controller.table.config_checks import load_config, load_rules
from controller.table.desk import TableDesk
from controller.table.gpio_worker import GpioWorker
from controller.table.hardware import barcodes_for, build_reader, build_shoe
from controller.table.keeper import Keeper
from controller.table.reader_worker import ReaderWorker
from controller.table.recording import Recording, capture_name
from controller.table.register_worker import RegisterWorker
from controller.table.service import TableService
from controller.table.shoe_worker import ShoeWorker
from controller.table.stalls import WatchedClock
from controller.table.workers import Worker, running
from controller.trace.lines import Settings
from drivers.faults import Outlet
from drivers.links.link import Link
from drivers.observations import DeviceStatus, Observation

FIRST_WORD_WITHIN = 3.0  # seconds that `started` waits to hear whether each device is there

log = structlog.get_logger()


async def run_table(config_path: Path, capture: Path | None, trace: Path | None) -> None:
    stop = stop_on_signal()
    with ExitStack() as exits:
        await LiveTable(config_path, capture, trace, exits).run(stop)
    log.info("stopped")


class LiveTable:
    """Making one reads every file, and so refuses bad input, before any device opens."""

    def __init__(self, config_path: Path, capture: Path | None, trace: Path | None, exits: ExitStack) -> None:
        self._loop = asyncio.get_running_loop()
        self._clock = WatchedClock(lambda: round(time.monotonic() - self._resumed.origin, 4))
        self._outlet = Outlet(self._hand_over, self._clock.now)
        self._capture, self._trace = capture, trace
        self._config = config = load_config(config_path)
        table = config.header()
        self._settings = Settings(0.0, table, load_rules(config_path, table), config.remedies)
        self._keeper = Keeper(config.journal_path, self._outlet, exits)
        self._resumed: Resumption = self._keeper.resume(self._settings)
        self._links: dict[str, Link] = {}
        self._gpio = GpioWorker(config.gpio, self._outlet)
        self._workers = self._build_workers(config)

    async def run(self, stop: asyncio.Event) -> None:
        rules, now = self._settings.rule_set, clock_now(self._outlet.clock())
        table = msgspec.structs.replace(self._settings.table, t=now.t, started=now.wall.isoformat())
        floor, board = Floor(), Board(table, rules.title, rules.adaptation)
        async with AsyncExitStack() as stack:
            # The port comes first: a second controller is turned away before it touches the first one's files.
            url = await stack.enter_async_context(serve(floor, self._config.screen))
            self._start_capture()
            self._start_service(board)
            desk = TableDesk(self._service, self._keeper, board, self._outlet.clock)
            floor.add(desk)
            chores = self._join_floor(desk)
            stack.enter_context(self._clock.watching(self._hand_over_stall))
            stack.enter_context(running(self._workers))
            await self._first_words(stop)
            origin, config = self._resumed.origin, msgspec.to_builtins(self._config)
            log.info("started", url=url, monotonic_origin=origin, fit_out=table.fit_out, config=config)
            await work_until(stop, [*chores, *self._chores()])
            self._service.accept(clock_now(self._outlet.clock()))  # the journal runs up to the stop

    def _start_service(self, board: Board) -> None:
        trace, t = self._start_trace(), self._outlet.clock()
        self._keeper.start(self._resumed, self._config, t)
        self._service = TableService(self._resumed, self._keeper, board, Alarm(self._gpio), trace)
        self._service.accept(*self._resumed.first_lines(self._settings, t))
        self._resumed.trace.clear()  # a shoe's worth of lines

    def _join_floor(self, desk: TableDesk) -> list[Chore]:
        if not self._config.broker:
            return []
        from controller.table.forwarder import Forwarder  # a table on its own needs no MQTT

        forwarder = Forwarder(self._config.broker, self._service, self._keeper, desk, self._outlet.clock)
        return [forwarder.forward_forever()]

    def _chores(self) -> Iterator[Chore]:
        yield self._service.tick_forever(self._outlet.clock)
        yield watch_host(self._config.journal_path.parent, self._hear_host)
        if days := self._config.journal.keep_days:
            yield self._keeper.prune_forever(days)

    def _hear_host(self, status: DeviceStatus) -> None:
        self._service.accept(msgspec.structs.replace(status, t=self._outlet.clock()))

    def _look_up(self, uid: str) -> Chip | None:
        """A supervisor's flag stands over the register's. The readers' threads call it."""
        chip, flagged = self._register.look_up(uid), self._resumed.standing.flags.get(uid)
        return chip._replace(flag=flagged.flag) if chip and flagged else chip

    def _build_workers(self, config: Config) -> list[Worker]:
        shoe = build_shoe(config.shoe)
        self._links["shoe"] = shoe.link
        self._register = RegisterWorker(Path(config.chips.register), cache_beside(config.journal_path), self._outlet)
        workers: list[Worker] = [ShoeWorker(shoe, barcodes_for(config.shoe), self._outlet), self._register]
        for section in config.readers:
            reader = build_reader(section)
            self._links[section.name] = reader.link
            workers.append(
                ReaderWorker(
                    reader,
                    section,
                    self._outlet,
                    look_up=self._look_up,
                    strategy=config.polling.strategy,
                    weights=lambda: self._service.attention,
                )
            )
        return [*workers, self._gpio] if config.gpio.pins() else workers

    def _start_capture(self) -> None:
        if self._capture:
            for name, link in self._links.items():
                link.tap = Recording(self._capture / capture_name(name), self._outlet).write

    def _start_trace(self) -> Recording | None:
        if not self._trace:
            return None
        if self._trace.suffix == ".gz":
            raise InputError(f"{self._trace}: a live trace is not compressed; leave out the .gz")
        trace = Recording(self._trace, self._outlet)
        trace.write(msgspec.json.Encoder().encode_lines(self._resumed.trace))
        return trace

    async def _first_words(self, stop: asyncio.Event) -> None:
        devices = {worker.health.device for worker in self._workers}
        deadline = time.monotonic() + FIRST_WORD_WITHIN
        while not (devices <= self._service.devices.keys() or stop.is_set() or time.monotonic() > deadline):
            await asyncio.sleep(0.01)

    def _hand_over_stall(self, since: float, until: float) -> None:
        self._loop.call_soon_threadsafe(self._service.accept_stall, since, until)

    def _hand_over(self, observation: Observation) -> None:
        with suppress(RuntimeError):  # the loop has closed while this thread waited on its device
            self._loop.call_soon_threadsafe(lambda: self._service.accept(observation))
