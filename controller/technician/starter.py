"""Writes a table's first config, and the empty registers that it names."""

import json
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from controller.errors import InputError
from controller.registers import barcodes, chips
from controller.registers.sheet import create_if_missing
from controller.technician.probing import Found

NO_SHOE = Found("beetek", "/dev/serial/by-id/THE-SHOE", "")
NO_READER = Found("feig", "/dev/serial/by-id/THE-READER", "")

_SPOTS = ("bet", "insurance")
_CHANNELS = 8  # of a FEIG multiplexer
MOST_BOXES = 8  # one Metratec reader has 16 antennas, and one FEIG multiplexer takes all bets


def refuse_to_replace(path: Path) -> None:
    try:
        if path.is_symlink() or path.exists():
            raise InputError(f"{path} exists, and is never overwritten. Move it aside, or name another file.")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


def write_starter(path: Path, data: Path, found: list[Found], boxes: int) -> list[str]:
    """Gives the devices that were not found. `data` is relative to the config, or absolute."""
    readers = [each for each in found if each.driver in ("feig", "metratec")]
    shoe = next((each for each in found if each not in readers), NO_SHOE)
    wired = _wire(readers[: len(_SPOTS)] or [NO_READER], boxes)
    unused = [each for each in found if each != shoe and each not in readers[: len(_SPOTS)]]
    text = _render(shoe=shoe, readers=wired, unused=unused, boxes=boxes, data=data, stem=path.stem)
    create_if_missing(path.parent / data / "chips.csv", chips.COLUMNS)
    if shoe.driver != "beetek":
        create_if_missing(path.parent / data / "barcodes.csv", barcodes.COLUMNS)
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from error
    return ["shoe"] * (shoe is NO_SHOE) + ["chip reader"] * (not readers)


def _wire(readers: list[Found], boxes: int) -> list[tuple[str, Found, dict[str, list[int]]]]:
    """One reader takes every spot. Of two, the first takes the bets."""
    if len(readers) == 1:
        return [("chip reader", readers[0], _ways(readers[0], _SPOTS, boxes))]
    return [(f"{kind} reader", each, _ways(each, (kind,), boxes)) for kind, each in zip(_SPOTS, readers, strict=True)]


def _ways(reader: Found, kinds: tuple[str, ...], boxes: int) -> dict[str, list[int]]:
    spots = {f"{box}.{kind}": [group, box] for group, kind in enumerate(kinds, 1) for box in range(1, boxes + 1)}
    if reader.driver == "feig" and len(spots) > _CHANNELS:
        return spots
    return {spot: [number] for number, spot in enumerate(spots, 1 if reader.driver == "feig" else 0)}


def _render(**values: object) -> str:
    templates = Environment(
        loader=PackageLoader("controller.technician", "."),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters["quoted"] = lambda text: json.dumps(str(text), ensure_ascii=False)  # TOML reads JSON's escapes
    return templates.get_template("starter.toml.jinja").render(values)
