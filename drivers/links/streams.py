"""Serial ports and TCP connections."""

import os
import select
import socket
import termios
from contextlib import suppress

import serial

from drivers.faults import DeviceError
from drivers.links.link import CHUNK, Link

PATIENCE = 1.0  # seconds to connect, or to hand over a few bytes


def _read_available(descriptor: int, timeout: float) -> bytes:
    if not select.select([descriptor], [], [], timeout)[0]:
        return b""
    data = os.read(descriptor, CHUNK)
    if not data:
        raise ConnectionResetError
    return data


class SerialLink(Link):
    when_absent = "Plug its cable in. Name the port by its /dev/serial/by-id path, which survives replugging."
    when_forbidden = "Add the user to the dialout group."

    def __init__(self, path: str, baud: int, parity: str = serial.PARITY_NONE) -> None:
        super().__init__(path)
        self._baud = baud
        self._parity = parity

    def silence(self) -> DeviceError:
        """An adapter that is unplugged says so, so the port stays open."""
        return self._no_answer()

    def _open(self) -> None:
        try:
            self._port = serial.Serial(
                self.address, self._baud, parity=self._parity, write_timeout=PATIENCE, exclusive=True
            )
        except termios.error as error:
            raise DeviceError(
                f"{self.address} refuses the line settings", "Replug the adapter, or try another."
            ) from error
        with suppress(ValueError, NotImplementedError):  # FTDI adapters need it; others may not offer it
            self._port.set_low_latency_mode(True)

    def _read(self, timeout: float) -> bytes:
        return _read_available(self._port.fileno(), timeout)

    def _write(self, data: bytes) -> None:
        self._port.write(data)

    def _close(self) -> None:
        self._port.close()


class TcpLink(Link):
    when_absent = "Check the device's power and network cable, its address, and that nothing else is connected to it."

    def _open(self) -> None:
        host, _, port = self.address.rpartition(":")
        self._socket = socket.create_connection((host.strip("[]"), int(port)), PATIENCE)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def _read(self, timeout: float) -> bytes:
        return _read_available(self._socket.fileno(), timeout)

    def _write(self, data: bytes) -> None:
        self._socket.sendall(data)

    def _close(self) -> None:
        self._socket.close()
