"""A CSV file as spreadsheets save it and people type it."""

import csv
import os
import re
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TextIO

from controller.errors import InputError

MOST_BYTES = 200 * 2**20
LONGEST_LINE = 4096
MOST_TITLE_ROWS = 50


class Sheet:
    """Finds the header among title rows, and with it the delimiter. Other columns than those named are ignored."""

    def __init__(self, path: Path, required: tuple[str, ...], optional: tuple[str, ...] = ()) -> None:
        self.path = path
        self._wanted = required + optional
        with self._opened() as file:
            self._header_row, self.delimiter, self.columns = self._find_header(file, required)
        for name in self._wanted:
            if self.columns.count(name) > 1:
                raise self.error(self._header_row, f"two columns are called {name}")

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each row's number and its cells, untrimmed, in the order in which the columns were asked for."""
        width = len(self.columns)
        places = [self.columns.index(name) if name in self.columns else width for name in self._wanted]
        padding = [""] * (width + 1)
        number = self._header_row
        with self._opened() as file:
            lines = islice(self._lines(file), self._header_row, None)
            reader = csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True, strict=True)
            try:
                for number, row in enumerate(reader, self._header_row + 1):
                    if len(row) > width and "".join(row[width:]).strip():
                        raise self.error(number, f"more cells than the header; quote a cell with {self.delimiter!r}")
                    row += padding
                    cells = [row[place] for place in places]
                    if cells[0].strip() or "".join(cells).strip():
                        yield number, cells
            except csv.Error as error:
                raise self.error(number + 1, f"a quotation mark is out of place ({error})") from error

    def most_rows(self, shortest: int, pause: Callable[[], object]) -> int:
        """A quick upper bound on the number of rows that have at least `shortest` characters."""
        endings = size = 0
        with self._opened() as file:
            while text := file.read(2**16):
                endings += text.count("\r") + text.count("\n") - text.count("\r\n")
                size += len(text)
                pause()
        return min(endings, size // shortest)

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
            raise InputError(f"{self.path}: cannot be written: {error.strerror}") from error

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
        for number, line in enumerate(iter(partial(file.readline, LONGEST_LINE), ""), 1):
            if len(line) == LONGEST_LINE:
                raise self.error(number, f"longer than the limit of {LONGEST_LINE} characters")
            yield line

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


def create_if_missing(path: Path, columns: tuple[str, ...]) -> None:
    try:
        if not path.exists():
            path.write_text(",".join(columns) + "\n", encoding="utf-8")
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from error


def _keep_owner(original: Path, draft: Path) -> None:
    """Under sudo the copy belongs to root, and the controller could no longer read it."""
    if os.geteuid() == 0:
        owner = original.stat()
        os.chown(draft, owner.st_uid, owner.st_gid)
