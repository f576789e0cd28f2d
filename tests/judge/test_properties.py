"""Seeded properties, over shifts from the rig's own simulator."""

import gc
import random
from collections import Counter

import pytest

from controller.judge.candidate import Candidate
from controller.judge.chips.tracker import STACKS_KEPT, Stack
from controller.judge.findings import Violation
from controller.judge.rounds import ROUNDS_KEPT
from controller.trace.lines import CardEntered, DealerChange, Gap, VoidRound
from drivers.observations import Card, CutCard, DeviceStatus, Landed, Read, Shuffle, Swept
from hil.simulation import FAULTS, FIT_OUTS, HOUSES, Shift, faults_for
from tests.judge.shifts import by_round, judged, marks, new_judge, simulated, with_mishaps
from tests.judge.table import header

every_fit_out = pytest.mark.parametrize("fit_out", FIT_OUTS)


SETTINGS = [
    {"pace": 0.75, "quirks": 2},
    {"pace": 1.4, "rules": "qld-schedule-2d", "busted_split": "returned", "dealer_rounds": 5, "one_more_round": True},
    {"rules": "british-house", "burn_cards": 0},
    {"bettors_per_box": 3, "continuous_shuffler": True, "unread_rate": 0.005},
]


@every_fit_out
@pytest.mark.parametrize("settings", SETTINGS, ids=lambda each: ",".join(each))
def test_lawful_rounds_raise_nothing_and_are_stated_rightly(fit_out, settings):
    rounds, table, lines = simulated(40, fit_out, noise=2, seed=5, **settings)
    got = marks(rounds, judged(table, lines))
    assert (got["false alerts"], got["wrong results"]) == (0, 0)
    assert got["stated"] > sum(len(each.net) for each in rounds) / 2


@every_fit_out
@pytest.mark.parametrize("rules", HOUSES)
def test_restarts_and_failing_devices_make_no_lawful_round_a_violation(fit_out, rules):
    rounds, table, lines = simulated(60, fit_out, seed=11, rules=rules, players=3)
    got = marks(rounds, judged(table, with_mishaps(lines, seed=11)))
    assert (got["false alerts"], got["wrong results"]) == (0, 0)
    assert got["stated"] > sum(len(each.net) for each in rounds) / 2


@pytest.mark.parametrize(
    ("fit_out", "caught", "named", "stated"), [("dealer", 0.88, 0.8, 0.88), ("bare", 0.75, 0.55, 0.82)]
)
def test_fewer_sensors_still_catch_most_faults(fit_out, caught, named, stated):
    rounds, table, lines = simulated(250, fit_out, seed=7, fault_rate=0.4)
    got, faulty = marks(rounds, judged(table, lines)), sum(bool(each.mistake) for each in rounds)
    assert got["false alerts"] == 0
    assert got["second alerts"] <= faulty / 20
    assert got["caught"] >= caught * faulty
    assert got["named"] >= named * faulty
    assert got["stated"] >= stated * sum(len(each.net) for each in rounds if not each.mistake)


@pytest.mark.parametrize("fit_out", ["full", "dealer"])
def test_no_single_lost_pulse_makes_a_lawful_round_a_violation(fit_out):
    _, table, lines = simulated(4, fit_out, noise=0, seed=8, players=3)
    for lost in (line for line in lines if type(line) in (Landed, Swept)):
        findings = judged(table, (line for line in lines if line is not lost))
        assert [each for each in findings if type(each) is Violation] == [], lost


def test_nor_does_losing_most_of_them():
    _, table, lines = simulated(30, "full", seed=9)
    chance = random.Random(9)
    findings = judged(table, (line for line in lines if type(line) not in (Landed, Swept) or chance.random() < 0.3))
    assert [each for each in findings if type(each) is Violation] == []


@pytest.mark.parametrize("rules", HOUSES)
def test_every_simulated_fault_is_one_alert_under_full(rules):
    count = len(faults_for(Shift(rules=rules)))
    rounds, table, lines = simulated(count + 10, "full", noise=0, seed=2, rules=rules, fault_rate=1)
    found = by_round(rounds, judged(table, lines))
    alerts = [(played, each) for played, findings in found for each in findings if type(each) is Violation]
    faulty = [each for each in rounds if each.mistake]
    assert [played for played, _ in alerts] == faulty
    misnamed = {played.mistake.name for played, each in alerts if each.code not in played.mistake.codes}
    assert misnamed <= {"resplit"}  # its cards and chips can be just those of a card too many on a double
    assert len({each.mistake.name for each in faulty}) > len(FAULTS) / 2


@every_fit_out
def test_a_trace_cut_short_gives_the_same_findings_up_to_the_cut(fit_out):
    _, table, lines = simulated(8, fit_out, seed=3, fault_rate=0.5, players=3)
    whole = judged(table, lines)
    for cut in random.Random(3).sample(range(1, len(lines)), 5):
        part = judged(table, lines[:cut])
        assert part == whole[: len(part)]
        assert all(each.t >= lines[cut - 1].t for each in whole[len(part) :])


@every_fit_out
def test_looking_at_the_table_changes_no_finding(fit_out):
    _, table, lines = simulated(10, fit_out, seed=4, fault_rate=0.4)
    judge, findings, shown = new_judge(table), [], 0
    for line in lines:
        findings += judge.observe(line)
        assert judge.attention().keys() == {f"{box}.{kind}" for box in range(1, 8) for kind in ("bet", "insurance")}
        if judge.revision != shown:
            shown = judge.revision
            judge.view()
    assert findings == judged(table, lines)


def test_only_the_recent_past_is_kept():
    _, table, lines = simulated(300, "dealer", seed=6, fault_rate=0.1, players=2, boxes=2)
    gc.collect()
    before = Counter(map(type, gc.get_objects()))
    judge = new_judge(table)
    judged(table, lines, judge)
    gc.collect()
    kept = Counter(map(type, gc.get_objects())) - before
    assert 0 < kept[Candidate] <= ROUNDS_KEPT + 2
    assert kept[Stack] <= 4 * 2 * STACKS_KEPT


@every_fit_out
@pytest.mark.parametrize("seed", range(4))
def test_nonsense_never_breaks_the_judge(fit_out, seed):
    chance, t = random.Random(seed), 0.0
    judge, stacks = new_judge(header(fit_out, boxes=3, burn_cards=1)), {}
    spots = [f"{box}.{kind}" for box in (1, 2, 3) for kind in ("bet", "insurance")]
    cards = [0.0]

    def read():
        spot = chance.choice(spots)
        if spot not in stacks or chance.random() < 0.03:
            stacks[spot] = {
                f"{spot}{uid}": 1000 if uid else None for uid in chance.sample(range(6), chance.randrange(3))
            }
        return Read(t, spot, t - 0.05, stacks[spot], partial=chance.random() < 0.02)

    kinds = {
        read: 400,
        lambda: cards.append(t) or Card(t, chance.choice([None, *(rank + "S" for rank in "AA234588TTK")])): 25,
        lambda: Landed(t, chance.choice([1, 2, 3, "dealer"])): 12 * (fit_out != "bare"),
        lambda: chance.choice([Swept, Swept, Swept, Shuffle, CutCard, VoidRound])(t): 3,
        lambda: DeviceStatus(t, "it", chance.random() < 0.8, (chance.choice(["shoe", "1.bet", "shuffle"]),)): 1,
        lambda: CardEntered(t, chance.choice(cards[-9:]), "9H"): 1,
        lambda: chance.choice([Gap(t, t - 1), DealerChange(t, "", 1)]): 0.5,
    }
    for make in chance.choices(list(kinds), list(kinds.values()), k=4000):
        t += 0.1
        if judged(None, [make()], judge):
            judge.view()
            judge.attention()
