"""A scenario once it has been read."""

from dataclasses import dataclass
from typing import Any

from hil.bench.table_files import TableSpec
from hil.faults import Happening

PATIENCE = 20.0  # seconds after the last step within which everything expected must have come


@dataclass(frozen=True)
class Expectation:
    line: int
    text: str
    outcome: dict[str, Any]  # the fields that one outcome must have


@dataclass(frozen=True)
class Scenario:
    name: str
    table: TableSpec
    acts: list[Happening]
    seconds: float  # until the last step is done
    expectations: list[Expectation]
    settings: list[str]  # as written, for a person who sets the table up
    steps: list[str]  # as written, for a person who deals
