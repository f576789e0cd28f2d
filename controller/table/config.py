"""The shape of a table's config file."""

from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from controller.mqtt.settings import BrokerSection
from controller.pit.settings import ScreenSection
from controller.trace.lines import Bettors, Boxes, BurnCount, BustedSplit, Decks, FitOut, Table

Name = Annotated[str, Meta(min_length=1, max_length=40)]
Text = Annotated[str, Meta(min_length=1, max_length=1000)]
Dollars = Annotated[float, Meta(ge=0.01, le=100_000_000)]
Pin = Annotated[int, Meta(ge=0, le=27)]
Strategy = Literal["attention", "turns"]


def cents(dollars: float) -> int:
    return round(dollars * 100)


class TableSection(Struct, kw_only=True):
    id: Name
    rules: Text
    boxes: Boxes
    decks: Decks
    min: Dollars
    max: Dollars
    smallest_chip: Dollars
    burn_cards: BurnCount = 0
    bettors_per_box: Bettors = 1
    continuous_shuffler: bool = False
    busted_split: BustedSplit = "stays-lost"


class ChipsSection(Struct):
    register: Text


class ShoeSection(Struct):
    driver: Literal["beetek", "barcode", "ssi"]
    port: Text
    codes: Text | None = None


class ReaderSection(Struct, kw_only=True):
    name: Name = "chip reader"
    driver: Literal["feig", "metratec"]
    port: Text | None = None
    usb: Text | None = None
    tcp: Text | None = None
    spots: dict[str, tuple[int, ...]]


class GpioSection(Struct):
    pin_factory: Name = "lgpio"
    box_sensors: tuple[Pin, ...] = ()
    dealer_sensor: Pin | None = None
    sweep: Pin | None = None
    shuffle_button: Pin | None = None
    cut_card_button: Pin | None = None
    lamp: Pin | None = None
    buzzer: Pin | None = None

    def pins(self) -> dict[str, int]:
        """Each pin in use, by the key that sets it."""
        boxes = {f"box_sensors (number {box})": pin for box, pin in enumerate(self.box_sensors, 1)}
        return boxes | {key: pin for key in self.__struct_fields__ if isinstance(pin := getattr(self, key), int)}


class PollingSection(Struct):
    strategy: Strategy = "attention"


class JournalSection(Struct):
    path: Text | None = None
    keep_days: Annotated[int, Meta(ge=1, le=36_500)] | None = None


class Config(Struct, kw_only=True):
    table: TableSection
    chips: ChipsSection
    shoe: ShoeSection
    readers: Annotated[list[ReaderSection], Meta(min_length=1)] = field(name="reader")
    gpio: GpioSection = field(default_factory=GpioSection)
    polling: PollingSection = field(default_factory=PollingSection)
    remedies: dict[str, Text] = field(default_factory=dict)
    journal: JournalSection = field(default_factory=JournalSection)
    screen: ScreenSection = field(default_factory=ScreenSection)
    broker: BrokerSection | None = None

    @property
    def fit_out(self) -> FitOut:
        if self.gpio.box_sensors:
            return "full"
        return "bare" if self.gpio.dealer_sensor is None else "dealer"

    @property
    def journal_path(self) -> Path:
        assert self.journal.path, "load_config sets it"
        return Path(self.journal.path)

    def header(self) -> Table:
        """The settings as the judge takes them, for a run that starts now."""
        settings = {key: getattr(self.table, key) for key in self.table.__struct_fields__}
        settings |= {key: cents(settings[key]) for key in ("min", "max", "smallest_chip")}
        started = datetime.now().astimezone().isoformat(timespec="milliseconds")
        return Table(t=0.0, started=started, fit_out=self.fit_out, **settings)
