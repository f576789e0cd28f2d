"""A simulated shift on disk: a trace, and beside it a truth file with one line for each round."""

import gzip
from collections.abc import Iterable, Iterator
from io import BufferedWriter
from pathlib import Path
from typing import IO

from msgspec.json import encode

from hil.errors import RigError
from hil.simulation.sensors import Line, trace_lines
from hil.simulation.shift import Round, Shift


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
    """Write the trace, with gzip if its name ends in `.gz`, and its truth file."""
    try:
        with _create(path) as trace, truth_path(path).open("wb") as truth:
            lines = trace_lines(shift, _recorded(rounds, truth), fit_out, noise)
            trace.writelines(encode(line) + b"\n" for line in lines)
    except OSError as error:
        raise RigError(f"cannot write {error.filename or path}: {error.strerror}") from error


def _create(path: Path) -> IO[bytes]:
    # Compressing a line at a time would take longer than the simulation.
    return (
        BufferedWriter(gzip.GzipFile(path, "wb", compresslevel=3, mtime=0)) if path.suffix == ".gz" else path.open("wb")
    )


def _recorded(rounds: Iterable[Round], truth: IO[bytes]) -> Iterator[Round]:
    for played in rounds:
        truth.write(encode(truth_line(played)) + b"\n")
        yield played
