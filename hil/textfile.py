"""Reads the small files that people write for the rig."""

from pathlib import Path

from hil.errors import RigError

MOST_CHARACTERS = 100_000


def read_text(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MOST_CHARACTERS + 1)
    except OSError as error:
        raise RigError(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise RigError(f"{path}: this is not UTF-8 text. Save it again as plain text in UTF-8.") from error
    if len(text) > MOST_CHARACTERS:
        raise RigError(f"{path}: the file is longer than {MOST_CHARACTERS:,} characters.")
    return text
