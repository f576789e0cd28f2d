"""Finds scenario files and reads them, line by line."""

from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path

from hil.bench.table_files import TableSpec
from hil.errors import RigError
from hil.scenario.expectations import EXPECTATIONS
from hil.scenario.model import Expectation, Scenario
from hil.scenario.settings import SETTINGS
from hil.scenario.steps import STEPS, Scene
from hil.textfile import read_text

SHIPPED = Path(__file__).parent.parent / "scenarios"
LONGEST_LINE = 500
MOST_SECONDS = 3600
MOST_CHIPS = 2000
MOST_ERRORS = 10


def find_scenarios(names: Sequence[str]) -> list[Path]:
    """Each name is a file, a folder of `.txt` files, or a shipped scenario. None means all that are shipped."""
    return [path for name in names or [str(SHIPPED)] for path in _find(name)]


def _find(name: str) -> list[Path]:
    shipped = {path.stem: path for path in SHIPPED.rglob("*.txt")}
    if Path(name).is_dir():
        if not (found := sorted(path for path in Path(name).rglob("*") if path.suffix.lower() == ".txt")):
            raise RigError(f"{name}: there is no scenario (.txt) in this folder.")
        return found
    if Path(name).exists():
        return [Path(name)]
    if name in shipped:
        return [shipped[name]]
    hint = "".join(f" Did you mean {near}?" for near in get_close_matches(name, shipped, n=1))
    raise RigError(f"{name}: no such file or shipped scenario.{hint}")


def load_scenario(path: Path) -> Scenario:
    draft, errors = _Draft(), []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        try:
            draft.take(number, line.partition("#")[0].strip())
        except (ValueError, RigError) as error:
            errors.append(f"{path}, line {number}: {error}")
        if len(errors) == MOST_ERRORS:
            break
    if errors:
        raise RigError("\n".join(errors))
    if not draft.steps:
        raise RigError(f"{path}: nothing happens in this scenario.")
    return draft.finish(path.stem)


class _Draft:
    def __init__(self) -> None:
        self.steps: list[str] = []
        self._settings: list[str] = []
        self._expectations: list[Expectation] = []
        self._scene = Scene()

    def take(self, number: int, text: str) -> None:
        if len(text) > LONGEST_LINE:
            raise ValueError(f"the line is longer than {LONGEST_LINE} characters")
        if text.lower().startswith("exp"):
            self._expectations.append(Expectation(number, text, EXPECTATIONS.read(self._scene.setup, text)))
        elif ":" in text:
            self._take_setting(text)
        elif text:
            self._take_step(text)

    def finish(self, name: str) -> Scenario:
        setup, stage = self._scene.setup, self._scene.stage
        table = TableSpec(setup.shift, setup.fitting, stage.register, stage.flags)
        return Scenario(name, table, stage.acts, stage.now, self._expectations, self._settings, self.steps)

    def _take_setting(self, text: str) -> None:
        if self.steps or self._expectations:
            raise ValueError("a setting (a line with a colon) must come before the first step")
        SETTINGS.read(self._scene.setup, text)
        self._scene.setup.check()
        self._settings.append(text)

    def _take_step(self, text: str) -> None:
        STEPS.read(self._scene, text)
        if self._scene.stage.now > MOST_SECONDS or len(self._scene.stage.register) > MOST_CHIPS:
            raise ValueError(f"a scenario may last {MOST_SECONDS // 60} minutes and use {MOST_CHIPS:,} chips at most")
        self.steps.append(text)
