"""A CSV file as spreadsheets save it and people type it."""

import csv
import os
import re
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from io import StringIO
from itertools import chain, compress, count, islice, zip_longest
from pathlib import Path
from typing import NamedTuple, TextIO

from controller.errors import InputError
from controller.host.ownership import give_to_folders_owner

MOST_BYTES = 200 * 2**20
LONGEST_LINE = 4096
MOST_TITLE_ROWS = 50

_BLOCK = 256  # rows; many more would keep the garbage collector busy
_RUN = 2**14  # characters


class Block(NamedTuple):
    """Some rows, by column, so that a million of them need no Python loop."""

    numbers: Sequence[int]
    columns: Sequence[Sequence[str]]  # untrimmed, in the order in which they were asked for
    others: Sequence[Sequence[str]]  # the columns that were not

    def rows(self) -> Iterator[tuple[int, tuple[str, ...]]]:
        return zip(self.numbers, zip(*self.columns, strict=True), strict=True)


class Sheet:
    """Finds the header among title rows, and with it the delimiter. Other columns than those named are ignored."""

    def __init__(self, path: Path, required: tuple[str, ...], optional: tuple[str, ...] = ()) -> None:
        self.path = path
        self._wanted = required + optional
        with self._opened() as file:
            self.header_row, self.delimiter, self.columns = self._find_header(file, required)
        for name in self._wanted:
            if self.columns.count(name) > 1:
                raise self.error(self.header_row, f"two columns are called {name}")

    def rows(self) -> Iterator[tuple[int, tuple[str, ...]]]:
        return chain.from_iterable(block.rows() for block in self.blocks())

    def blocks(self) -> Iterator[Block]:
        with self._opened() as file:
            lines = islice(self._lines(file), self.header_row, None)
            reader = csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True, strict=True)
            for first in count(self.header_row + 1, _BLOCK):
                rows: list[list[str]] = []
                try:
                    rows.extend(islice(reader, _BLOCK))
                except csv.Error as error:
                    raise self.error(first + len(rows), f"a quotation mark is out of place ({error})") from error
                if not rows:
                    return
                yield _without_blank_rows(self._block(first, rows))

    def error(self, row: int, problem: str) -> InputError:
        return InputError(f"{self.path}, row {row}: {problem}")

    def append(self, records: Iterable[Mapping[str, str]]) -> None:
        """Adds rows in the file's own layout. A reader, or a power cut, sees all of them or none."""
        target = self.path.resolve()
        draft = target.with_name(f".{target.name}.new")
        try:
            shutil.copy(target, draft)
            with draft.open("rb") as file:
                ending = "\r\n" if file.readline(LONGEST_LINE).endswith(b"\r\n") else "\n"
                file.seek(-1, os.SEEK_END)
                unfinished = file.read() not in b"\r\n"
            with draft.open("a", encoding="utf-8", newline="") as file:
                file.write(ending * unfinished)
                writer = csv.writer(file, delimiter=self.delimiter, lineterminator=ending)
                writer.writerows([record.get(name, "") for name in self.columns] for record in records)
                file.flush()
                os.fsync(file.fileno())
            _keep_owner(target, draft)
            draft.replace(target)
        except OSError as error:
            with suppress(OSError):
                draft.unlink()
            raise InputError(f"{self.path}: cannot be written: {error.strerror}") from error

    def _block(self, first: int, rows: list[list[str]]) -> Block:
        width, columns = len(self.columns), list(zip_longest(*rows, fillvalue=""))
        if "".join(chain(*columns[width:])).strip():
            number = next(number for number, row in enumerate(rows, first) if "".join(row[width:]).strip())
            raise self.error(number, f"more cells than the header; quote a cell with {self.delimiter!r}")
        named = dict(zip(self.columns, columns, strict=False))
        wanted = [named.get(name, [""] * len(rows)) for name in self._wanted]
        others = [column for name, column in zip(self.columns, columns, strict=False) if name not in self._wanted]
        return Block(range(first, first + len(rows)), wanted, others)

    @contextmanager
    def _opened(self) -> Iterator[TextIO]:
        try:
            if self.path.stat().st_size > MOST_BYTES:
                raise InputError(f"{self.path}: larger than the limit of {MOST_BYTES // 2**20} MB")
            with self.path.open(encoding="utf-8-sig", newline="") as file:
                yield file
        except OSError as error:
            raise InputError(f"{self.path}: {error.strerror}") from error
        except UnicodeError as error:
            raise InputError(f'{self.path}: not UTF-8 text; save it again as "CSV UTF-8"') from error

    def _lines(self, file: TextIO) -> Iterator[str]:
        return chain.from_iterable(self._runs_of_lines(file))

    def _runs_of_lines(self, file: TextIO) -> Iterator[list[str]]:
        first = 1
        while text := file.read(_RUN) + file.readline(LONGEST_LINE):
            lines = StringIO(text, newline="").readlines()
            if max(map(len, lines)) >= LONGEST_LINE:
                number = next(number for number, line in enumerate(lines, first) if len(line) >= LONGEST_LINE)
                raise self.error(number, f"longer than the limit of {LONGEST_LINE} characters")
            first += len(lines)
            yield lines

    def _find_header(self, file: TextIO, required: tuple[str, ...]) -> tuple[int, str, list[str]]:
        for number, line in enumerate(islice(self._lines(file), MOST_TITLE_ROWS), 1):
            for delimiter in ",;\t":
                cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
                names = self._name_columns([cell.strip().lower() for cell in cells])
                if set(required) <= set(names):
                    return number, delimiter, names
        raise InputError(f"{self.path}: no header row with the columns {' and '.join(required)}")

    def _name_columns(self, headings: list[str]) -> list[str]:
        """Where no heading is exactly the name, `Chip UID`, `Value ($)` or `Flagged` will do."""
        for name in self._wanted:
            if name not in headings:
                near = re.compile(rf"(chip[ _]|bar)?{name}(s|ged)?( ?\((a?\$|aud|dollars)\)|\?)?")
                headings = [name if near.fullmatch(heading) else heading for heading in headings]
        return headings


def _without_blank_rows(block: Block) -> Block:
    if all(map(str.strip, block.columns[0])):
        return block
    filled = ["".join(cells).strip() for _, cells in block.rows()]
    columns, others = ([list(compress(column, filled)) for column in each] for each in (block.columns, block.others))
    return Block(list(compress(block.numbers, filled)), columns, others)


def create_if_missing(path: Path, columns: tuple[str, ...]) -> None:
    try:
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(",".join(columns) + "\n", encoding="utf-8")
            give_to_folders_owner(path)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from error


def _keep_owner(original: Path, draft: Path) -> None:
    """Under sudo the copy belongs to root, and the controller could no longer read it."""
    if os.geteuid() == 0:
        owner = original.stat()
        os.chown(draft, owner.st_uid, owner.st_gid)
