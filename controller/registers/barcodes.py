"""The table that turns a scanned barcode into a card."""

import re
from pathlib import Path

from controller.registers.sheet import Sheet
from drivers.observations import RANKS, SUITS
from drivers.shoes.messages import CUT

COLUMNS = ("code", "card")
MOST_CODES = 10_000


def load_barcodes(path: Path) -> dict[str, str]:
    sheet = Sheet(path, COLUMNS)
    cards: dict[str, str] = {}
    for row, cells in sheet.rows():
        code, card = cells[0].strip(), _parse_card(cells[1])
        if not code or re.fullmatch(r"\d([.,]\d+)?E\+\d+", code):
            raise sheet.error(row, f"{code!r} is not a barcode; in a spreadsheet, format the column as text")
        if card is None:
            raise sheet.error(row, f"{cells[1].strip()[:40]!r} is not a card; expected one like AS or 10H, or {CUT}")
        if cards.setdefault(code, card) != card:
            raise sheet.error(row, f"the code {code} is {card} here, and {cards[code]} in an earlier row")
        if len(cards) > MOST_CODES:
            raise sheet.error(row, f"more than {MOST_CODES} codes")
    return cards


def _parse_card(text: str) -> str | None:
    card = "".join(text.split()).upper().replace("10", "T")
    if card == CUT.upper():
        return CUT
    return card if re.fullmatch(f"[{RANKS}][{SUITS}]", card) else None
