import shutil
from typing import get_args

import pytest

from controller.rules.codes import CODES
from hil.faults import Fault, FaultName
from hil.scenario.reading import find_scenarios, load_scenario
from hil.wires.usb import INSTALL_UMOCKDEV
from tests.rig.commands import failures_in, rig

SHIPPED = [load_scenario(path) for path in find_scenarios([])]
# Between them these use every kind of shoe, reader and link.
ON_THE_VIRTUAL_BENCH = [
    "two-readers",
    "checksummed-shoe-and-metratec",
    "barcode-scanner",
    "tall-stack",
    "deal-order",
    "reader-unplugged",
    "usb-reader-unplugged",
    "network-reader-unplugged",
    "shoe-unplugged",
    "metratec-restarts",
    "late-reply",
    "sensor-bounces",
]


def test_every_code_and_every_kind_of_fault_has_a_scenario():
    codes = {expected.outcome.get("code") for scenario in SHIPPED for expected in scenario.expectations}
    faults = {act.name for scenario in SHIPPED for act in scenario.acts if isinstance(act, Fault)}
    assert (set(CODES) - codes, set(get_args(FaultName)) - faults) == (set(), set())


def test_all_pass_as_traces(tmp_path):
    done = rig("run", "--junit", tmp_path / "junit.xml")
    assert failures_in(tmp_path / "junit.xml") == {scenario.name: "" for scenario in SHIPPED}
    assert done.returncode == 0


@pytest.mark.skipif(not shutil.which("umockdev-wrapper"), reason=INSTALL_UMOCKDEV)
def test_a_few_pass_on_the_virtual_bench(tmp_path):
    rig("run", "--mode=virtual", "--jobs=16", "--junit", tmp_path / "junit.xml", *ON_THE_VIRTUAL_BENCH)
    assert failures_in(tmp_path / "junit.xml") == dict.fromkeys(ON_THE_VIRTUAL_BENCH, "")


def test_an_alert_that_the_scenario_does_not_expect_fails_it(tmp_path):
    (overdraw,) = find_scenarios(["dealer-overdraw"])
    (tmp_path / "quiet.txt").write_text(overdraw.read_text().replace("expect", "#"))
    done = rig("run", tmp_path)
    assert (done.returncode, "unexpected dealer-overdraw" in done.stdout) == (1, True)
