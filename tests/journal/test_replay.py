import json
from itertools import pairwise

import msgspec
import pytest

from controller.journal.history import alerts, rounds
from controller.journal.reader import open_journal
from controller.journal.recorder import Kept
from controller.journal.records import SEGMENT
from controller.journal.retention import next_cut
from controller.journal.story import CardStep, FindingStep, Story, tell
from controller.trace.lines import Acknowledge, Resolve, VoidRound
from drivers.observations import Card, Shuffle, Swept
from tests.journal.shifts import Run, check_export, findings_of, pitwatch, simulated, trace_text


def made_live(journal):
    return findings_of(journal.with_name("findings.jsonl").read_text())


def local(journal, t):
    with open_journal(journal) as opened:
        return f"{opened.timeline.wall(t):%Y-%m-%d %H:%M:%S}"


def test_an_export_holds_every_line_and_gives_the_same_findings(journal):
    assert check_export(journal) == made_live(journal)
    original, exported = (journal.with_name(name).read_text().splitlines() for name in ("shift.jsonl", "export.jsonl"))
    assert [json.loads(line)["t"] for line in exported[3:]] == [json.loads(line)["t"] for line in original[1:]]


@pytest.mark.parametrize("since", [333, 900, 1400])
def test_a_span_that_starts_in_mid_shoe_gives_its_own_findings(journal, since):
    expected = [finding for finding in made_live(journal) if since <= finding["t"] < since + 300]
    assert check_export(journal, "--from", local(journal, since), "--to", local(journal, since + 300)) == expected != []


@pytest.mark.parametrize("options", [("--from", "teatime"), ("--from", "2040-01-01"), ("--to", "1999-01-01")])
def test_a_useless_span_is_refused(journal, options):
    result = pitwatch("journal", "export", journal, *options)
    assert (result.exit_code, result.stdout) == (2, "")


def test_check_never_overwrites_a_journal_or_leaves_half_of_one(journal, path):
    trace, before = journal.with_name("shift.jsonl"), journal.read_bytes()
    assert pitwatch("check", trace, "--journal", journal).exit_code == 2
    assert journal.read_bytes() == before
    trace.write_text(trace_text() + "nonsense\n")
    assert pitwatch("check", trace, "--journal", path).exit_code == 2
    assert not path.exists()


def test_a_wrong_payout_is_told_with_its_evidence(journal):
    wrong = next(finding for finding in made_live(journal) if finding.get("code") == "payout-wrong")
    shown = pitwatch("journal", "show", journal, "--at", local(journal, wrong["round_start"]), "--json")
    story = msgspec.json.decode(shown.stdout, type=Story)
    box = next(box for box in story.settlements if box.box == wrong["box"])
    assert (story.start, box.paid - box.due) == (wrong["round_start"], wrong["amount"])
    step = next(step for step in story.steps if isinstance(step, FindingStep) and step.t == wrong["t"])
    assert {getattr(story.steps[place], "box", box.box) for place in step.evidence} == {box.box}
    words = pitwatch("journal", "show", journal, "--alert", step.entry.id).stdout
    assert wrong["message"] in " ".join(words.split())
    assert local(journal, story.start) in words


def test_an_alert_that_was_dismissed_later_is_told_as_such(journal):
    with open_journal(journal) as opened:
        wrong = next(alert for alert in alerts(opened) if alert.finding.code == "payout-wrong")
        settings, t = opened.settings_at(0), opened.span[1] + 1000
    with Run(journal, settings, t) as run:
        run.play([Resolve(t, wrong.id, "mistaken", by="Sam", why="A tip")])
    words = pitwatch("journal", "show", journal, "--alert", wrong.id).stdout
    assert "Resolved as mistaken by Sam: A tip" in words
    [settled] = [line for line in words.splitlines() if line.startswith(f"Box {wrong.finding.box}:")]
    assert settled.endswith("Settled: not verified.")


@pytest.mark.parametrize("fit_out", ["full", "bare"])
def test_stories_tell_each_dealt_card_and_no_burnt_one(path, fit_out):
    settings, lines = simulated(rounds=5, fit_out=fit_out, burn_cards=2, dealer_rounds=2, fault_rate=0)
    burnt, to_burn = set(), 0
    for line in lines:
        to_burn = max(to_burn, 2 * isinstance(line, Shuffle), getattr(line, "burn_cards", 0))
        if isinstance(line, Card) and to_burn:
            burnt.add(line.t)
            to_burn -= 1
    with Run(path, settings) as run:
        run.play(lines)
        run.keeper.commit()
        with open_journal(path) as journal:
            stories = [tell(journal, played) for played in rounds(journal)]
    told = [step for story in stories for step in story.steps if isinstance(step, CardStep)]
    dealt = [(line.t, line.card) for line in lines if isinstance(line, Card) and line.t not in burnt]
    assert len(burnt) > 2
    assert [(step.t, step.card) for step in told] == dealt[: len(told)]
    assert len(stories) >= 4
    assert all(step.seats for step in told)


def test_a_card_that_may_have_been_burnt_unannounced_is_withheld(path):
    settings, lines = simulated(rounds=3, burn_cards=1, fault_rate=0)
    settings.table.burn_cards = 0
    burnt = next(line for line in lines if isinstance(line, Card))
    with Run(path, settings) as run:
        run.play(lines)
    with open_journal(path) as journal:
        steps = [step for played in rounds(journal) for step in tell(journal, played).steps]
    assert {step.card for step in steps if isinstance(step, CardStep) and step.t == burnt.t} <= {None}


def test_pruning_keeps_the_rest_verifiable_and_its_findings_whole(path, monkeypatch):
    monkeypatch.setattr("controller.journal.retention.DAY", 250.0)
    settings, lines = simulated(rounds=60, decks=5, dealer_rounds=10)
    with Run(path, settings) as run:
        run.play(lines)
        with open_journal(path) as journal:
            assert next_cut(journal, 100) is None
            cut = run.keeper.recorder.kept = next_cut(journal, 1)
        run.keeper.commit(sign=True)
    with Run(path, settings, lines[-1].t + 1e7) as later:  # the clock has leapt by months
        with open_journal(path) as journal:
            assert next(journal.records()).seq == cut.first > 1
            assert next_cut(journal, 3) is None
        assert pitwatch("journal", "verify", path).exit_code == 0
    assert check_export(path) == [each for each in run.findings + later.findings if each["t"] >= cut.kept_from]


def test_a_journal_verifies_whichever_segment_it_is_pruned_to(path):
    settings, lines = simulated(rounds=40)
    with Run(path, settings) as run:
        run.play(lines)
        with open_journal(path) as journal:
            pairs = [(before, each) for before, each in pairwise(journal.records()) if each.kind == SEGMENT]
        assert len(pairs) > 3
        for before, segment in pairs[1:]:
            run.keeper.recorder.kept = Kept(segment.seq, before.hash.hex(), segment.t)
            run.keeper.commit(sign=True)
            assert pitwatch("journal", "verify", path).exit_code == 0, segment.seq


def test_a_round_that_was_given_up_is_told_to_its_sweep(path):
    settings, lines = simulated(rounds=2, fault_rate=0)
    swept = next(line.t for line in lines if isinstance(line, Swept))
    _burnt, *cards = (line.t for line in lines if isinstance(line, Card) and line.t < swept)
    with Run(path, settings) as run:
        run.play(sorted([*lines, VoidRound(cards[2] + 0.01)], key=lambda line: line.t))
    with open_journal(path) as journal:
        story = tell(journal, rounds(journal)[0])
    assert [step.t for step in story.steps if isinstance(step, CardStep)] == cards


@pytest.fixture
def answered(path):
    """The lines of an export in which each alert was acknowledged and resolved, with its `t` for the reason."""
    settings, lines = simulated(fault_rate=1)
    end = lines[-1].t
    with Run(path, settings) as run:
        run.play(lines)
        for alert in list(run.board.alerts):
            why = str(alert["t"])
            run.play([Acknowledge(end, alert["id"], why=why), Resolve(end, alert["id"], "mistaken", why=why)])
        run.stop()
    return findings_of(pitwatch("journal", "export", path).stdout)


def transcribe(lines, journal):
    trace = journal.with_suffix(".jsonl")
    trace.write_text("".join(json.dumps(line) + "\n" for line in lines))
    complaint = pitwatch("check", trace, "--journal", journal).stderr
    with open_journal(journal) as opened:
        return list(alerts(opened)), complaint


def test_answers_stay_with_their_alerts_in_a_journal_made_from_an_export(answered, tmp_path):
    copied, complaint = transcribe(answered, tmp_path / "copy.journal")
    assert len(copied) > 5
    assert {each.id for each in copied} != {line["alert"] for line in answered if line["type"] == "resolve"}
    assert [(each.acknowledged.why, each.resolved.why) for each in copied] == [
        (str(each.finding.t),) * 2 for each in copied
    ]
    assert "matched" not in complaint


def test_an_answer_that_gives_only_a_number_applies_to_no_alert(answered, tmp_path):
    number = transcribe(answered, tmp_path / "first.journal")[0][0].id
    answers = [line for line in answered if line.pop("about", None)]
    for line in answers:
        line["alert"] = number
    copied, complaint = transcribe(answered, tmp_path / "copy.journal")
    assert number in {each.id for each in copied}
    assert {each.state for each in copied} == {"open"}
    assert f"{len(answers)} of the trace's acknowledgements and resolutions could not be matched" in complaint
    report = pitwatch("report", tmp_path / "copy.journal", "--format", "csv").stdout
    assert "Resolved as mistaken: an alert that is not in this journal" in report
