"""The chip register: each chip's value, and its flag if it is stolen or withdrawn."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from io import BytesIO
from itertools import chain
from pathlib import Path
from typing import BinaryIO, NamedTuple

from controller.errors import InputError
from controller.registers.cells import parse_cents, parse_uid, parse_uids
from controller.registers.flags import parse_flag, parse_status, refuse_stray_flag, refuse_stray_heading
from controller.registers.index import BUCKETS, MOST_KINDS, UidIndex
from controller.registers.sheet import Block, Sheet

COLUMNS = ("uid", "value", "flag")
_OPTIONAL = ("flag", "status")
MOST_REMEMBERED = 2048  # chips; those on the table are asked for many times a second

Pause = Callable[[], object]


class Chip(NamedTuple):
    cents: int
    flag: str = ""


class ChipRegister:
    def __init__(self, index: UidIndex, kinds: list[Chip], count: int) -> None:
        self.index, self.kinds, self._count = index, kinds, count
        self._find = lru_cache(MOST_REMEMBERED)(index.find)

    def __len__(self) -> int:
        return self._count

    def get(self, uid: str) -> Chip | None:
        kind = self._find(int(uid, 16))
        return None if kind is None else self.kinds[kind]

    @classmethod
    def load(cls, path: Path, pause: Pause = lambda: None, store: BinaryIO | None = None) -> "ChipRegister":
        """`pause` is called every millisecond or so, to let other threads run. The index goes at the end of `store`."""
        store = store or BytesIO()
        index = UidIndex(store, [store.tell()])
        loader = _Loader(open_sheet(path), pause)
        for block in loader.blocks():
            index.add(*loader.parse(block))
        index.flush()
        return cls(index, list(loader.kinds), sum(loader.count(*index.bucket(place)) for place in range(BUCKETS)))


def open_sheet(path: Path) -> Sheet:
    return Sheet(path, COLUMNS[:2], _OPTIONAL)


class _Loader:
    def __init__(self, sheet: Sheet, pause: Pause) -> None:
        self._sheet, self._pause = sheet, pause
        self.kinds: dict[Chip, int] = {}
        self._kind = lru_cache(MOST_KINDS)(self._parse_kind)
        self._no_flag_column = "flag" not in sheet.columns  # so flags may be anywhere
        try:
            for heading in sheet.columns:
                if self._no_flag_column and heading not in _OPTIONAL:
                    refuse_stray_heading(heading)
        except ValueError as error:
            raise sheet.error(sheet.header_row, str(error)) from error

    def blocks(self) -> Iterator[Block]:
        for block in self._sheet.blocks():
            yield block
            self._pause()

    def parse(self, block: Block) -> tuple[Sequence[int], Sequence[int]]:
        uids, *kinds = block.columns
        try:
            self._check_others(chain(*block.others))
            return parse_uids(uids), list(map(self._kind, *kinds))
        except ValueError:
            self._refuse_bad_row(block)
            raise

    def count(self, uids: Sequence[int], kinds: Sequence[int]) -> int:
        """A chip may be listed twice, but not as two things."""
        if (count := len(set(uids))) < len(uids):
            first: dict[int, int] = {}
            for uid, kind in zip(uids, kinds, strict=True):
                if first.setdefault(uid, kind) != kind:
                    raise self._conflict(uid)
        self._pause()
        return count

    def _check_others(self, cells: Iterable[str]) -> None:
        if self._no_flag_column:
            refuse_stray_flag(" ".join(set(cells)))

    def _parse_kind(self, value: str, flag: str, status: str) -> int:
        cents = parse_cents(value, comma_groups=self._sheet.delimiter == ",")
        chip = Chip(cents, parse_flag(flag) or parse_status(status, decides=self._no_flag_column))
        if (kind := self.kinds.setdefault(chip, len(self.kinds))) >= MOST_KINDS:
            raise ValueError(f"more than {MOST_KINDS} different pairs of value and flag")
        return kind

    def _refuse_bad_row(self, block: Block) -> None:
        for place, (row, (uid, *kind)) in enumerate(block.rows()):
            try:
                parse_uid(uid)
                self._kind(*kind)
                self._check_others(column[place] for column in block.others)
            except ValueError as error:
                raise self._sheet.error(row, str(error)) from error

    def _conflict(self, number: int) -> InputError:
        """Row numbers would take memory, so the file is read again to find them."""
        listings: dict[int, tuple[int, str]] = {}
        with suppress(ValueError):
            for block in self.blocks():
                for (row, (_, *kind)), uid in zip(block.rows(), parse_uids(block.columns[0]), strict=True):
                    if uid == number:
                        listings.setdefault(self._kind(*kind), (row, " ".join(filter(None, kind)).strip()))
                if len(listings) > 1:
                    (earlier, there), (row, here), *_ = listings.values()
                    problem = f"chip {number:016X} is {here} here, and {there} in row {earlier}; keep one"
                    return self._sheet.error(row, problem)
        return InputError(f"{self._sheet.path}: the file changed while it was being read")
