"""Finds the serial ports and USB readers that are plugged in. It opens no port."""

from pathlib import Path

from serial.tools.list_ports import comports

from controller.technician.listening import describe
from drivers.faults import DeviceError
from drivers.links.usb import find_devices, serial_number
from drivers.readers.feig import USB_VENDOR

BY_ID = Path("/dev/serial/by-id")


def serial_ports() -> list[str]:
    """Each as a config would name it, by a path that survives replugging where it has one."""
    lasting = {str(link.resolve()): link for link in BY_ID.glob("*")}
    return [f'port = "{lasting.get(port.device, port.device)}"  # {port.description}' for port in sorted(comports())]


def usb_readers() -> list[str]:
    try:
        readers = find_devices(USB_VENDOR)
    except DeviceError as error:
        return [describe("not searched", error)]
    names = (f"{USB_VENDOR:04x}:{reader.idProduct:04x}:{serial_number(reader)}" for reader in readers)
    return [f'usb = "{name.removesuffix(":")}"  # FEIG' for name in names]
