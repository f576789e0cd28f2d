import random
from collections import Counter
from itertools import product
from math import prod

import pytest
from click.testing import CliRunner

from controller.cli.main import main
from controller.judge.findings import Corrected
from controller.reports.leads import FALSE_LEADS, Slip, at_least, find_leads
from controller.trace.lines import Resolve
from tests.reports.journals import report
from tests.rig.commands import rig

FULL = frozenset(range(1, 8))


def patterns(leads):
    return [(lead.dealer, lead.favours, lead.box) for lead in leads]


def test_pittsburgh_shows_and_an_even_handed_dealer_does_not(shift):
    shift.dealer("Fair")
    for hand in range(192):
        shift.play({1 + hand % 4: 2500 if hand % 9 < 5 else -2500})
    shift.dealer("Generous")
    for hand in range(192):
        shift.play({1 + hand % 4: 2500}, code="payout-wrong" if hand % 3 else "loser-not-collected")
    assert patterns(shift.summary().leads) == [("Generous", "players", None)]
    for form in ("csv", "html"):
        shown = report(shift.path, "--format", form).stdout
        assert "In 192 of 192 rounds with a money error, it favoured the players. Every one went the same way." in shown
        assert "not a verdict" in shown


def test_overpaying_shows_from_the_sensors_of_a_simulated_shift(tmp_path):
    trace, journal = tmp_path / "shift.jsonl", tmp_path / "shift.journal"
    rig("simulate", trace, "--rounds", 60, "--fault-rate", 1, "--only", "overpaid", "--only", "loser-left", check=True)
    CliRunner().invoke(main, ["check", str(trace), "--journal", str(journal)], catch_exceptions=False)
    assert "it favoured the players. Every one went" in report(journal, "--only", "leads", "--format", "csv").stdout


def test_dismissed_alerts_make_no_lead_but_corrected_errors_do(shift):
    shift.dealer("Wronged")
    for hand in range(20):
        shift.note(Resolve, *shift.play({1 + hand % 4: 2500}), "mistaken")
    shift.dealer("Caught")
    for hand in range(20):
        shift.play({1 + hand % 4: -2500})
        shift.find(Corrected, code="payout-wrong", box=1 + hand % 4, message="")
    assert patterns(shift.summary().leads) == [("Caught", "house", None)]


@pytest.mark.parametrize(("boxes", "expected"), [((1, 2, 3, 4), [("D101", "players", 3)]), ((3,), [])])
def test_a_box_stands_out_only_where_others_were_in_play(shift, boxes, expected):
    shift.dealer("D101")
    for hand in range(12):
        shift.play({3: 2500}, boxes)
        shift.play({1 + hand % 4: -2500})
    assert patterns(shift.summary().leads) == expected


def test_one_misread_hand_is_one_error_however_many_boxes_it_mispays():
    assert find_leads({"D101": [Slip(FULL, dict.fromkeys(FULL, 500))] * 3}) == []


def test_more_dealers_raise_the_bar():
    def one_way(count):
        return [Slip(frozenset({1}), {1: 500})] * count

    assert find_leads({"D101": one_way(8)}) == []
    assert find_leads({"D101": one_way(9)})[0].chance == pytest.approx(2 * 2 * 0.5**9)
    assert find_leads({"D101": one_way(9), "D102": one_way(1)}) == []


def test_floors_of_even_handed_dealers_seldom_give_a_lead():
    rng = random.Random(1)

    def slip():
        in_play = [1, *rng.sample(range(2, 8), rng.randrange(4))]
        return Slip(frozenset(in_play), {rng.choice(in_play): rng.choice((-500, 500))})

    floors = [{name: [slip() for _ in range(25)] for name in "ABCDE"} for _ in range(200)]
    assert sum(bool(find_leads(floor)) for floor in floors) <= FALSE_LEADS * len(floors)


@pytest.mark.parametrize("hits", range(10))
def test_the_tail_agrees_with_counting_every_outcome(hits):
    chances = [1, 1 / 2, 1 / 2, 1 / 3, 2 / 7, 1 / 7, 1 / 7, 1 / 7]
    outcomes = (each for each in product((0, 1), repeat=len(chances)) if sum(each) >= hits)
    counted = sum(prod(p if hit else 1 - p for p, hit in zip(chances, each, strict=True)) for each in outcomes)
    assert at_least(hits, Counter(chances)) == pytest.approx(counted)
