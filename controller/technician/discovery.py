"""Finds the serial ports and USB readers that are plugged in. It opens no port."""

from pathlib import Path

from serial.tools.list_ports import comports

from controller.technician.listening import describe
from drivers.faults import DeviceError
from drivers.links.usb import find_devices, serial_number
from drivers.readers.feig import USB_VENDOR

BY_ID = Path("/dev/serial/by-id")


def serial_ports() -> list[str]:
    """Each as a line of a config."""
    return [f'port = "{_lasting(port.device)}"  # {port.description}' for port in sorted(comports())]


def usb_readers() -> list[str]:
    """Each as a line of a config."""
    try:
        return [f'usb = "{address}"  # FEIG' for address in usb_addresses()]
    except DeviceError as error:
        return [describe("not searched", error)]


def usb_serial_ports() -> list[str]:
    """Built-in ports are left out: one may be the console."""
    return [_lasting(port.device) for port in sorted(comports()) if port.vid is not None]


def usb_addresses() -> list[str]:
    readers = find_devices(USB_VENDOR)
    return [f"{USB_VENDOR:04x}:{each.idProduct:04x}:{serial_number(each)}".removesuffix(":") for each in readers]


def _lasting(device: str) -> str:
    """The path that survives replugging, where the port has one."""
    return next((str(link) for link in BY_ID.glob("*") if str(link.resolve()) == device), device)
