"""What each box is due, and the table settings that bear on it."""

import pytest

from controller.judge.judge import Judge
from controller.rules.catalogue import SHIPPED, load_rule_set
from controller.trace.lines import DealerChange, Limits
from drivers.observations import CutCard, Shuffle
from tests.judge.table import FIT_OUTS, D, Scripted

every_fit_out = pytest.mark.parametrize("fit_out", FIT_OUTS)


def outcome(table):
    assert table.end().alerts == []
    return table.nets[0]


@every_fit_out
def test_a_busy_round_is_settled_box_by_box(fit_out):
    t = Scripted(fit_out).deal({1: "A K", 2: "8 8", 4: "6 5", 5: "K 6", 7: "9 9"}, "8", {1: 12.5})
    t.add(1, 20).add(2, 20).card(2, "3").add(2, 10).card(2, "K").card(2, "9")
    t.add(4, 20).card(4, "2").card(5, "K").take(5, wait=3).card(D, "K")
    t.take(4).add(2, 10, 20, wait=0).spots["2.bet"].pop(list(t.spots["2.bet"])[1])
    assert outcome(t) == {1: 20, 2: 10, 4: -40, 5: -20, 7: 0}


def test_an_ace_that_was_doubled_on_stays_one():
    t = Scripted().deal({1: "A 8"}, "K").add(1, 20).card(1, "2").card(D, "7").take(1)
    assert outcome(t) == {1: -40}


def test_an_ace_as_the_double_card_counts_as_usual():
    t = Scripted().deal({1: "6 4"}, "K").add(1, 20).card(1, "A").card(D, "K").add(1, 40)
    assert outcome(t) == {1: 40}


@pytest.mark.parametrize(("rules", "taken", "net"), [("qld-schedule-2", 1, -20), ("british-house", 2, -40)])
def test_what_a_dealer_blackjack_takes_from_a_double(rules, taken, net):
    t = Scripted(rules=rules).deal({1: "6 5"}, "K").add(1, 20).card(1, "9").card(D, "A").take(1, taken)
    assert outcome(t) == {1: net}


@pytest.mark.parametrize(("setting", "net"), [("stays-lost", -40), ("returned", -20)])
def test_two_busted_split_hands_against_a_dealer_blackjack(setting, net):
    t = Scripted(busted_split=setting).deal({1: "8 8"}, "K").add(1, 20).card(1, "7 K").take(1, 1)
    t.card(1, "6 Q").take(1).card(D, "A")
    assert outcome(t.add(1, 20) if setting == "returned" else t) == {1: net}


@pytest.mark.parametrize("setting", ["stays-lost", "returned"])
def test_one_busted_split_hand_is_all_that_a_dealer_blackjack_takes(setting):
    t = Scripted(busted_split=setting).deal({1: "8 8"}, "K").add(1, 20).card(1, "7 K").take(1, 1)
    assert outcome(t.card(1, "9").card(D, "A")) == {1: -20}


def test_insurance_outlives_a_bust():
    t = Scripted().deal({1: "K 6"}, "A").insure(1, 10).card(1, "K").take(1).card(D, "K")
    assert outcome(t.add(1, 20, spot="insurance")) == {1: 0}


def test_even_money_needs_no_second_card():
    assert outcome(Scripted().deal({1: "A K"}, "A").add(1, 20)) == {1: 20}


def test_even_money_does_not_go_with_insurance():
    t = Scripted().deal({1: "A K"}, "A").insure(1, 10).add(1, 20, wait=4).card(D, "9").take(1, spot="insurance")
    assert t.end().alerts == [("blackjack-paid-early", 1)]


def test_a_double_may_come_out_before_its_split_hand_is_dealt():
    t = Scripted().deal({1: "8 8"}, "K").add(1, 20).card(1, "8").add(1, 20, wait=5).card(1, "2").card(1, "3 5")
    assert outcome(t.card(D, "K").take(1)) == {1: -60}


@every_fit_out
def test_a_bust_may_wait_for_the_final_settlement(fit_out):
    t = Scripted(fit_out).deal({1: "K 6", 2: "K K"}, "K").card(1, "Q").wait(8).card(D, "9").add(2, 20).take(1)
    assert outcome(t) == {1: -20, 2: 20}


def test_a_payout_pulled_unseen_is_unverified():
    t = Scripted().deal({1: "K K"}, "K").card(D, "8").end()
    assert (t.alerts, t.nets[0], t.doubts) == ([], {1: 20}, [("payout-unseen", 1)])
    assert t.verified == [[]]


def test_an_unpaid_winner_is_an_alert_when_reads_leave_no_room_for_a_pull():
    t = Scripted(boxes=2, visit=0.03).deal({1: "K K"}, "K").card(D, "8")
    assert t.end().alerts == [("payout-wrong", 1, -20)]


def test_two_mistakes_in_one_round_are_two_alerts():
    t = Scripted().deal({1: "K 7", 2: "K 7", 3: "K K"}, "K", {3: 505}).card(D, "8").add(3, 505)
    assert sorted(t.end().alerts) == [
        ("loser-not-collected", 1, 20),
        ("loser-not-collected", 2, 20),
        ("wager-limit", 3),
    ]


def test_an_alert_says_what_was_due_and_who_is_owed():
    t = Scripted().deal({3: "K K"}, "K", {3: 25}).card(D, "8").add(3, 20).end()
    assert t.violations[0].message == (
        "Box 3 won and was paid wrongly. It held $45 after settlement, where $50 was due, stakes included."
        " The player is owed $5. Box 3: K K (20). Dealer: K 8 (18)."
    )


def test_three_bettors_on_a_box_make_ranges_of_its_amounts():
    t = Scripted(bettors_per_box=3).deal({1: "8 8"}, "K", {1: (500, 400, 100)}).add(1, 500).card(1, "K K")
    assert outcome(t.card(D, "7").add(1, 1000).add(1, 500).take(1, 1, wait=4)) == {1: 1500}


def test_three_bettors_do_not_excuse_everything():
    t = Scripted(bettors_per_box=3).deal({1: "K K", 2: "K 7"}, "K", {1: (10, 10), 2: (500, 500, 505)})
    assert t.card(D, "8").take(2).add(1, 25).end().alerts == [("wager-limit", 2), ("payout-wrong", 1, 5)]


def test_new_limits_hold_from_the_next_round():
    t = Scripted().deal({1: "K 7"}, "K", {1: 10}).do(Limits, 2000, 50000).card(D, "8").take(1).sweep()
    assert t.alerts == []
    assert t.deal({1: "K 7"}, "K", {1: 10}).card(D, "8").take(1).end().alerts == [("wager-limit", 1)]


def test_a_continuous_shuffler_has_no_cutting_card_or_copy_count():
    t = Scripted(continuous_shuffler=True).do(CutCard).deal({1: "2S 2S", 2: "2S 2S"}, "K").card(1, "2S 2S 2S")
    assert outcome(t.card(D, "K").take(2).take(1)) == {1: -20, 2: -20}


@every_fit_out
def test_the_round_in_which_the_cutting_card_comes_is_finished(fit_out):
    t = Scripted(fit_out).deal({1: "K 7"}, "K").do(CutCard).card(D, "8").take(1).sweep().do(Shuffle)
    assert outcome(t) == {1: -20}


@every_fit_out
def test_cards_burnt_after_a_shuffle_and_a_change_of_dealer_reach_nobody(fit_out):
    t = Scripted(fit_out, burn_cards=2).card(None, "5 5").honest_round().do(DealerChange, "Dealer 2", 3)
    t.card(None, "4 4 4")
    assert t.judge.view().dealer_name == "Dealer 2"
    assert (outcome(t), t.doubts) == ({1: 20, 2: -20}, [])


@every_fit_out
def test_a_card_burnt_unannounced_is_unverified_and_never_shown(fit_out):
    t = Scripted(fit_out).honest_round().card(None, "4D")
    for step in (lambda: t.wait(5), lambda: t.deal({1: "K 7"}, "K")):
        assert "4D" not in repr(step().judge.view())
    assert (t.card(D, "8").take(1).end().alerts, t.doubts, t.nets[1]) == ([], ["stray-card"], {1: -20})


@every_fit_out
@pytest.mark.parametrize(("burns", "pause"), [("4D", 1), ("4D", 8), ("4D 4D", 8)])
def test_a_change_of_dealer_may_be_recorded_after_the_burn(fit_out, burns, pause):
    t = Scripted(fit_out).honest_round().bets({1: 20}).card(None, burns).do(DealerChange, "D2", len(burns.split()))
    for step in (lambda: t.wait(pause), lambda: t.first_deal({1: "K Q"}, "9"), lambda: t.card(D, "K")):
        assert "4D" not in repr(step().judge.view())
    assert (t.add(1, 20).end().alerts, t.nets[1]) == ([], {1: 20})


@every_fit_out
@pytest.mark.parametrize("dealt", [1, 2, 3])
def test_a_change_of_dealer_recorded_during_a_deal_burns_none_of_it(fit_out, dealt):
    t = Scripted(fit_out).honest_round().bets({1: 20})
    for count, (seat, face) in enumerate([(1, "K"), (D, "9"), (1, "Q")], start=1):
        t.card(seat, face, wait=0.7)
        if count == dealt:
            t.do(DealerChange, "D2", 1)
    assert t.wait(3).card(D, "K").add(1, 20).end().alerts == []


def test_a_card_that_may_be_a_burn_or_the_dealers_is_not_shown():
    t = Scripted("bare").deal({1: "K 8"}, "9").card(D, "K").take(1).sweep().bets({1: 20}).card(None, "4D")
    assert all("4D" not in repr(t.wait(2).judge.view()) for _ in range(4))


@every_fit_out
def test_a_dealer_who_burns_nothing_breaks_no_rule(fit_out):
    t = Scripted(fit_out, burn_cards=1).deal({1: "K 9", 2: "9 8"}, "8").card(D, "Q").take(2).add(1, 20)
    assert outcome(t) == {1: 20, 2: -20}


@every_fit_out
def test_a_round_is_open_from_its_first_card_until_its_last_word(fit_out):
    t = Scripted(fit_out)
    assert t.judge.open_round is None
    assert t.deal({1: "K 9"}, "K").judge.open_round == t.card_times[0]
    assert t.card(D, "8").add(1, 20).sweep().wait(20).judge.open_round is None


def test_with_no_sweep_signal_it_stays_open_until_the_next_is_certain():
    t = Scripted("bare").deal({1: "K 7"}, "K").card(D, "8").take(1).bets({1: 20}).card(1, "K")
    assert (t.judge.open_round, t.nets) == (t.card_times[0], [])
    assert (t.card(D, "9").card(1, "9").wait(4).judge.open_round, t.nets) == (t.card_times[4], [{1: -20}])


@every_fit_out
def test_a_surplus_card_belongs_to_the_round_that_it_came_in(fit_out):
    t = Scripted(fit_out).deal({1: "2S 2S", 2: "2S 2S"}, "K").card(1, "2S 2S").card(D, "K").take(1).take(2).sweep()
    t.deal({1: "2S 9"}, "K").card(D, "K").take(1).end()
    assert [(each.code, each.round_start) for each in t.violations] == [("extra-card", t.card_times[8])]


def test_a_surplus_card_that_is_burnt_between_rounds_belongs_to_none():
    t = Scripted().honest_round().do(DealerChange, "D2", 7).card(None, "TH " * 7)
    assert [(each.code, each.round_start) for each in t.violations] == [("extra-card", None)]


def test_the_houses_own_remedy_replaces_ours():
    t = Scripted()
    t.judge = Judge(t.table, load_rule_set(t.table.rules, SHIPPED), {"payout-wrong": "Call the shift manager."})
    t.do(Shuffle).deal({1: "K K"}, "K").card(D, "8").add(1, 15).end()
    assert t.violations[0].remedy == "Call the shift manager."


@pytest.mark.parametrize("fit_out", ["full", "dealer"])
def test_what_follows_a_breach_of_the_cards_is_said_to_be_unchecked_once(fit_out):
    t = Scripted(fit_out).deal({1: "K 8", 2: "K 6"}, "K").card(D, "7 4").take(1).add(2, 20).end()
    assert (t.alerts, t.doubts, t.verified[:1] in ([], [[]])) == (["dealer-overdraw"], ["after-breach"], True)


@every_fit_out
def test_every_card_of_a_round_is_shown_once_it_is_certainly_in_play(fit_out):
    t = Scripted(fit_out).honest_round().deal({1: "KD 2D"}, "9D").wait(5).card(1, "5D").wait(5).card(1, "3D")
    assert all(face in repr(t.wait(1).judge.view()) for face in ["KD", "2D", "9D", "5D"])


@every_fit_out
def test_a_burn_recorded_late_is_not_the_first_card_of_a_deal_that_follows_at_once(fit_out):
    t = Scripted(fit_out).honest_round().bets({1: 20}).card(None, "4D 4D", wait=0.5).do(DealerChange, "D2", 2)
    for seat, face in [(1, "K"), (D, "9"), (1, "Q")]:
        assert "4D" not in repr(t.card(seat, face, wait=0.7).judge.view())
    assert (t.wait(3).card(D, "K").add(1, 20).end().alerts, t.nets[1]) == ([], {1: 20})


@every_fit_out
@pytest.mark.parametrize(("staked", "burns"), [(False, 2), (False, 6), (True, 2), (True, 4)])
def test_several_cards_burnt_unannounced_accuse_nobody_unless_they_are_enough_for_a_deal(fit_out, staked, burns):
    t = Scripted(fit_out).honest_round().bets({1: 20, 2: 20} if staked else {}).card(None, "4D " * burns).wait(4)
    assert staked or "4D" not in repr(t.judge.view())
    (t if staked else t.bets({1: 20, 2: 20})).first_deal({1: "K Q", 2: "9 7"}, "8").card(D, "K").take(2).add(1, 20)
    assert t.end().alerts == []
    assert t.nets[1:] in ([], [{1: 20, 2: -20}])


def test_a_long_think_after_a_breach_starts_no_round():
    t = Scripted().deal({1: "4 6", 2: "K 3"}, "8").card(D, "Q").card(1, "5").wait(20).card(2, "3 2")
    assert t.take(1).end().alerts == ["dealer-card-early"]
