"""Reads a TOML file that people edit into a typed structure, and explains what is wrong with one."""

import json
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

import msgspec

from controller.errors import InputError

T = TypeVar("T")

MOST_BYTES = 256 * 1024

_VALUES = '. Text needs "straight quotes", and a number takes no $ or comma.'
_TYPE_WORDS = {
    "int": "a whole number",
    "float": "a number",
    "decimal": "a number",
    "str": "text in quotes",
    "bool": "true or false",
    "array": "a list",
    "object": "a section",
}


def load_toml(path: Path, shape: type[T], section: str = "", elsewhere: Mapping[str, str] = {}) -> T:
    """With `section`, only that part of the file is read, and the rest may be anything.

    `elsewhere` names the sections that mark another kind of file, and that kind.
    """
    document = _parse(path)
    if misplaced := next((name for name in elsewhere if name in document), None):
        raise InputError(f"{path}: [{misplaced}] belongs in {elsewhere[misplaced]}")
    part = document.get(section, {}) if section else document
    for key, problem in _problems(section, part, shape):
        raise InputError(f"{path}: {key}: {problem}" if key else f"{path}: {problem}")
    return msgspec.convert(part, shape, str_keys=True)


def suggest(word: object, valid: Iterable[object]) -> str:
    """The words that follow a refusal: the nearest valid choice, or else all of them."""
    choices = {str(choice).lower(): str(choice) for choice in valid}
    if nearest := get_close_matches(str(word).lower()[:100], choices, n=1):
        return f"did you mean `{choices[nearest[0]]}`?"
    return "expected one of " + ", ".join(f"`{choice}`" for choice in choices.values())


def _parse(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            raw = file.read(MOST_BYTES + 1)
        if len(raw) > MOST_BYTES:
            raise InputError(f"{path}: larger than {MOST_BYTES // 1024} KB, which is too large for settings")
        return tomllib.loads(raw.decode("utf-8-sig"))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except UnicodeError as error:
        raise InputError(f"{path}: not UTF-8 text; save it again as UTF-8") from error
    except RecursionError as error:
        raise InputError(f"{path}: lists are nested too deeply") from error
    except ValueError as error:
        raise InputError(
            f"{path}: not valid TOML: {error}{_VALUES * str(error).startswith('Invalid value')}"
        ) from error


def _problems(key: str, value: Any, shape: Any) -> Iterator[tuple[str, str]]:
    """Innermost first, since msgspec's own path leaves out a mapping's keys and offers no near match."""
    bare = _bare(shape)
    origin, arguments = get_origin(bare), get_args(bare)
    if isinstance(value, dict) and isinstance(bare, type) and issubclass(bare, msgspec.Struct):
        yield from _section_problems(key, value, bare)
    elif isinstance(value, dict) and len(arguments) == 2 and origin not in (Union, UnionType, tuple, Literal):
        for name, item in value.items():
            if get_origin(arguments[0]) is Literal:
                yield from _problems(key, name, arguments[0])
            yield from _problems(_join(key, name), item, arguments[1])
    elif isinstance(value, list) and (origin in (list, set, frozenset) or arguments[1:] == (...,)):
        for number, item in enumerate(value, 1):
            yield from _problems(f"{key} (number {number})", item, arguments[0])
    try:
        msgspec.convert(value, shape, str_keys=True)
    except msgspec.ValidationError as error:
        yield key, _reword(str(error), key, value, bare)


def _section_problems(key: str, section: dict[str, Any], shape: type[msgspec.Struct]) -> Iterator[tuple[str, str]]:
    fields = {field.encode_name: field for field in msgspec.structs.fields(shape)}
    for name, value in section.items():
        if name not in fields:
            yield _join(key, name), f"unknown key; {suggest(name, fields)}"
        else:
            yield from _problems(_join(key, name), value, fields[name].type)
    for name, field in fields.items():
        if field.required and name not in section:
            yield _join(key, name), "missing, and it has no default"


def _bare(shape: Any) -> Any:
    """The type without its constraints or its `| None`."""
    arguments = [argument for argument in get_args(shape) if argument is not NoneType]
    if get_origin(shape) is Annotated or (get_origin(shape) in (Union, UnionType) and len(arguments) == 1):
        return _bare(arguments[0])
    return shape


def _join(key: str, name: str) -> str:
    name = name if re.fullmatch(r"[\w-]{1,60}", name) else json.dumps(name[:60])
    return f"{key}.{name}" if key else name


def _reword(message: str, key: str, value: Any, shape: Any) -> str:
    found = "a section" if isinstance(value, dict) else "a list" if isinstance(value, list) else _as_typed(value)
    if get_origin(shape) is Literal:
        return f"{found} is not a choice; {suggest(value, get_args(shape))}"
    if not message.startswith("Expected "):
        return message
    if isinstance(value, dict) and value and key.rpartition(".")[2].isdigit():  # TOML splits a bare key at its dot
        return f'write the key in quotes, as "{key.rpartition(".")[2]}.{next(iter(value))}"'
    if isinstance(value, dict) and get_origin(shape) is list and "." not in key:
        return f"write its heading with double brackets, as [[{key}]]"
    expected = re.sub(r", got `.*", "", message.removeprefix("Expected "))
    expected = re.sub(r"`([\w| ]+)`", lambda types: _in_words(types[1].split(" | ")), expected, count=1)
    return f"expected {expected}, found {found}"


def _in_words(types: list[str]) -> str:
    return " or ".join(_TYPE_WORDS.get(name, name) for name in types if name != "null")


def _as_typed(value: object) -> str:
    return json.dumps(value, default=str, ensure_ascii=False)[:60]
