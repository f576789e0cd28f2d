"""Writes a table's first config, and the empty registers that it names."""

import json
from pathlib import Path
from typing import get_args

from jinja2 import Environment, PackageLoader, StrictUndefined

from controller.errors import InputError
from controller.registers import barcodes, chips
from controller.registers.sheet import create_if_missing
from controller.technician.probing import Found
from controller.trace.lines import Boxes
from drivers.readers import feig, metratec

NO_SHOE = Found("beetek", "/dev/serial/by-id/THE-SHOE", "")
NO_READER = Found("feig", "/dev/serial/by-id/THE-READER", "")

_SPOTS = ("bet", "insurance")
MOST_BOXES: int = get_args(Boxes)[1].le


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
    used = readers[: len(_SPOTS)] or [NO_READER]
    if len(used) == 1 and used[0].driver == "metratec" and len(_SPOTS) * boxes > metratec.ANTENNAS:
        used.append(NO_READER)
    unused = [each for each in found if each != shoe and each not in used]
    text = _render(shoe=shoe, readers=_wire(used, boxes), unused=unused, boxes=boxes, data=data, stem=path.stem)
    create_if_missing(path.parent / data / "chips.csv", chips.COLUMNS)
    if shoe.driver != "beetek":
        create_if_missing(path.parent / data / "barcodes.csv", barcodes.COLUMNS)
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from error
    return ["shoe"] * (shoe is NO_SHOE) + ["chip reader"] * (NO_READER in used)


def _wire(readers: list[Found], boxes: int) -> list[tuple[str, Found, dict[str, list[int]]]]:
    """One reader takes every spot. Of two, the first takes the bets."""
    if len(readers) == 1:
        return [("chip reader", readers[0], _ways(readers[0], _SPOTS, boxes))]
    return [(f"{kind} reader", each, _ways(each, (kind,), boxes)) for kind, each in zip(_SPOTS, readers, strict=True)]


def _ways(reader: Found, kinds: tuple[str, ...], boxes: int) -> dict[str, list[int]]:
    spots = {f"{box}.{kind}": (group, box) for group, kind in enumerate(kinds, 1) for box in range(1, boxes + 1)}
    if reader.driver == "feig" and len(spots) > feig.CHANNELS:
        # Each kind has a multiplexer behind the first. A ninth box takes the first one's spare channels.
        return {
            spot: [group, box] if box <= feig.CHANNELS else [len(kinds) + group] for spot, (group, box) in spots.items()
        }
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
