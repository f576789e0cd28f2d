"""One table's emulated devices, wired to its own controller. Any number can run in one event loop."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Coroutine, Iterable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path

from hil.acts import Draw, Land, Signal, Stack
from hil.bench.controller import Controller
from hil.bench.inputs import Inputs
from hil.bench.table_files import CONFIG, TableSpec, write_table_files
from hil.bench.wiring import Wiring
from hil.emulators.chip_reader import Felt, sleep_until
from hil.emulators.feig import FeigReader
from hil.emulators.shoes import SHOES
from hil.faults import Fault, Happening
from hil.folders import work_folder

SECONDS_FOR_FIRST_POLL = 20
SLACK = 0.05  # any later than this, and the rest of the play is put back too, so that no gap is squeezed


class Bench:
    controller: Controller

    def __init__(self, spec: TableSpec, wiring: Wiring, folder: Path) -> None:
        readers = spec.fitting.fitted_readers(spec.shift.boxes)
        self.spec = spec
        self.folder = folder
        self.config = folder / CONFIG
        self.felt = Felt()
        self.cables = {"shoe": wiring.cable(folder, "shoe", "serial")}
        self.cables |= {reader.name: wiring.cable(folder, reader.name, reader.kind.link) for reader in readers}
        self.header = wiring.header(folder)
        self.inputs = Inputs(self.header, spec.fitting.inputs(spec.shift.boxes))
        self._wiring = wiring
        self._shoe = SHOES[spec.fitting.shoe](self.cables["shoe"])
        self._readers = {r.name: r.kind.emulator(self.cables[r.name], self.felt, r.spots) for r in readers}
        self._tasks: set[asyncio.Task[None]] = set()

    async def play(self, acts: Iterable[Happening], after_each: Callable[[Happening], None] | None = None) -> None:
        """Act everything out in real time, with time zero now."""
        zero = time.monotonic()
        for act in acts:
            await sleep_until(zero + act.t)
            self.check_running()
            await self._perform(act)
            if after_each:
                after_each(act)
            if (late := time.monotonic() - zero - act.t) > SLACK:
                zero += late

    def check_running(self) -> None:
        """Raise whatever has stopped the controller or an emulator."""
        self.controller.check_running()
        for task in [task for task in self._tasks if task.done()]:
            self._tasks.remove(task)
            task.result()

    async def start(self, exits: AsyncExitStack) -> None:
        await self._power_devices(exits)
        addresses = {name: cable.address for name, cable in self.cables.items()}
        write_table_files(self.folder, self.spec, addresses, self.header.factory)
        environment = self.header.environment
        for cable in self.cables.values():
            environment |= cable.environment
        command = await self._wiring.controller_command(self.folder)
        self.controller = await exits.enter_async_context(Controller(command, environment))
        with suppress(TimeoutError):  # a reader that is never polled is the controller's to report
            async with asyncio.timeout(SECONDS_FOR_FIRST_POLL):
                for reader in self._readers.values():
                    await reader.cable.heard_host.wait()

    async def _power_devices(self, exits: AsyncExitStack) -> None:
        for cable in self.cables.values():
            await cable.open()
            exits.push_async_callback(cable.close)
        exits.callback(self.header.close)
        if self.spec.fitting.gpio:
            await self.header.open()
        exits.push_async_callback(self._cancel_tasks)
        self._spawn(self._shoe.run())
        for reader in self._readers.values():
            self._spawn(reader.run())

    async def _perform(self, act: Happening) -> None:
        match act:
            case Draw():
                self._shoe.draw(act.card if act.readable else None)
            case Land():
                self._spawn(self.inputs.pulse(f"{act.at}.card"))
            case Stack():
                self.felt.chips[act.spot] = tuple(act.chips)
            case Signal(name="cut_card") if self._shoe.reads_barcodes:
                self._shoe.draw("cut")
            case Signal():
                self._spawn(self.inputs.pulse("sweep" if act.name == "swept" else act.name))
            case Fault(device="controller"):
                await self.controller.kill()
                await self.controller.start()
            case Fault() if act.device in self.cables:
                await self._abuse_device(act)
            case Fault():
                self._abuse_sensor(act)

    async def _abuse_device(self, fault: Fault) -> None:
        cable, reader = self.cables[fault.device], self._readers.get(fault.device)
        if isinstance(reader, FeigReader) and fault.name in ("scan-mode", "mend"):
            reader.scan_mode = fault.name == "scan-mode"
        match fault.name:
            case "unplug":
                await cable.unplug()
            case "silence":
                cable.silent = True
            case "mend":
                cable.silent = False
                await cable.plug()
            case "restart" if reader:
                self._spawn(reader.restart())
            case "late":
                cable.late = True
            case "garble":
                cable.noisy = True

    def _abuse_sensor(self, fault: Fault) -> None:
        if fault.name == "detune":
            self.felt.detuned.add(fault.device)
        elif fault.name == "bounce":
            self.inputs.bouncing.add(fault.device)
        elif fault.name == "stick" or fault.device in self.inputs.stuck:
            self.inputs.set_stuck(fault.device, fault.name == "stick")
        else:
            self.felt.detuned.discard(fault.device)

    def _spawn(self, work: Coroutine[None, None, None]) -> None:
        self._tasks.add(asyncio.create_task(work))

    async def _cancel_tasks(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)


@asynccontextmanager
async def open_bench(spec: TableSpec, wiring: Wiring, keep_in: Path | None = None) -> AsyncIterator[Bench]:
    """A bench whose controller is polling. `keep_in` gets a copy of the table's files when it has stopped."""
    async with AsyncExitStack() as exits:
        bench = Bench(spec, wiring, exits.enter_context(work_folder(keep_in)))
        await bench.start(exits)
        yield bench
