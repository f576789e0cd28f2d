import asyncio
import sqlite3
import time
from datetime import timedelta
from itertools import pairwise
from random import Random

import pytest
from msgspec.structs import replace
from structlog.testing import capture_logs

from controller.journal.history import alerts, outages
from controller.journal.reader import open_journal
from controller.journal.recovery import clock_now, resume
from controller.journal.standing import Standing
from controller.journal.timeline import wall_at
from controller.judge.findings import Corrected, Violation
from controller.trace.lines import Acknowledge, Clock, DealerChange, Limits, Resolve
from drivers.observations import Card, Read, Shuffle, Swept
from tests.journal.shifts import Run, between, check_export, pitwatch, simulated, sql


def play_with_kills(path, settings, lines, kills):
    """Each kill is a time, and how long the controller stays down while play goes on."""
    findings = []
    for (killed, down), (until, _) in pairwise([(0.0, 0.0), *kills, (lines[-1].t + 1, 0)]):
        with Run(path, settings, killed + down) as run:
            run.play(between(lines, killed + down, until))
        findings += run.findings
    return findings


def codes(findings):
    return {(finding["round_start"], finding["code"]) for finding in findings if finding["kind"] == "violation"}


@pytest.mark.parametrize(
    "shift",
    [
        {"fit_out": "full", "decks": 5, "dealer_rounds": 10, "rounds": 60},
        {"fit_out": "bare", "decks": 5, "players": 2, "rounds": 30},
        {"fit_out": "dealer", "continuous_shuffler": True, "rounds": 30},
    ],
)
def test_what_is_found_across_kills_is_what_check_finds_on_the_export(path, shift):
    settings, lines = simulated(**shift)
    rng, step = Random(1), lines[-1].t / 7
    kills = [(round(step * (n + rng.random() / 2), 3), rng.choice([1, 2, 15])) for n in range(1, 7)]
    findings = play_with_kills(path, settings, lines, kills)
    assert check_export(path) == findings
    assert [finding.get("reason") for finding in findings].count("unmonitored") == len(kills)
    assert codes(findings)
    assert pitwatch("journal", "verify", path).exit_code == 0


@pytest.mark.parametrize("fit_out", ["full", "bare"])
def test_nobody_is_accused_over_what_was_missed(path, fit_out):
    settings, lines = simulated(fit_out=fit_out, fault_rate=0)
    kills = [(t, 3) for t in range(20, int(lines[-1].t) - 5, 47)]
    assert codes(play_with_kills(path, settings, lines, kills)) == set()
    with open_journal(path) as journal:
        assert all(o.start <= t and o.end >= t + 3 for o, (t, _) in zip(outages(journal), kills, strict=True))


def test_the_round_and_the_shoe_go_on_after_hours_of_idling(path):
    settings, _ = simulated()
    idle = [Read(t + 0.1, "1.bet", t, {}) for t in range(20, 20_000, 5)]
    with Run(path, settings) as run:
        run.play(
            [Shuffle(1.0), *(Card(2.0 + n, "7H") for n in range(6)), *idle, Card(20_000.0, "2C"), Card(20_001.0, "3C")]
        )
    with Run(path, settings, 20_002.0) as run:
        assert len(run.resumed.trace) < len(idle) / 5
        assert run.resumed.court.judge._shoe._copies["7H"] == 6


def test_alerts_come_back_as_staff_left_them_and_in_silence(path):
    settings, lines = simulated(fault_rate=1)
    end = lines[-1].t
    with Run(path, settings) as run:
        run.play([DealerChange(0.0, "D101"), *lines, DealerChange(end, "D103"), Limits(end, 500, 900)])
        first, second, *rest = (each["id"] for each in run.board.alerts if each["kind"] == "violation")
        run.play(
            [
                Acknowledge(end, first, by="Cy"),
                Resolve(end, second, "upheld", by="Cy"),
                Resolve(end, second, "mistaken"),
            ]
        )
    with Run(path, settings, end + 2) as run, open_journal(path) as journal:
        table = run.board.summary()
        assert [alert.resolved.outcome for alert in alerts(journal) if alert.resolved] == ["upheld"]
    shown = {each["id"]: (each["state"], each["dealer"]) for each in run.board.alerts}
    assert shown == {first: ("acknowledged", "D101")} | dict.fromkeys(rest, ("open", "D101"))
    assert (table["settings"].max, run.service._court.judge.view().dealer_name) == (900, "D103")
    assert codes(run.findings) == set()
    run.signals.buzz.assert_not_called()


def test_every_unresolved_alert_comes_back_with_its_correction(path):
    settings, _ = simulated()
    words = {"code": "payout-wrong", "section": "", "rules": "", "title": "", "message": "", "remedy": ""}
    with Run(path, settings) as run:
        add = run.keeper.recorder.add
        raised = [add(Swept(float(t)), [Violation(t=t, round_start=t - 0.5, **words)])[0].id for t in range(1, 301)]
        [mended] = add(Swept(301.0), [Corrected(t=301, round_start=1.5, code="payout-wrong", message="")])
        add(Resolve(302.0, raised[0], "upheld"), [])
        run.stop()
    with Run(path, settings, 400.0) as run:
        shown = {each["id"]: each.get("correction", {}).get("id") for each in run.board.alerts}
    assert shown == dict.fromkeys(raised[1:]) | {raised[1]: mended.id}


def test_an_export_is_right_across_a_change_of_config_and_rules(path):
    settings, lines = simulated()
    changed = replace(
        settings,
        table=replace(settings.table, boxes=8, max=1000, rules="gone.toml"),
        rule_set=replace(settings.rule_set, title="House rules", schedule="adaptation"),
        remedies={"wager-limit": "Fetch Cy."},
    )
    with Run(path, settings) as before:
        before.play(between(lines, 0, 100))
    with Run(path, changed, 101.0) as after:
        after.play([Read(101.1, "8.bet", 101.0, {}), *between(lines, 101.1)])
    assert check_export(path) == before.findings + after.findings
    limit = next(finding for finding in after.findings if finding.get("code") == "wager-limit")
    assert (limit["rules"][:11], limit["remedy"]) == ("House rules", "Fetch Cy.")


def test_a_shoe_too_long_to_go_over_is_owned_up_to(path, monkeypatch):
    monkeypatch.setattr("controller.journal.replay.MOST_LINES", 100)
    settings, lines = simulated(rounds=30, decks=8)
    findings = play_with_kills(path, settings, lines, [(820.0, 1)])
    assert check_export(path) == findings
    assert any("record of this shoe" in finding.get("message", "") for finding in findings)


def test_recovery_goes_over_little_more_than_a_stack_when_shuffles_go_unsignalled(path):
    settings, lines = simulated(rounds=60, decks=5, dealer_rounds=10)
    with Run(path, settings) as run:
        run.play([line for line in lines if not isinstance(line, Shuffle)])
    resumed = resume(path, settings)
    replayed, dealt = (sum(isinstance(line, Card) for line in each) for each in (resumed.trace, lines))
    assert (resumed.whole_shoe, 260 < replayed < 400 < dealt) == (False, True)


@pytest.mark.parametrize(("clock_moved", "gap"), [(-9999, 10), (500, 500)])
def test_time_rises_across_a_reboot_whatever_the_clock_says(path, monkeypatch, clock_moved, gap):
    settings, _ = simulated()
    with Run(path, settings) as run:
        clock = run.resumed.standing.clock
        run.play([replace(clock, t=50.0, wall=clock.wall - timedelta(seconds=clock_moved))])
    monkeypatch.setattr("controller.journal.recovery.boot_id", lambda: "another")
    origin = resume(path, settings).origin
    assert 50 + gap <= time.monotonic() - origin < 50 + gap + 60


def test_a_step_of_the_wall_clock_is_recorded(path, monkeypatch):
    async def tick():
        ticking = asyncio.create_task(run.service.tick_forever(lambda: 3600.0))
        while run.keeper.recorder.standing.clock.t < 3600:
            await asyncio.sleep(0)
        ticking.cancel()

    monkeypatch.setattr("controller.table.service.TICK", 0)
    with Run(path, simulated()[0]) as run, capture_logs():
        asyncio.run(asyncio.wait_for(tick(), 20))
    with open_journal(path) as journal:
        assert journal.timeline.wall(3601) - journal.timeline.wall(3599) < timedelta(minutes=-50)


def test_nothing_is_shown_before_it_is_on_disk(path):
    def shown(event, data, **_):
        if event in ("finding", "card", "view"):
            with open_journal(path) as journal:
                on_disk = journal.span[1]
            unsaved.append(on_disk < (changed[0] if event == "view" else data["t"]))

    def observe(line):
        findings = observe_really(line)
        if run.resumed.court.judge.revision != changed[1]:
            changed[:] = line.t, run.resumed.court.judge.revision
        return findings

    settings, lines = simulated(rounds=2)
    unsaved, changed = [], [0.0, 0]
    with Run(path, settings) as run:
        run.board.feed.publish = shown
        observe_really, run.resumed.court.observe = run.resumed.court.observe, observe
        run.play(lines)
    assert (len(unsaved) > 30, any(unsaved)) == (True, False)


def test_a_full_disk_is_loud_and_recording_catches_up(path, monkeypatch):
    monkeypatch.setattr("controller.table.keeper.RETRY_EVERY", 0)
    settings, lines = simulated()
    with Run(path, settings) as run:
        run.keeper._store._db.execute("PRAGMA max_page_count = 1")
        run.play(between(lines, 0, 200))
        assert "NOT RECORDING" in run.faults[-1].problem
        assert codes(run.findings)
        run.keeper._store._db.execute("PRAGMA max_page_count = 100000")
        run.play(between(lines, 200))
    assert run.faults[-1].ok
    assert check_export(path) == run.findings
    assert pitwatch("journal", "verify", path).exit_code == 0


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_bytes(b"junk" * 2000),
        lambda path: path.write_bytes(path.read_bytes()[:9000]),
        lambda path: sql(path, "UPDATE batches SET body = zeroblob(9) WHERE seq = (SELECT max(seq) FROM batches)"),
        lambda path: sql(path, "PRAGMA application_id = 7"),
    ],
)
def test_a_damaged_journal_is_left_alone_and_the_table_still_judged(journal, damage):
    damage(journal)
    before, (settings, lines) = journal.read_bytes(), simulated()
    with Run(journal, settings) as run:
        run.play(lines)
        run.stop()
    assert "NOT RECORDING" in run.faults[-1].problem
    assert codes(run.findings)
    assert journal.read_bytes() == before


def test_damage_found_in_play_stops_all_writing(path):
    def corrupt(*_):
        raise sqlite3.DatabaseError("database disk image is malformed")

    settings, lines = simulated()
    with Run(path, settings) as run:
        run.play(between(lines, 0, 30))
        before, run.keeper._store.append = path.read_bytes(), corrupt
        run.play(between(lines, 30, 60))
        run.stop()
    assert ("malformed" in run.faults[-1].problem, path.read_bytes()) == (True, before)


def test_a_journal_deleted_in_play_is_noticed(path):
    with Run(path, simulated()[0]) as run:
        path.unlink()
        run.play([Shuffle(1.0)])
    assert "NOT RECORDING" in run.faults[-1].problem


def test_a_clock_that_runs_true_does_not_end_an_idle_spell():
    first = clock_now(0.0)
    standing = Standing([first, Clock(60.0, wall_at(first, 60.0))])
    assert standing.last_event == 0
    standing.hear(Clock(120.0, wall_at(first, 3600.0)))
    assert standing.last_event == 120
