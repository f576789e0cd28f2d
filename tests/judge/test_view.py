"""What the screen is shown."""

import pytest

from controller.judge.attention import between_rounds
from controller.judge.search import Search
from controller.trace.lines import VoidRound
from drivers.observations import Card
from tests.judge.table import D, Scripted


def hands(view):
    return {box.box: [hand.total for hand in box.hands] for box in view.boxes if box.hands}


def test_the_view_follows_the_round():
    t = Scripted().bets({2: 25, 5: 20})
    view = t.judge.view()
    assert (view.step, [box.chips for box in view.boxes]) == ("betting", [0, 2500, 0, 0, 2000, 0, 0])
    assert t.card(2, "8").judge.view().step == "first_cards"
    assert t.card(5, "K").card(D, "A").judge.view().step == "second_cards"
    view = t.card(2, "8").card(5, "9").insure(5, 10).add(2, 25).card(2, "K").judge.view()
    assert (view.step, hands(view), view.dealer.total) == ("playing", {2: [18, 8], 5: [19]}, 11)
    assert [(box.wager, box.in_play, box.insurance) for box in view.boxes if box.hands] == [
        (2500, True, 0),
        (2000, False, 1000),
    ]
    view = t.card(2, "A").card(D, "7").wait(2).judge.view()
    assert (view.step, view.boxes[1].due, view.boxes[4].due) == ("settling", 2500, 1000)
    assert t.take(5, spot="insurance").sweep().judge.view().step == "betting"


def test_a_card_that_either_box_may_hold_looks_uncertain():
    view = Scripted("dealer").deal({1: "K 2", 2: "9 3"}, "8").card(1, "4").judge.view()
    assert [card.certain for box in view.boxes for hand in box.hands for card in hand.cards].count(False) == 1


def test_an_unread_card_leaves_its_total_open():
    assert hands(Scripted().deal({1: "K ?"}, "8").judge.view()) == {1: [None]}


def test_a_bug_in_the_picture_or_the_polling_is_logged_and_stops_nothing(monkeypatch, caplog):
    t = Scripted().deal({1: "K 9"}, "K")
    with monkeypatch.context() as broken:
        broken.setattr(Search, "preview", lambda *_: 1 / 0)
        t.do(Card, "8C")
        assert (t.judge.view().step, t.judge.attention()) == ("unfollowed", between_rounds(t.judge.felt))
    assert ["ZeroDivisionError" in message for message in caplog.messages] == [True, True]
    caplog.clear()
    assert t.wait(2).add(1, 15).end().alerts == [("payout-wrong", 1, -5)]


def test_the_view_names_its_round():
    t = Scripted().deal({1: "K 9"}, "K")
    assert t.judge.view().round_start == t.card_times[0]


def test_a_first_card_with_no_pulse_is_not_on_the_layout_until_another_follows():
    t = Scripted("dealer").bets({1: 20}).card(1, "K")
    assert (t.judge.view().round_start, hands(t.judge.view())) == (None, {})
    assert hands(t.card(D, "9").judge.view()) == {1: [10]}


def test_a_round_that_cannot_be_followed_shows_each_card_where_it_landed():
    view = Scripted().deal({1: "K 9", 3: "5 ?"}, "7").do(VoidRound).judge.view()
    assert (view.step, hands(view), view.dealer.total) == ("unfollowed", {1: [19], 3: [None]}, 7)


def test_a_misdeal_is_shown_as_it_lies():
    view = Scripted().bets({1: 20, 2: 20}).card(2, "K").card(1, "9").judge.view()
    assert (view.step, hands(view), view.dealer.total) == ("unfollowed", {1: [9], 2: [10]}, None)


def test_with_no_sweep_signal_the_layout_clears_once_the_round_is_long_over():
    t = Scripted("bare").deal({1: "K 9"}, "9").card(D, "9").add(1, 20)
    assert [t.wait(pause).judge.view().step for pause in (10, 10)] == ["settling", "betting"]


def test_a_long_think_does_not_clear_it():
    assert Scripted("bare").deal({1: "K 6"}, "9").wait(30).judge.view().step == "playing"


def test_nothing_is_due_until_the_dealer_has_finished_and_a_bust_is_not_in_play():
    view = Scripted().deal({1: "K 6", 2: "K 9"}, "9").card(1, "K").judge.view()
    assert [(box.due, box.in_play) for box in view.boxes[:2]] == [(None, False)] * 2


def test_no_box_is_in_play_during_the_deal():
    assert not Scripted().bets({1: 20}).card(1, "K").judge.view().boxes[0].in_play


def test_nothing_is_shown_as_due_while_a_card_is_unread():
    view = Scripted().deal({1: "K 9", 2: "K ?"}, "9").card(D, "9", wait=3).judge.view()
    assert (view.step, view.boxes[0].due, view.boxes[1].due) == ("settling", None, None)


def test_nothing_is_shown_as_due_where_the_readings_differ():
    view = Scripted("dealer").deal({1: "K 6", 2: "9 7"}, "9").card(1, "4").card(D, "9", wait=3).judge.view()
    assert (view.step, view.boxes[0].due, view.boxes[1].due) == ("settling", None, None)


def test_an_unread_card_is_not_guessed_onto_the_layout():
    t = Scripted("dealer").deal({1: "K 2"}, "9")
    assert hands(t.do(Card, None).judge.view()) == {1: [12]}


@pytest.mark.parametrize("fit_out", ["dealer", "bare"])
def test_without_box_sensors_a_deal_is_drawn_to_the_boxes_with_wagers(fit_out):
    t, drawn = Scripted(fit_out).bets({2: 20, 5: 20}).card(2, "K", wait=0.6), []
    for seat, face in [(5, "9"), (D, "7"), (2, "3")]:
        drawn.append(hands(t.card(seat, face, wait=0.6).judge.view()))
    assert drawn == [{2: [10], 5: [9]}, {2: [10], 5: [9]}, {2: [13], 5: [9]}]


def test_a_card_is_not_drawn_as_a_split_before_its_chips_are_seen():
    t = Scripted("dealer").deal({1: "4 4"}, "9").wait(2)
    t.silent.add("1.bet")
    view = t.card(1, "3").judge.view()
    assert (hands(view), [card.certain for card in view.boxes[0].hands[0].cards]) == ({1: [11]}, [True] * 3)


def test_a_card_that_may_be_burnt_lies_face_down_and_settles_nothing():
    t = Scripted("bare").deal({1: "K 2"}, "9").card(1, "5").card(D, "7 2").take(1, wait=1).add(1, 20, wait=3)
    view = t.card(None, "4D").judge.view()
    assert "4D" not in repr(view)


def test_a_finished_round_stays_on_the_layout_until_the_sweep():
    t = Scripted().deal({1: "K 9"}, "9").card(D, "9").add(1, 20)
    assert (t.wait(10).judge.view().step, t.sweep().judge.view().step) == ("settling", "betting")


def test_a_split_that_may_be_a_double_is_drawn_as_uncertain():
    view = Scripted().deal({1: "5 5"}, "9").add(1, 20, wait=4).card(1, "3").judge.view()
    assert not all(card.certain for hand in view.boxes[0].hands for card in hand.cards)
