"""A card that may have been burnt is withheld everywhere, and every other card is shown."""

import pytest

from controller.trace.lines import DealerChange, Gap, VoidRound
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


def with_the_button_down(fit_out, burns, rules="qld-schedule-2"):
    return Scripted(fit_out, rules, burn_cards=burns).card(None, "5C " * burns).device("button", "shuffle")


@pytest.mark.parametrize("burns", [1, 2])
def test_with_the_button_down_a_plain_deal_is_still_a_deal(burns):
    t = with_the_button_down("bare", burns)
    for _ in range(3):
        t.deal({1: "K 9"}, "5").card(D, "4 3 5").add(1, 15).sweep()
    assert t.end().alerts == [("payout-wrong", 1, -5)] * 3


def test_and_where_a_burn_is_as_long_as_a_deal_every_round_still_gets_its_word():
    t = with_the_button_down("bare", 3)
    for rounds in range(6):
        t.deal({1: "K 9"}, "5").card(D, "4 3 5").add(1, 20).sweep()
        assert len(t.nets) + len(t.doubts) - 1 >= rounds - 1
    assert t.alerts == []


def test_one_burn_does_not_cost_the_rounds_after_it():
    t = with_the_button_down("bare", 1).honest_round().wait(10).bets({1: 20}).card(None, "8D").wait(5)
    for _ in range(8):
        t.first_deal({1: "6 4"}, "Q").wait(4).card(1, "9").card(D, "Q").take(1).sweep().bets({1: 20})
    assert (t.alerts, t.nets.count({1: -20}) >= 6) == ([], True)


def test_a_burn_that_runs_into_its_deal_is_tried_before_a_later_card_is_taken_for_a_start():
    t = with_the_button_down("dealer", 3).honest_round().wait(12).bets({1: 20}).card(None, "8D 5D 5D")
    assert t.first_deal({1: "2 9"}, "9").wait(4).card(1, "Q").card(D, "5 2 8").add(1, 20).end().alerts == []


def test_a_round_after_a_burn_of_the_usual_size_can_accuse():
    t = with_the_button_down("dealer", 2, "british-house").honest_round().device("button", "shuffle")
    t.bets({1: 20}).wait(12).card(None, "KD KD").wait(5).first_deal({1: "K 9"}, "8").card(D, "Q").add(1, 15).sweep()
    assert t.alerts == [("payout-wrong", 1, -5)]


@every_fit_out
@pytest.mark.parametrize("dead", [(), ("7.bet",)])
@pytest.mark.parametrize("cleared", [True, False])
def test_bets_may_change_after_an_unannounced_burn_whatever_antenna_is_dead(fit_out, dead, cleared):
    t = Scripted(fit_out).device("antenna", *dead).honest_round()
    assert (t.bets({}) if cleared else t).wait(10).card(None, "4D 5D").honest_round().end().alerts == []


def test_a_round_recognised_during_a_restart_does_not_rule_out_a_shuffle_in_it():
    t = Scripted("bare", burn_cards=2, shuffled=False).card(None, "5C 5C").honest_round()
    t.t += 30
    shown = repr(t.do(Gap, t.t - 30).bets({1: 20, 2: 20}).card(None, "3D 4D").wait(5).judge.view())
    assert ("3D" in shown, "4D" in shown) == (False, False)


@pytest.mark.parametrize("fit_out", ["full", "dealer"])
@pytest.mark.parametrize(("cut", "alert"), [(True, "shuffle-missed"), (False, "extra-card")])
def test_a_stray_card_is_never_named_as_a_surplus_and_is_none_if_a_shuffle_was_due(fit_out, cut, alert):
    t = Scripted(fit_out, burn_cards=1).card(None, "5C")
    for _ in range(3):
        t.deal({1: "4D 4D"}, "K").card(D, "9").take(1).sweep()
    (t.do(CutCard) if cut else t).wait(30).bets({}).card(None, "4D").wait(5).honest_round()
    assert (t.alerts, "diamonds" in t.violations[0].message) == ([alert], False)


def test_a_burn_is_withheld_when_it_comes_after_a_round_that_was_given_up():
    t = with_the_button_down("bare", 1).deal({1: "K 7"}, "K").do(VoidRound).wait(12).bets({1: 20}).card(None, "4D")
    assert "4D" not in repr(t.first_deal({1: "6 9"}, "9").judge.view())
