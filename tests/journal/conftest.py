import shutil

import pytest

from tests.journal.shifts import pitwatch, trace_text
from tests.table.setting import table  # noqa: F401


@pytest.fixture(scope="session")
def transcribed(tmp_path_factory):
    """A folder with a trace of several shoes, its journal, and what `check` found in it."""
    folder = tmp_path_factory.mktemp("transcribed")
    (folder / "shift.jsonl").write_text(trace_text(rounds=60, decks=5, dealer_rounds=10))
    checked = pitwatch("check", "--json", folder / "shift.jsonl", "--journal", folder / "shift.journal")
    (folder / "findings.jsonl").write_text(checked.stdout)
    return folder


@pytest.fixture
def journal(transcribed, tmp_path):
    shutil.copytree(transcribed, tmp_path, dirs_exist_ok=True)
    return tmp_path / "shift.journal"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "table.journal"
