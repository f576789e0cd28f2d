"""A USB device that carries a byte stream on the bulk endpoints of its first interface."""

from typing import Any

import usb.core
import usb.util

from drivers.faults import DeviceError
from drivers.links.link import CHUNK, Link

WRITE_TIMEOUT_MS = 1000


def find_devices(vendor: int) -> list[Any]:
    try:
        return list(usb.core.find(find_all=True, idVendor=vendor))
    except usb.core.NoBackendError as error:
        raise DeviceError("libusb cannot be used", "Install it: sudo apt install libusb-1.0-0") from error


def serial_number(device: Any) -> str:
    """Empty when the device has none, or this user may not ask."""
    try:
        return str(device.serial_number or "")
    except (ValueError, OSError):
        return ""
    finally:
        usb.util.dispose_resources(device)


def _with_serial(devices: list[Any], serial: str) -> list[Any]:
    """A device that this user may not open hides its serial number, and must not pass for an absent one."""
    matching = [device for device in devices if serial_number(device) == serial]
    for device in [] if matching else devices:
        try:
            device.is_kernel_driver_active(0)  # opens it, or raises
        finally:
            usb.util.dispose_resources(device)
    return matching


class UsbLink(Link):
    """`address` is `vendor:product` in hex, then `:serial` where several are alike."""

    when_absent = "Check the reader's power and USB cable. `pitwatch doctor` lists the readers that it can find."
    when_forbidden = "Install the udev rule (`sudo systemd/install table` does), then replug the reader."

    def _open(self) -> None:
        self._device = self._find()
        try:
            self._claim()
        except (OSError, DeviceError):
            self._close()
            raise

    def _find(self) -> Any:
        vendor, product, *serial = self.address.split(":", 2)
        found = [device for device in find_devices(int(vendor, 16)) if device.idProduct == int(product, 16)]
        if serial:
            found = _with_serial(found, serial[0])
        if not found:
            raise FileNotFoundError
        if len(found) > 1:
            raise DeviceError(
                f"{len(found)} USB devices are {self.address}",
                "Set `usb` to the full name that `pitwatch doctor` lists for this reader.",
            )
        return found[0]

    def _claim(self) -> None:
        if self._device.is_kernel_driver_active(0):
            self._device.detach_kernel_driver(0)
        try:
            self._device.get_active_configuration()
        except usb.core.USBError:  # setting it a second time resets the device, and can lose the next request
            self._device.set_configuration()
        usb.util.claim_interface(self._device, 0)
        endpoints = {
            usb.util.endpoint_direction(endpoint.bEndpointAddress): endpoint
            for endpoint in self._device.get_active_configuration()[0, 0]
            if usb.util.endpoint_type(endpoint.bmAttributes) == usb.util.ENDPOINT_TYPE_BULK
        }
        if len(endpoints) < 2:
            raise DeviceError(f"{self.address} has no bulk endpoints", "Check that `usb` names the reader.")
        self._in, self._out = endpoints[usb.util.ENDPOINT_IN], endpoints[usb.util.ENDPOINT_OUT]

    def _read(self, timeout: float) -> bytes:
        try:
            return bytes(self._in.read(CHUNK, max(1, round(timeout * 1000))))  # 0 would wait for ever
        except usb.core.USBTimeoutError:
            return b""

    def _write(self, data: bytes) -> None:
        self._out.write(data, WRITE_TIMEOUT_MS)

    def _close(self) -> None:
        usb.util.dispose_resources(self._device)
