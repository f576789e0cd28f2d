"""A card that may have been burnt is withheld everywhere, and every other card is shown."""

import pytest

from controller.trace.lines import DealerChange
from drivers.observations import CutCard, Shuffle
from tests.judge.table import FIT_OUTS, D, Scripted

every_fit_out = pytest.mark.parametrize("fit_out", FIT_OUTS)


def withheld(table):
    return sorted({card.face for each in table.judge.recent_rounds for card in each.cards if card.maybe_burnt})


def test_a_first_card_is_withheld_until_the_next_follows_it():
    t = Scripted("bare").honest_round().bets({1: 20}).card(1, "KD", wait=0.7)
    assert (withheld(t), withheld(t.card(D, "9D"))) == (["KD"], [])


def test_or_until_a_sensor_sees_it_land():
    assert withheld(Scripted().bets({1: 20}).card(1, "KD")) == []


def test_a_stray_card_stays_withheld():
    t = Scripted("bare").honest_round().card(None, "4D").wait(5).end()
    assert withheld(t) == ["4D"]


def test_a_slow_card_to_a_round_that_may_be_over_is_withheld_until_the_sweep_proves_it_in_play():
    t = Scripted("dealer").deal({1: "K 2", 2: "K 9"}, "9").card(1, "K").take(1).card(D, "8", pulse=False).wait(5)
    t.card(D, "KD", pulse=False)
    assert withheld(t) == ["KD"]
    assert withheld(t.take(2).sweep()) == []


def test_an_alert_does_not_give_away_a_card_that_may_have_been_burnt():
    t = Scripted("bare").deal({1: "K 2"}, "9", {1: (20, 25)}).wait(5).card(1, "4D").take(1, 1, wait=8).card(D, "9")
    assert t.take(1).end().alerts == [("wager-altered", 1)]
    assert " 4 " not in t.violations[0].message


@every_fit_out
def test_cards_that_a_late_change_of_dealer_explains_are_withheld_again(fit_out):
    t = Scripted(fit_out).honest_round().bets({1: 20}).card(None, "4D 5D").do(DealerChange, "D2", 2)
    assert withheld(t) == ["4D", "5D"]


def test_but_not_cards_that_were_seen_to_land():
    t = Scripted().honest_round().bets({1: 20, 2: 20}).card(1, "K").card(2, "9").do(DealerChange, "D2", 2)
    t.card(D, "8").card(1, "Q").card(2, "7").card(D, "K").take(2).add(1, 15)
    assert (t.end().alerts, t.doubts) == ([("payout-wrong", 1, -5)], [])


@every_fit_out
def test_a_card_burnt_before_the_shuffle_button_is_pressed_starts_no_round(fit_out):
    t = Scripted(fit_out).honest_round().do(CutCard).wait(20).card(None, "4D").wait(5).do(Shuffle)
    assert t.end().alerts == []


def test_a_dealer_who_skips_a_burn_of_several_cards_loses_none_of_the_deal():
    t = Scripted(burn_cards=3).deal({1: "K Q"}, "9").card(D, "9").add(1, 15).end()
    assert (t.alerts, t.doubts) == ([("payout-wrong", 1, -5)], [])


@every_fit_out
def test_every_round_may_follow_a_burn_while_the_shuffle_button_is_down(fit_out):
    t = Scripted(fit_out, burn_cards=1).card(None, "5C").wait(5).device("button", "shuffle").honest_round().wait(9)
    t.honest_round().wait(9).bets({1: 20}).card(None, "4D").first_deal({1: "K 7"}, "9")
    assert "4D" not in repr(t.judge.view())
    assert t.card(D, "K").take(1).end().alerts == []


def test_a_round_that_is_lawful_with_or_without_a_burn_has_no_result_at_the_next_shuffle():
    t = Scripted("bare", burn_cards=1, shuffled=False).bets({1: 20, 2: 20}).card(None, "4D")
    t.first_deal({1: "K Q", 2: "9 7"}, "8").card(D, "K").take(2).add(1, 20, wait=5).do(Shuffle).wait(5)
    assert (t.alerts, t.nets, t.doubts) == ([], [], ["rounds-unclear"])
