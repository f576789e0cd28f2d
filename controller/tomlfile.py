"""Reads a TOML file that people edit into a typed structure."""

from pathlib import Path
from typing import TypeVar

import msgspec

from controller.errors import InputError

T = TypeVar("T")


def load_toml(path: Path, shape: type[T]) -> T:
    try:
        return msgspec.toml.decode(path.read_text(encoding="utf-8-sig"), type=shape)
    except (OSError, UnicodeError, msgspec.DecodeError) as error:
        raise InputError(f"{path}: {error}") from error
