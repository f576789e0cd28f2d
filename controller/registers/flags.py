"""Whether a chip is barred, however its register says so. Each parser raises `ValueError` with words for its keeper."""

import re

LONGEST_FLAG = 100

_NOT_A_FLAG = {"", "-", "0", "false", "n", "n/a", "na", "no", "none", "null", "ok"}
_SOUND = re.compile(
    r"|-|ok|active|cage|current|enabled|good|issued|live|new|normal|valid|vault"
    r"|in[ _-]?(cage|circulation|play|service|stock|use|vault)"
)
_BARRING = (
    "banned barred blacklisted blocked canceled cancelled counterfeit destroyed disabled expired fake flagged forged"
    " hotlisted inactive invalid lost missing retired revoked stolen suspended theft void voided withdrawn"
)
_BARRED = re.compile(rf"(?<![a-z])(?:{_BARRING.replace(' ', '|')})(?![a-z])")
_FLAG_HEADING = re.compile(rf"flag|status|(black|hot|stop|watch)[ _-]?list|(active|valid)\b|{_BARRED.pattern}")
_ADVICE = "say in a column headed `flag` why each barred chip is barred, and leave it blank for the rest"


def parse_flag(text: str) -> str:
    flag = _tidied(text)
    if re.fullmatch(r"\d{2,3}(\.\d+)?|[2-9]", flag):
        raise ValueError(f"the flag {flag!r} looks like the rest of the value; quote a value that holds a comma")
    if len(flag) > LONGEST_FLAG:
        raise ValueError(f"the flag is longer than {LONGEST_FLAG} characters")
    return "" if flag.lower() in _NOT_A_FLAG else flag


def parse_status(text: str, *, decides: bool) -> str:
    """The flag that a status amounts to. It alone `decides` in a file with no flag column."""
    status = _tidied(text)
    if _BARRED.fullmatch(status.lower().removeprefix("reported ")):
        return status
    if _BARRED.search(status.lower()) or (decides and not _SOUND.fullmatch(status.lower())):
        raise ValueError(f"the status {status[:40]!r} may or may not bar the chip; {_ADVICE}")
    return ""


def refuse_stray_heading(heading: str) -> None:
    if _FLAG_HEADING.search(heading):
        raise ValueError(f"the column {heading[:40]!r} may hold flags, but would be ignored; {_ADVICE}")


def refuse_stray_flag(text: str) -> None:
    if found := _BARRED.search(text.lower()):
        raise ValueError(f"{found[0]!r} stands in a column that would be ignored; {_ADVICE}")


def _tidied(text: str) -> str:
    return "".join(filter(str.isprintable, " ".join(text.split())))
