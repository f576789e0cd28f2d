"""Tells which device is behind each port: readers and SSI scanners answer, and a shoe speaks when a card is drawn."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from typing import Literal, NamedTuple

from controller.table.config import ReaderSection
from controller.table.hardware import build_reader
from controller.technician.discovery import usb_addresses, usb_serial_ports
from controller.technician.listening import Say, describe
from drivers.faults import DeviceError
from drivers.links.streams import SerialLink
from drivers.readers.reader import COMMAND_TIMEOUT, Listener
from drivers.shoes import barcode, beetek, ssi
from drivers.shoes.messages import Drawn, Scanned, ShoeMessage
from drivers.shoes.ports import QUIET


class Found(NamedTuple):
    driver: str
    address: str
    model: str
    key: Literal["port", "usb"] = "port"


def find_devices(ports: list[str], seconds: float, say: Say) -> list[Found]:
    """Searches these ports, or with none given all that is on USB. A shoe is listened to for `seconds`."""
    found = [] if ports else _usb_readers(say)
    free = [port for port in ports or usb_serial_ports() if _opens(port, say)]
    with ThreadPoolExecutor(len(free) or 1) as pool:
        found += filter(None, pool.map(_ask, free))
    for each in found:
        say(f"{each.address}: {each.model}")
    silent = [port for port in free if port not in (each.address for each in found)]
    if silent and not any(each.driver == "ssi" for each in found):
        say(f"Draw a card from the shoe within {seconds:g} s.")
        if shoe := _listen(silent, seconds):
            say(f"{shoe.address}: {shoe.model}")
            silent.remove(shoe.address)
            found.append(shoe)
    for port in silent:
        say(f"{port}: nothing answered")
    return found


def _usb_readers(say: Say) -> list[Found]:
    try:
        return [Found("feig", address, "FEIG reader", "usb") for address in usb_addresses()]
    except DeviceError as error:
        say(describe("USB readers", error))
        return []


def _opens(port: str, say: Say) -> bool:
    try:
        with closing(SerialLink(port, barcode.BAUD)) as link:
            link.open()
    except DeviceError as error:
        say(describe("skipped", error))
        return False
    return True


def _ask(port: str) -> Found | None:
    """The scanner comes first: it would take a byte of another protocol for a length, and wait for the rest."""
    return _ask_scanner(port) or _ask_reader(port, "feig") or _ask_reader(port, "metratec")


def _ask_reader(port: str, driver: Literal["feig", "metratec"]) -> Found | None:
    reader = build_reader(ReaderSection(driver=driver, port=port, spots={}))
    with closing(reader.link):
        for _ in range(2):  # it may be asleep, or hold part of a request in another protocol
            with suppress(DeviceError):
                return Found(driver, port, reader.connect())
    return None


def _ask_scanner(port: str) -> Found | None:
    """Any packet will do, even a refusal. The scanner's settings are not touched."""
    with closing(SerialLink(port, barcode.BAUD)) as link:
        listener = Listener[ShoeMessage](link, ssi.SsiDecoder())
        for _ in range(2):
            with suppress(DeviceError):
                link.open()
                link.write(ssi.ASK_REVISION)
                listener.next(time.monotonic() + COMMAND_TIMEOUT)
                return Found("ssi", port, "Zebra SSI scanner")
    return None


def _listen(ports: list[str], seconds: float) -> Found | None:
    for port, data in _bursts(ports, time.monotonic() + seconds):
        if any(isinstance(message, Drawn) for message in beetek.BeetekDecoder().feed(data)):
            return Found("beetek", port, "Bee-Tek shoe")
        lines = barcode.BarcodeDecoder().feed(data)
        if not data.startswith((b"[", b"<", b"*")) and any(isinstance(line, Scanned | Drawn) for line in lines):
            return Found("barcode", port, "barcode scanner")
    return None


def _bursts(ports: list[str], deadline: float) -> Iterator[tuple[str, bytes]]:
    with ExitStack() as stack:
        links = [stack.enter_context(closing(SerialLink(port, barcode.BAUD))) for port in ports]
        while time.monotonic() < deadline:
            for link in links:
                with suppress(DeviceError):  # it may be plugged in again
                    link.open()
                    if data := link.read(0):
                        time.sleep(QUIET)
                        yield link.address, data + link.read(0)
            time.sleep(0.02)
