"""How a bench joins the rig to the controller. The virtual way needs no hardware."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path

from hil.bench.fitting import Link
from hil.bench.table_files import CONFIG
from hil.product import pitwatch_command
from hil.wires.cable import Cable
from hil.wires.pins import Header, MockHeader
from hil.wires.pty import PtyCable
from hil.wires.tcp import TcpCable
from hil.wires.usb import UsbCable

TRACE = "trace.jsonl"


class Wiring(ABC):
    """`folder` is where the bench writes the table's files."""

    @abstractmethod
    def cable(self, folder: Path, device: str, link: Link) -> Cable: ...

    @abstractmethod
    def header(self, folder: Path) -> Header: ...

    @abstractmethod
    async def controller_command(self, folder: Path) -> Sequence[str]: ...


class VirtualWiring(Wiring):
    def __init__(self, traced: bool = False) -> None:
        self._traced = traced

    def cable(self, folder: Path, device: str, link: Link) -> Cable:
        if link == "serial":
            return PtyCable(folder / device.replace(" ", "-"))
        return UsbCable() if link == "usb" else TcpCable()

    def header(self, folder: Path) -> Header:
        return MockHeader(folder / "pins")

    async def controller_command(self, folder: Path) -> Sequence[str]:
        trace = ["--trace", str(folder / TRACE)] if self._traced else []
        return [pitwatch_command(), "run", "--config", str(folder / CONFIG), "--log-format", "json", *trace]
