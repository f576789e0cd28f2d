"""A report as CSV. Numbers are bare, and text stays text."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from typing import Any

from controller.reports import words
from controller.reports.cells import Kind, Section
from controller.reports.sections import SECTIONS
from controller.reports.summary import Summary
from controller.text import plain

_UNITS: dict[Kind, str] = {"money": " ($)", "share": " (%)", "duration": " (s)"}
# A spreadsheet set up for semicolons starts a cell after each, whatever the quotes.
_FORMULA_AFTER_SEMICOLON = re.compile(r';(?=[ "]*[-=+@])')


def as_csv(summary: Summary) -> str:
    """The heading, and then every section under its title."""
    rows: list[Sequence[object]] = [
        ["Pitwatch report", words.title(summary), words.dates(summary)],
        *(["Rule set", name] for name in summary.rule_sets),
        *(["Caution", caution] for caution in summary.cautions),
    ]
    rows = [[_text(str(cell)) for cell in row] for row in rows]
    for section in (build(summary) for build in SECTIONS.values()):
        rows += [[], [section.title, section.note], *_rows(section)]
    return _written(rows)


def section_as_csv(section: Section) -> str:
    """One header row and the data, for sorting or for another program."""
    return _written(_rows(section))


def _text(text: str) -> str:
    """Only a letter is a safe start: a sign makes a formula, and a badge number such as 007 loses its noughts."""
    text = _FORMULA_AFTER_SEMICOLON.sub(";'", plain(text))
    return f"'{text}" if text and not text[0].isalpha() else text


_BARE: dict[Kind, Callable[[Any], object]] = {
    "text": _text,
    "time": lambda moment: moment.replace(tzinfo=None, microsecond=0),
    "number": int,
    "count": int,
    "rate": "{:.1f}".format,
    "money": lambda cents: Decimal(cents).scaleb(-2),
    "share": lambda share: f"{100 * share:.4f}",
    "duration": "{:.1f}".format,
}


def _rows(section: Section) -> Iterator[Sequence[object]]:
    yield [column.title + _UNITS.get(column.kind, "") for column in section.columns]
    forms = [_BARE[column.kind] for column in section.columns]
    for row in section.rows:
        yield [None if value is None else form(value) for form, value in zip(forms, row, strict=True)]


def _written(rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()
