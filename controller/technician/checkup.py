"""Watches every device of a table for a while, tells what each sees, and sums up what to fix."""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import combinations
from pathlib import Path
from typing import Literal, NamedTuple, TypeVar

from controller.errors import InputError
from controller.registers.cache import cache_beside, load_cached
from controller.registers.chips import Chip
from controller.rules.payouts import dollars
from controller.table.config_checks import load_config, load_rules
from controller.table.gpio_worker import GpioWorker, inputs_of
from controller.table.hardware import barcodes_for, build_reader, build_shoe
from controller.table.reader_worker import ReaderWorker
from controller.table.register_worker import NO_CHIPS
from controller.table.shoe_worker import ShoeWorker
from controller.table.workers import Worker, running
from controller.technician.broker import controller_runs, sign_in
from controller.technician.listening import Inbox, Say, describe
from controller.technician.stack import DECK
from drivers.observations import Card, DeviceStatus, Observation, Read

T = TypeVar("T")


class Result(NamedTuple):
    mark: Literal["ok", "FIX", "try"]  # `try`: only a person can show that it works
    text: str


class Checkup:
    def __init__(self, config_path: Path, say: Say, *, faces: bool) -> None:
        self._config = load_config(config_path)
        self._say, self._faces = say, faces
        self._inbox = Inbox()
        self._files: list[Result] = []
        self._load(lambda: load_rules(config_path, self._config.header()), lambda rules: f"rules: {rules.title}")
        look_up = self._load_register()
        self._barcodes = self._load_barcodes()
        self._check_journal()
        self._check_broker()
        self._readers = [
            ReaderWorker(build_reader(section), section, self._inbox.outlet, look_up=look_up)
            for section in self._config.readers
        ]
        self._gpio = GpioWorker(self._config.gpio, self._inbox.outlet)
        self._inputs = inputs_of(self._config.gpio)
        self._faults: dict[str, DeviceStatus] = {}  # the latest of each device, even if it has passed
        self._answered: set[str] = set()
        self._working: set[str] = set()
        self._stacks: dict[str, Read] = {}
        self._tallest: dict[str, Read] = {}
        self._counts = Counter[str]()

    def watch(self, seconds: float) -> None:
        """The lamp is lit throughout, and the buzzer sounds once. Ctrl-C ends it early."""
        shoe = ShoeWorker(build_shoe(self._config.shoe), self._barcodes, self._inbox.outlet)
        self._gpio.show("on")
        workers: list[Worker] = [shoe, *self._readers]
        with running([*workers, self._gpio] if self._config.gpio.pins() else workers), suppress(KeyboardInterrupt):
            for observation in self._inbox.during(seconds):
                self._hear(observation)

    def results(self) -> list[Result]:
        faults = [
            Result("FIX", describe(device + " (it came back)" * (device in self._working), fault))
            for device, fault in self._faults.items()
        ]
        return [*self._files, *self._shoe_results(), *self._reader_results(), *self._gpio_results(), *faults]

    def _load(self, load: Callable[[], T], summary: Callable[[T], str]) -> T | None:
        try:
            loaded = load()
        except InputError as error:
            self._files.append(Result("FIX", str(error)))
            return None
        self._files.append(Result("ok", summary(loaded)))
        return loaded

    def _load_register(self) -> Callable[[str], Chip | None]:
        path, cache = Path(self._config.chips.register), cache_beside(self._config.journal_path)
        register = self._load(lambda: load_cached(path, cache), lambda chips: f"chip register: {len(chips)} listed")
        if register is not None and not register:
            self._files[-1] = Result("FIX", describe("chip register", NO_CHIPS))
        return register.get if register else lambda _: None

    def _load_barcodes(self) -> dict[str, str]:
        if not self._config.shoe.codes:
            return {}
        codes = self._load(lambda: barcodes_for(self._config.shoe), lambda codes: f"barcodes: {len(codes)} codes") or {}
        if lacking := [card for card in DECK if card not in codes.values()]:
            self._files.append(Result("FIX", f"barcodes: {len(lacking)} cards have none. Run `pitwatch enrol cards`."))
        return codes

    def _check_journal(self) -> None:
        path = self._config.journal_path
        if not os.access(path.parent, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
            text = f"journal: {path} cannot be written, so nothing would be recorded. Check its folder and its owner."
            self._files.append(Result("FIX", text))

    def _check_broker(self) -> None:
        if not (broker := self._config.broker):
            return
        if controller_runs(self._config.journal_path):
            self._files.append(Result("try", "broker: the controller is using the login; stop it to try the broker"))
        else:
            self._load(lambda: sign_in(broker, self._config.table.id), lambda login: f"broker: it accepts {login}")

    def _hear(self, observation: Observation) -> None:
        if isinstance(observation, DeviceStatus):
            self._hear_status(observation)
        elif isinstance(observation, Read):
            self._hear_read(observation)
        elif isinstance(observation, Card):
            self._counts["shoe" if observation.card else "unread"] += 1
            self._say(f"shoe: {self._card(observation)}")
        else:
            names = (wired.name for wired in self._inputs.values() if wired.observation(observation.t) == observation)
            name = next(names, "cutting card")
            self._counts[name] += 1
            self._say(f"{name}: seen")

    def _card(self, drawn: Card) -> str:
        """The game goes on while the controller is stopped, so this may be a burnt card of a shoe in play."""
        if not drawn.card:
            return "a card that it could not read"
        return drawn.card if self._faces else "a card was read"

    def _hear_status(self, status: DeviceStatus) -> None:
        if status.ok and status.device == self._gpio.health.device:  # opening the pins can outlast the sound
            self._gpio.buzz(chirps=False)
        if status.ok:
            self._answered.add(status.device)
            self._working.add(status.device)
        else:
            self._working.discard(status.device)
            self._faults[status.device] = status
        self._say(f"{status.device}: {status.problem or 'connected'}")

    def _hear_read(self, read: Read) -> None:
        last = self._stacks.get(read.spot)
        self._stacks[read.spot] = read
        self._tallest[read.spot] = max(read, self._tallest.get(read.spot, read), key=lambda each: len(each.chips))
        if read.chips != (last.chips if last else {}):
            self._say(f"{read.spot}: {_stack(read)}")

    def _shoe_results(self) -> Iterator[Result]:
        read, unread = self._counts["shoe"], self._counts["unread"]
        if unread:
            yield Result("FIX", f"shoe: {unread} of {read + unread} not read. Clean its mouth, and check the cards.")
        elif read:
            yield Result("ok", f"shoe: {read} drawn")
        elif "shoe" not in self._faults:
            yield Result("try", "shoe: no card came; draw one to prove it")

    def _reader_results(self) -> Iterator[Result]:
        for reader, section in zip(self._readers, self._config.readers, strict=True):
            if section.name in self._answered:
                yield Result("ok", f"{section.name}: {reader.model}")
                yield from (self._spot_result(s) for s in section.spots if f"antenna {s}" not in self._faults)
            elif section.name not in self._faults:
                yield Result("try", f"{section.name}: no answer yet; watch for longer")
        for one, other in combinations(self._stacks.values(), 2):
            if one.chips.keys() & other.chips.keys():
                text = f"{one.spot} and {other.spot} last saw the same chip. Unless it moved, check their shielding."
                yield Result("FIX", text)

    def _spot_result(self, spot: str) -> Result:
        if spot not in self._stacks:
            return Result("try", f"{spot}: not read yet; watch for longer")
        if not self._tallest[spot].chips:
            return Result("try", f"{spot}: answers, and saw no chip; put one on it to prove it")
        return Result("ok", f"{spot}: {_stack(self._tallest[spot])}")

    def _gpio_results(self) -> Iterator[Result]:
        if "GPIO" not in self._answered:
            return
        for pin, wired in self._inputs.items():
            if pulses := self._counts[wired.name]:
                yield Result("ok", f"{wired.name} (GPIO {pin}): {pulses} seen")
            elif wired.name not in self._faults:
                yield Result("try", f"{wired.name} (GPIO {pin}): idle; work it to prove it")
        for name, output in (("lamp", self._config.gpio.lamp), ("buzzer", self._config.gpio.buzzer)):
            if output is not None:
                yield Result("try", f"{name} (GPIO {output}): was switched on; check its wiring if nothing happened")


def _stack(read: Read) -> str:
    if not read.chips:
        return "empty"
    values = [cents for cents in read.chips.values() if cents is not None]
    words = [f"{len(read.chips)} chip{'s' * (len(read.chips) > 1)}", dollars(sum(values))]
    words += [f"{len(read.chips) - len(values)} unregistered"] * (len(values) < len(read.chips))
    words += [f"{uid} is flagged {flag}" for uid, flag in (read.flagged or {}).items()]
    return ", ".join(words)
