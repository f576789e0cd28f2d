"""Gives each device a thread, and keeps trying a device that has failed."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from threading import Event, Thread
from typing import Protocol

import structlog

from drivers.faults import DeviceError, Health

RETRY_EVERY = 0.25
REST_AFTER_BUG = 5.0  # so that a traceback does not flood the log
STOP_WITHIN = 1.0

log = structlog.get_logger()


class Worker(Protocol):
    health: Health

    def serve(self, stop: Event) -> None:
        """Connects, and works until told to stop or until a `DeviceError`."""

    def close(self) -> None: ...


@contextmanager
def running(workers: Sequence[Worker]) -> Iterator[None]:
    stop = Event()
    threads = [Thread(target=_keep_serving, args=(w, stop), name=w.health.device, daemon=True) for w in workers]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stop.set()
        deadline = time.monotonic() + STOP_WITHIN  # a thread that still waits on a silent device is left behind
        for thread in threads:
            thread.join(max(0, deadline - time.monotonic()))


def _keep_serving(worker: Worker, stop: Event) -> None:
    while not stop.is_set():
        try:
            worker.serve(stop)
        except DeviceError as error:
            worker.health.fail(error)
        except Exception as error:
            log.exception("internal-error", device=worker.health.device)
            worker.health.fail(DeviceError(f"Pitwatch's driver failed ({type(error).__name__})", "Report the log."))
            worker.close()
            stop.wait(REST_AFTER_BUG)
        stop.wait(RETRY_EVERY)
    worker.close()
