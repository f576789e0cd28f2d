"""Evidence that is missing or misleading makes things unverified, and is never laid on the dealer."""

import pytest

from controller.judge import search
from controller.judge.chips import tracker
from controller.judge.judge import Judge
from controller.judge.trial import MOST_CARDS
from controller.rules.catalogue import SHIPPED, load_rule_set
from controller.trace.lines import Gap, VoidRound
from drivers.observations import Card, CutCard, Landed, Read, Shuffle, Swept
from tests.judge.table import FIT_OUTS, D, Scripted

every_fit_out = pytest.mark.parametrize("fit_out", FIT_OUTS)


@every_fit_out
def test_faulty_rounds_in_a_row_are_each_judged(fit_out):
    t = Scripted(fit_out).deal({1: "K K"}, "K").card(D, "8").add(1, 15).sweep()
    t.deal({2: "K 7"}, "9", {2: 505}).card(D, "Q").take(2).sweep()
    t.deal({1: "A J", 3: "9 9"}, "J").add(1, 30, wait=4).card(D, "9").take(3)
    assert t.end().alerts == [("payout-wrong", 1, -5), ("wager-limit", 2), ("blackjack-paid-early", 1)]


@every_fit_out
def test_only_what_depends_on_an_unread_card_is_unverified(fit_out):
    t = Scripted(fit_out).deal({1: "K ?", 2: "K 7"}, "K").card(D, "8").take(2).add(1, 20).end()
    assert (t.alerts, t.nets[0], t.doubts) == ([], {2: -20}, ["unread-card", ("rests-on-unread-card", 1)])


@every_fit_out
def test_a_controller_started_mid_round_waits_for_the_next(fit_out):
    t = Scripted(fit_out, shuffled=False)
    t.add(1, 20).add(3, 20).judge = Judge(t.table, load_rule_set(t.table.rules, SHIPPED))
    t.wait(2).card(1, "5").wait(5).card(3, "K").take(3).card(D, "4 5 K").add(1, 20).end()
    assert (t.alerts, t.doubts) == ([], ["round-unfollowed"])


def test_a_slow_dealer_is_found_again_with_no_sweep_signal():
    t = Scripted("bare").deal({1: "K 9"}, "5").do(VoidRound).wait(5)
    for payout in (20, 15):
        t.bets({1: 20}).card(1, "K", wait=2.2).card(D, "9", wait=2.2).card(1, "Q", wait=4).card(D, "9")
        t.add(1, payout).sweep()
    assert (t.end().alerts, t.nets[0]) == ([("payout-wrong", 1, -5)], {1: 20})


def test_a_first_round_is_judged_when_its_bets_were_seen_placed():
    t = Scripted(shuffled=False).bets({1: 20}).card(D, "K").card(1, "9 8").card(D, "9").take(1)
    assert t.end().alerts == ["deal-order"]


@every_fit_out
@pytest.mark.parametrize("reported", [True, False])
def test_a_lost_antenna_leaves_its_box_unverified(fit_out, reported):
    t = Scripted(fit_out).deal({1: "K 9", 2: "K 7"}, "K")
    t.device("antenna 2.bet", "2.bet") if reported else t.silent.add("2.bet")
    t.wait(8).card(D, "8").add(1, 15).sweep().device("antenna 2.bet", "2.bet", ok=True).end()
    assert t.alerts == [("payout-wrong", 1, -5)]
    assert t.doubts == ["sensor-lost"] * reported + [("spot-unread", 2)]


def test_cards_are_still_judged_with_no_chip_reader():
    t = Scripted()
    t.device("reader", *t.spots).deal({1: "K 9"}, "K").card(D, "7 4")
    assert t.alerts == ["dealer-overdraw"]


@every_fit_out
def test_a_lost_shoe_costs_its_round_and_no_more(fit_out):
    t = Scripted(fit_out).deal({1: "K 2", 2: "K 7"}, "K").device("shoe", "shoe").wait(3)
    t.device("shoe", "shoe", ok=True).card(D, "8").take(2).add(1, 20).end()
    assert (t.alerts, t.doubts) == ([], ["card-missed", "sensor-lost"])


def test_a_pulse_with_no_card_means_that_the_shoe_missed_one():
    t = Scripted().deal({1: "K 2"}, "K").wait(4).do(Landed, 1).wait(1).card(D, "8").add(1, 20).end()
    assert (t.alerts, t.doubts) == ([], ["card-missed"])


def test_without_its_card_sensors_a_table_is_judged_from_shoe_and_chips():
    t = Scripted().device("GPIO", *(f"{seat}.card" for seat in (*range(1, 8), D)), "sweep")
    t.deal({1: "K K", 2: "K 7"}, "K").card(D, "8").take(2).add(1, 15).end()
    assert (t.alerts, t.doubts) == ([("payout-wrong", 1, -5)], ["sensor-lost"])


def test_a_lost_pulse_is_as_likely_the_dealers_as_a_boxs():
    t = Scripted().deal({1: "K 9"}, "K").card(D, "8", pulse=False).wait(2).add(1, 15).end()
    assert t.alerts == [("payout-wrong", 1, -5)]


def test_a_sweep_signalled_in_mid_round_accuses_nobody():
    t = Scripted().deal({1: "K 2"}, "K").do(Swept).wait(3).card(1, "8").card(D, "8").add(1, 20).end()
    assert (t.alerts, t.doubts) == ([], ["round-unfinished", "round-unfollowed"])


def test_a_gap_in_monitoring_accuses_nobody_over_what_it_hid():
    t = Scripted().deal({1: "K 2"}, "K")
    t.t += 3
    t.do(Gap, t.t - 3).wait(1).card(D, "8").add(1, 20).end()
    assert (t.alerts, t.doubts) == ([], ["unmonitored", "card-missed"])


@pytest.mark.parametrize(("cut", "length", "alerts"), [(False, 2, ["extra-card"]), (False, 30, []), (True, 2, [])])
def test_copies_are_counted_across_a_gap_unless_it_could_hide_a_shuffle(cut, length, alerts):
    t = Scripted().deal({1: "2S 2S", 2: "2S 2S"}, "K").card(1, "2S 2S").card(D, "K").take(1).take(2)
    (t.do(CutCard) if cut else t).sweep().t += length
    assert t.do(Gap, t.t - length).deal({1: "2S 9"}, "K").card(D, "K").take(1).end().alerts == alerts


@every_fit_out
def test_one_chip_on_two_spots_for_good_is_the_sensors_doubt(fit_out):
    t = Scripted(fit_out).bets({1: 20})
    t.spots["2.bet"].update(t.spots["1.bet"])
    t.wait(9).first_deal({1: "K 7"}, "K").card(D, "8").take(2, wait=0).take(1).end()
    assert (t.alerts, t.doubts) == ([], [("chip-on-two-spots", 2)])


def test_three_reads_that_miss_a_chip_prove_nothing():
    t = Scripted().deal({1: "K 7"}, "K", {1: (10, 10)})
    uid = next(iter(t.spots["1.bet"]))
    for _ in range(tracker.READS_FOR_ABSENCE - 1):
        t.t += 1
        t.do(Read, "1.bet", t.t - 0.1, {uid: 1000})
    assert t.wait(5).card(D, "8").take(1).end().alerts == []


def test_partial_reads_prove_nothing():
    t = Scripted().deal({1: "K 7"}, "K")
    for _ in range(8):
        t.t += 0.5
        t.do(Read, "1.bet", t.t - 0.1, {}, partial=True)
    assert t.card(D, "8").take(1).end().alerts == []


def test_seven_splits_with_unread_cards_are_given_up_at_the_cap(monkeypatch):
    widest = []
    sift = search.Search.sift
    monkeypatch.setattr(search.Search, "sift", lambda self: (widest.append(len(self.readings)), sift(self)))
    t = Scripted("bare", decks=8).deal(dict.fromkeys(range(1, 8), "2 2"), "6")
    for box in range(1, 8):
        t.add(box, 20, wait=0.3)
    for box in range(1, 8):
        t.card(box, "3 ? 4 A ? 5")
    t.card(D, "K 5")
    for box in range(1, 8):
        t.take(box)
    assert t.end().alerts == []
    assert "too-many-readings" in t.doubts
    assert max(widest) <= search.MOST_READINGS


def test_a_bug_of_ours_is_reported_and_costs_one_round(monkeypatch):
    t = Scripted().deal({1: "K 9"}, "K")
    with monkeypatch.context() as broken:
        broken.setattr(search.Search, "deal", lambda *_: 1 / 0)
        (finding,) = t.judge.observe(Card(t.t, "8C"))
    assert (finding.reason, finding.round_start) == ("internal-error", t.card_times[0])
    assert "ZeroDivisionError" in finding.message
    assert (t.add(1, 20).end().alerts, t.nets) == ([], [])


def test_a_double_whose_reads_miss_each_chip_in_turn_is_a_double():
    t = Scripted().deal({1: "5 6"}, "K")
    t.silent.add("1.bet")
    old, new = dict(t.spots["1.bet"]), {t.chip(1, 20): 2000}
    t.card(1, "K", wait=0.7).do(Read, "1.bet", t.t - 0.1, old).wait(1).do(Read, "1.bet", t.t - 0.1, new).silent.clear()
    assert (t.wait(6).card(D, "8").add(1, 40).end().alerts, t.nets[0]) == ([], {1: 40})


def test_a_round_past_the_most_cards_is_given_up():
    t = Scripted().bets({1: 20}).device("GPIO", "1.card", "dealer.card").do(Gap, 0)
    t.wait(4).do(Shuffle).card(None, "? " * (MOST_CARDS + 9), wait=0.3)
    assert t.alerts in ([], ["round-inconsistent"])
    assert len(t.judge.recent_rounds[-1].cards) <= MOST_CARDS + 1


def test_a_chip_on_two_spots_is_told_again_after_a_shuffle_and_only_after_many_reads():
    t = Scripted().bets({1: 20})
    t.spots["2.bet"].update(t.spots["1.bet"])
    assert [len(t.wait(pause).doubts) for pause in (6, 9, 9)] == [0, 1, 1]
    assert len(t.do(Shuffle).wait(3).doubts) == 2


def test_a_second_pulse_for_one_card_is_a_bounce_if_it_is_the_same_seat_and_otherwise_a_missed_card():
    for seat, alerts, doubts in [(1, [("payout-wrong", 1, -5)], []), (D, [], ["card-missed"])]:
        t = Scripted().deal({1: "K 2"}, "K").card(1, "8").do(Landed, seat).card(D, "8").add(1, 15).end()
        assert (t.alerts, t.doubts) == (alerts, doubts)


def test_a_pulse_after_the_last_card_costs_nothing():
    t = Scripted().deal({1: "K K"}, "K").card(D, "8").wait(4).do(Landed, 1).add(1, 15).end()
    assert (t.alerts, t.doubts) == ([("payout-wrong", 1, -5)], [])


def test_a_late_pulse_is_not_the_last_cards():
    t = Scripted().deal({1: "K 2"}, "K").card(1, "3", pulse=False).wait(4).do(Landed, 1).card(D, "8").add(1, 20).end()
    assert (t.alerts, t.doubts) == ([], ["card-missed"])


def test_the_first_reason_to_doubt_a_round_is_the_one_given():
    t = Scripted("dealer").deal({1: "K 9", 2: "K 2"}, "K").card(D, "7 4")
    t.do(Gap, t.t).wait(2).add(1, 20).take(2).end()
    assert "card-missed" not in t.doubts


def test_each_device_is_taken_as_sound_after_a_restart_until_it_says_otherwise():
    t = Scripted().honest_round().device("sweep", "sweep").device("button", "shuffle")
    t.do(Gap, t.t).wait(4).do(CutCard).deal({1: "K 7"}, "K").card(D, "8").take(1).sweep()
    assert (t.alerts, t.nets[-1]) == (["shuffle-missed"], {1: -20})


def test_a_shuffle_may_have_gone_unseen_while_its_button_was_down():
    t = Scripted().honest_round().do(CutCard).device("button", "shuffle").wait(20).device("button", "shuffle", ok=True)
    assert t.end().alerts == []


@pytest.mark.parametrize(("idle", "alerts"), [(5, ["extra-card"]), (60, [])])
def test_a_short_gap_in_a_long_pause_may_hide_the_end_of_a_shuffle(idle, alerts):
    t = Scripted().deal({1: "2S 2S", 2: "2S 2S"}, "K").card(1, "2S 2S").card(D, "K").take(1).take(2).sweep().wait(idle)
    assert t.do(Gap, t.t - 1).deal({1: "2S 9"}, "K").card(D, "K").take(1).end().alerts == alerts


def test_a_gap_in_the_round_of_the_cutting_card_hides_no_shuffle():
    t = Scripted().deal({1: "K 7"}, "K").do(CutCard)
    t.do(Gap, t.t - 0.1).wait(4).card(D, "8").take(1).sweep().deal({1: "K 7"}, "K").card(D, "8").take(1)
    assert t.end().alerts == ["shuffle-missed"]


def test_a_gap_after_the_sweep_may_hide_the_start_of_the_next_round():
    t = Scripted().honest_round().bets({1: 20}).do(Swept)
    assert t.do(Gap, t.t - 1).wait(5).card(1, "5").wait(3).card(D, "8").add(1, 20).end().alerts == []


def test_a_shuffle_does_not_end_a_round_whose_shoe_is_down():
    t = Scripted().honest_round().device("shoe", "shoe").do(Shuffle).bets({1: 20}).device("shoe", "shoe", ok=True)
    assert t.wait(5).card(1, "5").wait(3).card(D, "8").add(1, 20).end().alerts == []
