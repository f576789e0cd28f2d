import asyncio
import socket

import pytest

from controller.host import notify


@pytest.fixture
def manager(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NOTIFY_SOCKET", "notify")
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as line:
        line.bind("notify")
        line.setblocking(False)
        yield line


@pytest.mark.parametrize(("microseconds", "pid"), [("", None), ("0", None), ("soon", None), ("1000", "1")])
def test_a_watchdog_that_is_not_ours_is_not_fed(manager, monkeypatch, microseconds, pid):
    monkeypatch.setenv("WATCHDOG_USEC", microseconds)
    if pid:
        monkeypatch.setenv("WATCHDOG_PID", pid)
    asyncio.run(asyncio.wait_for(notify.feed_watchdog(), 30))
    notify.ready()
    assert manager.recv(100) == b"READY=1"


def test_a_manager_that_cannot_be_reached_is_no_error(manager, monkeypatch):
    for address in ("absent", "notify"):
        monkeypatch.setenv("NOTIFY_SOCKET", address)
        notify.stopping()
    assert manager.recv(100) == b"STOPPING=1"
