"""Reads become stacks."""

from controller.judge.chips.tracker import STACKS_KEPT, Felt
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


def test_one_read_of_a_larger_stack_starts_the_count_again():
    assert not history(A, A, A | B, beside=B).stack.held
    assert not history(A, A, A | B, A, beside=B).stack.held


def test_a_new_chip_is_believed_even_if_a_stray_comes_with_it():
    assert stacks(history(*[A] * 3, A | B | C, beside=B))[-1] == (3500, False)


def test_a_held_stack_is_not_undone_by_the_return_of_the_one_before_it():
    assert [value for value, _ in stacks(history(*[A | B] * 3, *[A] * 5, A | B))] == [1000, 500, 1000]


def test_nor_is_an_empty_spot():
    assert [value for value, _ in stacks(history(*[A] * 3, {}, {}, A))] == [500, 0, 500]


def test_chips_that_leave_were_there_at_their_last_read_but_new_ones_may_have_been_missed_by_it():
    assert history(*[A | B] * 4, A, A).stack.since == 3.2
    assert history(*[A] * 4, A | B).stack.since == history(*[A] * 4, B).stack.since == 2.2


def test_a_stack_stays_inexact_whatever_comes_next():
    assert not history(A | C, C, C, C | {"D": 2500}).stacks[-2].exact
    assert not history(C, C, A | C).stacks[-2].exact


def test_other_chips_altogether_say_nothing_of_a_stacks_exactness():
    assert history(C, C, A | B).stacks[-2].exact
    assert history(C, C, A | B | C).stacks[-2].exact


def test_a_steady_spot_has_no_news_until_a_chip_on_it_is_flagged():
    spot = history(*[A] * 5)
    reads = [Read(t + 0.1, "1.bet", t, A, flagged={"A": "stolen"} if t > 5 else None) for t in (5, 6, 7)]
    assert [spot.see(read) for read in reads] == [False, True, False]


def test_a_long_silence_is_a_blind_spell_even_if_the_chips_are_the_same():
    spot = history(*[A] * 5)
    assert spot.see(Read(20.1, "1.bet", 20, A))
    assert [stack.blind for stack in spot.stacks[1:]] == [False, True, False]


def test_a_long_history_is_forgotten_rather_than_misremembered():
    spot = history(*({str(uid): 500} for uid in range(2 * STACKS_KEPT + 5)))
    assert (len(spot.stacks) < 2 * STACKS_KEPT, spot.stack_at(50).blind, spot.stack.value) == (True, True, 500)
