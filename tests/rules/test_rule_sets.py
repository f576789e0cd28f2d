"""Rule set files, and the `pitwatch rules` command."""

import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from controller.cli.main import main
from controller.judge.diagram import diagram
from controller.judge.wording import BREACHES
from controller.rules.catalogue import SHIPPED, load_rule_set, shipped_names
from controller.rules.codes import CODE_OF, CODES
from controller.rules.payouts import dollars, winnings
from tests.judge.table import D, Scripted

DOCS = Path(__file__).parents[2] / "docs"


def rules(*arguments):
    return CliRunner().invoke(main, ["rules", *map(str, arguments)])


def own(tmp_path, *edits):
    text = rules("qld-schedule-2", "--toml").output
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    (tmp_path / "own.toml").write_text(text)
    return tmp_path / "own.toml"


def test_the_sets_are_listed():
    assert [line.split()[0] for line in rules().output.splitlines()] == [
        "british-house",
        "qld-schedule-2",
        "qld-schedule-2d",
    ]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("qld-schedule-2", "The dealer draws to 17, and stands on soft 17. [s 29(1)]"),
        ("QLD-Schedule-2d", "The dealer draws to 17, and draws on soft 17. [Schedule 2(d), s 3]"),
        ("british-house", "Two aces, 2s, 3s, 6s, 7s, 8s or 9s may split. [Splitting Pairs]"),
    ],
)
def test_a_set_is_printed_in_plain_words(name, words):
    assert words in rules(name).output


@pytest.mark.parametrize(
    ("queensland", "british"),
    [
        ("holds 5 to 8 decks", "holds 6 decks"),
        ("in which the cutting card comes out", "after every round"),
        ("9, 10 or 11, an ace counting 1, may double, also after", "with no ace, may double, also after"),
        ("double is for up to", "double is for exactly"),
        ("Any two cards of equal value", "Two aces, 2s"),
        ("The first hand is finished before", "Both hands get a second card"),
        ("Split aces get one card each", "Split aces may draw"),
        ("any box may insure before the dealer's second card", "a blackjack may insure before any box draws"),
        ("Insurance is for up to half", "Insurance is for exactly half"),
        ("takes only the original wager", "takes every stake"),
    ],
)
def test_each_set_is_described_by_its_own_choices(queensland, british):
    for name, said, unsaid in [("qld-schedule-2", queensland, british), ("british-house", british, queensland)]:
        printed = rules(name).output
        assert (said in printed, unsaid in printed) == (True, False)
        assert ("even money" in printed, "split only once" in printed) == (name != "british-house", True)
        assert ("not a game that" in printed, "   [" in printed) == (name == "british-house", False)


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (("max_hands = 2", "max_hands = 4"), "A box may split into 4 hands."),
        (("after_split = true", "after_split = false"), "may double, but not after a split."),
        (("[9, 10, 11]", "[11]"), "Two cards that total 11,"),
        (("[9, 10, 11]", "[]"), "Two cards that total nothing,"),
    ],
)
def test_an_adaptation_is_described_as_it_is_written(tmp_path, edit, words):
    assert words in rules(own(tmp_path, edit, ('schedule = "2"', 'schedule = "adaptation"'))).output


def test_british_alerts_cite_no_section_of_a_schedule():
    british = load_rule_set("british-house", SHIPPED)
    assert not [each for each in map(british.cite, CODE_OF) if re.search(r"\d", each)]


@pytest.mark.parametrize(
    ("edit", "named"),
    [
        (("blackjack = [3, 2]", "blackjack = [6, 5]"), "payouts.blackjack"),
        (("pays = [2, 1]", "pays = [3, 1]"), "insurance.pays"),
        (("[9, 10, 11]", "[10, 11]"), "double.totals"),
        (("max_hands = 2", "max_hands = 4"), "split.max_hands"),
        (("soft_17 = false", "soft_17 = true"), "dealer.draws_on_soft_17"),
        (("min_decks = 5", "min_decks = 4"), "the decks at 5 to 8"),
        (("max_decks = 8", "max_decks = 9"), "the decks at 5 to 8"),
    ],
)
def test_changing_a_fixed_provision_takes_calling_it_an_adaptation(tmp_path, edit, named):
    refused = rules(own(tmp_path, edit))
    assert refused.exit_code == 2
    assert f"own.toml: Schedule 2 fixes {named}" in refused.output
    assert "(adaptation)" in rules(own(tmp_path, edit, ('schedule = "2"', 'schedule = "adaptation"'))).output


def test_a_copy_of_a_schedule_is_that_schedule(tmp_path):
    assert rules(own(tmp_path)).output == rules("qld-schedule-2").output


def test_a_casino_may_choose_within_the_schedule(tmp_path):
    chosen = rules(own(tmp_path, ("min_decks = 5", "min_decks = 8"), ('= "at-cutting-card"', '= "every-round"')))
    assert (chosen.exit_code, "adaptation" in chosen.output) == (0, False)


def test_an_adaptation_is_judged_by_its_own_rules_and_says_so(tmp_path):
    edits = [("blackjack = [3, 2]", "blackjack = [6, 5]"), ("max_hands = 2", "max_hands = 3")]
    path = own(tmp_path, *edits, ('schedule = "2"', 'schedule = "adaptation"'))
    t = Scripted(rules=str(path)).deal({1: "A K", 2: "8 8"}, "9", {1: 25}).add(1, 37.5)
    t.add(2, 20).card(2, "8").add(2, 20).card(2, "K K K").card(D, "K").take(2).end()
    assert (t.alerts, t.nets[0]) == ([("payout-wrong", 1, 7.5)], {1: 30, 2: -60})
    assert t.violations[0].rules.endswith("(adaptation)")


@pytest.mark.parametrize(
    ("edit", "said"),
    [
        (
            ("wager-late =", "wager-lat ="),
            "sections.wager-lat is not a violation code or provision; the nearest is wager-late",
        ),
        (('wager-late = "14(1)"', ""), "gives nothing to cite for wager-late"),
        (("with_ace", "with_aces"), "with_ace"),
        (("min_decks = 5", "min_decks = 9"), "shoe.min_decks is more than shoe.max_decks"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(tmp_path, edit, said):
    refused = rules(own(tmp_path, edit))
    assert (refused.exit_code, said in refused.output) == (2, True)


def test_an_unknown_name_lists_the_known_ones():
    assert ", ".join(shipped_names()) in rules("vegas").output


@pytest.mark.parametrize(
    ("stake", "chip", "won"), [(1000, 250, 1500), (1250, 250, 2000), (500, 500, 1000), (101, 1, 152)]
)
def test_three_to_two_is_rounded_up_to_a_chip(stake, chip, won):
    assert winnings(stake, (3, 2), chip) == won


def test_money_is_written_as_people_write_it():
    assert [dollars(cents) for cents in (0, 250, 100000, -505)] == ["$0", "$2.50", "$1,000", "-$5.05"]


def test_every_provision_has_its_words():
    assert BREACHES.keys() == CODE_OF.keys()


def test_the_manual_lists_every_code_and_draws_the_machine():
    listed = (DOCS / "violations.md").read_text()
    assert [code for code in CODES if f"`{code}`" not in listed] == []
    assert f"```mermaid\n{diagram()}\n```" in (DOCS / "architecture.md").read_text()
    assert rules("--diagram").output.strip() == diagram()
