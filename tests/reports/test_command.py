import codecs
import csv
import io
import json
import shutil

import pytest

from controller.reports.cells import percent
from controller.reports.sections import SECTIONS
from controller.trace.lines import FlagChip, VoidRound
from drivers.observations import DeviceStatus
from tests.reports.journals import Shift, report

MARKUP = '<script>document.title="run"</script><img src="x.png">'


def with_text_everywhere(folder, text):
    shift = Shift(folder, text, name="named")
    shift.dealer(text)
    shift.note(DeviceStatus, text, False, ("shoe",))
    for _ in range(12):
        shift.play({1: 2550})
    shift.note(VoidRound, by=text, why=text)
    shift.note(FlagChip, text, text)
    return shift.save()


def rows(*arguments, **dialect):
    return list(csv.reader(io.StringIO(report(*arguments, "--format", "csv").stdout), **dialect))


def test_a_shift_crosses_midnight(shift):
    for _ in range(360):
        shift.play()
    path = shift.save()
    for dates in (["--date", "2 Jan 2027"], []):
        summary = json.loads(report(path, "--shift", "23:00-01:30", *dates, "--format", "json").stdout)
        assert (summary["total"]["rounds"], summary["until"]) == (150, "2027-01-03T01:30:00+10:00")


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1", " =1", "007", "a;=1", "a\n=1"])
def test_names_stay_text_in_a_spreadsheet(tmp_path, text):
    path = with_text_everywhere(tmp_path, text)
    for delimiter in ",;":
        cells = [cell for row in rows(path, delimiter=delimiter) for cell in row]
        assert [cell for cell in cells if cell.strip().startswith(("=", "+", "-", "@", "007"))] == []


def test_one_section_is_a_plain_table_with_bare_numbers(shift, tmp_path):
    shift.dealer("Zoë")
    shift.play({1: -123450})
    assert rows(shift.save(), "--only", "money")[1:] == [["Zoë", "Not corrected", "0", "0.00", "1", "1234.50"]]
    report(shift.path, "-o", tmp_path / "out.CSV")
    assert (tmp_path / "out.CSV").read_bytes().startswith(codecs.BOM_UTF8 + b"Pitwatch report,Table BJ01")


def test_each_violation_has_the_number_that_finds_its_round(shift):
    [alert] = shift.play({1: 500})
    assert [row[-1] for row in rows(shift.save(), "--only", "violations")] == ["Alert", str(alert)]


def test_names_do_not_steer_the_terminal(tmp_path):
    shown = report(with_text_everywhere(tmp_path, "A\x1b[2J\x9b\r\u202eB"), "-v").stdout
    assert "A [2J   B" in shown
    assert shown.replace("\n", "").isprintable()


def test_the_page_runs_and_loads_nothing_and_fits_a4(tmp_path, page):
    out, requests = tmp_path / "report.html", []
    report(with_text_everywhere(tmp_path, MARKUP), "-v", "-o", out)
    page.on("request", lambda request: requests.append(request.url))
    page.set_viewport_size({"width": 688, "height": 1000})  # A4, less the margins
    page.emulate_media(media="print")
    page.goto(out.as_uri())
    assert requests == [out.as_uri()]
    assert page.locator("script, img").count() == 0
    assert page.locator("#dealers tbody td").first.inner_text() == MARKUP
    assert page.locator("#money svg").get_attribute("aria-label") == "0 for the house, 12 for the players"
    assert page.evaluate("document.documentElement.scrollWidth") <= 688


def test_a_journal_with_no_play_reports_in_every_form(shift):
    path = shift.save()
    for options in (["--format", "html"], ["--format", "csv"], ["-v"], *(["--only", name] for name in SECTIONS)):
        result = report(path, *options)
        assert (result.exit_code, bool(result.stdout)) == (0, True)


def test_only_all_of_them_is_a_hundred_percent():
    assert [percent(share) for share in (1, 0.99999, 0.29, 0.00001, 0)] == ["100.0%", "99.9%", "29.0%", "<0.1%", "0.0%"]


def test_two_journals_of_one_table_at_one_time_get_a_caution(tmp_path):
    shifts = Shift(tmp_path), Shift(tmp_path, name="other")
    for each in shifts:
        each.play()
    assert "play may be counted twice" in report(*(each.save() for each in shifts)).stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing"], "missing: no such file"),
        (["notes.txt"], "notes.txt: not a journal"),
        (["copy.txt"], "copies of one journal"),
        (["copy.txt", "-o", "copy.txt"], "never overwritten"),
        (["-o", "BJ01.journal.key"], "must end in"),
        (["-o", "nowhere/out.html"], "cannot be written"),
        (["--date", "2026-01-02"], "only from 2027-01-02 20:00 to 2027-01-02 20:01"),
        (["--shift", "nights"], "expected a shift"),
        (["--date", "today", "--to", "today"], "either"),
        (["--only", "money", "--format", "html"], "text or CSV"),
    ],
)
def test_mistakes_are_explained(shift, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    shift.play()
    shutil.copy(shift.save(), "copy.txt")
    (tmp_path / "notes.txt").write_text("Nothing to report\n" * 100)
    result = report(shift.path, *arguments)
    assert result.exit_code == 2
    assert message in result.stderr


def test_a_folder_stands_for_its_journals(tmp_path):
    assert "no file that ends in .journal" in report(tmp_path).stderr
    shifts = [Shift(tmp_path, table) for table in ("BJ01", "BJ02")]
    for each in shifts:
        each.play()
    one_by_one = report(*(each.save() for each in shifts)).stdout
    (tmp_path / "BJ01.doubts").write_text("Not a journal.")
    assert report(tmp_path).stdout == one_by_one != ""
