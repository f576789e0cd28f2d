import pytest

from hil.scoring import Finding, TrueFault, TrueRound, compare

HONEST = TrueRound(start=10, swept=30, net={1: 1000, 2: -500})
FAULTY = TrueRound(start=40, swept=60, fault=TrueFault("overpaid", 50, ["payout-wrong"], box=2, amount=500))


def alert(code="payout-wrong", t=53, round_start=40, box=2, amount=500):
    return Finding("violation", t, round_start, code, box, amount)


def figures(*findings):
    return compare([HONEST, FAULTY], findings).figures()


def test_a_perfect_judge():
    findings = [Finding("round", 30, 10, net=HONEST.net), Finding("unverified", 20, 10), alert()]
    assert compare([HONEST, FAULTY], findings).problems == []
    assert figures(*findings) == {
        "honest_rounds": 1,
        "false_alerts": 0,
        "faults": 1,
        "caught": 1,
        "named": 1,
        "misnamed": 0,
        "alerts_per_catch": 1,
        "median_delay": 3,
        "results_stated": 1,
        "results_wrong": 0,
    }


@pytest.mark.parametrize(
    ("findings", "expected"),
    [
        ([], {"caught": 0, "alerts_per_catch": None, "median_delay": None, "results_stated": 0}),
        ([alert(round_start=10)], {"false_alerts": 1, "caught": 0}),
        ([alert(t=75)], {"named": 1, "median_delay": 25}),
        ([alert(t=49)], {"median_delay": 0}),
        ([alert(box=3)], {"caught": 1, "named": 0, "misnamed": 1}),
        ([alert(amount=-500)], {"named": 0, "misnamed": 1}),
        ([alert("round-inconsistent")], {"caught": 1, "named": 0, "misnamed": 0}),
        ([alert("deal-order"), alert()], {"named": 1, "misnamed": 0, "alerts_per_catch": 2}),
        ([Finding("round", 30, 10, net={1: 1000, 2: 0, 5: 0})], {"results_stated": 0.5, "results_wrong": 2}),
    ],
)
def test_an_imperfect_judge(findings, expected):
    assert figures(*findings).items() >= expected.items()


def test_problems_say_which_round_and_what_went_wrong():
    assert compare([HONEST, FAULTY], [alert("deal-order", round_start=10, box=None, amount=None)]).problems == [
        "round at 10: honest play gave deal-order",
        "round at 40: overpaid on box 2 for 500 cents gave no alert",
    ]
