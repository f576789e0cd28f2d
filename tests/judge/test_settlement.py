"""How a box's settlement is verified, doubted, accused or seen put right."""

import pytest

from drivers.observations import Swept
from tests.judge.table import D, Scripted


def winner(wager=20, **settings):
    return Scripted(**settings).deal({1: "K K"}, "K", {1: wager}).card(D, "8")


def loser(wager=20, **settings):
    return Scripted(**settings).deal({1: "K 7"}, "K", {1: wager}).card(D, "8")


def blind_for_a_moment(t):
    return t.device("antenna", "1.bet").wait(1).device("antenna", "1.bet", ok=True).wait(3)


@pytest.mark.parametrize(
    "play",
    [
        lambda t: blind_for_a_moment(t.wait(2)).card(D, "8").add(1, 15),
        lambda t: blind_for_a_moment(t.card(D, "8").wait(3)).add(1, 15),
        lambda t: blind_for_a_moment(t.card(D, "8").add(1, 20, wait=4)),
    ],
    ids=["live", "decided", "paid"],
)
def test_a_spot_that_goes_blind_has_its_result_but_is_neither_accused_nor_verified(play):
    t = play(Scripted().deal({1: "K K"}, "K")).end()
    assert (t.alerts, t.nets[0], t.verified[0], t.doubts) == ([], {1: 20}, [], ["sensor-lost", ("spot-unread", 1)])


def test_a_spot_that_falls_silent_unreported_is_blind_until_it_is_read_again():
    t = winner().wait(2)
    t.silent.add("1.bet")
    t.wait(11).silent.clear()
    assert (t.add(1, 15).end().alerts, t.doubts) == ([], [("spot-unread", 1)])


def test_a_double_on_a_spot_that_went_blind_is_not_disbelieved():
    t = Scripted().deal({1: "6 5"}, "K").wait(2).device("antenna", "1.bet").add(1, 20).card(1, "9")
    t.device("antenna", "1.bet", ok=True).wait(4).card(D, "8").add(1, 40)
    assert (t.end().alerts, t.nets[0]) == ([], {})


def test_a_payout_with_a_chip_of_unknown_value_is_not_checked():
    t = winner().add(1, None).end()
    assert (t.alerts, t.doubts) == ([], [("chip-unknown", 1)])


def test_an_unregistered_chip_added_to_a_live_wager_is_the_only_one_named():
    t = Scripted().deal({1: "K K"}, "K")
    uid = t.chip(1, None)
    assert t.wait(5).card(D, "8").end().alerts == [("chip-unknown", 1)]
    assert t.violations[0].message.endswith(f"register: {uid}.")


def test_a_loser_collected_too_late_for_the_reader_is_doubted_as_a_collection():
    t = loser().wait(2)
    t.silent.add("1.bet")
    assert (t.take(1).do(Swept).wait(5).alerts, t.doubts) == ([], [("collection-unseen", 1)])


def test_a_loser_is_cited_for_being_paid_or_for_being_left():
    paid, left = loser().add(1, 20).end(), loser().end()
    assert [each.violations[0].code for each in (paid, left)] == ["payout-wrong", "loser-not-collected"]


@pytest.mark.parametrize(("added", "corrections"), [(5, [("payout-wrong", 1)]), (2.5, []), (10, [])])
def test_only_the_right_amount_corrects_a_short_payout(added, corrections):
    t = winner().add(1, 15, wait=5).add(1, added, wait=5).end()
    assert (t.alerts, t.corrections) == ([("payout-wrong", 1, -5)], corrections)


def test_the_right_amount_must_stand_to_correct_it():
    t = winner().add(1, 15, wait=5).add(1, 5, wait=1.2).take(1, 1, wait=5).end()
    assert t.corrections == []


def test_a_wager_put_back_after_the_dealer_has_drawn_is_not_corrected():
    t = Scripted().deal({1: "K 6"}, "2", {1: (10, 10)}).take(1, 1, wait=6).card(D, "3").add(1, 10, wait=5)
    assert (t.card(D, "K 4").take(1).end().alerts, t.corrections) == ([("wager-altered", 1)], [])


def test_a_winner_may_leave_the_original_wager_in_any_of_the_chips():
    t = Scripted().deal({1: "6 5"}, "K", {1: (10, 10)}).add(1, 20, wait=4).card(1, "9").card(D, "8").wait(2)
    assert t.take(1, 2, wait=0).add(1, 10, wait=4).end().alerts == []


def test_a_winning_split_hands_stake_may_stay_in_any_of_the_chips():
    t = Scripted().deal({1: "9 9"}, "K", {1: (10, 10)}).add(1, 20, wait=4).card(1, "K K").card(D, "8").wait(2)
    assert t.take(1, 2, wait=0).add(1, 30, wait=6).end().alerts == []


def test_what_a_player_does_with_a_payout_that_has_stood_is_their_own_business():
    t = winner().add(1, 20, wait=5).add(1, 100, wait=5).end()
    assert (t.alerts, t.verified[0]) == ([], [1])


def test_a_payout_that_is_right_only_on_its_way_to_too_much_is_wrong():
    assert winner().add(1, 20, wait=1.2).add(1, 5).end().alerts == [("payout-wrong", 1, 5)]


def test_a_tie_that_is_changed_for_other_chips_and_then_paid_is_wrong():
    t = Scripted().deal({1: "K 8"}, "K", {1: (10, 10)}).card(D, "8").wait(2).take(1, 1, wait=0).add(1, 5, 5, wait=5)
    assert t.add(1, 20).end().alerts == [("payout-wrong", 1, 20)]


def test_the_next_bet_does_not_verify_a_payout_that_nobody_saw():
    t = winner().wait(2).take(1, wait=6).add(1, 40).end()
    assert (t.verified[0], t.doubts) == ([], [("payout-unseen", 1)])


@pytest.mark.parametrize(("paid", "alerts"), [(37.5, []), (40, []), (42.5, [("payout-wrong", 1, 5)])])
def test_each_bettors_blackjack_may_be_rounded_up_to_a_chip(paid, alerts):
    t = Scripted(bettors_per_box=2).deal({1: "A K"}, "9", {1: (12.5, 12.5)}).add(1, paid)
    assert t.end().alerts == alerts


def test_a_wager_too_small_for_two_bettors_has_one():
    assert winner(15, bettors_per_box=3).add(1, 10).end().alerts == [("payout-wrong", 1, -5)]


def test_several_bettors_losing_stakes_may_be_collected_one_by_one():
    t = loser((20, 30), bettors_per_box=2).take(1, 1, wait=6).take(1).end()
    assert (t.alerts, t.verified[0]) == ([], [1])


def test_several_bettors_are_not_called_unpaid_however_close_the_reads():
    assert winner((20, 20), bettors_per_box=2, boxes=2, visit=0.03).end().alerts == []


def test_a_winner_is_not_called_unpaid_after_one_read_that_differed():
    t = winner((10, 10), boxes=2, visit=0.03).wait(1)
    kept = dict(t.spots["1.bet"])
    t.take(1, 1, wait=0.12).spots["1.bet"].update(kept)
    assert t.end().alerts == []


@pytest.mark.parametrize(("added", "section"), [(0, "14(2)"), (20, "14(3)")])
def test_the_stakes_that_a_dealers_blackjack_spares_have_their_own_section(added, section):
    t = Scripted().deal({1: "6 5"}, "K")
    (t.add(1, added, wait=4) if added else t).card(1, "9").wait(4).card(D, "A").add(1, 25)
    assert [each.section for each in t.end().violations] == [section]


def test_a_returned_bust_is_verified_only_when_it_is_seen_returned():
    t = Scripted(busted_split="returned").deal({1: "8 8"}, "K").add(1, 20, wait=4).card(1, "7 K").take(1, 1, wait=5)
    assert t.card(1, "6 Q").take(1, wait=5).card(D, "A").end().doubts == [("payout-unseen", 1)]


def test_a_double_on_the_second_split_hand_is_paid_on_that_hand():
    t = Scripted().deal({1: "8 8"}, "K").add(1, 20, wait=4).card(1, "9 3").add(1, 10, wait=4).card(1, "9")
    assert t.card(D, "8").add(1, 10, wait=5).end().nets[0] == {1: 10}


def test_a_wager_that_comes_long_after_its_first_card_is_no_late_wager_but_a_misdeal():
    t = Scripted().bets({1: 20}).card(1, "K", wait=4).card(2, "K", wait=5).add(2, 20).card(D, "K").card(1, "8")
    assert t.card(2, "8").card(D, "K").take(1).take(2).end().alerts == [("deal-order", 2)]


@pytest.mark.parametrize("brief", [5, 505, None])
def test_a_stack_that_stood_only_as_the_first_card_came_breaks_no_limit(brief):
    t = Scripted().bets({}).add(1, brief, wait=1.2).card(1, "K", wait=1.2).take(1, wait=0).add(1, 20, wait=0)
    assert t.card(D, "K").card(1, "7").wait(4).card(D, "8").take(1).end().alerts == []


def test_a_tie_may_be_changed_for_other_chips_through_any_amount_that_does_not_stand():
    t = Scripted().deal({1: "K 8"}, "K").card(D, "8").wait(2).add(1, 20, wait=1.2).take(1, 1, wait=0)
    assert t.end().alerts == []


def test_a_winner_who_leaves_chips_after_a_full_payout_is_not_an_uncollected_loser():
    t = Scripted().deal({1: "8 8"}, "K").add(1, 20, wait=4).card(1, "K K").card(D, "7").add(1, 20, 20, wait=5)
    assert (t.take(1, 1, wait=5).end().alerts, t.verified[0]) == ([], [1])


def test_a_dealer_who_draws_twice_too_often_may_settle_on_any_total_that_lay_there():
    t = Scripted().deal({1: "K 9"}, "K").card(D, "7 A 2").take(1)
    assert t.end().alerts == ["dealer-overdraw"]
