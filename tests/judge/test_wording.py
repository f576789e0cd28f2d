"""What alerts say."""

import pytest

from tests.judge.table import D, Scripted

LIKELIEST = "No lawful deal fits this round; of the breaches that would, this is the likeliest."


def said(table):
    (violation,) = table.end().violations
    return violation.message


def test_an_overpayment_is_owed_to_the_house_and_its_correction_gives_the_amount():
    t = Scripted().deal({1: "A K"}, "9").add(1, 30, 5, wait=5).take(1, 1, wait=6)
    assert said(t).endswith("The house is owed $5. Box 1: A K (blackjack). Dealer: 9 (9).")
    assert next(each.message for each in t.findings if "now holds" in getattr(each, "message", "")).startswith(
        "Box 1 now holds what was due, $50."
    )


def test_an_overdraw_tells_the_extra_card_and_each_result_on_the_standing_total():
    t = Scripted().deal({1: "K 8", 2: "K 7", 3: "K 6"}, "K").card(D, "7 T").take(3).add(1, 20)
    assert said(t) == (
        "The dealer drew after reaching a standing total. On that total box 1 wins $20, box 2 ties, box 3 loses $20."
        " Dealer: K 7 (17), then 10."
    )


def test_results_that_are_open_are_left_out_of_it():
    t = Scripted().deal({1: "K ?"}, "K").card(D, "7 4").take(1)
    assert said(t) == "The dealer drew after reaching a standing total. Dealer: K 7 (17), then 4."


def test_a_hand_with_an_unread_card_has_no_total():
    t = Scripted().deal({1: "K ?"}, "K", {1: (20, 25)}).take(1, 1, wait=6).card(D, "9").take(1)
    assert said(t) == "The live wager on box 1 fell from $45 to $20. Box 1: K ?. Dealer: K (10)."


@pytest.mark.parametrize(("seats", "named"), [((D, 1), "the dealer"), ((1, 2, 1), "box 1")])
def test_a_misdeal_names_the_seat_and_no_hands(seats, named):
    t = Scripted().bets({1: 20, 2: 20})
    for seat in seats:
        t.card(seat, "K")
    assert said(t).startswith(f"A card of the first deal went to {named} out of turn.")
    assert t.violations[0].message.endswith("then each box again.")


@pytest.mark.parametrize(("spot", "words"), [("bet", "betting"), ("insurance", "insurance")])
def test_a_bad_chip_is_placed_and_named_without_any_hands(spot, words):
    t = Scripted().bets({1: 20})
    uid = t.chip(1, None) if spot == "bet" else None
    t.wait(3).first_deal({1: "K 7"}, "A")
    uid = uid or t.chip(1, None, spot)
    t.wait(4).card(D, "7").take(1, spot="insurance").take(1)
    assert said(t) == f"The {words} spot of box 1 holds a chip that is not in the register: {uid}."


@pytest.mark.parametrize(("fit_out", "hedged"), [("full", False), ("dealer", True), ("bare", True)])
def test_a_breach_that_is_only_the_likeliest_says_so(fit_out, hedged):
    assert said(Scripted(fit_out).deal({1: "K 5"}, "K").card(D, "6").take(1)).endswith(LIKELIEST) == hedged


@pytest.mark.parametrize(("fit_out", "hedged"), [("dealer", False), ("bare", True)])
def test_so_does_one_that_an_unseen_misdeal_could_explain(fit_out, hedged):
    t = Scripted(fit_out).bets({1: 20, 2: 20}).first_deal({1: "K 8"}, "K").card(D, "K").take(1)
    assert said(t).endswith(LIKELIEST) == hedged


@pytest.mark.parametrize("wager", [5, (20, 25)])
def test_but_not_one_that_the_chips_alone_show(wager):
    t = Scripted("bare").deal({1: "K 6"}, "K", {1: wager})
    (t if wager == 5 else t.take(1, 1, wait=6)).card(D, "9").take(1)
    assert not said(t).endswith(LIKELIEST)


def test_an_inconsistent_round_lists_what_it_could_be():
    t = Scripted("dealer").deal({1: "K 6", 2: "9 7"}, "9").card(1, "4").card(D, "8").add(2, 20).add(1, 20)
    assert "It could be: wrong payout (box 2); wrong payout (box 1)" in said(t)
