"""Puts the pit server together, and runs it until it is told to stop."""

import asyncio
import gc
import resource
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path

import msgspec
import structlog
from prometheus_client import Counter

from controller.errors import InputError
from controller.floor.remote import RemoteTable
from controller.floor.settings import load_pit_config
from controller.host.health import watch_host
from controller.host.lifetime import stop_on_signal, work_until
from controller.journal.store import InUseError, sole_writer
from controller.mqtt import wire
from controller.mqtt.connection import Connection
from controller.mqtt.wire import DroppedError
from controller.pit.floor import Floor
from controller.pit.server import serve
from drivers.observations import DeviceStatus

KEEPALIVE = 2  # so that a broker which falls silent is missed within 5 s
LOOK_EVERY = 0.5
SAVE_EVERY = 0.05
PRUNE_EVERY = 3600.0
MOST_TABLES = 1000
REASONS = ("oversized", "malformed", "misaddressed", "unchained", "unsigned", "too-many-tables")

log = structlog.get_logger()


async def run_pit(config_path: Path) -> None:
    stop, config, floor = stop_on_signal(), load_pit_config(config_path), Floor()
    connection = Connection(config.broker, wire.PIT_LOGIN, wire.topic("+", wire.FROM_TABLE), KEEPALIVE)
    connection.on_link = partial(floor.show_link, "broker")
    folder = Path(config.store.path)
    _allow_many_files()
    async with AsyncExitStack() as exits:
        _claim(folder, exits)
        tables = Tables(folder, connection, floor, exits.enter_context(ThreadPoolExecutor(1, "scribe")))
        exits.callback(tables.close)
        url = await exits.enter_async_context(serve(floor, config.screen))
        _collect_seldom()
        log.info("started", url=url, config=msgspec.to_builtins(config))
        host = watch_host(folder, partial(_show_host, floor))
        chores = [connection.keep_up(), tables.look_forever(), tables.save_forever(), host]
        if days := config.store.keep_days:
            chores.append(tables.prune_forever(days))
        await work_until(stop, chores)
    log.info("stopped")


class Tables:
    def __init__(self, folder: Path, connection: Connection, floor: Floor, scribe: Executor) -> None:
        self._folder, self._connection, self._floor, self._scribe = folder, connection, floor, scribe
        self._tables: dict[str, RemoteTable] = {}
        self._heard = Counter("pitwatch_messages", "Messages from tables.", registry=floor.registry)
        self._dropped = Counter("pitwatch_messages_dropped", "Those of no use.", ["reason"], registry=floor.registry)
        for reason in REASONS:
            self._dropped.labels(reason)
        for path in sorted(folder.glob("*.journal")):
            if wire.table_of(path.stem):
                self._admit(path.stem).resume()
        connection.on_message = self._hear

    async def look_forever(self) -> None:
        while True:
            for table in self._tables.values():
                table.look()
            await asyncio.sleep(LOOK_EVERY)

    async def save_forever(self) -> None:
        while True:
            mirrors = [table.follower.mirror for table in self._tables.values()]
            await asyncio.gather(*(mirror.save() for mirror in mirrors if mirror.due))
            await asyncio.sleep(SAVE_EVERY)

    async def prune_forever(self, keep_days: int) -> None:
        while True:
            for table in list(self._tables.values()):
                await table.follower.prune(keep_days)
            await asyncio.sleep(PRUNE_EVERY)

    def close(self) -> None:
        for table in self._tables.values():
            table.follower.mirror.close()

    def _hear(self, topic: str, payload: bytes) -> None:
        self._heard.inc()
        login = topic.split("/")[1]
        try:
            message = wire.decode(wire.from_table, payload)
            (self._tables.get(login) or self._admit(login)).hear(message)
        except DroppedError as why:
            self._dropped.labels(str(why)).inc()
        except (OverflowError, ValueError):  # a time that no calendar holds
            self._dropped.labels("malformed").inc()

    def _admit(self, login: str) -> RemoteTable:
        if not (name := wire.table_of(login)):
            raise DroppedError("misaddressed")
        if len(self._tables) >= MOST_TABLES:
            raise DroppedError("too-many-tables")
        path = self._folder / f"{login}.journal"
        table = self._tables[login] = RemoteTable(name, path, self._connection, self._floor, self._scribe)
        return table


def _claim(folder: Path, exits: AsyncExitStack) -> None:
    try:
        exits.enter_context(sole_writer(folder / "store"))
    except InUseError:
        raise InputError(f"{folder}: another pit server is using this store") from None
    except OSError as error:
        raise InputError(f"store.path: {folder}: cannot be written: {error.strerror}") from error


def _allow_many_files() -> None:
    """Each table's copy holds three open."""
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


def _collect_seldom() -> None:
    """Alerts wait while garbage is collected, and by default each burst of messages sets that off."""
    gc.freeze()
    gc.set_threshold(20_000)


def _show_host(floor: Floor, status: DeviceStatus) -> None:
    problem = "" if status.ok else f"At the pit server, {status.problem}. {status.remedy}"
    floor.show_link(f"pit server's {status.device}", status.ok, problem)
