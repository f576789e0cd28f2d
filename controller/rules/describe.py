"""A rule set in plain words, each rule with what an alert would cite for it."""

from collections.abc import Iterable

from controller.rules.ruleset import Odds, RuleSet

Rule = tuple[str, str]  # its words and its provision


def describe(rules: RuleSet) -> str:
    lines = [rules.label]
    if rules.adaptation:
        lines.append("This is an adaptation, not a game that a Queensland schedule prescribes.")
    for heading, group in _groups(rules).items():
        lines += [
            "",
            heading,
            *(f"  {words} [{citation(rules.cite(provision))}]" for words, provision in group if words),
        ]
    return "\n".join(lines)


def citation(section: str) -> str:
    return f"s {section}" if section[:1].isdigit() else section


def _odds(odds: Odds) -> str:
    return f"{odds[0]} to {odds[1]}"


def _listed(values: Iterable[object]) -> str:
    *most, last = [str(value) for value in values] or ["nothing"]
    return f"{', '.join(most)} or {last}" if most else last


def _groups(rules: RuleSet) -> dict[str, list[Rule]]:
    return {
        "The stack and the wagers": _stack(rules),
        "The deal": [
            (
                "Each wagered box from the dealer's left gets a card, then the dealer, then each box again.",
                "first-deal",
            ),
            ("Boxes play in turn from the dealer's left.", "turn-order"),
            ("A hand of 21 or more takes no card.", "draw-on-21"),
            ("The dealer's second card comes after every box has played.", "dealer-second-card"),
        ],
        "Doubling": _doubling(rules),
        "Splitting": _splitting(rules),
        "Insurance": _insurance(rules),
        "The dealer's hand": [
            (
                f"The dealer draws to 17, and {'draws' if rules.dealer.draws_on_soft_17 else 'stands'} on soft 17.",
                "dealer-must-draw",
            ),
            ("The dealer takes no third card when no wager depends on it.", "dealer-needless-card"),
        ],
        "Settlement": _settlement(rules),
    }


def _stack(rules: RuleSet) -> list[Rule]:
    shoe = rules.shoe
    when = (
        "after every round" if shoe.shuffle == "every-round" else "after the round in which the cutting card comes out"
    )
    return [
        (f"The stack holds {shoe.decks} decks.", "stack"),
        (f"It is shuffled {when}.", "shuffle"),
        ("Wagers are placed before the first card.", "wager-timing"),
        ("An original wager lies within the table's limits.", "under-minimum"),
        ("A live wager is not touched, except to double or split.", "wager-raised"),
    ]


def _doubling(rules: RuleSet) -> list[Rule]:
    double = rules.double
    ace = "an ace counting 1" if double.with_ace else "with no ace"
    split = "also" if double.after_split else "but not"
    return [
        (
            f"Two cards that total {_listed(sorted(double.totals))}, {ace}, may double, {split} after a split.",
            "double-hand",
        ),
        (f"The double is for {'up to' if double.for_less else 'exactly'} the original wager.", "double-amount"),
        ("A double gets one card.", "draw-after-double"),
    ]


def _splitting(rules: RuleSet) -> list[Rule]:
    split = rules.split
    pairs = _listed("aces" if value == 1 else f"{value}s" for value in sorted(split.values))
    order = (
        "Both hands get a second card, then the first is played."
        if split.second_cards == "together"
        else ("The first hand is finished before the second gets its second card.")
    )
    return [
        (
            "Any two cards of equal value may split." if len(split.values) == 10 else f"Two {pairs} may split.",
            "split-hand",
        ),
        ("The split is for exactly the original wager.", "split-amount"),
        (order, "split-second-card"),
        (
            "A hand is split only once." if split.max_hands == 2 else f"A box may split into {split.max_hands} hands.",
            "resplit",
        ),
        (
            "Split aces may draw, but not double." if split.aces_draw else "Split aces get one card each.",
            "draw-to-split-ace",
        ),
    ]


def _insurance(rules: RuleSet) -> list[Rule]:
    insurance = rules.insurance
    who = "a blackjack" if insurance.blackjack_only else "any box"
    until = "any box draws" if insurance.closes == "first-draw" else "the dealer's second card"
    even_money = "A blackjack against an ace may take even money instead." if insurance.even_money else ""
    return [
        (f"Against an ace, {who} may insure before {until}.", "insurance-without-ace"),
        (f"Insurance is for {'up to' if insurance.for_less else 'exactly'} half the wager.", "insurance-amount"),
        (f"It pays {_odds(insurance.pays)} on a dealer's blackjack.", "pay-insurance"),
        ("Losing insurance is collected before the dealer's third card.", "insurance-collection"),
        (even_money, "pay-even-money"),
    ]


def _settlement(rules: RuleSet) -> list[Rule]:
    takes = "only the original wager" if rules.dealer.blackjack_takes == "original-wager" else "every stake"
    return [
        (f"A win pays {_odds(rules.payouts.win)}.", "pay-win"),
        (f"A blackjack pays {_odds(rules.payouts.blackjack)}, rounded up to the smallest chip.", "pay-blackjack"),
        ("Against a 2 to 9, a blackjack is paid before any box draws.", "blackjack-at-once"),
        ("Against a ten or an ace, it waits for the dealer's second card.", "blackjack-waits"),
        ("A tie is neither paid nor collected.", "pay-tie"),
        ("A losing wager is collected.", "collect-loser"),
        (f"From a box that doubled or split, a dealer's blackjack takes {takes}.", "pay-spared-stakes"),
    ]
