"""The chip register: each chip's value, and its flag if it is stolen or withdrawn."""

from array import array
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from controller.errors import InputError
from controller.registers.cells import parse_cents, parse_flag, parse_uid
from controller.registers.sheet import Sheet

COLUMNS = ("uid", "value", "flag")
MOST_KINDS = 2**16

_BUCKETS = 4093  # a prime, so that UIDs issued in any stride spread evenly
_ROWS_BETWEEN_PAUSES = 1024


class Chip(NamedTuple):
    cents: int
    flag: str = ""


class ChipRegister:
    """Ten bytes a chip, in small arrays: loading needs no sort, no second copy, and no step that holds up a thread."""

    def __init__(self) -> None:
        self._uids = [array("Q") for _ in range(_BUCKETS)]
        self._kinds = [array("H") for _ in range(_BUCKETS)]
        self._chips: list[Chip] = []  # what a kind stands for
        self._repeats = 0

    def __len__(self) -> int:
        return sum(map(len, self._uids)) - self._repeats

    def get(self, uid: str) -> Chip | None:
        number = int(uid, 16)
        bucket = number % _BUCKETS
        try:
            return self._chips[self._kinds[bucket][self._uids[bucket].index(number)]]
        except ValueError:
            return None

    @classmethod
    def load(cls, path: Path, pause: Callable[[], object] = lambda: None) -> "ChipRegister":
        """`pause` is called every millisecond or so, to let other threads run."""
        register, sheet = cls(), open_sheet(path)
        register._fill(sheet, pause)
        register._refuse_conflicts(sheet, pause)
        return register

    def _fill(self, sheet: Sheet, pause: Callable[[], object]) -> None:
        kinds: dict[tuple[str, str], int] = {}
        for row, (uid, value, flag) in sheet.rows():
            try:
                number = parse_uid(uid)
                if (kind := kinds.get((value, flag))) is None:
                    kind = kinds[value, flag] = self._add_kind(value, flag, sheet.delimiter)
            except ValueError as error:
                raise sheet.error(row, str(error)) from error
            bucket = number % _BUCKETS
            self._uids[bucket].append(number)
            self._kinds[bucket].append(kind)
            if not row % _ROWS_BETWEEN_PAUSES:
                pause()

    def _add_kind(self, value: str, flag: str, delimiter: str) -> int:
        if len(self._chips) == MOST_KINDS:
            raise ValueError(f"more than {MOST_KINDS} different pairs of value and flag")
        self._chips.append(Chip(parse_cents(value, comma_groups=delimiter == ","), parse_flag(flag)))
        return len(self._chips) - 1

    def _refuse_conflicts(self, sheet: Sheet, pause: Callable[[], object]) -> None:
        for bucket, (uids, kinds) in enumerate(zip(self._uids, self._kinds, strict=True)):
            if repeats := len(uids) - len(set(uids)):
                self._repeats += repeats
                first: dict[int, Chip] = {}
                for number, kind in zip(uids, kinds, strict=True):
                    if first.setdefault(number, self._chips[kind]) != self._chips[kind]:
                        raise _conflict(sheet, number, pause)
            if not bucket % 64:
                pause()


def open_sheet(path: Path) -> Sheet:
    return Sheet(path, COLUMNS[:2], COLUMNS[2:])


def _conflict(sheet: Sheet, number: int, pause: Callable[[], object]) -> InputError:
    """Row numbers would take memory, so the file is read again to find them."""
    rows: dict[tuple[str, str], int] = {}
    for row, (uid, value, flag) in sheet.rows():
        if parse_uid(uid) == number:
            rows.setdefault((value.strip(), flag.strip()), row)
        if not row % _ROWS_BETWEEN_PAUSES:
            pause()
    listed = " and ".join(f"in row {row} as {' '.join(kind).strip()}" for kind, row in list(rows.items())[:5])
    return InputError(f"{sheet.path}: chip {number:016X} is listed {listed}; keep one")
