"""The chip register: each chip's value, and its flag if it is stolen or withdrawn."""

from collections.abc import Callable, Iterator
from io import BufferedReader
from mmap import MAP_PRIVATE, mmap
from pathlib import Path
from typing import Annotated, BinaryIO, NamedTuple
from zlib import crc32

import msgspec

from controller.registers.cells import parse_cents, parse_flag, parse_uid
from controller.registers.sheet import MOST_BYTES, Sheet

COLUMNS = ("uid", "value", "flag")
MOST_KINDS = 2**16

_SHORTEST_ROW = 18  # bytes
_ROWS_BETWEEN_PAUSES = 1024
_CHANGED = "the file changed while it was being read"

Room = Annotated[int, msgspec.Meta(ge=0, le=MOST_BYTES // _SHORTEST_ROW)]
Pause = Callable[[], object]


class Chip(NamedTuple):
    cents: int
    flag: str = ""


class ChipRegister:
    """A hash table of 12 bytes a chip, a tenth of a dict's. It is mapped, so a replaced one goes back to the system."""

    def __init__(self, room: int = 0) -> None:
        self._room = room
        self._slots = room * 6 // 5 + 1
        self._uids = memoryview(mmap(-1, 8 * self._slots, MAP_PRIVATE)).cast("Q")  # 0 is a free slot
        self._kinds = memoryview(mmap(-1, 2 * self._slots, MAP_PRIVATE)).cast("H")
        self._chips: list[Chip] = []  # what each kind stands for
        self._count = 0

    def __len__(self) -> int:
        return self._count

    def get(self, uid: str) -> Chip | None:
        slot = self._slot(int(uid, 16))
        return self._chips[self._kinds[slot]] if self._uids[slot] else None

    @classmethod
    def load(cls, path: Path, pause: Pause = lambda: None) -> "ChipRegister":
        """`pause` is called every millisecond or two, to let other threads run."""
        sheet = open_sheet(path)
        register = cls(sheet.most_rows(_SHORTEST_ROW, pause))
        kinds: dict[tuple[str, str], int] = {}
        for row, (uid, value, flag) in _rows(sheet, pause):
            try:
                number = parse_uid(uid)
                if (kind := kinds.get((value, flag))) is None:
                    kind = kinds[value, flag] = register._add_kind(value, flag, sheet.delimiter)
                if not register._add(number, kind):
                    raise _conflict(sheet, number, f"{value} {flag}", pause)
            except ValueError as error:
                raise sheet.error(row, str(error)) from error
        return register

    def dump(self, file: BinaryIO) -> None:
        file.write(msgspec.json.encode((self._room, self._count, self._chips, self._checksum())) + b"\n")
        file.writelines((self._uids, self._kinds))

    @classmethod
    def restore(cls, file: BufferedReader) -> "ChipRegister":
        """Raises `ValueError` for anything but a whole dump."""
        room, count, chips, checksum = msgspec.json.decode(file.readline(), type=tuple[Room, int, list[Chip], int])
        register = cls(room)
        register._count, register._chips = count, chips
        file.readinto(register._uids)
        file.readinto(register._kinds)
        if register._checksum() != checksum:
            raise ValueError("the dump is damaged")
        return register

    def _checksum(self) -> int:
        return crc32(self._uids, crc32(self._kinds, crc32(msgspec.json.encode((self._count, self._chips)))))

    def _slot(self, number: int) -> int:
        """Where the chip is, or would go. Integers hash to themselves, which would crowd serial UIDs together."""
        slot = crc32(number.to_bytes(8)) % self._slots
        while (there := self._uids[slot]) and there != number:
            slot = (slot + 1) % self._slots
        return slot

    def _add(self, number: int, kind: int) -> bool:
        """False when the chip is there already as something else."""
        slot = self._slot(number)
        if self._uids[slot]:
            return self._chips[self._kinds[slot]] == self._chips[kind]
        if self._count == self._room:
            raise ValueError(_CHANGED)
        self._uids[slot], self._kinds[slot] = number, kind
        self._count += 1
        return True

    def _add_kind(self, value: str, flag: str, delimiter: str) -> int:
        if len(self._chips) == MOST_KINDS:
            raise ValueError(f"more than {MOST_KINDS} different pairs of value and flag")
        self._chips.append(Chip(parse_cents(value, comma_groups=delimiter == ","), parse_flag(flag)))
        return len(self._chips) - 1


def open_sheet(path: Path) -> Sheet:
    return Sheet(path, COLUMNS[:2], COLUMNS[2:])


def _rows(sheet: Sheet, pause: Pause) -> Iterator[tuple[int, list[str]]]:
    for row in sheet.rows():
        yield row
        if not row[0] % _ROWS_BETWEEN_PAUSES:
            pause()


def _conflict(sheet: Sheet, number: int, here: str, pause: Pause) -> ValueError:
    """Row numbers would take memory, so the file is read again to find the earlier one."""
    for row, (uid, *earlier) in _rows(sheet, pause):
        if parse_uid(uid) == number:
            there = " ".join(earlier).strip()
            return ValueError(f"chip {number:016X} is {here.strip()} here, and {there} in row {row}; keep one")
    return ValueError(_CHANGED)
