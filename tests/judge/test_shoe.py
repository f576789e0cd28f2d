"""The stack: when a shuffle is due, copies of a card, and decks in factory order."""

import pytest

from controller.judge.readings import Drawn
from controller.judge.shoe import MOST_SURPLUS, Shoe
from controller.rules.catalogue import SHIPPED, load_rule_set
from controller.trace.lines import CardEntered
from drivers.observations import Card
from tests.judge.table import D, Scripted, header


def shoe(rules="qld-schedule-2", **settings):
    return Shoe(header(rules=rules, **settings), load_rule_set(rules, SHIPPED))


def counted(stack, face, copies):
    for _ in range(copies):
        stack.count(Drawn(10, face), burnt=False)
    return stack


def missed(stack, *starts):
    return [breach and breach.detail for breach in map(stack.begin_round, starts)]


def test_a_missed_shuffle_is_raised_once_for_each_cutting_card():
    stack = shoe()
    stack.cut_card(5)
    assert missed(stack, 4, 6, 7) == [None, "after the cutting card", None]


def test_a_direction_allows_one_more_round_and_is_not_spent_before_it_is_needed():
    stack = shoe()
    stack.one_more_round()
    stack.cut_card(5)
    assert missed(stack, 4, 6, 7) == [None, None, "after the cutting card"]


def test_no_direction_excuses_a_game_that_shuffles_after_every_round():
    stack = shoe("british-house")
    stack.one_more_round()
    assert missed(stack, 1, 2, 3) == [None, "since the last one", "since the last one"]


def test_a_round_recognised_after_the_shuffle_that_followed_it_does_not_spend_the_new_stack():
    stack = shoe("british-house")
    stack.shuffle(5)
    assert missed(stack, 4, 6, 7) == [None, None, "since the last one"]


def test_copies_are_not_held_against_a_dealer_who_may_only_have_missed_the_button():
    stack = counted(shoe(), "2S", 7)
    stack.cut_card(5)
    stack.begin_round(6)
    assert counted(stack, "2S", 6).take_surplus() == []


def test_a_burn_is_expected_unseen_only_until_a_shuffle_or_a_round_shows_where_the_stack_is():
    stack, expected = shoe(burn_cards=2), []
    for step in (lambda: None, lambda: stack.begin_round(1), lambda: stack.forget(2), lambda: stack.shuffle(2)):
        step()
        expected.append(stack.unseen_burns)
    assert expected == [2, 0, 2, 0]


@pytest.mark.parametrize(("drawn", "surplus"), [(10, [False, True]), (4, [True, False])])
def test_an_entered_card_moves_a_copy_unless_it_came_from_an_earlier_stack(drawn, surplus):
    stack = shoe()
    stack.shuffle(5)
    counted(counted(stack, "2S", 6), "3S", 5).correct(Drawn(drawn, "3S"), "2S")
    assert [bool(counted(stack, face, 1).take_surplus()) for face in ("2S", "3S")] == surplus


def test_an_entered_card_can_prove_a_surplus():
    t = Scripted().deal({1: "2S 2S", 2: "2S 2S"}, "K").card(1, "2S 2S ?").card(D, "K").take(1).take(2)
    t.do(CardEntered, next(line.t for line in t.lines if type(line) is Card and not line.card), "2S")
    assert (t.alerts, "the 2 of spades" in t.violations[0].message) == (["extra-card"], True)


def test_many_surplus_cards_restart_the_tally():
    t = Scripted(burn_cards=10).card(None, "TH " * 10)
    t.bets({1: 20}).card(1, "TH")
    assert (t.alerts, t.doubts) == (["extra-card"] * (MOST_SURPLUS - 1), [])
    assert (t.card(D, "TH").card(1, "TH").alerts, t.doubts) == (["extra-card"] * MOST_SURPLUS, ["counts-unreliable"])


@pytest.mark.parametrize(
    ("faces", "warnings"),
    [
        ("2S 3S 4S 5S 6S 7S 8S 9S", 1),
        ("2S 3S 2S 3S 2S 3S 2S", 0),
        ("2S 3S 4S 5S AH 2H 3H", 0),
        ("TS JS QS KS AH 2H 3H", 1),
        ("9D KS AH 2H 3H 4H 5H", 0),
    ],
)
def test_only_a_run_in_one_direction_is_factory_order_and_each_stack_warns_once(faces, warnings):
    stack = shoe()
    for _ in range(2):
        assert sum(map(stack.proves_unshuffled, faces.split())) == warnings
        stack.shuffle(1)
