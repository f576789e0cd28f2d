"""What the drivers assume of pyusb and lgpio."""

import errno
import os
from pathlib import Path
from unittest.mock import MagicMock, Mock, PropertyMock

import pytest
from gpiozero.pins.mock import MockFactory, MockPin
from usb.core import USBError

from drivers.faults import DeviceError
from drivers.gpio import pins
from drivers.links import usb


@pytest.fixture
def device(monkeypatch):
    device = MagicMock(idProduct=2, serial_number="1234")
    endpoints = [Mock(bEndpointAddress=address, bmAttributes=2) for address in (0x02, 0x81)]
    device.get_active_configuration.return_value = {(0, 0): endpoints}
    monkeypatch.setattr(usb, "find_devices", lambda vendor: [device])
    return device


@pytest.mark.parametrize("configured", [True, False])
def test_only_an_unconfigured_usb_device_is_configured(device, configured):
    if not configured:
        active = device.get_active_configuration
        active.side_effect = [USBError("Configuration not set"), active.return_value]
    usb.UsbLink("0ab1:0002:1234").open()
    assert device.set_configuration.called != configured


def test_a_forbidden_usb_reader_is_told_from_an_absent_one(device):
    with pytest.raises(DeviceError, match="is not connected"):
        usb.UsbLink("0ab1:0002:9999").open()
    type(device).serial_number = PropertyMock(side_effect=ValueError("The device has no langid"))
    device.is_kernel_driver_active.side_effect = USBError("Access denied", errno=errno.EACCES)
    with pytest.raises(DeviceError, match="may not open"):
        usb.UsbLink("0ab1:0002:1234").open()


def test_a_pin_library_does_not_move_the_process_to_another_folder(monkeypatch, tmp_path):
    def load_as_lgpio_does():
        os.chdir(tmp_path.parent)
        return MockFactory

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(pins, "pin_factories", lambda: {"lgpio": Mock(load=load_as_lgpio_does)})
    opened = pins.Pins("lgpio", [5], [], print)
    opened.open()
    opened.close()
    assert Path.cwd() == tmp_path


def test_an_input_stops_listening_before_it_is_closed(monkeypatch):
    listening = []
    monkeypatch.setattr(MockPin, "close", lambda pin: listening.append(pin.when_changed))
    opened = pins.Pins("mock", [5], [], print)
    opened.open()
    opened.close()
    assert set(listening) == {None}
