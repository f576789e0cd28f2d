"""What every kind of connection has in common."""

import errno
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from drivers.faults import DeviceError

CHUNK = 4096


class Link(ABC):
    """A connection that closes itself on any failure, raises `DeviceError`, and can be opened again."""

    when_absent: str
    when_forbidden = "Check this user's permissions."

    def __init__(self, address: str) -> None:
        self.address = address
        self.tap: Callable[[bytes], None] | None = None  # is given every byte received
        self._is_open = False

    def open(self) -> None:
        if not self._is_open:
            with self._explained():
                self._open()
            self._is_open = True

    def read(self, timeout: float) -> bytes:
        """Whatever has arrived, as soon as there is any; nothing after `timeout` seconds of silence."""
        with self._explained():
            data = self._read(max(timeout, 0))
        if data and self.tap:
            self.tap(data)
        return data

    def write(self, data: bytes) -> None:
        with self._explained():
            self._write(data)

    def close(self) -> None:
        if self._is_open:
            self._is_open = False
            with suppress(OSError):
                self._close()

    def silence(self) -> DeviceError:
        """The error for a device that does not answer. A connection can die unnoticed, so it is dropped."""
        self.close()
        return self._no_answer()

    def _no_answer(self) -> DeviceError:
        return DeviceError(
            f"nothing answers on {self.address}",
            "Check the device's power and data cable, that this is its port, and that it has its factory baud rate.",
        )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self.close()
            raise self._explain(error) from error

    def _explain(self, error: OSError) -> DeviceError:
        if error.errno in (errno.EACCES, errno.EPERM):
            return DeviceError(f"this user may not open {self.address}", self.when_forbidden)
        if error.errno in (errno.EBUSY, errno.EAGAIN):
            return DeviceError(
                f"another program is using {self.address}", "Stop it: it may be `pitwatch run` or ModemManager."
            )
        return DeviceError(f"{self.address} is not connected", self.when_absent)

    @abstractmethod
    def _open(self) -> None: ...

    @abstractmethod
    def _read(self, timeout: float) -> bytes: ...

    @abstractmethod
    def _write(self, data: bytes) -> None: ...

    @abstractmethod
    def _close(self) -> None: ...
