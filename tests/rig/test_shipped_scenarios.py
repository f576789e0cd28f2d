from typing import get_args

from controller.rules.codes import CODES
from hil.faults import Fault, FaultName
from hil.scenario.reading import find_scenarios, load_scenario
from tests.rig.commands import failures_in, rig

SHIPPED = [load_scenario(path) for path in find_scenarios([])]


def test_every_code_and_every_kind_of_fault_has_a_scenario():
    codes = {expected.outcome.get("code") for scenario in SHIPPED for expected in scenario.expectations}
    faults = {act.name for scenario in SHIPPED for act in scenario.acts if isinstance(act, Fault)}
    assert (set(CODES) - codes, set(get_args(FaultName)) - faults) == (set(), set())


def test_all_pass_as_traces(tmp_path):
    done = rig("run", "--junit", tmp_path / "junit.xml")
    assert failures_in(tmp_path / "junit.xml") == {scenario.name: "" for scenario in SHIPPED}
    assert done.returncode == 0


def test_an_alert_that_the_scenario_does_not_expect_fails_it(tmp_path):
    (overdraw,) = find_scenarios(["dealer-overdraw"])
    (tmp_path / "quiet.txt").write_text(overdraw.read_text().replace("expect", "#"))
    done = rig("run", tmp_path)
    assert (done.returncode, "unexpected dealer-overdraw" in done.stdout) == (1, True)


def test_a_folder_that_cannot_be_kept_in_is_refused_with_the_reason(tmp_path):
    (tmp_path / "file").touch()
    done = rig("run", "payout-wrong", "--keep", tmp_path / "file/kept")
    assert (done.returncode, "Not a directory" in done.stderr) == (2, True)


def test_a_trace_is_kept_under_its_scenarios_name_unless_two_share_one(tmp_path):
    assert rig("run", "payout-wrong", "payout-wrong", "--keep", tmp_path).returncode == 2
    assert rig("run", "payout-wrong", "--keep", tmp_path).returncode == 0
    assert [str(path.relative_to(tmp_path)) for path in tmp_path.glob("*/*")] == ["payout-wrong/trace.jsonl"]
