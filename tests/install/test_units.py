"""The units, as systemd's own analyser sees them."""

import shutil
import subprocess
from pathlib import Path

import pytest

SYSTEMD = Path(__file__).parents[2] / "systemd"
SERVICES = ["pitwatch-table.service", "pitwatch-pit.service"]

pytestmark = pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd: sudo apt install systemd")


@pytest.fixture
def root(tmp_path):
    units = tmp_path / "etc/systemd/system"
    for name in SERVICES:
        (units / f"{name}.d").mkdir(parents=True)
        shutil.copy(SYSTEMD / "common.conf", units / f"{name}.d")
    for unit in SYSTEMD.glob("*.service"):
        shutil.copy(unit, units)
    for stub in ("opt/pitwatch/current/bin/pitwatch", "usr/bin/cage"):
        (tmp_path / stub).parent.mkdir(parents=True)
        (tmp_path / stub).touch(0o755)
    return tmp_path


def analyse(root, *arguments):
    done = subprocess.run(["systemd-analyze", f"--root={root}", *arguments], capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


@pytest.mark.parametrize("unit", [*SERVICES, "pitwatch-kiosk.service"])
def test_each_unit_is_valid(root, unit):
    assert analyse(root, "verify", "--recursive-errors=no", unit) == (0, "")


def test_the_analyser_would_notice_a_misspelt_key(root):
    (root / "etc/systemd/system/pitwatch-pit.service.d/common.conf").write_text("[Service]\nWatchdogSecs=3\n")
    assert "WatchdogSecs" in analyse(root, "verify", "--recursive-errors=no", "pitwatch-pit.service")[1]


@pytest.mark.parametrize("unit", SERVICES)
def test_each_service_is_confined(root, unit):
    code, output = analyse(root, "security", "--offline=true", "--threshold=25", unit)
    assert code == 0, output
