import gzip
import json
import shlex
import sys

import pytest
from click.testing import CliRunner

from hil.cli.main import main
from hil.simulation import FAULTS

# A stand-in for the judge that reads the answers, and on the bare fit-out sees nothing.
ORACLE = """
import gzip, json, sys
trace = sys.argv[1]
if json.loads(gzip.open(trace).readline())["fit_out"] != "bare":
    for truth in map(json.loads, open(trace.replace(".jsonl.gz", ".truth.jsonl"))):
        fault = truth.get("fault")
        found = fault | {"kind": "violation", "code": fault["codes"][0]} if fault else truth | {"kind": "round"}
        print(json.dumps(found | {"round_start": truth["start"]}))
"""


def rig(*words):
    return CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


def python(code):
    return shlex.join([sys.executable, "-c", code])


@pytest.fixture
def trace(tmp_path):
    path = tmp_path / "shift.jsonl.gz"
    assert rig("simulate", path, "--rounds", 12, "--only", "overpaid", "--fault-rate", 0.5).exit_code == 0
    return path


def test_simulate_writes_a_trace_and_its_truth(trace):
    lines = [json.loads(line) for line in gzip.decompress(trace.read_bytes()).splitlines()]
    truths = [json.loads(line) for line in trace.with_name("shift.truth.jsonl").read_text().splitlines()]
    assert len(truths) == 12
    assert {truth["start"] for truth in truths} <= {line["t"] for line in lines if line["type"] == "card"}
    assert {truth["fault"]["fault"] for truth in truths if "net" not in truth} == {"overpaid"}


def test_score_reports_as_json_and_as_text(trace):
    figures = json.loads(rig("score", trace, "--json", "--command", python(ORACLE)).stdout)
    assert figures.items() >= {"false_alerts": 0, "caught": 1, "named": 1, "results_stated": 1}.items()
    assert "time_ratio" in figures
    report = rig("score", trace, "-v", "--command", python("")).stdout
    assert "caught 0.0%" in " ".join(report.split())
    assert "gave no alert" in report


@pytest.mark.parametrize(
    ("command", "message"),
    [(python("1 / 0"), "ZeroDivisionError"), (python("print('hello')"), "line 1"), ("/no/such/judge", "cannot run")],
)
def test_a_broken_check_is_not_scored(trace, command, message):
    result = rig("score", trace, "--command", command)
    assert (result.exit_code, message in result.stderr) == (2, True)


def test_a_missing_truth_file_is_named(trace):
    trace.with_name("shift.truth.jsonl").unlink()
    result = rig("score", trace)
    assert (result.exit_code, "shift.truth.jsonl" in result.stderr) == (2, True)


@pytest.mark.parametrize("option", ["--only=nonsense", "--noise=nan"])
def test_a_refused_simulation_leaves_the_old_trace_alone(trace, option):
    before = trace.read_bytes()
    assert rig("simulate", trace, option).exit_code == 2
    assert trace.read_bytes() == before


def test_an_unwritable_trace_is_refused(tmp_path):
    result = rig("simulate", tmp_path / "missing" / "shift.jsonl")
    assert (result.exit_code, "cannot write" in result.stderr) == (2, True)


def test_catch_rates_has_a_row_for_each_fault():
    rows = rig("catch-rates", "--each", 1, "--command", python(ORACLE)).stdout.splitlines()[2:]
    assert [row.split("`")[1] for row in rows] == list(FAULTS)
    assert all(row.endswith("| 100% (100%) | 100% (100%) | 0% (0%) |") for row in rows)
