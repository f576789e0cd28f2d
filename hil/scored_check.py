"""Runs `pitwatch check` on a trace that has its truth file beside it, and times and scores it."""

import asyncio
import gzip
import json
import os
import shlex
import time
from pathlib import Path
from typing import TypeVar

import msgspec

from hil.errors import RigError
from hil.product import check_output
from hil.scoring import Finding, Score, TrueRound, compare
from hil.simulation import truth_path

T = TypeVar("T")


def score_trace(trace: Path, command: str = "") -> tuple[Score, float]:
    """The score, and the processor seconds that the check took."""
    rounds = _read_truth(truth_path(trace))
    before = _child_seconds()
    output = asyncio.run(check_output(trace, command=_words(command)))
    seconds = _child_seconds() - before
    return compare(rounds, _decode(output, Finding, f"the findings for {trace}")), seconds


def parsing_seconds(trace: Path) -> float:
    """The processor seconds that it takes only to read the trace and `json.loads` each line."""
    before = time.process_time()
    with (gzip.open if trace.suffix == ".gz" else open)(trace, "rt", encoding="utf-8-sig") as lines:
        for line in lines:
            try:  # noqa: SIM105 (a context manager on each line would flatter the ratio)
                json.loads(line)
            except ValueError:
                pass
    return time.process_time() - before


def _child_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def _read_truth(path: Path) -> list[TrueRound]:
    try:
        rounds = _decode(path.read_text(encoding="utf-8-sig", errors="replace"), TrueRound, str(path))
    except OSError as error:
        raise RigError(f"cannot read the truth file {path}: {error.strerror}") from error
    if not rounds:
        raise RigError(f"the truth file {path} holds no rounds")
    return rounds


def _decode(text: str, kind: type[T], source: str) -> list[T]:
    records = []
    for number, line in enumerate(text.splitlines(), 1):
        try:
            records += [msgspec.json.decode(line, type=kind)] if line.strip() else []
        except msgspec.DecodeError as error:
            raise RigError(f"{source}, line {number}: {error}") from error
    return records


def _words(command: str) -> list[str]:
    try:
        return shlex.split(command)
    except ValueError as error:
        raise RigError(f"cannot run {command}: {error}") from error
