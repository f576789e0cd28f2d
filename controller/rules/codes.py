"""The violation codes, and the provisions that each covers. A rule set cites a section for each provision."""

from typing import NamedTuple

RULING = "The supervisor rules on the round."
MAKE_GOOD = "Pay the player what is short, or take back what is over."
RETURN_EXTRA = "Return the added chips; the supervisor rules on the hand."


class Code(NamedTuple):
    title: str
    remedy: str  # the default for the house's own remedy; none of them is law
    provisions: tuple[str, ...]
    cited: bool = True


CODES = {
    "deal-order": Code(
        "Cards dealt out of order",
        "Stop the deal. A wager on a missed box goes back; otherwise the supervisor corrects or voids the round.",
        ("first-deal", "dealer-out-of-turn", "box-out-of-turn", "box-missed", "box-without-wager", "split-second-card"),
    ),
    "dealer-card-early": Code("Dealer's second card too early", RULING, ("dealer-second-card",)),
    "play-order": Code("Box played out of turn", RULING, ("turn-order",)),
    "draw-not-allowed": Code(
        "Card to a finished hand", RULING, ("draw-on-21", "draw-after-double", "draw-to-split-ace")
    ),
    "double-not-allowed": Code("Double not allowed", RETURN_EXTRA, ("double-hand",)),
    "double-wager": Code("Wrong amount on a double", "Bring the double to a lawful amount.", ("double-amount",)),
    "split-not-allowed": Code("Split not allowed", RETURN_EXTRA, ("split-hand", "resplit")),
    "split-wager": Code("Wrong amount on a split", "Match the split to the original wager.", ("split-amount",)),
    "wager-altered": Code(
        "Live wager changed",
        "Hold the game and restore the wager. Ask surveillance who moved the chips.",
        ("wager-raised", "wager-reduced", "wager-removed", "insurance-changed"),
    ),
    "wager-late": Code("Late wager dealt to", RULING, ("wager-timing",)),
    "wager-limit": Code("Wager outside the limits", RULING, ("under-minimum", "over-maximum")),
    "insurance-not-allowed": Code(
        "Insurance not allowed",
        "Return the insurance.",
        ("insurance-without-ace", "insurance-late", "insurance-without-blackjack"),
    ),
    "insurance-wager": Code(
        "Wrong amount of insurance", "Bring it to a lawful amount.", ("insurance-amount", "insurance-raised")
    ),
    "insurance-collected-late": Code(
        "Losing insurance left out", "Collect all losing insurance now.", ("insurance-collection",)
    ),
    "blackjack-paid-late": Code(
        "Blackjack paid late", "Check that the blackjack was paid in full.", ("blackjack-at-once",)
    ),
    "blackjack-paid-early": Code(
        "Blackjack paid too early",
        "Hold the payout until the dealer's second card decides it.",
        ("blackjack-waits",),
    ),
    "dealer-stood-early": Code(
        "Dealer stopped short", "The dealer finishes the hand, and the boxes are settled on it.", ("dealer-must-draw",)
    ),
    "dealer-overdraw": Code(
        "Dealer drew on a standing total", "Burn the extra card; the earlier total stands.", ("dealer-must-stand",)
    ),
    "dealer-needless-draw": Code("Dealer drew with nothing at stake", RULING, ("dealer-needless-card",)),
    "payout-wrong": Code(
        "Wrong payout",
        MAKE_GOOD,
        ("pay-win", "pay-blackjack", "pay-even-money", "pay-insurance", "pay-tie", "pay-loser", "pay-spared-stakes"),
    ),
    "loser-not-collected": Code("Losing wager not collected", "Collect the losing wager.", ("collect-loser",)),
    "shuffle-missed": Code("Shuffle missed", "The supervisor rules on the round; then shuffle.", ("shuffle",)),
    "extra-card": Code("Extra card in the stack", "Stop the table, secure the cards and count the stack.", ("stack",)),
    "round-inconsistent": Code(
        "Round does not add up", "Hold the cards and ask surveillance to review the round.", ("no-reading",), False
    ),
    "chip-unknown": Code("Unregistered chip", "Take the chip out of play and inspect it.", ("unknown-chip",), False),
    "chip-flagged": Code("Flagged chip", "Take the chip out of play and call surveillance.", ("flagged-chip",), False),
}

CODE_OF = {provision: name for name, code in CODES.items() for provision in code.provisions}
