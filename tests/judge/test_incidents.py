"""Incidents reported from real casinos, restaged."""

import pytest

from controller.trace.lines import VoidRound
from drivers.observations import RANKS
from tests.judge.table import FIT_OUTS, D, Scripted


def test_a_dealer_who_overpays_winners_and_leaves_losers_is_alerted_every_time():
    t = Scripted(continuous_shuffler=True)
    for _ in range(3):
        t.deal({1: "K K", 2: "K 7"}, "K").card(D, "8").add(1, 25).sweep()
    assert t.end().alerts == [("payout-wrong", 1, 5), ("loser-not-collected", 2, 20)] * 3


@pytest.mark.parametrize("fit_out", FIT_OUTS)
def test_a_100_chip_hidden_in_a_payout_of_5s(fit_out):
    t = Scripted(fit_out).deal({1: "K K"}, "K").card(D, "8").add(1, 5, 5, 100, 5)
    assert t.end().alerts == [("payout-wrong", 1, 95)]


def test_one_of_two_tied_split_hands_is_paid_and_given_back():
    t = Scripted().deal({1: "9 9"}, "K").add(1, 20).card(1, "K K").card(D, "9").add(1, 20, wait=8).take(1, 1).end()
    assert (t.alerts, t.corrections, t.nets[0]) == ([("payout-wrong", 1, 20)], [("payout-wrong", 1)], {1: 0})


@pytest.mark.parametrize("fit_out", FIT_OUTS)
def test_a_short_payout_made_good_after_the_sweep_is_corrected(fit_out):
    t = Scripted(fit_out).deal({1: "K K"}, "K").card(D, "8").add(1, 15).sweep().wait(10).add(1, 5).end()
    assert (t.alerts, t.corrections) == ([("payout-wrong", 1, -5)], [("payout-wrong", 1)])


def test_an_overpayment_that_the_player_takes_away_is_not_corrected():
    t = Scripted().deal({1: "K 8"}, "K").card(D, "8").add(1, 20).sweep().take(1, 1, wait=4).end()
    assert (t.alerts, t.corrections) == ([("payout-wrong", 1, 20)], [])


@pytest.mark.parametrize("fit_out", FIT_OUTS)
def test_a_player_adds_chips_on_good_cards_and_removes_them_on_bad(fit_out):
    t = Scripted(fit_out).deal({1: "K 9"}, "8").add(1, 5, wait=5).card(D, "K").add(1, 25).sweep()
    t.deal({1: "K 6"}, "K", {1: (20, 25)}).take(1, 1, wait=5).card(D, "K").take(1)
    assert t.end().alerts == [("wager-altered", 1)] * 2


@pytest.mark.parametrize("fit_out", ["full", "dealer"])
def test_a_dealer_on_17_draws_an_8_and_sets_it_aside(fit_out):
    t = Scripted(fit_out).deal({1: "K 8", 2: "K 6"}, "3").card(D, "2 2 Q 8")
    assert [card.set_aside for card in t.judge.view().dealer.cards] == [False] * 4 + [True]
    t.take(2).add(1, 20).end()
    assert (t.alerts, t.nets[0]) == (["dealer-overdraw"], {1: 20, 2: -20})
    assert "On that total box 1 wins $20, box 2 loses $20." in t.violations[0].message


@pytest.mark.parametrize("voided", [False, True])
def test_a_card_goes_to_a_box_with_no_bet_and_the_floor_moves_every_card_along(voided):
    t = Scripted().bets({1: 20, 3: 20}).first_deal({1: "K 9", 2: "5 7", 3: "8 8"}, "6").wait(20)
    (t.do(VoidRound) if voided else t.card(D, "K 4").take(1).take(3)).end()
    assert t.alerts == [("deal-order", 2)]


@pytest.mark.parametrize("fit_out", ["full", "dealer"])
def test_a_dealer_skips_their_own_first_card(fit_out):
    t = Scripted(fit_out).bets({1: 20, 2: 20}).card(1, "K").card(2, "9").card(1, "7").card(2, "8").card(D, "K")
    assert [each.code for each in t.wait(5).card(D, "9").take(2).take(1).end().violations] == ["deal-order"]


@pytest.mark.parametrize("order", [[rank + "S" for rank in RANKS], ["4H", "3H", "2H", "AH", "AC", "2C", "3C"]])
def test_unshuffled_decks_show_in_the_first_round(order):
    t = Scripted().bets({1: 20, 2: 20, 3: 20})
    for seat, face in zip((1, 2, 3, D, 1, 2, 3), order, strict=False):
        t.card(seat, face)
    assert (t.warnings, t.alerts) == (["unshuffled"], [])


def test_a_ten_from_another_set_of_cards_shows_once_it_is_proved():
    t = Scripted()
    for _ in range(6):
        t.deal({1: "TH 7"}, "9").card(D, "K").take(1).sweep()
    assert t.alerts == []
    assert t.deal({1: "TH 8"}, "J").card(D, "Q").take(1).end().alerts == ["extra-card"]
    assert "the 10 of hearts" in t.violations[0].message


def test_a_surplus_that_is_burnt_is_not_named():
    t = Scripted(burn_cards=7).card(None, "TH " * 7)
    assert t.alerts == ["extra-card"]
    assert "hearts" not in t.violations[0].message
