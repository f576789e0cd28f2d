"""Odd but lawful things that people do, each close to an accusation."""

import pytest

from controller.trace.lines import Gap
from drivers.observations import RANKS, CutCard, Shuffle, Swept
from tests.judge.table import FIT_OUTS, D, Scripted


def test_a_player_takes_part_of_a_payout_that_was_seen():
    t = Scripted().deal({1: "K K"}, "K").card(D, "8").add(1, 15, 5).take(1, 1, wait=4).end()
    assert (t.alerts, t.verified[0]) == ([], [1])


def test_a_player_takes_part_of_a_tied_stake():
    assert Scripted().deal({1: "K 8"}, "K", {1: (10, 10)}).card(D, "8").wait(2).take(1, 1, wait=4).end().alerts == []


def test_a_payout_is_changed_for_larger_chips():
    t = Scripted().deal({1: "K K"}, "K", {1: (25, 25)}).card(D, "8").wait(2).take(1, wait=0).add(1, 100).end()
    assert (t.alerts, t.verified[0]) == ([], [1])


def test_one_of_several_bettors_takes_their_winnings_unseen():
    t = Scripted(bettors_per_box=2).deal({1: "K K"}, "K", {1: (10, 20)}).card(D, "8").add(1, 20).end()
    assert (t.alerts, t.doubts) == ([], [("payout-unseen", 1)])


@pytest.mark.parametrize(("wait", "alerts"), [(0, 1), (5, 0)])
def test_with_no_sweep_chips_on_a_tie_are_the_dealers_only_if_they_come_at_once(wait, alerts):
    t = Scripted("bare").deal({1: "K 8"}, "9").card(D, "9", wait=0.3).wait(wait).add(1, 20)
    assert len(t.end().alerts) == alerts


def test_a_lost_sweep_does_not_turn_the_next_bet_into_a_payout():
    t = Scripted().deal({1: "K 8"}, "9").card(D, "9").wait(6).add(1, 20, wait=5).first_deal({1: "K 7"}, "9")
    t.card(D, "9").take(1).end()
    assert (t.alerts, t.nets[:2], t.doubts) == ([], [{1: 0}, {1: -40}], [("chips-added", 1)])


def test_a_sweep_from_a_failed_sensor_is_ignored():
    t = Scripted().device("sweep", "sweep").deal({1: "K 7"}, "K").card(D, "8").do(Swept).wait(3).take(1)
    assert t.device("sweep", "sweep", ok=True).end().alerts == []


def test_without_the_shuffle_button_no_shuffle_is_missed():
    t = Scripted().device("button", "shuffle").do(CutCard).do(Shuffle)
    assert t.deal({1: "2S 2S", 2: "2S 2S"}, "K").card(1, "2S 2S 2S").card(D, "K").take(1).take(2).end().alerts == []


def test_chips_below_the_minimum_may_be_passed_over():
    t = Scripted().bets({1: 20, 2: 5}).first_deal({1: "K 7"}, "K").card(D, "8").take(1)
    assert t.end().alerts == []


@pytest.mark.parametrize("fit_out", FIT_OUTS)
def test_a_late_wager_may_be_refused(fit_out):
    t = Scripted(fit_out).bets({1: 20, 3: 20}).card(1, "K", wait=1.4).add(2, 20, wait=0).card(3, "K", wait=0.7)
    t.card(D, "K", wait=0.7).card(1, "7", wait=0.7).card(3, "6").wait(3).card(D, "8").take(3).take(1)
    assert t.end().alerts == []


def test_the_last_rounds_insurance_is_not_this_rounds():
    t = Scripted().bets({1: 20}).add(1, 30, spot="insurance", wait=4).first_deal({1: "K 7"}, "A").card(D, "7")
    assert (t.take(1).end().alerts, t.nets[0]) == ([], {})


def test_five_cards_in_order_are_chance():
    t = Scripted().bets({1: 20, 2: 20})
    for seat, rank in zip((1, 2, D, 1, 2), RANKS, strict=False):
        t.card(seat, rank + "S")
    assert t.warnings == []


def test_a_wager_that_is_put_back_shows_as_corrected():
    t = Scripted().deal({1: "K 6"}, "K", {1: (10, 10)}).take(1, 1, wait=6).add(1, 5, wait=5)
    assert (t.alerts, t.corrections) == ([("wager-altered", 1)], [])
    assert t.add(1, 5, wait=5).corrections == [("wager-altered", 1)]


def test_a_flagged_chip_is_caught_in_a_double():
    t = Scripted().deal({1: "6 5"}, "K")
    t.flags[t.chip(1, 20)] = "stolen"
    assert t.wait(4).card(1, "2").card(D, "8").take(1).end().alerts == [("chip-flagged", 1)]


def test_a_blackjack_that_loses_its_wager_was_not_paid_early():
    assert Scripted().deal({1: "A K"}, "K").take(1, wait=6).card(D, "9").end().alerts == [("wager-altered", 1)]


def test_a_fault_on_one_box_does_not_hide_a_mispay_on_another():
    t = Scripted().deal({1: "K A", 2: "K K", 3: "K 5"}, "K").card(3, "6 K").take(3).card(D, "8").add(2, 25).add(1, 30)
    assert t.end().alerts == [("draw-not-allowed", 3), ("payout-wrong", 2, 5)]


def test_a_late_wager_excuses_how_its_round_is_settled():
    t = Scripted().bets({1: 20}).card(1, "K", wait=4).add(2, 20, wait=0.5).card(2, "K").card(D, "K").card(1, "8")
    assert t.card(2, "8").wait(3).card(D, "K").end().alerts == [("wager-late", 2)]


def test_a_split_loser_that_is_paid_after_its_bust_was_collected():
    t = Scripted().deal({1: "8 8"}, "K").add(1, 20).card(1, "7 K").take(1, 1, wait=4).card(1, "9").card(D, "9")
    assert t.wait(3).add(1, 20).end().alerts == [("payout-wrong", 1, 40)]


def test_one_of_two_winning_split_hands_left_unpaid():
    t = Scripted().deal({1: "9 9"}, "K").add(1, 20).card(1, "K K").card(D, "8").add(1, 20, wait=4)
    assert t.end().alerts == [("payout-wrong", 1, -20)]


def test_a_proved_breach_is_alerted_even_if_play_stops():
    assert Scripted().deal({1: "K 2"}, "K").add(1, 20, wait=36).alerts == [("wager-altered", 1)]


@pytest.mark.parametrize("fit_out", FIT_OUTS)
def test_a_split_that_one_read_caught_before_its_first_hand_bust(fit_out):
    t = Scripted(fit_out).deal({1: "8 8"}, "K").add(1, 20, wait=0).card(1, "6 K", wait=0.6).take(1, 1, wait=3)
    assert t.card(1, "J").card(D, "7").add(1, 20).end().alerts == []


@pytest.mark.parametrize(("second", "paid", "net"), [("7", 0, 10), ("K", 20, 0)])
def test_insurance_placed_just_before_the_second_card_counts(second, paid, net):
    t = Scripted().deal({1: "K 9"}, "A").add(1, 10, spot="insurance", wait=2.3).card(D, second, wait=0.3)
    t.add(1, paid, spot="insurance").take(1) if paid else t.take(1, spot="insurance").add(1, 20)
    assert (t.end().alerts, t.nets[0]) == ([], {1: net})


def test_playing_out_of_turn_does_not_excuse_the_boxs_payout():
    t = Scripted().deal({1: "K 4", 2: "K 4"}, "8").card(2, "3").card(1, "5").card(D, "K").take(2).add(1, 120)
    assert t.end().alerts == [("play-order", 1), ("payout-wrong", 1, 100)]


def test_a_box_whose_settlement_is_excused_is_said_to_be_unchecked():
    t = Scripted().deal({1: "K 5", 2: "K 7"}, "K").card(1, "6 K").take(1).card(D, "8").take(2).end()
    assert (t.doubts, t.nets[0]) == ([("box-after-breach", 1)], {2: -20})


def test_a_winner_may_leave_only_the_original_wager_of_a_double():
    t = Scripted().deal({1: "6 5"}, "K").add(1, 20, wait=4).card(1, "9").card(D, "8").wait(2)
    assert t.take(1, wait=0).add(1, 20, wait=4).end().alerts == []


def test_half_of_a_losing_double_left_out_is_not_a_players_leftover():
    t = Scripted().deal({1: "6 5"}, "K").add(1, 20, wait=4).card(1, "2").card(D, "8").take(1, 1, wait=4)
    assert t.end().alerts == [("loser-not-collected", 1, 20)]


def test_two_blackjacks_paid_are_cited_as_a_tie():
    t = Scripted().deal({1: "A K"}, "K").card(D, "A").add(1, 30).end()
    assert (t.alerts, t.violations[0].section) == ([("payout-wrong", 1, 30)], "14(2)(e)")


def test_a_chip_that_is_flagged_while_it_stands_is_caught():
    t = Scripted().deal({1: "K 7"}, "K").wait(3)
    t.flags[next(iter(t.spots["1.bet"]))] = "stolen"
    assert t.wait(3).card(D, "8").take(1).end().alerts == [("chip-flagged", 1)]


def test_a_flagged_chip_swapped_into_a_live_wager_is_caught():
    t = Scripted().deal({1: "K 7"}, "K").take(1, wait=0)
    t.flags[t.chip(1, 20)] = "stolen"
    assert t.wait(5).card(D, "8").take(1).end().alerts == [("chip-flagged", 1)]


def test_a_gap_does_not_start_counting_a_continuous_shuffler():
    t = Scripted(continuous_shuffler=True)
    t.do(Gap, t.t - 1).deal({1: "2S 2S", 2: "2S 2S"}, "K").card(1, "2S 2S 2S").card(D, "K").take(2).take(1)
    assert t.end().alerts == []


def test_burnt_cards_in_order_raise_no_warning_that_would_betray_them():
    assert Scripted(burn_cards=7).card(None, "AS 2S 3S 4S 5S 6S 7S").warnings == []


def test_a_run_does_not_go_on_from_a_king_to_just_any_card():
    t = Scripted().bets({1: 20, 2: 20, 3: 20})
    for seat, face in zip((1, 2, 3, D, 1, 2, 3), ["TS", "JS", "QS", "KS", "5H", "6H", "7H"], strict=True):
        t.card(seat, face)
    assert t.warnings == []


def test_insurance_on_a_spot_that_was_seldom_read_is_this_rounds():
    t = Scripted().bets({1: 20})
    t.silent.add("1.insurance")
    t.first_deal({1: "K 7"}, "A").silent.clear()
    t.insure(1, 15).card(D, "7").take(1, spot="insurance").take(1)
    assert t.end().alerts == [("insurance-wager", 1)]
