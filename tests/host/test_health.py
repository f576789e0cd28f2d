import asyncio
import os
import time
from types import SimpleNamespace

import pytest

from controller.host import health
from controller.host.health import CLOCK_ADRIFT, DISK_LOW, UNDER_VOLTAGE, Host, watch_host
from drivers.observations import DeviceStatus

MB = 10**6


@pytest.fixture
def disk(monkeypatch):
    usage = SimpleNamespace(total=16_000 * MB, free=8_000 * MB)
    monkeypatch.setattr(health.shutil, "disk_usage", lambda folder: usage)
    return usage


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def test_a_machine_that_cannot_tell_gives_no_warning(tmp_path):
    write(tmp_path / "sys/class/hwmon/hwmon0/name", "laptop\n")
    write(tmp_path / "sys/class/hwmon/hwmon0/in0_lcrit_alarm", "1\n")
    assert not any(Host(tmp_path / "missing", tmp_path).look(10_000).values())


def test_dips_in_the_supply_make_one_warning(tmp_path):
    write(tmp_path / "sys/class/hwmon/hwmon1/name", "rpi_volt\n")
    host, seen = Host(tmp_path, tmp_path), []
    for uptime, alarm in ((1, 0), (2, 1), (4, 0), (500, 1), (1000, 0), (1101, 0)):
        write(tmp_path / "sys/class/hwmon/hwmon1/in0_lcrit_alarm", f"{alarm}\n")
        seen.append(host.look(uptime)["power supply"])
    assert seen == [None, *[UNDER_VOLTAGE] * 4, None]


def test_a_disk_near_the_limit_does_not_flicker(tmp_path, disk):
    host, seen = Host(tmp_path, tmp_path), []
    for disk.free in (260 * MB, 240 * MB, 260 * MB, 310 * MB):
        seen.append(host.look(0)["disk"])
    assert seen == [None, DISK_LOW, DISK_LOW, None]


def test_the_clock_has_time_to_synchronise_and_must_stay_so(tmp_path):
    stamp = tmp_path / "run/systemd/timesync/synchronized"
    stamp.parent.mkdir(parents=True)
    host = Host(tmp_path, tmp_path)
    assert [host.look(uptime)["clock"] for uptime in (30, 300)] == [None, CLOCK_ADRIFT]
    stamp.touch()
    assert host.look(300)["clock"] is None
    os.utime(stamp, (0, time.time() - 2 * health.SYNC_LASTS))
    assert host.look(300)["clock"] is CLOCK_ADRIFT


def test_only_changes_are_reported(tmp_path, monkeypatch):
    looks = [{"disk": trouble, "clock": None} for trouble in (None, DISK_LOW, DISK_LOW, None, None)]
    monkeypatch.setattr(Host, "look", lambda *_: looks.pop(0))
    monkeypatch.setattr(health, "LOOK_EVERY", 0)
    reported = []
    with pytest.raises(IndexError):
        asyncio.run(watch_host(tmp_path, reported.append))
    low = DeviceStatus(0, "disk", False, (), DISK_LOW.problem, DISK_LOW.remedy)
    assert reported == [low, DeviceStatus(0, "disk", True)]
