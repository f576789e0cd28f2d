"""A simulated shift on disk: a trace, and beside it a truth file with one line for each round."""

import gzip
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import IO

from msgspec.json import Encoder, encode

from hil.errors import RigError
from hil.simulation.sensors import Line, trace_lines
from hil.simulation.shift import Round, Shift

LINES_AT_ONCE = 1000  # one at a time, compressing them would take longer than the simulation


def truth_path(trace: Path) -> Path:
    return trace.with_name(trace.name.removesuffix(".gz").removesuffix(".jsonl") + ".truth.jsonl")


def truth_line(played: Round) -> Line:
    """A round's times, and either its results or its mistake."""
    line: Line = {"start": round(played.start, 3), "swept": round(played.swept, 3)}
    if (mistake := played.mistake) is None:
        return line | {"net": {str(box): cents for box, cents in played.net.items()}}
    fault = {"fault": mistake.name, "t": round(mistake.t, 3), "codes": list(mistake.codes)}
    details = {"box": mistake.box, "amount": mistake.amount}
    return line | {"fault": fault | {key: value for key, value in details.items() if value is not None}}


def write_trace(path: Path, shift: Shift, rounds: Iterable[Round], fit_out: str = "full", noise: float = 1) -> None:
    """Write the trace and its truth file."""
    try:
        with truth_path(path).open("wb") as truth:
            write_lines(path, trace_lines(shift, _recorded(rounds, truth), fit_out, noise))
    except OSError as error:
        raise RigError(f"cannot write {error.filename or path}: {error.strerror}") from error


def write_lines(path: Path, lines: Iterable[Line]) -> None:
    """As JSON Lines, with gzip if the name ends in `.gz`."""
    encoder, rest = Encoder(), iter(lines)
    with gzip.GzipFile(path, "wb", compresslevel=3, mtime=0) if path.suffix == ".gz" else path.open("wb") as file:
        while batch := encoder.encode_lines(islice(rest, LINES_AT_ONCE)):
            file.write(batch)


def _recorded(rounds: Iterable[Round], truth: IO[bytes]) -> Iterator[Round]:
    for played in rounds:
        truth.write(encode(truth_line(played)) + b"\n")
        yield played
