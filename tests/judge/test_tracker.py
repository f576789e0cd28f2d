"""Reads become stacks."""

from controller.judge.chips.tracker import Felt
from drivers.observations import Read

A, B, C = {"A": 500}, {"B": 500}, {"C": 2500}


def history(*reads, beside=None):
    """Reads spot 1.bet once a second, with `beside` on 2.bet."""
    felt = Felt(2)
    for t, chips in enumerate(reads):
        felt.bets[1].see(Read(t + 0.1, "2.bet", t, beside or {}))
        felt.bets[0].see(Read(t + 0.3, "1.bet", t + 0.2, chips))
    return felt.bets[0]


def stacks(spot):
    return [(stack.value, stack.held) for stack in spot.stacks[1:]]


def test_a_stack_is_held_after_three_reads_over_a_dwell():
    assert stacks(history(A, A)) == [(500, False)]
    assert stacks(history(A, A, A)) == [(500, True)]


def test_a_chip_is_proved_gone_only_by_four_reads():
    assert stacks(history(*[A | B] * 3, A, A, A))[-1] == (500, False)
    assert stacks(history(*[A | B] * 3, A, A, A, A))[-1] == (500, True)


def test_a_chip_missed_twice_leaves_no_trace():
    assert stacks(history(*[A | B] * 3, A, A, A | B, A | B)) == [(1000, True)]


def test_a_chip_that_keeps_reappearing_is_never_proved_gone():

    assert (3000, True) not in stacks(history(*[A | B | C] * 3, *[A | C, A | C, A | C, A | B] * 4))


def test_a_false_empty_read_does_not_date_a_later_removal():
    assert history(*[A | B] * 3, {}, A, {}, {}).stack.first == 6.3


def test_a_neighbours_chip_is_neither_a_stack_nor_a_payout():
    spot = history(*[A] * 3, A | B, A | B, A, beside=B)
    assert stacks(spot) == [(500, True)]


def test_one_sighting_of_more_chips_is_kept():
    assert stacks(history(*[A] * 3, A | B, A, A)) == [(500, True), (1000, False), (500, False)]


def test_a_short_lived_stack_is_inexact_when_a_read_had_one_chip_more():
    assert not history(A | C, C, C).stack.exact
    assert history(A, A, A | B).stacks[-2].exact  # that looks like its payout
    assert history(A | C, C, C, C, C).stack.exact
    assert not history(A).stack.exact


def test_the_first_read_of_an_empty_spot_ends_its_blindness():
    assert history({}).stack.first == 0.3
