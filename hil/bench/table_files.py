"""The files that a technician would write for the table: its config, chip register and barcodes."""

import csv
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from hil.bench.fitting import BUZZER_PIN, LAMP_PIN, Fitting
from hil.emulators.shoes import BARCODES, SHOES
from hil.simulation import Shift

CONFIG = "table.toml"
PIN_KEYS = {
    "dealer.card": "dealer_sensor",
    "sweep": "sweep",
    "shuffle": "shuffle_button",
    "cut_card": "cut_card_button",
}


@dataclass(frozen=True)
class TableSpec:
    shift: Shift
    fitting: Fitting
    chips: Mapping[str, int]  # the register: UID to cents
    flags: Mapping[str, str] = field(default_factory=dict)
    screen_port: int = 0
    broker: Mapping[str, Any] | None = None  # the `[broker]` section, on a floor


def write_table_files(folder: Path, spec: TableSpec, addresses: Mapping[str, dict[str, str]], pin_factory: str) -> None:
    register = ((uid, f"{cents / 100:.2f}", spec.flags.get(uid, "")) for uid, cents in spec.chips.items())
    _write_csv(folder / "chips.csv", ("uid", "value", "flag"), register)
    sections = [
        ("[table]", _table(spec)),
        ("[chips]", {"register": "chips.csv"}),
        ("[shoe]", _shoe(folder, spec.fitting) | addresses["shoe"]),
    ]
    for reader in spec.fitting.fitted_readers(spec.shift.boxes):
        sections += [
            ("[[reader]]", {"name": reader.name, "driver": reader.kind.driver} | addresses[reader.name]),
            ("[reader.spots]", {spot: route for route, spot in reader.spots.items()}),
        ]
    sections += [
        ("[gpio]", {"pin_factory": pin_factory} | _pins(spec)),
        ("[polling]", {"strategy": spec.fitting.polling}),
        ("[screen]", {"port": spec.screen_port}),
    ]
    if spec.broker:
        sections.append(("[broker]", dict(spec.broker)))
    (folder / CONFIG).write_text("\n".join(toml_section(*section) for section in sections), encoding="utf-8")


def _table(spec: TableSpec) -> dict[str, Any]:
    shift = spec.shift
    money = {"min": shift.min, "max": shift.max, "smallest_chip": shift.smallest_chip}
    counts = {"boxes": shift.boxes, "decks": shift.decks, "burn_cards": shift.burn_cards}
    return {"id": spec.fitting.id, "rules": shift.rules, **counts, **{key: cents / 100 for key, cents in money.items()}}


def _shoe(folder: Path, fitting: Fitting) -> dict[str, str]:
    shoe = SHOES[fitting.shoe]
    if not shoe.reads_barcodes:
        return {"driver": shoe.driver}
    _write_csv(folder / "barcodes.csv", ("code", "card"), ((code, card) for card, code in BARCODES.items()))
    return {"driver": shoe.driver, "codes": "barcodes.csv"}


def _pins(spec: TableSpec) -> dict[str, Any]:
    inputs = spec.fitting.inputs(spec.shift.boxes)
    pins: dict[str, Any] = {PIN_KEYS[name]: pin for name, pin in inputs.items() if name in PIN_KEYS}
    if box_sensors := [pin for name, pin in inputs.items() if name not in PIN_KEYS]:
        pins["box_sensors"] = box_sensors
    return pins | {"lamp": LAMP_PIN, "buzzer": BUZZER_PIN}


def toml_section(heading: str, values: Mapping[str, Any]) -> str:
    """These strings, numbers and lists are spelt the same in JSON as in TOML."""
    pairs = (f'"{key}" = {json.dumps(value, ensure_ascii=False)}\n' for key, value in values.items())
    return f"{heading}\n{''.join(pairs)}"


def _write_csv(path: Path, heading: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([heading, *rows])
