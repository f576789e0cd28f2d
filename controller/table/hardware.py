"""Builds the drivers that a config describes. Nothing is opened yet."""

from pathlib import Path

from controller.registers.barcodes import load_barcodes
from controller.table.config import ReaderSection, ShoeSection
from drivers.links.link import Link
from drivers.links.streams import SerialLink, TcpLink
from drivers.readers import feig, metratec
from drivers.readers.reader import ChipReader
from drivers.shoes import barcode, beetek
from drivers.shoes.ports import Shoe, SsiScanner


def build_shoe(section: ShoeSection) -> Shoe:
    if section.driver == "beetek":
        return Shoe(SerialLink(section.port, beetek.BAUD), beetek.BeetekDecoder())
    link = SerialLink(section.port, barcode.BAUD)
    return SsiScanner(link) if section.driver == "ssi" else Shoe(link, barcode.BarcodeDecoder())


def barcodes_for(section: ShoeSection) -> dict[str, str]:
    return load_barcodes(Path(section.codes)) if section.codes else {}


def build_reader(section: ReaderSection) -> ChipReader:
    if section.driver == "feig":
        return feig.FeigReader(_link(section, feig.BAUD, feig.PARITY))
    return metratec.MetratecReader(_link(section, metratec.BAUD, "N"))


def _link(section: ReaderSection, baud: int, parity: str) -> Link:
    if section.usb:
        from drivers.links.usb import UsbLink  # most tables need no libusb

        return UsbLink(section.usb)
    return TcpLink(section.tcp) if section.tcp else SerialLink(str(section.port), baud, parity)
