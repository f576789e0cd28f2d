"""What the screen is shown, and where the reader is told to look."""

from controller.judge.search import Search
from drivers.observations import Card
from tests.judge.table import D, Scripted


def hands(view):
    return {box.box: [hand.total for hand in box.hands] for box in view.boxes if box.hands}


def most_wanted(table):
    weights = table.judge.attention()
    return {spot for spot, weight in weights.items() if weight == max(weights.values())}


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


def test_the_reader_looks_at_the_bets_as_the_deal_starts():
    assert most_wanted(Scripted().bets({1: 20})) == {f"{box}.bet" for box in range(1, 8)}


def test_the_reader_looks_at_losing_insurance_after_the_second_card():
    t = Scripted().deal({1: "K 8", 2: "K 8"}, "A").insure(2, 10).card(D, "4").wait(2)
    assert most_wanted(t) == {"2.insurance"}


def test_the_reader_looks_at_the_next_winner():
    t = Scripted().deal({1: "K K", 3: "K 7", 5: "K 9", 6: "K 6"}, "K").card(D, "8").wait(2)
    assert most_wanted(t) == {"5.bet"}
    assert most_wanted(t.take(6).add(5, 20, wait=4)) == {"1.bet"}


def test_a_bug_in_the_picture_or_the_polling_is_logged_and_stops_nothing(monkeypatch, caplog):
    t = Scripted().deal({1: "K 9"}, "K")
    with monkeypatch.context() as broken:
        broken.setattr(Search, "preview", lambda *_: 1 / 0)
        t.do(Card, "8C")
        assert (t.judge.view().step, most_wanted(t)) == ("unfollowed", {f"{box}.bet" for box in range(1, 8)})
    assert ["ZeroDivisionError" in message for message in caplog.messages] == [True, True]
    caplog.clear()
    assert t.wait(2).add(1, 15).end().alerts == [("payout-wrong", 1, -5)]
