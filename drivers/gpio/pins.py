"""Owns the GPIO pins, through a gpiozero pin factory that is chosen by name."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any

from drivers.faults import DeviceError


@cache
def pin_factories() -> dict[str, EntryPoint]:
    return {entry.name: entry for entry in entry_points(group="gpiozero_pin_factories")}


def _load_factory(name: str) -> Any:
    """Importing lgpio moves the whole process to $LG_WD, which would change what each relative path means."""
    folder = Path.cwd()
    try:
        return pin_factories()[name].load()
    finally:
        with suppress(PermissionError):  # under sudo we may have started in a folder that is closed to us
            os.chdir(folder)


class Pins:
    """Inputs are pulled up, and active when low. `on_edge(pin, active)` is called on the factory's own thread."""

    def __init__(
        self, factory: str, inputs: Iterable[int], outputs: Iterable[int], on_edge: Callable[[int, bool], None]
    ) -> None:
        self._factory_name = factory
        self._inputs, self._outputs = list(inputs), list(outputs)
        self._on_edge = on_edge
        self._devices: dict[int, Any] = {}
        self._callbacks: dict[int, Callable[[float, int], None]] = {}  # gpiozero holds them weakly
        self._cleanup = ExitStack()

    def open(self) -> None:
        with self._explained("GPIO"):
            from gpiozero import InputDevice, OutputDevice  # slow to import, and many commands need no pins

            factory = _load_factory(self._factory_name)()
            self._cleanup.callback(factory.close)
        for pin in self._inputs:
            with self._explained(f"GPIO {pin}"):
                self._devices[pin] = self._cleanup.enter_context(InputDevice(pin, pull_up=True, pin_factory=factory))
                self._listen(pin)
        for pin in self._outputs:
            with self._explained(f"GPIO {pin}"):
                self._devices[pin] = self._cleanup.enter_context(OutputDevice(pin, pin_factory=factory))
                self._cleanup.callback(self._devices[pin].off)

    def levels(self) -> dict[int, bool]:
        with self._explained("GPIO"):
            return {pin: self._devices[pin].is_active for pin in self._inputs}

    def drive(self, pin: int, on: bool) -> None:
        with self._explained(f"GPIO {pin}"):
            if self._devices[pin].is_active != on:
                self._devices[pin].value = on

    def close(self) -> None:
        with suppress(Exception):  # the pins may have gone already
            self._cleanup.close()

    def _listen(self, pin: int) -> None:
        self._callbacks[pin] = lambda _ticks, level: self._on_edge(pin, not level)
        self._devices[pin].pin.edges = "both"
        self._devices[pin].pin.when_changed = self._callbacks[pin]
        # Closing an lgpio pin leaves its callback, which would later raise and end the thread that brings all edges.
        self._cleanup.callback(setattr, self._devices[pin].pin, "when_changed", None)

    @contextmanager
    def _explained(self, what: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # each pin library raises types of its own
            self.close()
            raise DeviceError(
                f"{what} cannot be used through {self._factory_name}: {error}",
                "On a Raspberry Pi, install python3-lgpio, add the user to the gpio group, "
                "set LG_WD to a folder that the user may write, and stop any other program that holds the pins. "
                "On a Pi 5, /dev/gpiochip4 must be the header's chip: 70-pitwatch.rules links it.",
            ) from error
