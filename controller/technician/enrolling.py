"""Learns chips from a stack on an antenna, and barcodes from one deck."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import closing
from pathlib import Path

from msgspec.structs import replace

from controller.errors import InputError
from controller.registers import barcodes, chips
from controller.registers.chips import ChipRegister
from controller.registers.sheet import Sheet, create_if_missing
from controller.rules.payouts import dollars
from controller.table.config import Config, ShoeSection
from controller.table.hardware import build_reader, build_shoe
from controller.table.reader_worker import ReaderWorker
from controller.technician.listening import Inbox, Say, refusal
from controller.tomlfile import suggest
from drivers.faults import DeviceError
from drivers.observations import DeviceStatus, Read
from drivers.shoes.messages import Notice, Scanned, ShoeMessage
from drivers.shoes.ports import Shoe

READS = 10
STEADY, STRAY = 7, 2  # a chip in the stack is in at least this many reads, and a neighbour's in at most this many


def read_stack(config: Config, spot: str) -> list[str]:
    """The UIDs that lie steadily on a spot."""
    sightings = Counter(uid for read in _reads(config, spot) for uid in read.chips)
    if unsteady := [uid for uid, times in sightings.items() if STRAY < times < STEADY]:
        raise InputError(
            f"{len(unsteady)} of the chips near {spot} come and go. "
            "Centre the stack or make it shorter, clear the spots beside it, and try again."
        )
    if not (stack := sorted(uid for uid, times in sightings.items() if times >= STEADY)):
        raise InputError(f"No chips are on {spot}. Put the stack there, and try again.")
    return stack


def _reads(config: Config, spot: str) -> list[Read]:
    readers = {name: section for section in config.readers for name in section.spots}
    if spot not in readers:
        raise InputError(f"--spot: this table has no spot {spot!r}; {suggest(spot, readers)}")
    section = replace(readers[spot], spots={spot: readers[spot].spots[spot]})
    inbox = Inbox()
    reads: list[Read] = []
    with inbox.connected(ReaderWorker(build_reader(section), section, inbox.outlet, look_up=lambda _: None)):
        while len(reads) < READS:
            if isinstance(heard := inbox.take(), Read):
                reads.append(heard)
            elif isinstance(heard, DeviceStatus) and not heard.ok and heard.sources:
                raise refusal(heard.device, heard)
    return reads


def unregistered(path: Path, stack: list[str], cents: int) -> list[str]:
    """Those of the stack that are new. A chip that is flagged or has another value refuses the whole stack."""
    if not path.exists():
        return stack
    register = ChipRegister.load(path)
    for uid in stack:
        if (chip := register.get(uid)) and chip != (cents, ""):
            listed = f"flagged as {chip.flag}" if chip.flag else f"registered at {dollars(chip.cents)}"
            raise InputError(f"{path}: chip {uid} is {listed}. Take it out of the stack, or mend the register.")
    return [uid for uid in stack if not register.get(uid)]


def add_chips(path: Path, uids: list[str], cents: int) -> None:
    create_if_missing(path, chips.COLUMNS)
    value = f"{cents // 100}.{cents % 100:02}".removesuffix(".00")
    chips.open_sheet(path).append({"uid": uid, "value": value} for uid in uids)


def learn_barcodes(section: ShoeSection, cards: list[str], known: Mapping[str, str], say: Say) -> dict[str, str]:
    """Asks for each card in turn, and gives the codes that are not `known` already."""
    codes = dict(known)
    shoe = build_shoe(section)
    try:
        with closing(shoe.link):
            _connect(shoe)
            messages = _messages(shoe)
            for card in cards:
                say(f"Scan {card}")
                while complaint := _learn(next(messages), card, codes):
                    say(f"{complaint} Scan {card} again.")
    except DeviceError as error:
        raise refusal("shoe", error) from error
    return {code: card for code, card in codes.items() if code not in known}


def add_barcodes(path: Path, codes: Mapping[str, str]) -> None:
    create_if_missing(path, barcodes.COLUMNS)
    Sheet(path, barcodes.COLUMNS).append({"code": code, "card": card} for code, card in codes.items())


def _connect(shoe: Shoe) -> None:
    shoe.connect()
    while not shoe.ready:
        shoe.poll()


def _messages(shoe: Shoe) -> Iterator[ShoeMessage]:
    while True:
        yield from (message for message in shoe.poll() if not isinstance(message, Notice))


def _learn(message: ShoeMessage, card: str, codes: dict[str, str]) -> str:
    """What is wrong with this scan, or nothing once it has been learnt."""
    if not isinstance(message, Scanned):
        return "That was not read."
    if message.code.startswith(("=", "+", "-", "@")):
        return "A spreadsheet would take that code for a formula; set the scanner to send no prefix."
    if codes.setdefault(message.code, card) != card:
        return f"That code belongs to {codes[message.code]}."
    return ""
