import asyncio

import pytest
import serial
from gpiozero import LED, Button

from hil.wires.pin_factory import RigFactory
from hil.wires.pins import SOCKET_VARIABLE, MockHeader
from hil.wires.pty import PtyCable


async def until(condition):
    while not condition():
        await asyncio.sleep(0.01)
    return True


async def test_a_pty_can_be_opened_again_with_parity(tmp_path):
    cable = PtyCable(tmp_path / "port")
    await cable.open()
    for word in (b"once", b"twice"):
        with serial.Serial(cable.address["port"], 38400, parity="E", timeout=20) as port:
            port.write(word)
            cable.send((await cable.receive()).upper())
            assert port.read(len(word)) == word.upper()
    await cable.close()


async def test_an_unplugged_pty_fails_its_host_and_comes_back_under_a_new_name(tmp_path):
    link = tmp_path / "port"
    cable = PtyCable(link)
    await cable.open()
    before = link.resolve()
    with serial.Serial(str(link), timeout=20) as port:
        await cable.unplug()
        with pytest.raises(serial.SerialException):
            port.read(1)
    assert not link.exists()
    await cable.plug()
    assert link.exists() and link.resolve() != before
    await cable.close()


async def test_pins_carry_levels_both_ways(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # a socket's path must be short
    monkeypatch.setenv(SOCKET_VARIABLE, "pins")
    header = MockHeader("pins")
    await header.open()
    header.ground(5, True)
    with RigFactory() as pins:
        await until(lambda: pins.grounded)
        with Button(5, pin_factory=pins) as button, LED(17, pin_factory=pins) as lamp:
            assert button.is_pressed
            header.ground(5, False)
            assert await until(lambda: not button.is_pressed)
            lamp.on()
            assert await until(lambda: header.raised == {17})
    header.close()
