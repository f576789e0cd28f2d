from dataclasses import replace
from math import inf

from hil.acts import Mistake, Stack
from hil.benchmarks.delays import alert_delays, confirmation_delays, own_delays, verifications
from hil.benchmarks.measures import percentile
from hil.benchmarks.recording import Recording
from hil.simulation import Round
from hil.soak import LineFault, device_problems, fitting_for, score_rounds

BET, PAID = {"A": 500}, {"A": 500, "B": 500}
WON = Round([Stack(1, "1.bet", BET), Stack(10, "1.bet", PAID), Stack(14, "1.bet", {})], 5, 15, {1: 500, 2: -500}, None)
OVERDRAWN = Round([], 20, 30, {}, Mistake(25, "dealer-hit-17", "", ("dealer-overdraw",)))
ALERT = {"event": "finding", "kind": "violation", "code": "dealer-overdraw", "t": 25.25, "round_start": 20.0}


def recording(rounds=(WON,), trace=(), logged=(), pushed=(), sent=None):
    return Recording(rounds, trace, logged, pushed, sent, 0, 0)


def read(t, chips, **more):
    return {"t": t, "type": "read", "spot": "1.bet", "chips": chips, **more}


def test_a_payout_is_confirmed_by_the_second_complete_read_in_a_row_or_never():
    trace = [read(9, BET), read(10.5, PAID, partial=True), read(11, PAID), read(11.5, PAID)]
    assert list(confirmation_delays(recording(trace=trace))) == [1.5]
    assert list(confirmation_delays(recording(trace=trace[:3]))) == [inf]


def test_only_its_own_rounds_result_verifies_a_payout():
    results = [{"kind": "round", "round_start": start, "verified": [1]} for start in (5.01, 20.0)]
    assert [list(verifications(recording(logged=[result]))) for result in results] == [[True], [False]]


def test_a_payout_pulled_before_two_reads_counts_except_among_the_readable():
    pulled = recording([replace(WON, acts=[*WON.acts[:2], Stack(10.1, "1.bet", {})])])
    assert [list(verifications(pulled, readable_only=only)) for only in (False, True)] == [[False], []]


def test_alerts_are_timed_from_the_mistake_and_from_the_deciding_byte():
    pushed, sent = [(25.5, ALERT)], {"shoe": [24.0, 25.125, 25.375], "reader": [25.25]}
    taken = recording([OVERDRAWN], [{"t": 25.25, "type": "card"}], pushed=pushed, sent=sent)
    assert (list(alert_delays(taken)), list(own_delays(taken))) == ([0.5], [0.375])
    assert list(alert_delays(recording([OVERDRAWN]))) == [inf]


def test_percentiles_go_by_rank():
    assert [percentile([inf, 1, 2], 50), percentile(list(range(1, 201)), 99)] == [2, 198]


def test_a_line_fault_excuses_a_mistakes_round_and_no_other():
    false_alert = ALERT | {"round_start": 5.0}
    assert score_rounds([WON, OVERDRAWN], [False, False], []).problems == ["round at 20.0: dealer-hit-17 gave no alert"]
    assert score_rounds([WON, OVERDRAWN], [False, True], [ALERT, false_alert]).false_alerts == 1


def test_a_soak_wants_each_pulled_cable_reported_and_back():
    pulled = [LineFault("unplug", "shoe", 1, 2)]
    lost, back = {"device": "shoe", "ok": False, "problem": "gone"}, {"device": "shoe", "ok": True}
    assert [device_problems(pulled, events) for events in ([], [lost], [lost, back])] == [
        ["shoe was unplugged with no fault reported"],
        ["shoe never came back: gone"],
        [],
    ]


def test_sixteen_seeds_soak_every_pairing():
    assert len({fitting_for(seed) for seed in range(3, 19)}) == 16
