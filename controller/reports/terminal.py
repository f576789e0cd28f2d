"""A report as plain text."""

import textwrap
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from controller.reports import words
from controller.reports.cells import Column, Section
from controller.reports.sections import for_reading
from controller.reports.summary import Summary
from controller.text import WIDTH, plain

_GUTTER = "  "
_NARROWEST_TEXT = 24


def as_text(summary: Summary, lists: bool = False) -> str:
    lines = [
        f"{words.title(summary)}: {words.dates(summary)}",
        *(f"Rule set: {plain(name)}" for name in summary.rule_sets),
        *(f"CAUTION: {plain(caution)}" for caution in summary.cautions),
        "",
        *(f"{label:<17}{figure:>14}  ({detail})" for label, figure, detail in words.headlines(summary)),
    ]
    return "\n".join(["\n".join(lines) + "\n", *map(section_as_text, for_reading(summary, lists).values())])


def section_as_text(section: Section) -> str:
    table, words_below = (_table(section), section.note) if section.rows else ((), section.if_empty)
    return "\n".join([section.title.upper(), *table, *textwrap.wrap(words_below, WIDTH), ""])


def _table(section: Section) -> Iterator[str]:
    rows, columns = section.readable_rows(), section.columns
    widths = _widths(columns, rows)
    yield from _lines([column.title for column in columns], columns, widths)
    yield _GUTTER.join("-" * width for width in widths)
    for row in rows:
        yield from _lines(row, columns, widths)


def _widths(columns: Sequence[Column], rows: Sequence[Sequence[str]]) -> list[int]:
    """The widest columns wrap until the table fits, or until they would be too narrow to read."""
    cells = zip(columns, zip(*rows, strict=True), strict=True)
    widths = [max(map(len, (*column.title.split(), *texts))) for column, texts in cells]
    room = WIDTH - len(_GUTTER) * (len(columns) - 1)
    fitting = (cap for cap in range(WIDTH, _NARROWEST_TEXT, -1) if sum(min(width, cap) for width in widths) <= room)
    cap = next(fitting, _NARROWEST_TEXT)
    titled = [max(width, len(column.title)) for width, column in zip(widths, columns, strict=True)]
    return titled if sum(titled) <= room else [min(width, cap) for width in widths]


def _lines(row: Sequence[str], columns: Sequence[Column], widths: Sequence[int]) -> Iterator[str]:
    cells = [
        [text] if len(text) <= width else textwrap.wrap(text, width) for text, width in zip(row, widths, strict=True)
    ]
    for line in zip_longest(*cells, fillvalue=""):
        places = zip(line, columns, widths, strict=True)
        yield _GUTTER.join(text.rjust(n) if column.numeric else text.ljust(n) for text, column, n in places).rstrip()
