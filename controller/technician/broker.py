"""Tries a table's login at its broker, once."""

import asyncio
import os
from contextlib import suppress
from pathlib import Path

from controller.errors import InputError
from controller.journal.store import InUseError, sole_writer
from controller.mqtt import wire
from controller.mqtt.connection import Connection
from controller.mqtt.settings import BrokerSection

ANSWER_WITHIN = 5  # seconds


def controller_runs(journal: Path) -> bool:
    """Then it has the login, which holds one connection at a time."""
    if not os.access(journal, os.F_OK):
        return False
    try:
        with suppress(OSError), sole_writer(journal):
            pass
    except InUseError:
        return True
    return False


def sign_in(broker: BrokerSection, table: str) -> str:
    """Gives the login that was accepted. Nothing is published."""
    login = wire.login_of(table)
    if problem := asyncio.run(_first_answer(broker, login)):
        raise InputError(problem)
    return login


async def _first_answer(broker: BrokerSection, login: str) -> str:
    connection = Connection(broker, login, wire.topic(login, wire.TO_TABLE), ANSWER_WITHIN, logged=False)
    problems = asyncio.Queue[str]()
    connection.on_link = lambda _ok, problem: problems.put_nowait(problem)
    trying = asyncio.create_task(connection.keep_up())
    try:
        await problems.get()  # that it is not connected yet
        return await problems.get()
    finally:
        trying.cancel()
