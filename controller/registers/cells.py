"""UIDs and amounts as people write them. Each parser raises `ValueError` with words for that person."""

import re
import struct
from collections.abc import Sequence

_UIDS = re.compile(r"(?:[Ee]0[0-9A-Fa-f]{14},)*+")
_UID_SEPARATORS = str.maketrans("", "", " :'-")
_CURRENCY = re.compile(r"^(?:[A-Z]{0,2}\$|[£€]|AUD)|(?:[$£€]|AUD)$")
_AMOUNT = re.compile(
    r"(?P<whole>\d{1,8}|[1-9]\d{0,2}(?P<group>[,.'])\d{3}(?:(?P=group)\d{3})?)(?:(?!(?P=group))[.,](?P<part>\d\d?))?",
    re.ASCII,
)


def parse_uids(texts: Sequence[str]) -> Sequence[int]:
    """As `parse_uid` of each, and many times quicker for the usual forms."""
    listed = ",".join([*texts, ""]).translate(_UID_SEPARATORS)
    if _UIDS.fullmatch(listed) and listed.count(",") == len(texts):
        return struct.unpack(f">{len(texts)}Q", bytes.fromhex(listed.replace(",", "")))
    return [parse_uid(text) for text in texts]


def parse_uid(text: str) -> int:
    digits = "".join(text.split()).translate(_UID_SEPARATORS).upper().removeprefix("0X")
    if re.fullmatch(r"E0[0-9A-F]{14}", digits):
        return int(digits, 16)
    shown = repr(text.strip()[:40])
    if re.fullmatch(r"\d([.,]\d+)?E\+?\d{1,3}", digits):
        raise ValueError(f"a spreadsheet has turned the UID into the number {shown}; format the column as text")
    if re.fullmatch(r"[0-9A-F]{14}E0", digits):
        raise ValueError(f"the UID {shown} has its bytes in reverse; write it with E0 first")
    raise ValueError(f"{shown} is not a UID; expected 16 hexadecimal digits that start with E0")


def parse_cents(text: str, *, comma_groups: bool = True) -> int:
    """`comma_groups` says whether a bare `1,000` is known to be a thousand."""
    shown = repr(text.strip()[:40])
    amount = _AMOUNT.fullmatch(_CURRENCY.sub("", "".join(text.split())))
    if not amount:
        raise ValueError(f"{shown} is not a value; expected dollars, such as 25 or $2.50")
    doubtful = amount["group"] == "." or (amount["group"] == "," and not comma_groups and "$" not in text)
    if doubtful and not amount["part"]:
        raise ValueError(f"{shown} could be thousands or a fraction; write it without the separator")
    cents = int(re.sub(r"\D", "", amount["whole"]) + (amount["part"] or "").ljust(2, "0"))
    if not cents:
        raise ValueError("a chip cannot be worth nothing")
    return cents
