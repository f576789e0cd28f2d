"""The rig's own GPIO lines, wired to the controller's."""

from functools import partial
from importlib.metadata import entry_points
from typing import Any

from gpiozero import DigitalInputDevice, GPIOZeroError

from hil.errors import RigError
from hil.wires.pins import Header


class JumperHeader(Header):
    """A line is either pulled to ground or let go, never driven high, like the contact that it stands for."""

    def __init__(self, factory: str, rig_factory: str, wires: dict[int, int], outputs: tuple[int, ...]) -> None:
        super().__init__()
        self.factory = factory
        self._rig_factory = rig_factory
        self._wires = wires
        self._outputs = outputs
        self._pins: Any = None
        self._watchers: list[Any] = []

    async def open(self) -> None:
        try:
            self._pins = entry_points(group="gpiozero_pin_factories")[self._rig_factory].load()()
            for pin in self._wires:
                if pin in self._outputs:
                    self._watch(pin)
                else:
                    self.ground(pin, False)
        except (KeyError, ImportError, OSError, GPIOZeroError) as error:
            raise RigError(f"Cannot open the rig's GPIO with pin factory {self._rig_factory}: {error}") from error

    def close(self) -> None:
        for watcher in self._watchers:
            watcher.close()
        if self._pins:
            self._pins.close()

    def ground(self, pin: int, grounded: bool) -> None:
        line = self._pins.pin(self._wires[pin])
        if grounded:
            line.output_with_state(False)
        else:
            line.input_with_pull("up")

    def _watch(self, pin: int) -> None:
        watcher = DigitalInputDevice(self._wires[pin], pin_factory=self._pins)
        watcher.when_activated = partial(self._note, pin)
        self._watchers.append(watcher)

    def _note(self, pin: int) -> None:
        self.raised.add(pin)
