"""A table's real service, journal, desk and forwarder in the test's own loop, fed with simulated lines."""

import asyncio
import sqlite3
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, closing
from copy import copy
from unittest.mock import Mock

import aiohttp
from msgspec.structs import replace

from controller.mqtt.connection import Connection
from controller.mqtt.settings import BrokerSection
from controller.pit.board import Board
from controller.table.alarm import Alarm
from controller.table.desk import TableDesk
from controller.table.forwarder import Forwarder
from controller.table.keeper import Keeper
from controller.table.service import TableService
from drivers.faults import Outlet
from hil.bench.floor import login_of
from hil.bench.screen import screen_token
from tests.drivers.fakes import DEADLINE
from tests.journal.shifts import simulated


class Table:
    def __init__(self, journal, exits, name, t):
        settings, lines = simulated(rounds=6, fault_rate=1.0)
        settings = replace(settings, table=replace(settings.table, id=name))
        self.journal, self.signals, self.t = journal, Mock(), t
        self.lines = (line for line in lines if line.t > t)
        self.keeper = Keeper(journal, Outlet(lambda fault: None, self.clock), exits)
        resumed = self.keeper.resume(settings)
        self.keeper.start(resumed, None, t)
        self.board = Board(settings.table, "", False)
        self.service = TableService(resumed, self.keeper, self.board, Alarm(self.signals), None)
        self.service.accept(*resumed.first_lines(settings, t))
        self.desk = TableDesk(self.service, self.keeper, self.board, self.clock)

    def clock(self):
        return self.t

    async def play(self, until):
        for line in self.lines:
            self.t = line.t
            self.service.accept(copy(line))
            await asyncio.sleep(0)
            if until():
                return
        raise AssertionError("the shift ran out")

    async def play_to_alert(self):
        before = set(self.alerts)
        await self.play(until=lambda: set(self.alerts) - before)
        return max(self.alerts)

    @property
    def alerts(self):
        return self.board.alerts.unresolved


@asynccontextmanager
async def open_table(journal, broker=None, name="BJ01", t=0.0):
    with ExitStack() as exits:
        table = Table(journal, exits, name, t)
        async with AsyncExitStack() as tasks:
            if broker:
                section = BrokerSection(**broker.section(login_of(name)))
                forwarder = Forwarder(section, table.service, table.keeper, table.desk, table.clock)
                await tasks.enter_async_context(running(forwarder.forward_forever()))
            yield table
    if broker:
        forwarder._connection._client.disconnect()  # as the end of its process would


@asynccontextmanager
async def running(work):
    task = asyncio.create_task(work)
    try:
        yield
    finally:
        task.cancel()
        await asyncio.wait([task])


@asynccontextmanager
async def client(section, login, subscription):
    """A connection, which keeps what it hears in `heard`."""
    connection = Connection(BrokerSection(**section), login, subscription, 10)
    connection.heard = []
    connection.on_message = lambda *message: connection.heard.append(message)
    async with running(connection.keep_up()):
        await until(lambda: connection.up)
        yield connection


async def until(condition):
    async with asyncio.timeout(DEADLINE):
        while True:
            result = condition()
            if result := await result if asyncio.iscoroutine(result) else result:
                return result
            await asyncio.sleep(0.02)


def records(journal):
    query = "SELECT seq, t, body, hash FROM facts UNION ALL SELECT seq, t, body, hash FROM batches ORDER BY seq"
    try:
        with closing(sqlite3.connect(f"{journal.as_uri()}?mode=ro", uri=True)) as db:
            return db.execute(query).fetchall()
    except sqlite3.OperationalError:
        return []


class Screen:
    """The pit server's API, signed in."""

    @classmethod
    async def of(cls, server, config):
        screen = cls()
        screen._server, screen._headers = server, {"Authorization": f"Bearer {await screen_token(config)}"}
        return screen

    async def ask(self, path, body=None):
        method, url = "POST" if body else "GET", self._server.url + path
        async with aiohttp.request(method, url, json=body, headers=self._headers) as response:
            return response.status, await (response.text() if path == "metrics" else response.json())

    async def tables(self):
        return {each["table"]: each for each in (await self.ask("api/tables"))[1]["tables"]}

    async def alerts(self):
        return [each["id"] for each in (await self.ask("api/alerts"))[1]["alerts"]]

    async def reaches(self, name="BJ01"):
        return (await self.tables()).get(name, {}).get("reachable")

    async def faults(self, name="BJ01"):
        return [each["problem"] for each in (await self.tables())[name]["devices"] if not each["ok"]]
