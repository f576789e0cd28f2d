"""The tables that every form of a report shares, and how their values read."""

from collections.abc import Callable, Sequence
from math import floor
from typing import Any, Literal, NamedTuple

from controller.rules.payouts import dollars
from controller.text import plain

Kind = Literal["text", "time", "number", "count", "rate", "money", "share", "duration"]


class Column(NamedTuple):
    title: str
    kind: Kind = "count"

    @property
    def numeric(self) -> bool:
        return self.kind not in ("text", "time")


class Section(NamedTuple):
    title: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Any]]  # None leaves a cell empty
    note: str = ""
    if_empty: str = "None."

    def readable_rows(self) -> list[list[str]]:
        return [
            [readable(value, column.kind) for value, column in zip(row, self.columns, strict=True)] for row in self.rows
        ]


def duration(seconds: float) -> str:
    if 0 < seconds < 1:
        return "under 1 s"
    minutes, rest = divmod(round(seconds), 60)
    if minutes >= 60:
        return f"{minutes // 60:,} h {minutes % 60:02} min"
    return f"{minutes} min {rest:02} s" if minutes else f"{rest} s"


def percent(share: float) -> str:
    """Rounded down, so that only all of them read as 100%."""
    return "<0.1%" if 0 < share < 0.001 else f"{floor(share * 1000 + 1e-9) / 10}%"


_READABLE: dict[Kind, Callable[[Any], str]] = {
    "text": plain,
    "time": lambda moment: moment.isoformat(" ", "seconds")[:19],
    "number": str,
    "count": "{:,}".format,
    "rate": "{:,.1f}".format,
    "money": dollars,
    "share": percent,
    "duration": duration,
}


def readable(value: Any, kind: Kind) -> str:
    return "" if value is None else _READABLE[kind](value)
