"""After a restart or a failed device, the judge must not mistake where a round starts."""

import pytest

from controller.judge.judge import Judge
from controller.rules.catalogue import SHIPPED, load_rule_set
from controller.trace.lines import Gap, VoidRound
from drivers.observations import CutCard, Landed, Shuffle
from tests.judge.table import FIT_OUTS, D, Scripted

every_fit_out = pytest.mark.parametrize("fit_out", FIT_OUTS)


def restart(t, seconds):
    t.t += seconds
    return t.do(Gap, t.t - seconds)


def burning(fit_out, cards=1):
    return Scripted(fit_out, burn_cards=cards).card(None, "5C " * cards).wait(5).honest_round()


UNSEEN_SHUFFLES = {
    "button down": lambda t: t.device("button", "shuffle").wait(12),
    "button back": lambda t: t.device("button", "shuffle").wait(12).device("button", "shuffle", ok=True),
    "restart": lambda t: restart(t, 30),
}


@every_fit_out
@pytest.mark.parametrize("pause", [0, 2, 8])
@pytest.mark.parametrize("burns", [1, 2])
@pytest.mark.parametrize("unseen", UNSEEN_SHUFFLES)
def test_the_burn_after_an_unseen_shuffle_is_neither_a_deal_nor_shown(fit_out, unseen, burns, pause):
    t = UNSEEN_SHUFFLES[unseen](burning(fit_out, burns)).bets({1: 20, 2: 20}).card(None, "4D " * burns).wait(pause)
    for seat, face in [(1, "K"), (2, "9"), (D, "8"), (1, "Q"), (2, "7")]:
        assert "4D" not in repr(t.card(seat, face, wait=0.7).judge.view())
    assert t.wait(3).card(D, "K").take(2).add(1, 20).end().alerts == []
    assert t.nets[1:] in ([], [{1: 20, 2: -20}])


@every_fit_out
def test_a_shuffle_that_nobody_signals_is_one_alert(fit_out):
    t = burning(fit_out).do(CutCard).wait(12).bets({1: 20}).card(None, "4D").first_deal({1: "K 7"}, "K")
    assert t.card(D, "8").take(1).end().alerts == ["shuffle-missed"]


def test_box_sensors_tell_any_number_of_burnt_cards_from_a_deal():
    t = Scripted().honest_round().bets({1: 20}).card(None, "4D 4D 4D").first_deal({1: "K 7"}, "K")
    assert (t.card(D, "8").take(1).end().alerts, t.doubts, t.nets[1]) == ([], ["stray-card"], {1: -20})


@pytest.mark.parametrize("then", [lambda t: t, lambda t: t.do(Shuffle)], ids=["a deal", "a shuffle"])
def test_a_card_burnt_over_an_empty_layout_is_not_the_last_rounds(then):
    t = Scripted("bare").deal({1: "K Q"}, "5").card(D, "4 3 6").wait(2).take(1, wait=12).card(None, "4D").wait(8)
    assert (then(t).end().alerts, t.nets[0]) == ([], {1: 20})


def test_if_it_may_be_the_last_rounds_then_that_has_no_result():
    t = Scripted("bare").deal({1: "K Q"}, "9").card(D, "9").wait(2).take(1, wait=12).card(None, "4D").wait(8)
    assert (t.do(Shuffle).end().alerts, t.nets, t.doubts) == ([], [], ["rounds-unclear"])


BLIND_SPELLS = {
    "shoe": lambda t: t.device("shoe", "shoe").wait(2).device("shoe", "shoe", ok=True),
    "restart": lambda t: restart(t, 2),
    "pulse with no card": lambda t: t.do(Landed, 1),
}


@pytest.mark.parametrize("spell", BLIND_SPELLS)
def test_the_tail_of_a_deal_is_not_taken_for_the_whole(spell):
    t = BLIND_SPELLS[spell](Scripted().honest_round().bets({1: 20, 2: 20}))
    for seat, face in [(2, "9"), (D, "8"), (1, "5"), (2, "7"), (1, "2"), (1, "3")]:
        t.card(seat, face, wait=0.7)
    assert t.wait(3).card(D, "K").take(2).add(1, 20).end().alerts == []


@pytest.mark.parametrize("spell", ["shoe", "restart"])
def test_the_dealers_draws_are_not_a_deal_to_a_stake_placed_unseen(spell):
    t = Scripted().honest_round().bets({})
    t.device("shoe", "shoe") if spell == "shoe" else t.silent.update(t.spots)
    t.add(1, 20, wait=8).silent.clear()
    t.device("shoe", "shoe", ok=True) if spell == "shoe" else t.do(Gap, t.t - 8)
    assert t.wait(4).card(D, "2 A 4").add(1, 20).end().alerts == []


@every_fit_out
def test_a_deal_seen_whole_after_a_restart_is_judged(fit_out):
    t = restart(Scripted(fit_out).honest_round(), 2).wait(4).deal({1: "K K"}, "K").card(D, "8").add(1, 15)
    assert t.end().alerts == [("payout-wrong", 1, -5)]


def test_a_card_before_a_gap_is_no_stray_just_because_none_was_seen_after_it():
    t = Scripted("bare").deal({1: "5 4"}, "6").card(1, "K").card(D, "9").wait(5).card(D, "A")
    assert (restart(t, 5).take(1).end().alerts, t.nets) == ([], [])


def test_an_interruption_states_no_results_that_rest_on_a_guess_at_where_a_round_ended():
    t = Scripted("bare").deal({1: "K Q"}, "K").card(D, "8").add(1, 20, wait=5).card(None, "5").do(VoidRound)
    assert (t.nets, t.doubts) == ([], ["rounds-unclear", "round-void"])


def test_no_new_round_is_looked_for_among_the_cards_of_a_voided_one():
    t = Scripted("bare").deal({1: "K Q"}, "2").wait(3).card(D, "2 3 4 9").do(VoidRound).take(1).wait(5).do(Shuffle)
    assert (t.wait(9).nets, t.doubts) == ([], ["round-void"])


def started_with_bets_out(fit_out, *boxes, first=20):
    t = Scripted(fit_out, shuffled=False).bets(dict.fromkeys(boxes, 20) | {1: first})
    t.judge = Judge(t.table, load_rule_set(t.table.rules, SHIPPED))
    return t.wait(5)


@pytest.mark.parametrize(
    ("fit_out", "players", "alerted"), [("bare", 3, True), ("bare", 2, False), ("dealer", 2, False), ("full", 2, True)]
)
def test_a_first_round_accuses_only_if_its_length_or_its_pulses_prove_it_a_deal(fit_out, players, alerted):
    boxes = range(1, players + 1)
    t = started_with_bets_out(fit_out, *boxes, first=(20, 25)).first_deal(dict.fromkeys(boxes, "K Q"), "9")
    t.take(1, 1, wait=6).card(D, "9")
    for box in reversed(boxes):
        t.add(box, 20)
    assert (t.end().alerts, "round-unfollowed" in t.doubts) == ([("wager-altered", 1)] * alerted, not alerted)


@pytest.mark.parametrize(("paid", "nets"), [(True, [{1: 20}]), (False, [])])
def test_cards_that_only_look_like_a_round_have_a_result_once_they_are_seen_settled(paid, nets):
    t = started_with_bets_out("bare", 1).first_deal({1: "K Q"}, "5").card(D, "4 3 6")
    assert (t.add(1, 20) if paid else t).wait(5).do(Shuffle).end().nets == nets


def test_nor_do_they_prove_a_missed_shuffle():
    t = started_with_bets_out("bare", 1).do(CutCard).wait(5).first_deal({1: "K Q"}, "9").card(D, "9").add(1, 20)
    assert t.wait(5).do(Shuffle).end().alerts == []


def test_a_round_that_lost_a_card_stays_excused_when_its_start_is_moved():
    t = restart(Scripted().honest_round().bets({1: 20}).card(None, "4D"), 0.5).card(1, "K").card(D, "9").card(1, "2")
    assert t.wait(3).card(D, "9").add(1, 20).end().alerts == []


def test_the_round_before_an_interrupted_one_keeps_its_result():
    t = Scripted("bare").deal({1: "K 2"}, "9").card(1, "K").take(1).deal({1: "2 2"}, "2").wait(3).do(VoidRound)
    assert (t.nets, t.doubts) == ([{1: -20}], ["round-void"])


def test_a_shuffle_proves_that_no_deal_was_under_way():
    t = restart(Scripted().honest_round().bets({1: 20}), 1).wait(1.5).do(Shuffle).first_deal({1: "K Q"}, "9")
    assert t.wait(2).card(D, "9").add(1, 15).end().nets[-1] == {1: 20}


def test_a_restart_does_not_forget_that_the_shuffle_button_was_down():
    t = Scripted(rules="british-house").device("button", "shuffle").honest_round().deal({1: "K 7"}, "K")
    restart(t, 1).wait(4).card(D, "8").take(1).sweep().deal({1: "K 7"}, "K").card(D, "8").take(1)
    assert t.end().alerts == []


def test_a_burn_and_most_of_a_deal_are_not_a_whole_deal_out_of_order():
    t = restart(burning("dealer", 2), 30).wait(4).bets({1: 20, 2: 20, 3: 20}).card(None, "5D 5D")
    t.first_deal({1: "K 7", 2: "Q 7", 3: "J 7"}, "9").card(D, "9").take(3).take(2).take(1)
    assert t.end().alerts == []
