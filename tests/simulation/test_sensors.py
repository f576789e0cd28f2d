from collections import Counter
from itertools import pairwise

import pytest

from hil.acts import Draw, Land, Stack
from hil.simulation import Shift, trace_lines
from tests.simulation.rounds import acts_of, deal

ROUNDS = deal(40, players=5, dealer_rounds=9)


def lines_of(kind, fit_out="full", noise=0):
    return [line for line in trace_lines(Shift(), ROUNDS, fit_out, noise) if line["type"] == kind]


def test_a_trace_starts_with_its_table_and_is_in_order():
    lines = list(trace_lines(Shift(bettors_per_box=2), ROUNDS, "dealer", 2))
    assert lines[0].items() >= {"type": "table", "fit_out": "dealer", "bettors_per_box": 2, "max": 50000}.items()
    assert all(a["t"] <= b["t"] for a, b in pairwise(lines))
    assert lines == list(trace_lines(Shift(bettors_per_box=2), ROUNDS, "dealer", 2))


@pytest.mark.parametrize(
    ("fit_out", "sensors", "sweeps"),
    [("full", {*range(1, 8), "dealer"}, 40), ("dealer", {"dealer"}, 40), ("bare", (), 0)],
)
def test_a_fit_out_reports_only_what_it_has_sensors_for(fit_out, sensors, sweeps):
    landed = [land.at for land in acts_of(Land, *ROUNDS) if land.at in sensors]
    assert [line["at"] for line in lines_of("landed", fit_out)] == landed
    assert [line["card"] for line in lines_of("card", fit_out)] == [draw.card for draw in acts_of(Draw, *ROUNDS)]
    assert len(lines_of("swept", fit_out)) == sweeps
    assert len(lines_of("dealer_change", fit_out)) == 4


def test_a_clean_read_is_true_of_some_instant_within_it():
    history = {}
    for stack in acts_of(Stack, *ROUNDS):
        history.setdefault(stack.spot, [Stack(-1, stack.spot, {})]).append(stack)
    for read in lines_of("read"):
        stacks = [stack for stack in history.get(read["spot"], []) if stack.t <= read["t"]]
        during = [stack.chips for stack in stacks[max(sum(s.t <= read["start"] for s in stacks) - 1, 0) :]]
        assert read["chips"] in (during or [{}])


def test_the_reader_goes_round_and_reads_a_changed_spot_again():
    reads, last = lines_of("read", noise=1), {}
    for before, read, after in zip([{"spot": ""}, *reads], reads, reads[1:], strict=False):
        changed = read["chips"] != last.get(read["spot"], {})
        assert (after["spot"] == read["spot"]) == (changed and before["spot"] != read["spot"])
        assert after["start"] == read["t"]
        last[read["spot"]] = read["chips"]
    assert len(last) == 14


@pytest.mark.parametrize("noise", [0, 1, 4])
def test_noise_multiplies_the_rate_of_partial_reads(noise):
    partial = Counter(read.get("partial", False) for read in lines_of("read", noise=noise))
    assert partial[True] / partial.total() == pytest.approx(0.01 * noise, rel=0.2)


def test_noise_loses_and_doubles_pulses_and_leaves_cards_unread():
    lines = [line for line in trace_lines(Shift(), ROUNDS, "full", 10) if line["type"] in ("card", "landed")]
    pairs = Counter((a["type"], b["type"]) for a, b in pairwise(lines))
    assert pairs["card", "card"] > 15
    assert pairs["landed", "landed"] > 15
    assert any(line.get("card", "") is None for line in lines)
