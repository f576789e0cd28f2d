"""A physical bench, as its file describes it."""

import asyncio
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from hil.bench.fitting import BUZZER_PIN, LAMP_PIN, READERS, Link
from hil.bench.table_files import TableSpec
from hil.bench.wiring import Wiring
from hil.errors import RigError
from hil.textfile import read_text
from hil.wires.adapter import AdapterCable, Ask
from hil.wires.cable import Cable
from hil.wires.jumpers import JumperHeader
from hil.wires.pins import Header

Command = Annotated[list[str], Meta(min_length=1)]


class SerialPair(Struct, forbid_unknown_fields=True):
    adapter: str
    port: str


class Gpio(Struct, forbid_unknown_fields=True):
    wires: dict[int, int] = {}  # the controller's pin to the rig's
    pin_factory: str = "lgpio"
    rig_pin_factory: str = "lgpio"


class BenchFile(Struct, forbid_unknown_fields=True):
    command: Command
    prepare: Command | None = None
    dealer: Literal["rig", "person"] = "rig"
    shoe: SerialPair | None = None
    reader: list[SerialPair] = []
    gpio: Gpio = msgspec.field(default_factory=Gpio)

    def __post_init__(self) -> None:
        if self.dealer == "rig" and not (self.shoe and self.reader):
            raise ValueError('the rig needs a [shoe] and a [[reader]] to deal; for real devices set dealer = "person"')

    def cannot_carry(self, spec: TableSpec) -> str:
        """Why the rig cannot play this table on the bench, if it cannot."""
        fitting = spec.fitting
        if any(READERS[name].link != "serial" for name in fitting.readers):
            return "the bench has only serial links"
        if len(fitting.readers) > len(self.reader):
            return f"it needs {len(fitting.readers)} readers"
        if not fitting.gpio:
            return "the rig cannot take a real controller's GPIO away"
        if unwired := {*fitting.inputs(spec.shift.boxes).values(), LAMP_PIN} - self.gpio.wires.keys():
            return f"the controller's pins {', '.join(map(str, sorted(unwired)))} are not wired"
        return ""

    async def controller_command(self, folder: Path) -> Sequence[str]:
        if self.prepare:
            await _run(_with_folder(self.prepare, folder))
        return _with_folder(self.command, folder)


def load_bench(path: Path) -> BenchFile:
    try:
        return msgspec.convert(tomllib.loads(read_text(path)), BenchFile, str_keys=True)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError, RecursionError) as error:
        raise RigError(f"{path}: {error}") from error


class PhysicalWiring(Wiring):
    def __init__(self, bench: BenchFile, spec: TableSpec, ask: Ask) -> None:
        assert bench.shoe
        readers = zip(spec.fitting.fitted_readers(spec.shift.boxes), bench.reader, strict=False)
        self._pairs = {"shoe": (bench.shoe, "shoe")} | {r.name: (pair, r.kind.driver) for r, pair in readers}
        self._bench = bench
        self._ask = ask

    def cable(self, folder: Path, device: str, link: Link) -> Cable:
        pair, driver = self._pairs[device]
        return AdapterCable(pair.adapter, pair.port, driver, self._ask)

    def header(self, folder: Path) -> Header:
        gpio = self._bench.gpio
        return JumperHeader(gpio.pin_factory, gpio.rig_pin_factory, gpio.wires, outputs=(LAMP_PIN, BUZZER_PIN))

    async def controller_command(self, folder: Path) -> Sequence[str]:
        return await self._bench.controller_command(folder)


def _with_folder(command: list[str], folder: Path) -> list[str]:
    return [word.replace("{folder}", str(folder)) for word in command]


async def _run(command: list[str]) -> None:
    try:
        status = await (await asyncio.create_subprocess_exec(*command)).wait()
    except OSError as error:
        raise RigError(f"Cannot run the bench's prepare command {command[0]}: {error.strerror}") from error
    if status:
        raise RigError(f"The bench's prepare command {command[0]} ended with status {status}.")
