"""The pit server's config file."""

from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct, field
from msgspec.structs import replace

from controller.mqtt.settings import BrokerSection, FileName
from controller.pit.settings import ScreenSection, full_path
from controller.tomlfile import load_toml


class StoreSection(Struct):
    path: FileName = "floor"
    keep_days: Annotated[int, Meta(ge=1, le=36_500)] | None = None


class PitConfig(Struct):
    broker: BrokerSection
    store: StoreSection = field(default_factory=StoreSection)
    screen: ScreenSection = field(default_factory=ScreenSection)


def load_pit_config(path: Path) -> PitConfig:
    elsewhere = {"table": "a table's config, for `pitwatch run`; give the pit server's"}
    config, base = load_toml(path, PitConfig, elsewhere=elsewhere), path.parent
    store = replace(config.store, path=str(full_path(base, config.store.path)))
    return PitConfig(config.broker.resolved(base), store, config.screen.resolved(base))
