"""The gpiozero pin factory `pitwatch_rig`. It runs inside the controller and ties its mock pins to the rig."""

import os
import socket
import threading
from contextlib import suppress
from typing import Any

from gpiozero.pins.mock import MockFactory, MockPin

from hil.wires.pins import SOCKET_VARIABLE


class RigPin(MockPin):  # type: ignore[misc]
    def _set_state(self, value: float) -> None:
        super()._set_state(value)
        self.factory.report(self.info.name, bool(value))

    def _set_pull(self, value: str) -> None:
        super()._set_pull(value)
        if self.info.name in self.factory.grounded:
            self.drive_low()

    def _change_state(self, value: bool) -> Any:
        del self.states[:-1]  # a mock pin keeps its whole history, which would grow through a soak
        return super()._change_state(value)


class RigFactory(MockFactory):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(pin_class=RigPin)
        if SOCKET_VARIABLE not in os.environ:
            raise OSError("these pins exist only while pitwatch-rig runs the controller")
        self.grounded: set[str] = set()
        self._rig = socket.socket(socket.AF_UNIX)
        try:
            self._rig.connect(os.environ[SOCKET_VARIABLE])
        except OSError:
            self._rig.close()
            raise
        threading.Thread(target=self._listen, name="rig pins", daemon=True).start()

    def close(self) -> None:
        super().close()
        with suppress(OSError):
            self._rig.shutdown(socket.SHUT_RDWR)

    def report(self, name: str, level: bool) -> None:
        with suppress(OSError):
            self._rig.sendall(f"{name.removeprefix('GPIO')} {level:d}\n".encode())

    def _listen(self) -> None:
        with suppress(OSError), self._rig, self._rig.makefile() as lines:
            for line in lines:
                number, level = line.split()
                self._drive(f"GPIO{number}", level == "1")

    def _drive(self, name: str, high: bool) -> None:
        (self.grounded.discard if high else self.grounded.add)(name)
        pin = self.pin(name)
        if pin.function == "input":
            (pin.drive_high if high else pin.drive_low)()
