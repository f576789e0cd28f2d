"""Loads a table's config, refusing settings that are each valid but do not fit together."""

import os
import re
from collections.abc import Hashable, Iterable, Iterator
from pathlib import Path

from controller.errors import InputError, blaming
from controller.mqtt.wire import login_of, table_of
from controller.rules.catalogue import load_rule_set
from controller.rules.codes import CODES
from controller.rules.ruleset import RuleSet
from controller.table.config import Config, ReaderSection, cents
from controller.tomlfile import load_toml, suggest
from controller.trace.lines import Table
from drivers.gpio.pins import pin_factories
from drivers.readers import feig, metratec

Problems = Iterator[tuple[str, str]]  # the key, and what is wrong with it

_LINKS = {"feig": ("port", "usb"), "metratec": ("port", "tcp")}
_HOST_AND_PORT = re.compile(r"(?:(?:[\w-]{1,63}\.)*[\w-]{1,63}|\[[0-9a-fA-F:]+\]):(\d{1,5})", re.ASCII)
_RESERVED_NAMES = ("shoe", "gpio", "chip register", "journal", "power supply", "disk", "clock")


def load_config(path: Path) -> Config:
    """The config, with each file that it names given its full path."""
    if not os.access(path, os.F_OK) and os.access(path.parent, os.X_OK):
        raise InputError(f"{path}: No such file or directory. `pitwatch init {path}` writes one.")
    config = load_toml(path, Config, elsewhere={"store": "a pit server's config, for `pitwatch pit`; give a table's"})
    for check in (_money, _shoe, _readers, _spots, _sensors, _pins, _remedies, _login):
        for key, problem in check(config):
            raise InputError(f"{path}: {key}: {problem}")

    def beside(name: str) -> str:
        if "\0" in name:
            raise InputError(f"{path}: {name!r} is not a file's name")
        return str(path.absolute().parent / name)

    config.chips.register = beside(config.chips.register)
    config.journal.path = beside(config.journal.path or f"{path.stem}.journal")
    config.shoe.port = beside(config.shoe.port)
    config.shoe.codes = config.shoe.codes and beside(config.shoe.codes)
    for reader in config.readers:
        reader.port = reader.port and beside(reader.port)
    config.screen = config.screen.resolved(path.parent)
    config.broker = config.broker and config.broker.resolved(path.parent)
    return config


def load_rules(path: Path, table: Table) -> RuleSet:
    """The rule set that the config at `path` names."""
    with blaming(f"{path}: table.rules"):
        rules = load_rule_set(table.rules, path.parent)
    with blaming(f"{path}: table.decks"):  # `load_config` has checked the limits
        table.check(rules)
    return rules


def _repeats(uses: Iterable[tuple[str, Hashable]], what: str) -> Problems:
    first: dict[Hashable, str] = {}
    for key, value in uses:
        if first.setdefault(value, key) != key:
            yield key, f"the same {what} as {first[value]}"


def _numbered(config: Config) -> list[tuple[str, ReaderSection]]:
    several = len(config.readers) > 1
    return [(f"reader (number {n})" if several else "reader", reader) for n, reader in enumerate(config.readers, 1)]


def _money(config: Config) -> Problems:
    table = config.table
    for key in ("min", "max", "smallest_chip"):
        if cents(dollars := getattr(table, key)) / 100 != dollars:
            yield f"table.{key}", f"expected dollars and whole cents, found {dollars}"
    if table.max < table.min:
        yield "table.max", f"expected at least table.min ({table.min:g}), found {table.max:g}"
    if table.smallest_chip > table.max:
        yield "table.smallest_chip", f"expected dollars, at most table.max ({table.max:g})"


def _shoe(config: Config) -> Problems:
    scans = config.shoe.driver != "beetek"
    if scans and not config.shoe.codes:
        yield "shoe.codes", 'missing; a scanner needs a table of barcodes, such as codes = "barcodes.csv"'
    if config.shoe.codes and not scans:
        yield "shoe.codes", "a Bee-Tek shoe reads faces, not barcodes; remove this key or change shoe.driver"


def _readers(config: Config) -> Problems:
    readers = _numbered(config)
    for key, reader in readers:
        yield from _link(key, reader)
        yield from _antennas(key, reader)
        if reader.name.lower() in _RESERVED_NAMES:
            yield f"{key}.name", f"`{reader.name}` is the name of another device"
    yield from _repeats(((f"{key}.name", reader.name.lower()) for key, reader in readers), "name")
    links = [(key, reader.port or reader.usb or reader.tcp) for key, reader in readers]
    yield from _repeats([("shoe.port", config.shoe.port), *links], "connection")


def _link(key: str, reader: ReaderSection) -> Problems:
    allowed = _LINKS[reader.driver]
    given = [name for name in ("port", "usb", "tcp") if getattr(reader, name)]
    if len(given) != 1 or given[0] not in allowed:
        found = " and ".join(f"`{name}`" for name in given) or "neither"
        yield key, f"a {reader.driver} reader takes either `{allowed[0]}` or `{allowed[1]}`, found {found}"
    if reader.usb and not re.fullmatch(r"[0-9a-fA-F]{4}:[0-9a-fA-F]{4}(:.+)?", reader.usb):
        yield f"{key}.usb", f'expected a vendor and product such as "0ab1:0002", found "{reader.usb}"'
    address = _HOST_AND_PORT.fullmatch(reader.tcp or "")
    if reader.tcp and not (address and 0 < int(address[1]) < 2**16):
        yield f"{key}.tcp", f'expected a host and port such as "192.168.2.239:10001", found "{reader.tcp}"'


def _antennas(key: str, reader: ReaderSection) -> Problems:
    ways = {f'{key}.spots."{spot}"': way for spot, way in reader.spots.items()}
    if not ways:
        yield f"{key}.spots", 'expected at least one spot, such as "1.bet" = [1]'
    for spot, way in ways.items():
        if reader.driver == "feig" and (len(way) > feig.LEVELS or not all(1 <= each <= feig.CHANNELS for each in way)):
            yield spot, f"expected up to three multiplexer channels, each from 1 to 8, found {list(way)}"
        if reader.driver == "metratec" and (len(way) > 1 or not all(0 <= port < metratec.ANTENNAS for port in way)):
            yield spot, f"expected one antenna number from 0 to 15, found {list(way)}"
        for other, longer in ways.items():
            if len(longer) > len(way) and longer[: len(way)] == way:
                yield spot, f"{list(way)} leads to a multiplexer, by {other}, and so to no antenna"
    yield from _repeats(ways.items(), "antenna")


def _spots(config: Config) -> Problems:
    boxes = range(1, config.table.boxes + 1)
    valid = [f"{box}.{kind}" for kind in ("bet", "insurance") for box in boxes]
    wired = [(f'{key}.spots."{spot}"', spot) for key, reader in _numbered(config) for spot in reader.spots]
    for key, spot in wired:
        if spot not in valid:
            is_beyond = re.fullmatch(r"[1-9]\.(bet|insurance)", spot)
            remedy = "remove it, or raise table.boxes" if is_beyond else suggest(spot, valid)
            yield key, f"not a spot of a table with {len(boxes)} boxes; {remedy}"
    yield from _repeats(wired, "spot")
    for spot in valid:
        if spot not in (name for _, name in wired):
            yield "reader.spots", f'no antenna for "{spot}"; each box needs one for its bet and one for its insurance'


def _sensors(config: Config) -> Problems:
    gpio, boxes = config.gpio, config.table.boxes
    if gpio.box_sensors and len(gpio.box_sensors) != boxes:
        yield "gpio.box_sensors", f"expected a pin for each of the {boxes} boxes, found {len(gpio.box_sensors)}"
    if gpio.box_sensors or gpio.dealer_sensor is not None or gpio.sweep is not None:
        for key in ("dealer_sensor", "sweep"):
            if getattr(gpio, key) is None:
                yield (
                    f"gpio.{key}",
                    "missing; a table with any card sensor or sweep signal needs dealer_sensor and sweep",
                )


def _pins(config: Config) -> Problems:
    pins, factory = config.gpio.pins(), config.gpio.pin_factory
    yield from _repeats(((f"gpio.{key}", pin) for key, pin in pins.items()), "pin")
    if pins and factory not in pin_factories():
        yield "gpio.pin_factory", f'"{factory}" is not installed; {suggest(factory, pin_factories())}'


def _login(config: Config) -> Problems:
    if config.broker and not table_of(login_of(config.table.id)):
        yield "table.id", "too long for a login at the broker; use fewer letters from outside ASCII"


def _remedies(config: Config) -> Problems:
    for code in config.remedies:
        if code not in CODES:
            yield f"remedies.{code}", f"not a violation code; {suggest(code, CODES)}"
