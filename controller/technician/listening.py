"""Runs devices as the controller does, for a command that reads their observations in a plain loop."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from queue import Empty, SimpleQueue

from controller.errors import InputError
from controller.table.workers import Worker, running
from drivers.faults import DeviceError, Outlet
from drivers.observations import DeviceStatus, Observation

Say = Callable[[str], None]


class Inbox:
    def __init__(self) -> None:
        self._queue: SimpleQueue[Observation] = SimpleQueue()
        self.outlet = Outlet(self._queue.put, time.monotonic)

    def take(self, timeout: float | None = None) -> Observation | None:
        try:
            return self._queue.get(timeout=timeout)
        except Empty:
            return None

    def during(self, seconds: float) -> Iterator[Observation]:
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            if observation := self.take(min(left, 60)):
                yield observation

    @contextmanager
    def connected(self, worker: Worker) -> Iterator[None]:
        """Runs one device, and refuses to go on if it is not there."""
        with running([worker]):
            if isinstance(first := self.take(), DeviceStatus) and not first.ok:
                raise refusal(first.device, first)
            yield


def describe(device: str, fault: DeviceStatus | DeviceError) -> str:
    return f"{device}: {fault.problem}. {fault.remedy}"


def refusal(device: str, fault: DeviceStatus | DeviceError) -> InputError:
    return InputError(describe(device, fault))
