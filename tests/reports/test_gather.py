from datetime import datetime

import msgspec
import pytest

from controller.judge.findings import Corrected, RoundResult, Unverified
from controller.judge.wording import DOUBTS
from controller.reports.covers import NO_JOURNAL
from controller.reports.gather import gather
from controller.reports.lapses import CONTROLLER_DOWN
from controller.reports.period import Period
from controller.reports.summary import Errors, Payouts, Summary
from controller.reports.words import REASONS, headlines
from controller.trace.lines import Acknowledge, CardEntered, Clock, CloseTable, Gap, OpenTable, Resolve, VoidRound
from drivers.observations import DeviceStatus
from tests.reports.journals import Shift


def test_money_is_kept_apart_by_what_became_of_it(shift):
    shift.dealer("D101")
    shift.play({1: 1000})
    shift.note(Resolve, *shift.play({1: -250}), "upheld")
    shift.note(Resolve, *shift.play({2: 2000}), "corrected")
    shift.play({2: -500})
    shift.find(Corrected, code="payout-wrong", box=2, message="")
    shift.note(Resolve, *shift.play({3: 9000}), "mistaken")
    summary = shift.summary()
    first = summary.dealers["D101"]
    assert first.standing == Errors(2, 1, 1, overpaid=1000, underpaid=250)
    assert first.corrected == Errors(2, 1, 1, overpaid=2000, underpaid=500)
    assert first.mistaken == Errors(1, 1, 0, overpaid=9000)
    assert first.violations == summary.codes[0].account.violations == summary.activity[0].violations == 4
    assert [box.violations for box in summary.boxes.values()] == [2, 2, 0, 0, 0, 0, 0]
    assert summary.payouts == Payouts(verified=15, wrong=4, unverified={"alert-dismissed": 1})
    assert msgspec.json.decode(msgspec.json.encode(summary), type=Summary) == summary


def test_a_dismissal_after_the_period_still_clears_the_dealer(shift):
    [alert] = shift.play({1: 1000})
    shift.t += 7200
    shift.note(Resolve, alert, "mistaken", by="Sam")
    assert shift.summary(None, datetime(2027, 1, 2, 21)).total.violations == 0
    [override] = shift.summary(datetime(2027, 1, 2, 21)).overrides
    assert override.what == "Resolved as mistaken: Wrong payout, box 1, at 2027-01-02 20:01:00"


def test_a_break_does_not_slow_the_pace(shift):
    for pause in (0, 7200, 0, 0):
        shift.play()
        shift.t += pause
    summary = shift.summary()
    assert summary.total.pace == 60
    assert [(each.start.hour, each.rounds) for each in summary.activity] == [(20, 2), (21, 0), (22, 2)]


@pytest.mark.parametrize(("days", "grain", "intervals"), [(1, "hour", 25), (30, "day", 31), (100, "month", 4)])
def test_activity_is_coarser_for_a_longer_period(shift, days, grain, intervals):
    shift.play()
    shift.t += days * 86400
    shift.play()
    summary = shift.summary()
    assert (summary.grain, [each.rounds for each in summary.activity]) == (grain, [1, *[0] * (intervals - 2), 1])


def test_what_was_unverified_is_counted_with_its_reason(shift):
    shift.play(unseen=[2])
    shift.find(Unverified, reason="payout-unseen", box=2, message="")
    shift.play(unseen=[3])
    shift.find(Unverified, reason="rests-on-unread-card", box=3, message="")
    shift.find(RoundResult, net=dict.fromkeys([1, 2, 3, 4], 0), verified=[1, 2, 3, 4])  # the card was entered
    shift.find(Unverified, round_start=shift.t, reason="round-void", message="")
    shift.find(Unverified, round_start=None, reason="stray-card", message="")
    assert shift.summary().payouts == Payouts(7, 0, {"payout-unseen": 1}, 1, {"round-void": 1, "stray-card": 1})


def test_every_reason_has_words():
    assert DOUBTS.keys() <= REASONS.keys()


def test_overrides_say_who_when_and_why_but_never_a_card(shift):
    shift.dealer("D101")
    shift.note(Acknowledge, *shift.play({1: 500}), by="Sam")
    shift.note(VoidRound, by="Sam", why="Spilt drink")
    shift.note(CardEntered, 5.0, "QH", by="Lee", why="Misread")
    shift.note(Resolve, 1, "upheld")
    assert [(f"{each.at:%R}", each.by, each.what, each.why) for each in shift.summary().overrides] == [
        ("20:01", "Sam", "Voided the round", "Spilt drink"),
        ("20:01", "Lee", "Entered the card drawn at 20:00:05", "Misread"),
        ("20:01", "", "Resolved as upheld: alert 1", ""),
    ]


def test_unmonitored_time_by_cause(shift):
    for ok in (False, True):
        shift.note(DeviceStatus, "shoe", ok, ("shoe",))
        shift.note(DeviceStatus, "reader", ok, ("1.bet",))
        shift.t += 100
    shift.note(CloseTable)
    shift.t += 400
    shift.note(Gap, 150.0)
    shift.note(OpenTable)
    summary = shift.summary(datetime(2027, 1, 2, 19), datetime(2027, 1, 2, 21))
    assert [(each.cause, each.seconds, each.closed) for each in summary.lapses] == [
        ("Device down: shoe", 100, 0),
        ("Device down: reader", 100, 0),
        (CONTROLLER_DOWN, 450, 400),
    ]
    assert headlines(summary)[-1] == ("Unmonitored", "9 min 10 s", "9 min 10 s wholly, and 0 s in part")


def test_time_with_any_evidence_missing_is_unmonitored(shift):
    shift.note(DeviceStatus, "lamp", False)
    shift.t += 1000
    shift.note(DeviceStatus, "reader", False, ("1.bet",))
    shift.t += 30
    shift.note(DeviceStatus, "scanner", False, ("shoe", "cut_card"))
    shift.t += 20
    shift.note(CloseTable)
    assert headlines(shift.summary())[-1] == ("Unmonitored", "50 s", "20 s wholly, and 30 s in part")


def test_time_after_the_last_record_is_named_and_not_summed(shift):
    shift.play()
    assert shift.summary(None, datetime(2027, 1, 2, 20, 1)).cautions == shift.summary().cautions == []
    summary = shift.summary(None, datetime(2027, 1, 3))
    assert summary.lapses == []
    assert summary.cautions == [
        "The journal of table BJ01 ends at 2027-01-02 20:01:00; no later time is known to have been monitored."
    ]


def test_time_before_the_first_record_is_named_and_not_summed(shift):
    shift.play()
    summary = shift.summary(datetime(2027, 1, 2))
    assert summary.lapses == []
    assert summary.cautions == [
        "The journal of table BJ01 begins at 2027-01-02 20:00:00; nothing earlier is in this report."
    ]


def test_a_floor_shares_its_cautions_but_for_a_table_that_stopped_early(tmp_path):
    paths = []
    for table, minute, rounds in (("BJ01", 0, 10), ("BJ02", 5, 5), ("BJ03", 2, 1)):
        shift = Shift(tmp_path, table, started=f"2027-01-02T20:0{minute}:00+10:00")
        for _ in range(rounds):
            shift.play()
        paths.append(shift.save())
    assert [
        each.split(";")[0] for each in gather(paths, Period(datetime(2027, 1, 2), datetime(2027, 1, 3))).cautions
    ] == [
        "The journals of all 3 tables begin between 2027-01-02 20:00:00 and 2027-01-02 20:05:00 (BJ02 last)",
        "The journals of tables BJ01, BJ02 end at 2027-01-02 20:10:00",
        "The journal of table BJ03 ends at 2027-01-02 20:03:00",
    ]


def test_a_day_follows_the_tables_clock_through_a_change_of_zone(shift):
    shift.play()
    shift.note(Clock, datetime.fromisoformat("2027-01-02T21:01:00+11:00"))
    for _ in range(200):
        shift.play()
    assert shift.summary(None, datetime(2027, 1, 3)).total.rounds == 180


def test_several_journals_add_up_and_the_time_between_them_shows(tmp_path):
    later = Shift(tmp_path, started="2027-01-02T21:00:00+10:00", name="later")
    shifts = Shift(tmp_path), later, Shift(tmp_path, "BJ02", rules="british-house")
    for each in shifts:
        each.dealer("D101")
        each.play({1: 500})
    summary = gather([each.save() for each in shifts], Period())
    assert {name: each.rounds for name, each in summary.tables.items()} == {"BJ01": 2, "BJ02": 1}
    assert summary.dealers["D101"].standing.overpaid == 1500
    assert [(each.table, each.cause, each.seconds) for each in summary.lapses] == [("BJ01", NO_JOURNAL, 3540)]
    assert summary.rule_sets[0] == summary.codes[1].rules == "British house rules (adaptation)"
    assert [each.split(";")[0] for each in summary.cautions] == [
        "The journal of table BJ02 ends at 2027-01-02 20:01:00"
    ]
