"""Insurance and even money, beyond the one breach and near miss that each code has."""

import pytest

from drivers.observations import Swept
from tests.judge.table import D, Scripted

SPOT = {"spot": "insurance"}


def insured(dollars=10, hand="K 8", **settings):
    return Scripted(**settings).deal({1: hand}, "A").insure(1, dollars)


def test_a_box_is_verified_only_once_both_its_spots_are():
    seen = insured().card(D, "K").add(1, 20, **SPOT).take(1).end()
    pulled = insured().card(D, "K").take(1, **SPOT).take(1).end()
    assert (seen.nets[0], seen.verified[0], seen.doubts) == ({1: 0}, [1], [])
    assert (pulled.nets[0], pulled.verified[0], pulled.doubts) == ({1: 0}, [], [("payout-unseen", 1)])


def test_an_unseen_payout_of_the_wager_is_not_verified_by_the_insurance():
    t = insured(hand="K 9").card(D, "7").take(1, **SPOT).take(1).end()
    assert (t.nets[0], t.verified[0], t.doubts) == ({1: 10}, [], [("payout-unseen", 1)])


@pytest.mark.parametrize(("second", "words"), [("", "insured for $15."), ("9", "raised its insurance to $15.")])
def test_too_much_insurance_is_told_against_half_the_wager(second, words):
    t = insured().insure(1, 5) if second else insured(15)
    t.card(D, "9").take(1, **SPOT).take(1).end()
    assert t.alerts == [("insurance-wager", 1)]
    assert t.violations[0].message.startswith(f"Box 1 {words} Half its wager is $10.")


def test_a_fault_in_the_insurance_does_not_excuse_the_wagers_payout():
    t = insured(15, "K 9").card(D, "7").take(1, **SPOT).add(1, 25).end()
    assert t.alerts == [("insurance-wager", 1), ("payout-wrong", 1, 5)]


def test_when_both_spots_of_a_box_are_mispaid_the_second_is_left_in_doubt():
    t = insured(hand="A K").card(D, "K").add(1, 10, **SPOT).add(1, 30).end()
    assert (t.alerts, t.doubts) == ([("payout-wrong", 1, -10)], [("chips-added", 1)])


@pytest.mark.parametrize(("drawn", "alerts"), [(False, []), (True, [("wager-altered", 1)])])
def test_insurance_may_be_taken_back_until_a_box_draws(drawn, alerts):
    t = insured(hand="K 2")
    t.card(1, "6").wait(2).take(1, wait=6, **SPOT) if drawn else t.take(1, wait=6, **SPOT).card(1, "6")
    assert t.card(D, "9").take(1).end().alerts == alerts


def test_insurance_that_is_changed_for_other_chips_stands():
    t = insured(hand="K 2").card(1, "6").wait(2).take(1, wait=0, **SPOT).add(1, 5, 5, wait=6, **SPOT)
    assert t.card(D, "9").take(1, **SPOT).take(1).end().alerts == []


def test_a_flagged_chip_is_caught_in_insurance():
    t = Scripted().deal({1: "K 8"}, "A")
    t.flags[t.chip(1, 10, "insurance")] = "stolen"
    assert t.wait(5).card(D, "9").take(1, **SPOT).take(1).end().alerts == [("chip-flagged", 1)]
    assert "insurance spot" in t.violations[0].message


def test_losing_insurance_that_is_left_out_names_its_box_when_it_is_the_only_one():
    assert insured().card(D, "5 4").wait(2).take(1, **SPOT).take(1).end().alerts == [("insurance-collected-late", 1)]


def test_with_no_third_card_it_need_only_be_gone_by_the_sweep():
    assert insured().card(D, "9").take(1, wait=6).take(1, **SPOT).end().alerts == []
    assert insured().card(D, "9").take(1).end().alerts == [("loser-not-collected", 1, 10)]


def test_an_insurance_spot_that_is_not_read_leaves_the_box_without_a_result():
    t = (
        Scripted()
        .deal({1: "K 8"}, "A")
        .device("antenna", "1.insurance")
        .wait(2)
        .device("antenna", "1.insurance", ok=True)
    )
    t.wait(3).card(D, "9").take(1).end()
    assert (t.nets[0], t.doubts) == ({}, ["sensor-lost", ("spot-unread", 1)])


def test_the_last_rounds_insurance_is_forgotten_once_it_goes_during_the_deal():
    t = Scripted().bets({1: 20}).add(1, 30, wait=4, **SPOT).card(1, "K").take(1, wait=2, **SPOT).card(D, "A")
    assert t.card(1, "7").wait(3).card(D, "7").take(1).end().nets[0] == {1: -20}


def test_one_of_several_bettors_may_insure_alone_where_insurance_is_exactly_half():
    t = Scripted(rules="british-house", bettors_per_box=2).deal({1: "A K"}, "A", {1: (20, 20)}).insure(1, 10)
    assert t.card(D, "9").take(1, **SPOT).add(1, 60).end().alerts == []


@pytest.mark.parametrize(
    ("up", "paid", "alert", "section"),
    [
        ("A", 25, ("payout-wrong", 1, 5), "24(4)"),
        ("K", 20, ("blackjack-paid-early", 1), "24(2), 24(3)"),
        ("K", 25, ("blackjack-paid-early", 1), "24(2), 24(3)"),
    ],
)
def test_even_money_is_one_to_one_and_only_against_an_ace(up, paid, alert, section):
    t = Scripted().deal({1: "A K"}, up).add(1, paid, wait=5).card(D, "9").end()
    assert (t.alerts, t.violations[0].section) == ([alert], section)


def test_even_money_is_too_late_after_the_second_card():
    t = Scripted().deal({1: "A K"}, "A").card(D, "9").wait(4).add(1, 20)
    assert t.end().alerts == [("payout-wrong", 1, -10)]


def test_a_player_who_takes_insurance_back_may_have_even_money():
    t = insured(hand="A K").take(1, wait=6, **SPOT).add(1, 20, wait=4)
    assert t.end().alerts == []


def test_some_of_several_bettors_may_take_even_money():
    t = Scripted(bettors_per_box=2).deal({1: "A K"}, "A", {1: (20, 20)}).add(1, 20, wait=5).card(D, "9").add(1, 30)
    assert (t.end().alerts, t.doubts) == ([], [("several-bettors", 1)])


def test_a_blackjack_that_vanishes_against_an_ace_may_have_had_even_money_or_three_to_two():
    t = Scripted().deal({1: "A K"}, "A").card(D, "9", wait=0.2).take(1).end()
    assert (t.alerts, t.nets[0], t.verified[0]) == ([], {}, [])


def test_an_unseen_collection_of_insurance_is_not_verified_by_the_wager():
    t = insured(hand="K 9").card(D, "7").add(1, 20)
    t.silent.add("1.insurance")
    t.take(1, **SPOT).do(Swept).wait(5)
    assert (t.verified, t.doubts) == ([[]], [("collection-unseen", 1)])


def test_several_bettors_may_each_take_their_insurance_winnings_unseen():
    t = Scripted(bettors_per_box=2).deal({1: "K 8"}, "A", {1: (20, 20)}).insure(1, 20).card(D, "K")
    assert t.add(1, 20, **SPOT).take(1).end().alerts == []
