"""Reads a trace, refusing a bad line by its number."""

import gzip
import zlib
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path

import msgspec

from controller.errors import InputError
from controller.trace.lines import Line, Table
from drivers.observations import Landed, Read

LONGEST_LINE = 65_536  # bytes
_CHUNK = 1 << 16
_DATABASE = b"SQLite format 3"
_decode_line: Callable[[bytes], Line] = msgspec.json.Decoder(Line).decode


@contextmanager
def open_trace(path: Path, on_progress: Callable[[int], None] = lambda position: None) -> Iterator["Trace"]:
    """`on_progress` hears how many bytes of the file have been read."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    with file:
        stream = gzip.GzipFile(fileobj=file) if path.suffix.lower() == ".gz" else file
        yield Trace(path, stream, lambda: on_progress(file.tell()) if file.seekable() else None)


class Trace:
    def __init__(self, path: Path, stream: BufferedIOBase, on_chunk: Callable[[], None]) -> None:
        self.cut_off_at: int | None = None  # the number of a last line that a power failure cut short
        self._path = path
        self._batches = self._split(stream, on_chunk)
        self._number = 0
        self._rest: list[bytes] = []
        self._unended = False
        self.table = self._header()

    def __iter__(self) -> Iterator[Line]:
        boxes = range(1, self.table.boxes + 1)
        spots = {f"{box}.{kind}" for box in boxes for kind in ("bet", "insurance")}
        previous, batch = self.table.t, self._rest
        while True:
            for number, text in enumerate(batch, self._number + 1):
                try:
                    line = _decode_line(text)
                except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
                    self._excuse(number, text, error)
                    continue
                if type(line) is Read:
                    if line.spot not in spots or line.start > line.t:
                        raise self._error(number, _fault_of(line, spots))
                elif type(line) is Landed and line.at != "dealer" and line.at not in boxes:
                    raise self._error(number, f"the table has no box {line.at}")
                if line.t < previous:
                    raise self._error(number, f"t goes back from {previous} to {line.t}")
                previous = line.t
                yield line
            self._number += len(batch)
            if not (batch := next(self._batches, [])):
                return

    def _header(self) -> Table:
        for batch in self._batches:
            for place, text in enumerate(batch):
                self._number += 1
                if text := text.removeprefix(BOM_UTF8).strip():
                    if text.startswith(_DATABASE):
                        raise InputError(f"{self._path}: a journal, not a trace. `pitwatch journal export` writes one.")
                    self._rest = batch[place + 1 :]
                    try:
                        return msgspec.json.decode(text, type=Table)
                    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
                        raise self._error(self._number, f'a trace starts with a "table" line: {error}') from error
        raise InputError(f"{self._path}: the trace is empty")

    def _split(self, stream: BufferedIOBase, on_chunk: Callable[[], None]) -> Iterator[list[bytes]]:
        """Lines in batches, which is much quicker than one at a time."""
        tail, whole = b"", True
        try:
            while chunk := stream.read1(_CHUNK):
                *batch, tail = (tail + chunk).split(b"\n")
                if len(batch[0] if batch else tail) > LONGEST_LINE:
                    raise self._error(self._number + 1, f"the line is longer than {LONGEST_LINE:,} bytes")
                on_chunk()
                if batch:
                    yield batch
        except EOFError:
            whole = False
        except (OSError, zlib.error) as error:
            raise self._error(self._number + 1, f"cannot be read: {error}") from error
        self._unended = True
        if not whole:
            self.cut_off_at = self._number + 1
        if tail:
            yield [tail]

    def _excuse(self, number: int, text: bytes, error: Exception) -> None:
        """Lets a blank line pass, and a last line that was never finished."""
        if not text.strip():
            return
        if not self._unended or isinstance(error, msgspec.ValidationError):
            raise self._error(number, str(error)) from error
        self.cut_off_at = number

    def _error(self, number: int, cause: str) -> InputError:
        return InputError(f"{self._path}, line {number}: {cause}")


def _fault_of(read: Read, spots: set[str]) -> str:
    if read.spot in spots:
        return f"the read starts at {read.start}, after it ends at {read.t}"
    return f"the table has no spot {read.spot[:40]!r}; spots are N.bet and N.insurance for boxes 1 to {len(spots) // 2}"
