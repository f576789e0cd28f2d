"""A supervisor enters a card, and its round is judged again."""

import pytest

from controller.judge import search
from controller.judge.findings import RoundResult, Violation
from controller.trace.lines import CardEntered, Gap, VoidRound
from drivers.observations import Card
from tests.judge.shifts import judged, simulated, with_mishaps
from tests.judge.table import FIT_OUTS, D, Scripted


def enter(table, read, face):
    return table.do(CardEntered, next(line.t for line in table.lines if type(line) is Card and line.card == read), face)


@pytest.mark.parametrize(
    ("fit_out", "face", "alerts", "net"),
    [*((each, "9C", [], 20) for each in FIT_OUTS), ("full", "7C", [("payout-wrong", 1, 40)], -20)],
)
def test_an_entered_card_has_its_round_judged_again(fit_out, face, alerts, net):
    t = Scripted(fit_out).deal({1: "K ?", 2: "K 7"}, "K").card(D, "8").take(2).add(1, 20).end()
    enter(t, None, face)
    assert (t.alerts, t.nets[-1]) == (alerts, {1: net, 2: -20})


def test_an_alert_that_rested_on_a_misread_card_is_withdrawn():
    t = Scripted().deal({1: "K 9"}, "K").card(D, "7D 4").take(1)
    assert t.alerts == ["dealer-overdraw"]
    enter(t, "7D", "6D").end()
    assert (t.alerts, t.corrections, t.nets[0]) == (["dealer-overdraw"], [("dealer-overdraw", None)], {1: -20})


def test_an_entry_for_no_card_changes_nothing():
    assert Scripted().honest_round().do(CardEntered, 1.5, "6D").doubts == ["entry-unmatched"]


def test_a_round_that_an_entry_makes_lawful_is_checked_to_its_end():
    t = enter(Scripted("dealer").deal({1: "K 9"}, "K").card(D, "7D 4"), "7D", "4D").add(1, 15).end()
    assert (t.alerts, t.corrections) == (["dealer-overdraw", ("payout-wrong", 1, -5)], [("dealer-overdraw", None)])


@pytest.mark.parametrize("fit_out", ["full", "dealer"])
@pytest.mark.parametrize("swept", [False, True])
def test_an_entry_that_leaves_the_breach_neither_withdraws_nor_repeats_its_alert(fit_out, swept):
    t = Scripted(fit_out).deal({1: "K 9"}, "K").card(D, "7D 4").add(1, 20)
    enter(t.end() if swept else t, "7D", "8D").end()
    assert (t.alerts, t.corrections) == (["dealer-overdraw"], [])
    assert fit_out == "dealer" or t.nets.count({1: 20}) == 1 + swept


def test_nor_does_it_raise_a_misdeal_again():
    t = Scripted().bets({1: 20}).card(D, "KD").card(1, "9 8")
    assert (enter(t, "KD", "QD").end().alerts, t.corrections) == (["deal-order"], [])


def test_an_entry_does_not_bring_a_voided_round_back():
    t = enter(Scripted().deal({1: "K ?"}, "K").do(VoidRound), None, "9C").card(D, "8").add(1, 5).end()
    assert (t.alerts, t.doubts) == ([], ["unread-card", "round-void", "entry-unmatched"])


def test_an_entry_allows_for_a_bust_that_is_collected_late():
    t = Scripted("dealer").deal({1: "K 6", 2: "K K"}, "K").card(1, "?").wait(8).card(D, "9").add(2, 20).take(1).end()
    assert (enter(t, None, "QC").alerts, t.nets[-1]) == ([], {1: -20, 2: 20})


def test_an_earlier_round_is_judged_again_without_the_chips_of_the_next():
    t = Scripted().deal({1: "K ?"}, "K").card(D, "8").wait(2).take(1).sweep().deal({1: "K 7"}, "K", {1: 40})
    enter(t.card(D, "8").take(1).sweep().wait(5), None, "9C")
    again = [each for each in t.findings if type(each) is RoundResult][-1]
    assert (t.alerts, again.net, again.verified) == ([], {1: 2000}, [])


def test_a_blackjack_paid_before_the_dealers_unread_card_does_not_rest_on_it():
    t = (
        Scripted()
        .deal({1: "A K", 2: "K 6", 3: "K K"}, "9")
        .add(1, 30)
        .card(2, "K")
        .take(2)
        .card(D, "?")
        .add(3, 20)
        .end()
    )
    assert (t.nets[0], t.doubts) == ({1: 30, 2: -20}, ["unread-card", ("rests-on-unread-card", 3)])


def test_but_one_that_was_paid_on_an_unread_up_card_does():
    assert Scripted().deal({1: "A K"}, "?").add(1, 30).end().nets[0] == {}


def test_an_entry_does_not_lift_the_doubt_of_a_gap():
    t = Scripted().deal({1: "K ?"}, "K")
    enter(t.do(Gap, t.t).wait(4), None, "2C").card(D, "8").add(1, 20).end()
    assert (t.alerts, t.nets) == ([], [])


def test_a_round_given_up_for_its_unread_cards_is_judged_once_they_are_entered(monkeypatch):
    monkeypatch.setattr(search, "MOST_READINGS", 50)
    t = Scripted().deal({1: "? ?"}, "K").card(D, "8").add(1, 20).sweep()
    assert "too-many-readings" in t.doubts
    for drawn in (t.card_times[0], t.card_times[2]):
        t.do(CardEntered, drawn, "KC")
    assert t.nets[-1] == {1: 20}


@pytest.mark.parametrize(("seed", "players"), [(575, 1), (536, 2)])
def test_cards_that_rival_rounds_divided_wrongly_prove_nothing_and_are_stated_once(seed, players):
    _, table, lines = simulated(30, "bare", seed=seed, players=players, rules="qld-schedule-2d")
    lines = list(with_mishaps(lines, seed))
    found, entered = judged(table, lines), {line.t for line in lines if type(line) is CardEntered}
    stated = [each.round_start for each in found if type(each) is RoundResult and each.t not in entered]
    assert ([each for each in found if type(each) is Violation], len(stated)) == ([], len(set(stated)))
