"""Where the reader is told to look."""

import pytest

from controller.judge.attention import DECISIVE, IDLE, ORDINARY, WATCHED
from tests.judge.table import D, Scripted


def above_idle(table):
    return {spot: weight for spot, weight in table.judge.attention().items() if weight > IDLE}


def most_wanted(table):
    weights = table.judge.attention()
    return {spot for spot, weight in weights.items() if weight == max(weights.values())}


def test_the_reader_looks_at_the_bets_as_the_deal_starts():
    assert most_wanted(Scripted().bets({1: 20})) == {f"{box}.bet" for box in range(1, 8)}


def test_the_reader_looks_at_losing_insurance_after_the_second_card():
    t = Scripted().deal({1: "K 8", 2: "K 8"}, "A").insure(2, 10).card(D, "4").wait(2)
    assert most_wanted(t) == {"2.insurance"}


def test_the_reader_looks_at_the_next_winner():
    t = Scripted().deal({1: "K K", 3: "K 7", 5: "K 9", 6: "K 6"}, "K").card(D, "8").wait(2)
    assert most_wanted(t) == {"5.bet"}
    assert most_wanted(t.take(6).add(5, 20, wait=4)) == {"1.bet"}


def test_and_goes_on_with_them_through_the_deal():
    t = Scripted().bets({1: 20, 2: 20}).card(1, "K", wait=3).card(2, "K", wait=3)
    assert above_idle(t) == {f"{box}.bet": WATCHED for box in range(1, 8)}


def test_in_play_it_watches_the_live_boxes_and_most_the_one_that_is_drawing():
    t = Scripted().deal({1: "K 6", 3: "2 3", 5: "K 9"}, "9").card(1, "K").take(1, wait=3).card(3, "4", wait=3)
    assert above_idle(t) == {"3.bet": WATCHED, "5.bet": ORDINARY}


def test_against_an_ace_it_watches_the_insurance_of_dealt_boxes():
    t = Scripted().deal({1: "K 8", 2: "K 8"}, "A").insure(2, 10).wait(3)
    assert above_idle(t) == dict.fromkeys(["1.bet", "2.bet", "1.insurance", "2.insurance"], ORDINARY)


@pytest.mark.parametrize(("first", "expected"), [(1, (3, 5, 7)), (7, (5, 3, 1))])
def test_it_follows_a_dealer_who_settles_from_either_end(first, expected):
    t = Scripted().deal(dict.fromkeys([1, 3, 5, 7], "K Q"), "9").card(D, "9").add(first, 20, wait=5)
    assert above_idle(t) == {
        f"{box}.bet": weight for box, weight in zip(expected, (DECISIVE, WATCHED, 2 * IDLE), strict=True)
    }


def test_a_tie_is_watched_in_its_turn_but_a_winner_comes_first():
    t = Scripted().deal({1: "K Q", 3: "K 8"}, "9").card(D, "9", wait=3)
    assert above_idle(t) == {"3.bet": WATCHED, "1.bet": DECISIVE}


def test_a_blackjack_paid_at_once_does_not_show_where_the_dealer_starts():
    t = Scripted().deal({1: "A K", 3: "K 2", 5: "K 9"}, "9").add(1, 30).card(3, "8").card(D, "9", wait=3)
    assert most_wanted(t) == {"5.bet"}


def test_a_box_that_the_dealer_has_passed_is_only_glanced_at():
    t = Scripted().deal(dict.fromkeys([1, 3, 5, 7], "K Q"), "9").card(D, "9").add(7, 20).add(3, 20, wait=5)
    assert above_idle(t) == {"1.bet": DECISIVE, "5.bet": 2 * IDLE}


@pytest.mark.parametrize(("spot", "hurried"), [("1.bet", True), ("1.insurance", True), ("4.bet", False)])
def test_a_stack_that_matters_is_read_again_once_that_could_prove_it_held(spot, hurried):
    t = Scripted().deal({1: "K 8"}, "9").wait(2)
    t.chip(int(spot[0]), 5, spot[2:])
    while not t.judge.felt.spots[spot].stack.first > t.t - 0.1:
        t.wait(0.01)
    t.silent.add(spot)
    assert [t.wait(pause).judge.attention()[spot] == DECISIVE for pause in (1, 2.5, 2)] == [False, hurried, False]


def test_a_spot_is_hurried_while_a_verdict_waits_on_it():
    t = Scripted().deal({1: "6 5"}, "9").wait(2)
    t.silent.add("1.bet")
    assert t.card(1, "4").judge.attention()["1.bet"] == DECISIVE
