import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hil.acts import Draw, Land, Stack
from hil.errors import RigError
from hil.scenario.as_trace import scenario_trace
from hil.scenario.expectations import EXPECTATIONS
from hil.scenario.reading import find_scenarios, load_scenario
from hil.scenario.settings import SETTINGS
from hil.scenario.steps import STEPS

CLEAN = """\
fit-out: dealer
box 1 bets $1,027.50
deal 10S to box 1, AD to the dealer
box 1 insures for $10
collect box 1's insurance
expect payout-wrong on box 1, $25 short
"""
EXAMPLES = [sentence.example for grammar in (SETTINGS, STEPS, EXPECTATIONS) for sentence in grammar.sentences]


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    path = tmp_path_factory.mktemp("scenario") / "typed.txt"

    def load(text, encoding="utf-8"):
        path.write_bytes(text.encode(encoding))
        return load_scenario(path)

    return load


def meaning(scenario):
    return scenario.table, scenario.acts, [expected.outcome for expected in scenario.expectations]


def totals(scenario):
    return [(act.spot, sum(act.chips.values())) for act in scenario.acts if isinstance(act, Stack)]


def test_steps_become_acts(load):
    scenario = load(CLEAN)
    assert totals(scenario) == [("1.bet", 102750), ("1.insurance", 1000), ("1.insurance", 0)]
    assert [act.card for act in scenario.acts if isinstance(act, Draw)] == ["TS", "AD"]
    assert [act.at for act in scenario.acts if isinstance(act, Land)] == [1, "dealer"]
    assert scenario.expectations[0].outcome == {"kind": "alert", "code": "payout-wrong", "box": 1, "amount": -2500}


@pytest.mark.parametrize(
    "typed",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.upper(),
        CLEAN.replace("-", "\N{EN DASH}").replace("box 1 insures", "box 1 stands\nbox 1 insures"),
        CLEAN.replace("\n", ".  # a remark: here\n\n\t"),
        CLEAN.replace(" ", "\N{NO-BREAK SPACE} ").replace("'", "\N{RIGHT SINGLE QUOTATION MARK}"),
        CLEAN.replace("10S", "T♠").replace("$", "").replace("the ", "").replace("1,0", "10"),
    ],
)
def test_a_file_as_people_type_it_means_the_same(load, typed):
    assert meaning(load(typed)) == meaning(load(CLEAN))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("pay $20 to box 1's insurance", "pay box 1's insurance $20"),
        ("wait 1.5 minutes\nsweep", "wait 90 secs\nsweep"),
        ("limits: $5-$100\nsweep\nexpect box 1 to push", "limits: $5 to $100\nsweep\nexpect box 1 to tie"),
    ],
)
def test_two_ways_to_say_it_mean_the_same(load, one, other):
    assert meaning(load(one)) == meaning(load(other))


def test_taking_part_of_a_chip_gives_change(load):
    assert totals(load("box 2 bets $25\nbox 2 takes back $10")) == [("2.bet", 2500), ("2.bet", 1500)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("shuffle\n\nbox 1 bts $25", r"line 3: cannot understand 'box 1 bts \$25'.*box 1 bets \$25"),
        ("box 8 bets $25", "line 1: the table has boxes 1 to 7"),
        ("box 1 bets $2.30", "line 1: chips cannot make"),
        ("box 1 bets $2,50", "line 1: cannot understand"),
        ("deal KS to box 1, 1S to box 2", "line 1: cannot understand '1s to box 2'"),
        ("collect box 1", "line 1: there are no chips"),
        ("box 1 bets $10\nbox 1 takes back $25", r"line 2: there is only \$10.00"),
        ("shuffle\nshoe: ssi", "line 2: a setting"),
        ("shoe: angel", "line 1: 'angel' is not one of: beetek"),
        ("limits: $1 to $100", r"line 1: each limit must be a multiple of the smallest chip, \$2.50"),
        ("decks: 2", "line 1: decks must be"),
        ("reader 2 is unplugged", "line 1: 'reader 2' is not one of: reader 1"),
        ("fit-out: dealer\nbox 1's sensor sticks", "line 2: 'box 1 sensor' is not one of"),
        ("the shoe replies late", "line 1: that can happen only to: reader"),
        ("wait 99999 seconds", "line 1: a scenario may last"),
        ("jump\nshuffle\nskip", r"(?s)line 1: .*line 3: "),
        ("# nothing yet", "nothing happens"),
        ("x" * 501, "line 1: the line is longer"),
        ("shuffle\n" * 20_000, "longer than 100,000"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_is_refused_by_line(load, text, message):
    with pytest.raises(RigError, match=message):
        load(text)


def test_a_file_that_is_not_utf_8_is_refused(load):
    with pytest.raises(RigError, match="UTF-8"):
        load(CLEAN, "utf-16")


def test_a_misspelt_name_gets_a_hint():
    with pytest.raises(RigError, match="Did you mean dealer-overdraw"):
        find_scenarios(["dealer-overdrew"])


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from(EXAMPLES) | st.text("box 1$:,deal", max_size=12), max_size=4))
def test_any_lines_make_a_trace_in_time_order_or_a_refusal(load, lines):
    try:
        times = [line["t"] for line in scenario_trace(load("\n".join(lines)))]
    except RigError as error:
        assert "typed.txt" in error.message
    else:
        assert times == sorted(times)


def test_a_trace_has_nothing_from_a_device_while_it_is_out(load):
    trace = scenario_trace(load("readers: feig, feig\nreader 2 is unplugged\nwait 5 s\nreader 2 is plugged in"))
    lost, back = (line["t"] for line in trace if line["type"] == "device")
    read = {line["spot"] for line in trace if line["type"] == "read" and lost <= line["t"] <= back}
    assert read == {f"{box}.{wager}" for box in (1, 2, 3, 4) for wager in ("bet", "insurance")}


def test_the_manual_shows_every_sentence():
    shown = re.findall(r"`([^`\n]+)`", (Path(__file__).parents[2] / "docs/rig.md").read_text())
    assert set(EXAMPLES) - set(shown) == set()
