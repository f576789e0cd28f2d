from itertools import islice

import pytest

from hil.acts import Draw, Land, Mistake, Stack
from hil.simulation import FAULTS, HOUSES, Shift, faults_for, play
from tests.simulation.rounds import acts_of, deal, totals

CASES = [(rules, fault.name) for rules in HOUSES for fault in faults_for(Shift(rules=rules))]


def first_faulty(name, **settings):
    shift = Shift(only=(name,), fault_rate=1, **settings)
    return next(played for played in islice(play(shift), 100) if played.mistake)


def test_every_fault_belongs_to_some_rule_set():
    assert {name for _, name in CASES} == set(FAULTS)


@pytest.mark.parametrize(("rules", "name"), CASES)
def test_each_fault_is_made(rules, name):
    played = first_faulty(name, rules=rules)
    assert played.mistake.name == name
    assert acts_of(Mistake, played) == [played.mistake]
    assert played.start <= played.mistake.t <= played.swept
    assert played.mistake.box in (None, *played.net)


def test_faulty_rounds_follow_one_another_and_can_hold_unread_cards():
    rounds = deal(20, fault_rate=1, unread_rate=0.2)
    assert len({played.mistake.name for played in rounds}) == 20
    assert {draw.readable for draw in acts_of(Draw, *rounds)} == {True, False}


@pytest.mark.parametrize("name", ["boxes-swapped", "dealer-hit-17", "overpaid", "capped"])
def test_a_first_fault_comes_promptly_and_once(name):
    first, second = deal(2, first_fault=name)
    assert (first.mistake.name, second.mistake) == (name, None)
    assert first.mistake.t < 20


@pytest.mark.parametrize(
    ("name", "ranks", "amount", "stacks"),
    [
        ("underpaid", "T 9 K 9", -500, [2000, 3500]),
        ("push-paid", "T 9 9 K", 2000, [2000, 4000]),
        ("loser-paid", "T T 9 K", 4000, [2000, 4000]),
        ("loser-left", "T T 9 K", 2000, [2000]),
        ("blackjack-paid-evens", "A 5 K", -1000, [2000, 4000]),
    ],
)
def test_a_mispay_is_what_the_player_got_beyond_what_was_due(name, ranks, amount, stacks):
    cards = tuple(rank + "S" for rank in ranks.split())
    played = first_faulty(name, boxes=1, min=2000, max=2000, burn_cards=0, quirks=0, stacked=cards)
    assert (played.mistake.amount, totals(played, "1.bet")) == (amount, stacks)


def test_a_mispay_is_put_right():
    cards = ("TS", "9S", "KS", "9S")
    played = first_faulty("mispay-put-right", boxes=1, min=2000, max=2000, burn_cards=0, quirks=0, stacked=cards)
    assert totals(played, "1.bet") == [2000, 4000 + played.mistake.amount, 4000]


@pytest.mark.parametrize("name", ["overpaid", "capped", "under-minimum", "double-over-bet", "split-for-less"])
def test_a_faulty_stack_stays_long_enough_to_be_read_at_any_pace(name):
    for played in deal(25, only=(name,), fault_rate=1, pace=0.5):
        mistake = played.mistake
        later = [s.t for s in acts_of(Stack, played) if s.spot == f"{mistake.box}.bet" and s.t > mistake.t]
        assert min([*later, played.swept]) - mistake.t >= 5.499


def test_an_unregistered_chip_is_in_one_round_only():
    first, second = deal(2, first_fault="unregistered-chip")
    spot = f"{first.mistake.box}.bet"
    at_the_deal = [
        [stack.chips for stack in acts_of(Stack, first, second) if stack.spot == spot and stack.t < played.start][-1]
        for played in (first, second)
    ]
    assert [None in chips.values() for chips in at_the_deal] == [True, False]


def test_a_card_goes_to_a_box_with_no_bet():
    played = first_faulty("card-to-empty-box")
    assert len([land for land in acts_of(Land, played) if land.at not in ("dealer", *played.net)]) == 1
