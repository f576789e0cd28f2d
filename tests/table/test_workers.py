import time
from pathlib import Path
from types import SimpleNamespace

import pytest
from gpiozero.pins.mock import MockFactory

from controller.judge.findings import RoundResult, Violation
from controller.registers.chips import Chip
from controller.table import register_worker
from controller.table.alarm import Alarm
from controller.table.config import GpioSection
from controller.table.config_checks import load_config
from controller.table.gpio_worker import GpioWorker
from controller.table.hardware import build_reader, build_shoe
from controller.table.reader_worker import ReaderWorker
from controller.table.recording import Recording
from controller.table.register_worker import RegisterWorker
from controller.table.shoe_worker import ShoeWorker
from controller.table.workers import running
from drivers.faults import Health, Outlet
from drivers.gpio import pins
from drivers.observations import Card, CutCard, DeviceStatus, Landed, Read, Shuffle
from tests.drivers import frames
from tests.drivers.fakes import wait_for
from tests.drivers.frames import uid


class Heard:
    def __init__(self):
        self.all = []
        self.outlet = Outlet(self.all.append, time.monotonic)
        self._looked = 0

    def next(self, kind, **fields):
        """Waits for one like this, after the last that was waited for."""

        def look():
            while self._looked < len(self.all):
                self._looked += 1
                line = self.all[self._looked - 1]
                if isinstance(line, kind) and all(getattr(line, key) == value for key, value in fields.items()):
                    return line
            return None

        return wait_for(look)

    def of(self, kind):
        return [line for line in self.all if isinstance(line, kind)]


@pytest.fixture
def heard():
    return Heard()


@pytest.fixture
def reading(table, heard):
    table.feig.channels[1] = [uid(1), uid(2), uid(3)]
    (section,) = load_config(table.config).readers
    look_up = {uid(1): Chip(2500), uid(2): Chip(500, "stolen")}.get
    with running([ReaderWorker(build_reader(section), section, heard.outlet, look_up=look_up)]):
        heard.next(DeviceStatus, ok=True)
        yield
    assert all(len(read.chips) == 3 for read in heard.of(Read) if read.spot == "1.bet")


@pytest.mark.usefixtures("reading")
class TestReader:
    def test_chips_get_their_values_and_flags(self, heard):
        read = heard.next(Read, spot="1.bet")
        assert (read.chips, read.flagged) == ({uid(1): 2500, uid(2): 500, uid(3): None}, {uid(2): "stolen"})

    @pytest.mark.parametrize("failure", ["unplugged", "silent"])
    def test_it_is_lost_and_comes_back(self, table, heard, failure):
        table.reader.unplug() if failure == "unplugged" else setattr(table.feig, "silent", True)
        fault = heard.next(DeviceStatus, device="chip reader", ok=False, sources=("1.bet", "1.insurance"))
        assert str(table.reader.path) in fault.problem
        table.reader.plug() if failure == "unplugged" else setattr(table.feig, "silent", False)
        heard.next(DeviceStatus, device="chip reader", ok=True)
        heard.next(Read, spot="1.bet")

    @pytest.mark.parametrize("reply", [frames.feig_reply(0xB0, 0x84), frames.FEIG_STATUS_83])
    def test_one_antenna_fails_and_the_other_carries_on(self, table, heard, reply):
        stack, table.feig.channels[1] = table.feig.channels[1], reply
        heard.next(DeviceStatus, device="antenna 1.bet", ok=False, sources=("1.bet",))
        heard.next(Read, spot="1.insurance")
        table.feig.channels[1] = stack
        heard.next(DeviceStatus, device="antenna 1.bet", ok=True)

    def test_a_spot_whose_replies_are_always_damaged_is_reported_lost(self, table, heard):
        table.feig.channels[1] = frames.feig_tags([uid(1)])[:-1] + b"?"
        heard.next(DeviceStatus, device="chip reader", ok=False, sources=())
        heard.next(DeviceStatus, device="antenna 1.bet", ok=False, sources=("1.bet",))


def test_noise_from_the_shoe_is_a_passing_fault_and_no_card(table, heard):
    with running([ShoeWorker(build_shoe(load_config(table.config).shoe), {}, heard.outlet)]):
        heard.next(DeviceStatus, ok=True)
        table.shoe.send(b"[Game]<Cxrd:4S>")
        assert "4S" not in heard.next(DeviceStatus, ok=False, sources=("shoe",)).problem
        heard.next(DeviceStatus, ok=True)
        table.shoe.send(b"[Game]<Card:5?>")
        heard.next(DeviceStatus, ok=False, sources=())
        heard.next(DeviceStatus, ok=True)
    assert [card.card for card in heard.of(Card)] == [None]


def test_barcodes_become_cards_and_an_unknown_one_does_not(table, heard):
    table.edit('"beetek"', '"barcode"\ncodes = "barcodes.csv"')
    with running([ShoeWorker(build_shoe(load_config(table.config).shoe), {"A01": "AS", "X": "cut"}, heard.outlet)]):
        heard.next(DeviceStatus, ok=True)
        table.shoe.send(b"Z99\r\nA01\r\nX\r\n")
        heard.next(CutCard)
    assert [getattr(line, "ok", type(line)) for line in heard.all] == [True, False, True, Card, CutCard]


def test_the_register_reloads_and_outlasts_a_bad_edit(table, heard, monkeypatch):
    monkeypatch.setattr(register_worker, "LOOK_EVERY", 0.02)
    worker = RegisterWorker(table.register, table.folder / "cache", heard.outlet)
    with running([worker]):
        for text, words in ((f"uid,value\n{uid(1)},five\n", "row 2"), ("uid,value\n", "no chips")):
            table.register.write_text(text)
            wait_for(lambda words=words: any(words in status.problem for status in heard.all))
            assert worker.look_up(uid(1)) == Chip(2500)
        table.register.write_text(f"uid,value\n{uid(1)},5\n")
        wait_for(lambda: heard.all[-1].ok)
        assert worker.look_up(uid(1)) == Chip(500)


def test_an_empty_register_is_a_warning_until_it_is_filled(table, heard, monkeypatch):
    monkeypatch.setattr(register_worker, "LOOK_EVERY", 0.02)
    table.register.write_text("uid,value\n")
    with running([RegisterWorker(table.register, table.folder / "cache", heard.outlet)]):
        assert "no chips" in heard.next(DeviceStatus, ok=False, sources=()).problem
        table.register.write_text(f"uid,value\n{uid(1)},5\n")
        heard.next(DeviceStatus, ok=True)


def test_gpio_is_missing_and_then_works(heard, monkeypatch):
    factory, installed = MockFactory(), {}
    monkeypatch.setattr(pins, "pin_factories", lambda: installed)
    worker = GpioWorker(GpioSection("test", box_sensors=(5, 6), shuffle_button=23, lamp=17, buzzer=27), heard.outlet)
    with running([worker]):
        heard.next(DeviceStatus, device="GPIO", ok=False, sources=("1.card", "2.card", "shuffle"))
        installed["test"] = SimpleNamespace(load=lambda: lambda: factory)
        heard.next(DeviceStatus, device="GPIO", ok=True)
        for pin in (factory.pin(6), factory.pin(23)) * 3:
            pin.drive_low()
            pin.drive_high()
        heard.next(Landed, at=2)
        heard.next(Shuffle)
        lamp, buzzer = factory.pin(17), factory.pin(27)
        worker.show("on")
        worker.buzz()
        wait_for(lambda: lamp.state and [change.state for change in buzzer.states] == [False, True, False])
    assert not lamp.state


def test_a_bug_in_a_driver_is_a_device_fault(heard):
    worker = SimpleNamespace(health=Health(heard.outlet, "shoe", ("shoe",)), serve=lambda _: 1 / 0, close=list)
    with running([worker]):
        assert "ZeroDivisionError" in heard.next(DeviceStatus, ok=False, sources=("shoe",)).problem


def test_a_recording_is_private_even_in_a_file_that_was_made_beforehand(tmp_path, heard):
    path = tmp_path / "trace.jsonl"
    path.touch()
    path.chmod(0o644)
    Recording(path, heard.outlet)
    assert path.stat().st_mode & 0o777 == 0o600


def test_a_full_disk_stops_a_recording_and_nothing_else(heard):
    recording = Recording(Path("/dev/full"), heard.outlet)
    recording.write(b"one")
    recording.write(b"two")
    (status,) = heard.all
    assert (status.ok, status.sources) == (False, ())
    assert "No space left" in status.problem


def test_the_lamp_stays_on_until_the_next_round_ends_and_blinks_for_a_device():
    shown = []
    alarm = Alarm(
        SimpleNamespace(show=shown.append, buzz=lambda: shown.append("buzz"), hush=lambda: shown.append("hush"))
    )
    words = dict.fromkeys(("code", "section", "rules", "title", "message", "remedy"), "")
    alarm.hear_finding(Violation(t=12, round_start=10, **words), 1)
    alarm.hear_finding(RoundResult(t=30, round_start=10, net={}, verified=[]), 2)
    alarm.hear_device(DeviceStatus(31, "shoe", ok=False))
    alarm.hear_finding(RoundResult(t=60, round_start=40, net={}, verified=[]), 3)
    alarm.hear_device(DeviceStatus(61, "shoe", ok=True))
    assert shown == ["buzz", "on", "on", "on", "blinking", "hush", "off"]
