"""A real broker on loopback, with the shipped access rules and a login for each table, and a pit server on it."""

import asyncio
import os
import pwd
import secrets
import shutil
import socket
from asyncio.subprocess import DEVNULL
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any
from urllib.parse import quote

from hil.bench.controller import SECONDS_TO_START, Controller
from hil.bench.table_files import toml_section
from hil.errors import RigError
from hil.folders import work_folder
from hil.product import pitwatch_command
from hil.wires.tcp import HOST

INSTALL_MOSQUITTO = "needs Mosquitto: sudo apt install mosquitto"
BYSTANDER = "bystander"  # a login that hears what the pit hears, for measuring it

_BROKER = """\
user {user}
allow_anonymous false
password_file passwords
acl_file access.acl
set_tcp_nodelay true
listener {port} {host}
use_username_as_clientid true
"""


def find_program(name: str) -> str | None:
    return shutil.which(name, path=os.pathsep.join([*os.get_exec_path(), "/usr/sbin"]))


def login_of(table: str) -> str:
    return f"table-{quote(table, safe='')}"


def free_port() -> int:
    with socket.create_server((HOST, 0)) as server:
        return int(server.getsockname()[1])


class Broker:
    def __init__(self, folder: Path, logins: Iterable[str]) -> None:
        self.folder, self.port = folder, free_port()
        self.passwords = {login: secrets.token_hex(8) for login in logins}
        access = files("config").joinpath("broker/access.acl").read_text()
        (folder / "access.acl").write_text(f"{access}\nuser {BYSTANDER}\ntopic read pitwatch/+/from-table\n")
        settings = _BROKER.format(user=pwd.getpwuid(os.getuid()).pw_name, port=self.port, host=HOST)
        (folder / "mosquitto.conf").write_text(settings)

    def section(self, login: str) -> dict[str, Any]:
        """The `[broker]` of whoever has this login."""
        (path := self.folder / f"{login}.password").write_text(self.passwords[login])
        return {"host": HOST, "port": self.port, "password_file": str(path)}

    async def __aenter__(self) -> "Broker":
        (self.folder / "passwords").write_text("".join(f"{name}:{word}\n" for name, word in self.passwords.items()))
        await (await self._run("mosquitto_passwd", "-U", "passwords")).wait()
        await self.start()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.kill()

    async def start(self) -> None:
        self._process = await self._run("mosquitto", "-c", "mosquitto.conf")
        try:
            async with asyncio.timeout(SECONDS_TO_START):
                while not self._listening():
                    await asyncio.sleep(0.02)
        except BaseException:
            await self.kill()
            raise

    async def kill(self) -> None:
        with suppress(ProcessLookupError):
            self._process.kill()
        await self._process.wait()

    def _listening(self) -> bool:
        if self._process.returncode is not None:
            raise RigError(f"Mosquitto ended with status {self._process.returncode}.")
        with socket.socket() as probe:
            return not probe.connect_ex((HOST, self.port))

    async def _run(self, program: str, *arguments: str) -> asyncio.subprocess.Process:
        if not (found := find_program(program)):
            raise RigError(f"A floor {INSTALL_MOSQUITTO}")
        return await asyncio.create_subprocess_exec(found, *arguments, cwd=self.folder, stdout=DEVNULL, stderr=DEVNULL)


@dataclass(frozen=True)
class Floor:
    broker: Broker
    pit: Controller
    config: Path

    def copy_of(self, table: str) -> Path:
        """The pit's copy of a table's journal."""
        return self.config.with_name("floor") / f"{login_of(table)}.journal"


@asynccontextmanager
async def open_floor(tables: Iterable[str], screen_port: int = 0) -> AsyncIterator[Floor]:
    with work_folder() as folder:
        async with Broker(folder, ["pit", "casino", BYSTANDER, *map(login_of, tables)]) as broker:
            config = folder / "pit.toml"
            sections = ("[broker]", broker.section("pit")), ("[screen]", {"port": screen_port})
            config.write_text("\n".join(toml_section(*section) for section in sections))
            command = [pitwatch_command(), "pit", "--config", str(config), "--log-format", "json"]
            async with Controller(command, {}) as pit:
                yield Floor(broker, pit, config)
