"""`pitwatch check`, on traces as people and power cuts leave them."""

import gzip
import json
import os
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest
from click.testing import CliRunner

from controller.cli.main import main
from controller.rules.catalogue import load_rule_set
from controller.trace.lines import Settings, Table
from controller.trace.reader import LONGEST_LINE
from tests.judge.table import D, Scripted


def encoded(table):
    return b"".join(msgspec.json.encode(line) + b"\n" for line in (table.table, *table.lines))


HONEST = encoded(Scripted().honest_round())
UNDERPAID = encoded(Scripted().deal({3: "K K"}, "K").card(D, "8").add(3, 15).sweep().honest_round())
HEADER = HONEST.splitlines(keepends=True)[0]


@pytest.fixture
def check(tmp_path):
    def run(content, *options, name="trace.jsonl"):
        (tmp_path / name).write_bytes(content)
        return CliRunner().invoke(main, ["check", str(tmp_path / name), *options], catch_exceptions=False)

    return run


def test_json_findings_and_exit_status(check):
    honest, faulty = check(HONEST, "--json"), check(UNDERPAID, "--json")
    assert (honest.exit_code, json.loads(honest.stdout)["net"]) == (0, {"1": 2000, "2": -2000})
    violation = json.loads(faulty.stdout.splitlines()[0])
    expected = {"kind": "violation", "code": "payout-wrong", "box": 3, "amount": -500, "section": "15(1)"}
    assert (faulty.exit_code, violation) == (1, violation | expected)
    assert violation["round_start"] == next(
        line["t"] for line in map(json.loads, UNDERPAID.splitlines()) if "card" in line
    )


def test_the_report_is_for_people(check):
    report = " ".join(check(UNDERPAID).stdout.split())
    assert "20:00:17 VIOLATION: Wrong payout, box 3 (payout-wrong; s 15(1)), in the round of 20:00:09" in report
    assert "The player is owed $5." in report
    assert "Rounds: 2." in report
    assert "Overpaid: $0. Underpaid: $5." in report


def settings_line(t, rules):
    table = msgspec.json.decode(HEADER, type=Table)
    return msgspec.json.encode(Settings(t, table, load_rule_set(rules, Path()))) + b"\n"


def test_each_rule_set_in_force_gets_a_heading_and_one_in_the_lead_in_gets_none(check):
    lead_in = settings_line(0, "qld-schedule-2d") + b'{"t":0,"type":"lead_in","until":60}\n'
    changes = settings_line(30, "qld-schedule-2") + settings_line(120, "british-house")
    assert check(HEADER + lead_in + changes).stdout.splitlines()[:5] == [
        "Table T, from 2027-01-02 20:01:00 +1000, full fit-out",
        "Queensland Casino Gaming Rule, Schedule 2",
        "",
        "Table T, from 2027-01-02 20:02:00 +1000, full fit-out",
        "British house rules (adaptation)",
    ]


def test_the_report_names_each_new_day(check):
    assert "Sunday 2027-01-03\n\n00:00:07  VIOLATION" in check(UNDERPAID.replace(b"T20:00:00", b"T23:59:50")).stdout
    assert "Saturday" not in check(UNDERPAID).stdout


def test_a_round_that_is_judged_again_counts_once(check):
    card = next(line for line in map(json.loads, HONEST.splitlines()) if "card" in line)
    entered = json.dumps({"t": 100, "type": "card_entered", "drawn": card["t"], "card": card["card"]}).encode()
    assert check(HONEST + entered, "--json").stdout.count('"kind":"round"') == 2
    assert "Rounds: 1. Box results: 2, 2 of them" in check(HONEST + entered).stdout


def test_a_name_cannot_steer_the_terminal(check):
    assert "\x1b" not in check(HONEST.replace(b'"id":"T"', b'"id":"\\u001b]0;T"')).stdout


@pytest.mark.parametrize(
    "saved",
    [
        b"\xef\xbb\xbf" + UNDERPAID,
        UNDERPAID.replace(b"\n", b"\r\n"),
        b"\n \n" + UNDERPAID.replace(b"\n", b"\n\r\n"),
        UNDERPAID.rstrip(),
    ],
    ids=["BOM", "CRLF", "blank lines", "no last newline"],
)
def test_a_trace_saved_differently_reads_the_same(check, saved):
    result = check(saved, "--json")
    assert (result.stdout, result.stderr) == (check(UNDERPAID, "--json").stdout, "")


def test_gzip(check):
    assert check(gzip.compress(UNDERPAID), "--json", name="t.jsonl.GZ").stdout == check(UNDERPAID, "--json").stdout


@pytest.mark.parametrize(
    ("content", "name"),
    [(UNDERPAID[:-20], "t.jsonl"), (UNDERPAID + bytes(300), "t.jsonl"), (gzip.compress(UNDERPAID)[:-30], "t.jsonl.gz")],
    ids=["mid-line", "zeros", "gzip"],
)
def test_a_trace_cut_off_by_a_power_failure_is_judged_up_to_there(check, content, name):
    result = check(content, "--json", name=name)
    assert (result.exit_code, result.stdout) == (1, check(UNDERPAID, "--json").stdout)
    assert "the trace was cut off here" in result.stderr


def test_a_trace_that_ends_mid_round_says_so(check):
    assert (
        "too soon to finish judging the play from t="
        in check(encoded(Scripted().deal({1: "K 9"}, "5")), "--json").stderr
    )


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"not json", "JSON is malformed"),
        (b'{"t":1,"type":"card","card":"1S"}', "`$.card`"),
        (b'{"t":1,"type":"bird"}', "'bird'"),
        (b'{"type":"swept"}', "missing required field `t`"),
        (b'{"t":-1,"type":"swept"}', "t goes back"),
        (b'{"t":1e300,"type":"swept"}', "`$.t`"),
        (b'{"t":1,"type":"landed","at":8}', "no box 8"),
        (b'{"t":1,"type":"read","spot":"9.bet","start":0,"chips":{}}', "no spot '9.bet'"),
        (b'{"t":1,"type":"read","spot":"1.bet","start":2,"chips":{}}', "starts at 2.0, after it ends"),
        (b'{"t":1,"type":"read","spot":"1.bet","start":0,"chips":{"A":-5}}', ">= 0"),
        (b'{"t":1,"type":"swept","note":' + b"[" * 20000 + b"]" * 20000 + b"}", "recursion"),
        (b'{"t":1,"type":"card","card":"\xff"}', "UTF-8"),
        (b" " * LONGEST_LINE + b"{}", "longer than 65,536 bytes"),
    ],
    ids=lambda each: None if isinstance(each, str) else "",
)
def test_a_bad_line_is_refused_by_its_number(check, line, cause):
    result = check(HEADER + b"\n" + line + b"\n" + b'{"t":9,"type":"swept"}\n')
    assert result.exit_code == 2
    assert "trace.jsonl, line 3: " in result.stderr
    assert cause in result.stderr


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "the trace is empty"),
        (b'{"t":1,"type":"swept"}\n', 'line 1: a trace starts with a "table" line'),
        (HEADER.replace(b'"format":1', b'"format":2'), "`$.format`"),
        (HEADER.replace(b"qld-schedule-2", b"vegas"), "no rule set is called 'vegas'"),
        (HEADER.replace(b'"decks":6', b'"decks":2'), "decks is 2, but"),
        (HEADER.replace(b"2027-01-02T", b"Tuesday "), "`started` must be a date and time"),
    ],
    ids=lambda each: None if isinstance(each, str) else "",
)
def test_a_bad_first_line_is_refused(check, content, cause):
    result = check(content)
    assert (result.exit_code, cause in result.stderr) == (2, True), result.stderr


def test_a_file_that_is_missing_or_no_gzip_is_refused(check):
    assert check(HONEST, name="t.gz").exit_code == 2
    assert "No such file" in CliRunner().invoke(main, ["check", "nowhere.jsonl"]).stderr


@pytest.mark.parametrize("options", [[], ["--json"]])
@pytest.mark.parametrize(("content", "status"), [(HONEST, 0), (UNDERPAID, 1)], ids=["honest", "underpaid"])
def test_the_journal_is_made_though_nobody_reads_the_output(tmp_path, options, content, status):
    trace, journal = tmp_path / "trace.jsonl", tmp_path / "made.journal"
    trace.write_bytes(content)
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-c", "from controller.cli.main import main; main()", "check", trace, *options]
    done = subprocess.run([*command, "--journal", journal], stdout=writing, stderr=subprocess.PIPE, check=False)
    os.close(writing)
    assert (done.returncode, b"Broken pipe" in done.stderr) == (status, False)
    assert CliRunner().invoke(main, ["journal", "verify", str(journal)]).exit_code == 0
