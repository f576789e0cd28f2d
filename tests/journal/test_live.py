import signal

from click.testing import CliRunner

from hil.cli.main import main as rig
from tests.journal.shifts import check_export, findings_of, pitwatch


def test_a_second_controller_is_refused_and_a_killed_one_resumes(table):
    journal, trace = table.folder / "table.journal", table.folder / "trace.jsonl"
    first = table.start("run")
    origin = first.logs(event="started")["monotonic_origin"]
    status, said = table.start("run").finish()
    assert (status, "another controller" in said) == (2, True)
    assert pitwatch("journal", "verify", journal).exit_code == 0
    assert {file.stat().st_mode & 0o077 for file in table.folder.glob("table.journal*")} == {0}
    first.process.kill()
    first.finish()

    second = table.start("run", "--trace", trace)
    assert second.logs(event="started")["monotonic_origin"] == origin
    gap = second.logs(event="finding", reason="unmonitored")
    second.process.send_signal(signal.SIGTERM)
    assert second.finish()[0] == 0
    assert gap["t"] in [finding["t"] for finding in check_export(journal)]
    assert gap["t"] in [finding["t"] for finding in findings_of(pitwatch("check", "--json", trace).stdout)]


def test_a_journal_that_cannot_be_made_is_a_fault_and_not_the_end(table):
    table.edit("[screen]", '[journal]\npath = "chips.csv/table.journal"\n[screen]')
    run = table.start("run")
    assert "NOT RECORDING" in run.logs(event="device", device="journal", ok=False)["problem"]
    run.logs(event="started")


def test_a_short_soak_of_kills_loses_nothing():
    result = CliRunner().invoke(rig, ["kills", "--kills", "3"], catch_exceptions=False)
    assert (result.exit_code, "3 kills" in result.stdout) == (0, True), result.output
