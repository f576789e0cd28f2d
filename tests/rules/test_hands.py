"""What a hand counts, may do and is paid, under each shipped rule set."""

import pytest
from msgspec.structs import replace

from controller.rules.catalogue import SHIPPED, load_rule_set
from controller.rules.hands import dealer_must_draw, hand_of, may_double, may_split
from controller.rules.payouts import hand_return, winnings

QLD, SOFT_17, BRITISH = (
    load_rule_set(name, SHIPPED) for name in ("qld-schedule-2", "qld-schedule-2d", "british-house")
)
ANY_TOTAL = replace(QLD, double=replace(QLD.double, totals=frozenset(range(2, 21))))
NOT_AFTER_A_SPLIT = replace(QLD, double=replace(QLD.double, after_split=False))


def split(first, second):
    return hand_of(first, first).halves()[0].hit(second)


@pytest.mark.parametrize(
    ("values", "total", "soft"),
    [((1, 6), 17, True), ((1, 6, 4), 21, True), ((1, 6, 5), 12, False), ((1, 1), 12, True), ((10, 2, 1), 13, False)],
)
def test_an_ace_counts_11_while_that_does_not_bust(values, total, soft):
    assert hand_of(*values)[:2] == (total, soft)


@pytest.mark.parametrize(
    ("hand", "rules", "allowed"),
    [
        (hand_of(6, 5), QLD, True),
        (hand_of(2, 4, 5), QLD, False),
        (hand_of(1, 10), QLD, False),
        (hand_of(10, 10), ANY_TOTAL, True),
        (split(6, 5), QLD, True),
        (split(1, 8), QLD, False),
        (split(6, 5), NOT_AFTER_A_SPLIT, False),
        (hand_of(6, 5), NOT_AFTER_A_SPLIT, True),
    ],
)
def test_which_hands_may_double(hand, rules, allowed):
    assert may_double(hand, rules) == allowed


@pytest.mark.parametrize(("hand", "hands", "allowed"), [((8, 8), 1, True), ((8, 8), 2, False), ((8, 4, 4), 1, False)])
def test_which_hands_may_split(hand, hands, allowed):
    assert may_split(hand_of(*hand), hands, QLD) == allowed


@pytest.mark.parametrize(
    ("hand", "draws"),
    [((10, 6), (True, True)), ((10, 7), (False, False)), ((1, 6), (False, True)), ((1, 7), (False,) * 2)],
)
def test_only_schedule_2d_draws_on_soft_17(hand, draws):
    assert (dealer_must_draw(hand_of(*hand), QLD), dealer_must_draw(hand_of(*hand), SOFT_17)) == draws


@pytest.mark.parametrize(
    ("hand", "dealer", "stands"),
    [
        ((10, 2), (10, 6, 6), 2000),
        ((10, 6, 6), (10, 6, 7), 0),
        ((7, 7, 7), (1, 10), 0),
        ((7, 7, 7), (7, 7, 7), 1000),
        ((1, 10), (7, 7, 7), 2500),
        ((1, 10), (1, 10), 1000),
    ],
)
def test_what_stands_after_settlement_on_a_stake_of_1000(hand, dealer, stands):
    assert hand_return(hand_of(*hand), 1000, hand_of(*dealer), BRITISH, 250) == stands


def test_whole_odds_are_never_rounded():
    assert winnings(1100, (2, 1), 250) == 2200
