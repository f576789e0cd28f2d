"""Each violation code is raised by a breach, and not by the lawful play nearest to it."""

import pytest

from controller.rules.codes import CODES
from controller.trace.lines import OneMoreRound
from drivers.observations import CutCard, Shuffle
from tests.judge.table import D, Scripted

CASES = []


def case(alert, section, rules="qld-schedule-2"):
    def register(play):
        CASES.append(pytest.param(play, alert, section, rules, id=play.__name__))
        return play

    return register


def loses(t, *boxes, dealer="K"):
    t.card(D, dealer)
    for box in boxes:
        t.take(box)


@case(("deal-order", 2), "21(1)")
def boxes_swapped(t, wrong):
    t.bets({1: 20, 2: 20}).card(1, "K", wait=0.7).card(2, "K", wait=0.7).card(D, "K", wait=0.7)
    for box in (2, 1) if wrong else (1, 2):
        t.card(box, "8", wait=0.7)
    loses(t, 1, 2)


@case(("deal-order", 2), "21(1)")
def box_missed(t, wrong):
    t.bets({1: 20, 2: 20})
    if not wrong:
        t.take(2, wait=1)  # withdrawn in time
    loses(t.first_deal({1: "K 8"}, "K"), 1)


@case(("deal-order", 1), "27(3)")
def split_hand_left_with_one_card(t, wrong):
    t.deal({1: "8 8", 2: "K 2"}, "K").add(1, 20, wait=4).card(1, "9" if wrong else "9 K").card(2, "5")
    loses(t, 1, 2)


@case(("deal-order", 1), "27(3)")
def split_hand_left_with_one_card_for_another_split(t, wrong):
    t.deal({1: "8 8", 2: "9 9"}, "K").add(1, 20, wait=4).card(1, "9" if wrong else "9 K")
    loses(t.add(2, 20, wait=4).card(2, "8 K").wait(3), 1, 2)


@case(("deal-order", 3), "21(1)")
def third_card_to_an_empty_box(t, wrong):
    loses(t.deal({1: "K 2"}, "K").card(3 if wrong else 1, "5").wait(3), 1)


@case("dealer-card-early", "21(5)")
def hole_card(t, wrong):
    t.deal({1: "K 2"}, "K")
    t.card(D, "K").card(1, "5") if wrong else t.card(1, "5").card(D, "K")
    t.take(1)


@case(("play-order", 1), "21(2)")
def out_of_turn(t, wrong):
    t.deal({1: "K 2", 2: "K 3"}, "K")
    for box in (2, 1) if wrong else (1, 2):
        t.card(box, "4")
    loses(t, 1, 2)


@case(("draw-not-allowed", 1), "28(1)")
def draw_on_21(t, wrong):
    t.deal({1: "K 5"}, "K").card(1, "6 K" if wrong else "5 K").take(1)


@case(("draw-not-allowed", 1), "28(1)")
def draw_on_soft_21(t, wrong):
    loses(t.deal({1: "A 5"}, "K").card(1, "5 5" if wrong else "4 5"), 1)


@case(("draw-not-allowed", 1), "26(2)")
def second_card_on_a_double(t, wrong):
    t.deal({1: "6 4"}, "K")
    if wrong:
        t.add(1, 20, wait=4)
    loses(t.card(1, "2 3"), 1)


@case(("draw-not-allowed", 1), "27(4)(b)")
def draw_to_a_split_ace(t, wrong):
    loses(t.deal({1: "A A" if wrong else "2 2"}, "K").add(1, 20, wait=4).card(1, "3 4 2"), 1)


@case(("double-not-allowed", 1), "26(1)")
def double_on_12(t, wrong):
    loses(t.deal({1: "8 4" if wrong else "8 3"}, "K").add(1, 20).card(1, "5").wait(3), 1)


@case(("double-wager", 1), "26(1)")
def double_for_more(t, wrong):
    loses(t.deal({1: "8 3"}, "K").add(1, 25 if wrong else 15, wait=4).card(1, "5").wait(3), 1)


@case(("split-not-allowed", 1), "27(1)")
def unequal_split(t, wrong):
    loses(t.deal({1: "K 9" if wrong else "K Q"}, "K").add(1, 20, wait=4).card(1, "8 8").wait(3), 1)


@case(("split-not-allowed", 1), "27(4)(a)")
def resplit(t, wrong):
    t.deal({1: "8 8"}, "K").add(1, 20, wait=4).card(1, "8")
    t.add(1, 20, wait=4).card(1, "K K K") if wrong else t.card(1, "K")
    loses(t, 1)


@case(("split-wager", 1), "27(2)")
def split_for_less(t, wrong):
    loses(t.deal({1: "8 8"}, "K").add(1, 10 if wrong else 20, wait=4).card(1, "K K").wait(3), 1)


@case(("wager-altered", 1), "16")
def capping(t, wrong):
    t.deal({1: "K 9"}, "K").add(1, 5, wait=1 if not wrong else 6)
    if not wrong:
        t.take(1, 1)  # a chip that only brushed the spot
    loses(t, 1)


@case(("wager-altered", 1), "16")
def pinching(t, wrong):
    t.deal({1: "K 6"}, "K", {1: (10, 10)}).take(1, 1, wait=0)
    loses(t.wait(6) if wrong else t.add(1, 5, 5, wait=6), 1)  # changing a chip alters nothing


@case(("wager-late", 2), "14(1)")
def late_wager(t, wrong):
    t.bets({1: 20})
    t.card(1, "K", wait=4).add(2, 20, wait=0.5) if wrong else t.add(2, 20, wait=0.1).card(1, "K", wait=0.7)
    loses(t.card(2, "K").card(D, "K").card(1, "8").card(2, "8"), 1, 2)


@case(("wager-limit", 1), "18")
def under_minimum(t, wrong):
    loses(t.deal({1: "K 8"}, "K", {1: 7.5 if wrong else 10}), 1)


@case(("wager-limit", 1), "18")
def over_maximum(t, wrong):
    loses(t.deal({1: "6 4"}, "K", {1: 502.5 if wrong else 500}).add(1, 500, wait=4).card(1, "2"), 1)


@case(("insurance-not-allowed", 1), "25(1)")
def insurance_against_a_ten(t, wrong):
    t.deal({1: "K 8"}, "K" if wrong else "A").insure(1, 10).card(D, "9").take(1, spot="insurance").take(1)


@case(("insurance-not-allowed", 1), "25(1)")
def late_insurance(t, wrong):
    t.deal({1: "K 8"}, "A")
    t.card(D, "K").wait(3).insure(1, 10) if wrong else t.insure(1, 10).card(D, "K")
    t.add(1, 20, spot="insurance").take(1)


@case(("insurance-wager", 1), "25(2)")
def over_insured(t, wrong):
    t.deal({1: "K 8"}, "A").insure(1, 12.5 if wrong else 10).card(D, "9").take(1, spot="insurance").take(1)


@case("insurance-collected-late", "25(5)")
def insurance_left_out(t, wrong):
    t.deal({1: "K 8", 2: "K 7"}, "A").insure(1, 10).insure(2, 5).card(D, "5")
    if wrong:
        t.card(D, "4").wait(2)
    t.take(1, spot="insurance", wait=0.5).take(2, spot="insurance", wait=0.3)
    (t if wrong else t.card(D, "4")).take(1).take(2)


@case(("blackjack-paid-late", 1), "24(1)")
def blackjack_left(t, wrong):
    t.deal({1: "A K", 2: "K 2"}, "9")
    t.card(2, "5").wait(3).add(1, 30) if wrong else t.add(1, 30).card(2, "5")
    loses(t.wait(2), 2)


@case(("blackjack-paid-early", 1), "24(2), 24(3)")
def blackjack_paid_against_a_ten(t, wrong):
    t.deal({1: "A K"}, "K")
    t.add(1, 30, wait=4).card(D, "9") if wrong else t.card(D, "9").add(1, 30)


@case(("blackjack-paid-early", 1), "24(2), 24(3)")
def three_to_two_against_an_ace(t, wrong):
    t.deal({1: "A K"}, "A").add(1, 30 if wrong else 20, wait=4).card(D, "9")


@case("dealer-stood-early", "29(1)")
def stood_on_16(t, wrong):
    t.deal({1: "K 5"}, "K").card(D, "6" if wrong else "7").take(1)


@case("dealer-stood-early", "29(1)")
def no_second_card_for_insurance(t, wrong):
    t.deal({1: "K 6"}, "A").insure(1, 10).card(1, "K").take(1, wait=3)
    (t if wrong else t.card(D, "5")).take(1, spot="insurance")


@case("dealer-stood-early", "Schedule 2(d), s 3", "qld-schedule-2d")
def stood_on_soft_17(t, wrong):
    t.deal({1: "K 5"}, "6").card(D, "A" if wrong else "A 2").take(1)


@case("dealer-overdraw", "29(1)")
def drew_on_soft_17(t, wrong):
    t.deal({1: "K 5"}, "6" if wrong else "5").card(D, "A 2").take(1)


@case("dealer-needless-draw", "29(2)")
def played_alone(t, wrong):
    t.deal({1: "K 6"}, "5").card(1, "K").take(1).card(D, "4 3 2" if wrong else "4")


@case(("payout-wrong", 1, -5), "15(1)")
def underpaid(t, wrong):
    t.deal({1: "K K"}, "K").card(D, "8").add(1, 15, wait=1.2)
    if not wrong:
        t.add(1, 5)  # paid in two parts


@case(("payout-wrong", 1, -2.5), "15(2)")
def blackjack_rounded_down(t, wrong):
    t.deal({1: "A K"}, "9", {1: 12.5}).add(1, 17.5 if wrong else 20)


@case(("payout-wrong", 1, 20), "14(2)(e)")
def tie_paid(t, wrong):
    t.deal({1: "K 8" if wrong else "K 9"}, "K").card(D, "8").add(1, 20)


@case(("payout-wrong", 1, 40), "14(2)")
def loser_paid(t, wrong):
    t.deal({1: "K 7"}, "K").card(D, "8")
    t.add(1, 20) if wrong else t.take(1, wait=3).add(1, 40)  # the next bet, on a cleared box


@case(("payout-wrong", 1, -10), "25(4)")
def insurance_paid_evens(t, wrong):
    t.deal({1: "K 8"}, "A").insure(1, 10).card(D, "K").add(1, 10 if wrong else 20, spot="insurance").take(1)


@case(("payout-wrong", 1, 20), "15(1)")
def split_21_paid_as_blackjack(t, wrong):
    t.deal({1: "A A"}, "K").add(1, 20, wait=4).card(1, "K Q").card(D, "8").add(1, 60 if wrong else 40, wait=4)


@case(("loser-not-collected", 1, 20), "14(2)")
def loser_left(t, wrong):
    t.deal({1: "K 7" if wrong else "K 8"}, "K").card(D, "8")


@case(("loser-not-collected", 1, 20), "14(2)")
def dealer_blackjack_takes_nothing_from_a_double(t, wrong):
    t.deal({1: "6 5"}, "K").add(1, 20, wait=4).card(1, "9").card(D, "A")
    if not wrong:
        t.take(1, 1)


@case("shuffle-missed", "23")
def dealt_past_the_cutting_card(t, wrong):
    t.do(CutCard)
    loses((t if wrong else t.do(OneMoreRound)).deal({1: "K 8"}, "K"), 1)
    t.sweep().do(Shuffle)


@case("extra-card", "4")
def seventh_copy(t, wrong):
    loses(t.deal({1: "2S 2S", 2: "2S 2S"}, "K").card(1, "2S 2S 2S" if wrong else "2S 2S 2H"), 1, 2)


@case(("chip-unknown", 1), "")
def unregistered_chip(t, wrong):
    loses(t.deal({1: "K 8"}, "K", {1: (20, None if wrong else 5)}), 1)


@case(("chip-flagged", 1), "")
def stolen_chip(t, wrong):
    t.bets({1: 20})
    t.flags[t.chip(1, 5)] = "stolen"
    (t if wrong else t.wait(3).take(1, 1)).wait(3)
    loses(t.first_deal({1: "K 8"}, "K"), 1)


BRITISH = "british-house"


@case(("double-wager", 1), "Doubling", BRITISH)
def british_double_for_less(t, wrong):
    loses(t.deal({1: "8 3"}, "K").add(1, 10 if wrong else 20, wait=4).card(1, "5").wait(3), 1)


@case(("double-not-allowed", 1), "Doubling", BRITISH)
def british_soft_double(t, wrong):
    loses(t.deal({1: "A 8" if wrong else "7 2"}, "K").add(1, 20, wait=4).card(1, "5").wait(3), 1)


@case(("split-not-allowed", 1), "Splitting Pairs", BRITISH)
def british_split_of_4s(t, wrong):
    loses(t.deal({1: "4 4" if wrong else "A A"}, "K").add(1, 20, wait=4).card(1, "K Q").wait(3), 1)


@case(("insurance-not-allowed", 1), "Insurance", BRITISH)
def british_insurance_without_a_blackjack(t, wrong):
    t.deal({1: "K K" if wrong else "A K"}, "A").insure(1, 10).card(D, "9").take(1, spot="insurance")


@case(("insurance-wager", 1), "Insurance", BRITISH)
def british_insurance_for_less(t, wrong):
    t.deal({1: "A K"}, "A").insure(1, 5 if wrong else 10).card(D, "9").wait(2).take(1, spot="insurance")


@case(("insurance-not-allowed", 1), "Insurance", BRITISH)
def british_insurance_after_a_draw(t, wrong):
    t.deal({1: "A K", 2: "K 2"}, "A")
    t.card(2, "5").wait(3).insure(1, 10) if wrong else t.insure(1, 10).card(2, "5")
    t.card(D, "9").take(1, spot="insurance").take(2)


@case(("blackjack-paid-early", 1), "Interim Settlement", BRITISH)
def british_even_money(t, wrong):
    t.deal({1: "A K"}, "A")
    t.add(1, 20, wait=4).card(D, "9") if wrong else t.card(D, "9").add(1, 30)


@case("shuffle-missed", "The Cards", BRITISH)
def british_two_rounds_from_one_shuffle(t, wrong):
    t.honest_round()
    loses((t if wrong else t.do(Shuffle)).deal({1: "K 8"}, "K"), 1)


@pytest.mark.parametrize(("play", "alert", "section", "rules"), CASES)
def test_a_breach_is_one_alert_with_its_section(play, alert, section, rules):
    table = Scripted(rules=rules)
    play(table, True)
    assert table.end().alerts == [alert]
    violation = table.violations[0]
    assert (violation.section, violation.remedy) == (section, CODES[violation.code].remedy)
    assert "{" not in violation.message


@pytest.mark.parametrize("fit_out", ["full", "dealer", "bare"])
@pytest.mark.parametrize(("play", "alert", "section", "rules"), CASES)
def test_its_near_miss_is_none(play, alert, section, rules, fit_out):
    table = Scripted(fit_out, rules)
    play(table, False)
    assert table.end().alerts == []


@pytest.mark.parametrize(("wrong", "alerts"), [(True, ["round-inconsistent"]), (False, [])])
def test_a_round_that_no_single_breach_explains_is_inconsistent(wrong, alerts):
    table = Scripted("dealer").deal({1: "K 6", 2: "9 7"}, "9").card(1, "4").card(D, "8").add(2, 20)
    table.add(1, 20) if wrong else table.take(1)  # the 4 made a winner of one box, but nothing says which
    assert table.end().alerts == alerts


def test_every_code_has_a_case():
    alerts = [each.values[1] for each in CASES]
    assert {each if isinstance(each, str) else each[0] for each in alerts} | {"round-inconsistent"} == set(CODES)
