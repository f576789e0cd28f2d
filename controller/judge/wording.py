"""Puts findings into a pit boss's words."""

from collections.abc import Mapping, Sequence

from controller.judge.breach import Breach
from controller.judge.findings import Corrected, Unverified, Violation, Warned
from controller.judge.readings import Drawn, Reading
from controller.rules.codes import CODES
from controller.rules.hands import Hand
from controller.rules.payouts import dollars
from controller.rules.ruleset import RuleSet

_MISPAID = "It held {found} after settlement, where {due} was due"
_LIKELIEST = "No lawful deal fits this round; of the breaches that would, this is the likeliest."
BREACHES = {
    "first-deal": "A card of the first deal went to {seat} out of turn. Each wagered box from the dealer's left gets"
    " one card, then the dealer, then each box again.",
    "dealer-out-of-turn": "The dealer's first card was not dealt between the boxes' first and second cards.",
    "box-out-of-turn": "The boxes did not get their first two cards in turn from the dealer's left.",
    "box-missed": "Box {box} held a wager of {found} and was passed over in the first deal.",
    "box-without-wager": "A card went to box {box}, which had no wager when the deal began.",
    "split-second-card": "Play moved on while a split hand on box {box} had only one card.",
    "dealer-second-card": "The dealer took a second card before the players had finished: box {box} drew after it.",
    "turn-order": "Box {box} drew after a later box had drawn. Boxes play in turn from the dealer's left.",
    "draw-on-21": "Box {box} was dealt a card on a hand of 21 or more.",
    "draw-after-double": "Box {box} was dealt a second card on a double, which gets only one.",
    "draw-to-split-ace": "Box {box} drew to a split ace, which gets only one card.",
    "double-hand": "Box {box} doubled on a hand that may not be doubled.",
    "double-amount": "Box {box} doubled for {found} on an original wager of {due}.",
    "split-hand": "Box {box} split two cards that may not be split.",
    "resplit": "Box {box} split a hand that had already been split.",
    "split-amount": "Box {box} split for {found}, which had to match the original wager of {due}.",
    "wager-raised": "The live wager on box {box} rose from {due} to {found}, and no double or split explains it.",
    "wager-reduced": "The live wager on box {box} fell from {due} to {found}.",
    "wager-removed": "The wager of {due} left box {box} while its hand was still live.",
    "insurance-changed": "The insurance on box {box} fell from {due} to {found} before the dealer's second card.",
    "wager-timing": "Box {box} was dealt to, but its wager came after the round's first card.",
    "under-minimum": "Box {box} was dealt to on a wager of {found}. The minimum is {due}.",
    "over-maximum": "Box {box} was dealt to on a wager of {found}. The most that a box may hold is {due}.",
    "insurance-without-ace": "Box {box} insured for {found}, but the dealer does not show an ace.",
    "insurance-late": "Box {box} insured for {found} after insurance had closed.",
    "insurance-without-blackjack": "Box {box} insured for {found}, but only a blackjack may insure.",
    "insurance-amount": "Box {box} insured for {found}. Half its wager is {due}.",
    "insurance-raised": "Box {box} raised its insurance to {found}. Half its wager is {due}.",
    "insurance-collection": "The dealer drew a third card with losing insurance still out, which is collected first.",
    "blackjack-at-once": "The blackjack on box {box} was paid only after another box had drawn. Against a 2 to 9 it"
    " is paid first.",
    "blackjack-waits": "The blackjack on box {box} was paid before the dealer's second card. Against a ten or an ace"
    " it waits for that card.",
    "dealer-must-draw": "The dealer began to settle while still bound to draw.",
    "dealer-must-stand": "The dealer drew after reaching a standing total.{detail}",
    "dealer-needless-card": "The dealer drew a third card when no wager depended on it.",
    "pay-win": f"Box {{box}} won and was paid wrongly. {_MISPAID}, stakes included.",
    "pay-blackjack": f"The blackjack on box {{box}} was paid wrongly. {_MISPAID}, wager included.",
    "pay-even-money": f"Even money on box {{box}} was paid wrongly. {_MISPAID}, wager included.",
    "pay-insurance": f"The insurance on box {{box}} was settled wrongly. {_MISPAID}.",
    "pay-tie": f"Box {{box}} was due only its stake back. {_MISPAID}.",
    "pay-loser": f"Box {{box}} lost, and was not settled as a loser. {_MISPAID}.",
    "pay-spared-stakes": f"A dealer's blackjack takes only the original wager of box {{box}}. {_MISPAID}.",
    "collect-loser": "Box {box} lost, and {found} was still on its {spot} spot when the round was over.",
    "shuffle": "This round began with no shuffle {detail}.",
    "stack": "{detail}",
    "no-reading": "No lawful way of dealing explains this round.{detail}",
    "unknown-chip": "The {spot} spot of box {box} holds a chip that is not in the register: {detail}.",
    "flagged-chip": "The {spot} spot of box {box} holds a flagged chip: {detail}.",
}

DOUBTS = {
    "payout-unseen": "No read showed box {box} settled as it was due. The player may have taken the chips at once.",
    "collection-unseen": "No read had shown the losing chips of box {box} collected when the round ended.",
    "box-after-breach": "How box {box} was settled after its alert was not checked.",
    "chips-added": "Chips were added to box {box} late, and may be a payout or the next bet.",
    "wager-unseen": "The reads do not establish what box {box} staked.",
    "spot-unread": "An antenna of box {box} was not read, so its chips were not checked.",
    "chip-unknown": "Box {box} held a chip of unknown value, so its amounts were not checked.",
    "several-bettors": "Box {box} may have had several bettors, and one antenna sees only their sum.",
    "result-open": "The cards have more than one lawful reading, so the result of box {box} is open.",
    "rests-on-unread-card": "The result of box {box} depends on a card that was not read. A supervisor can enter it.",
    "unread-card": "The shoe did not read card {detail} of this round. What depends on it is unverified until a"
    " supervisor enters it.",
    "after-breach": "What followed from the alert in this round was not checked.",
    "round-unfinished": "The round was cleared before the sensors had seen it finish, so it was not checked.",
    "round-unfollowed": "Cards were dealt in a round whose start was not seen. Checking resumes with the next round.",
    "round-void": "A supervisor voided the round, so the rest of it was not checked.",
    "rounds-unclear": "It is unclear where one round ended and the next began, so their results are open.",
    "stray-card": "One or more cards left the shoe between rounds and reached no hand. They may have been burnt.",
    "card-missed": "A card may have left the shoe unseen, so the rest of the round was not checked.",
    "too-many-readings": "The round has too many possible readings to follow, so it was not checked.",
    "chip-on-two-spots": "{detail} keep reporting the same chip. It is a copy, or one antenna hears the other."
    " Their stacks are not checked meanwhile.",
    "unmonitored": "Nothing was watched for {detail} seconds.",
    "sensor-lost": "{detail} is down. Judging goes on from the evidence that remains.",
    "counts-unreliable": "So many cards are in surplus that a shuffle may have gone unseen. The tally restarts.",
    "entry-unmatched": "The entered card is in no recent round that was followed, so nothing was judged again.",
    "internal-error": "Pitwatch itself failed ({detail}). This round was not checked; checking resumes with the next.",
}


def _describe(cards: Sequence[Drawn], hand: Hand) -> str:
    faces = " ".join(card.face[0].replace("T", "10") if card.face and not card.maybe_burnt else "?" for card in cards)
    return faces if "?" in faces else f"{faces} ({'blackjack' if hand.blackjack else hand.total})"


def _hands(breach: Breach, reading: Reading) -> str:
    parts = []
    if breach.box and (box := reading.boxes[breach.box - 1]).size:
        parts.append(f"Box {box.number}: {' and '.join(map(_describe, box.cards, box.hands))}.")
    dealer = reading.dealer
    if kept := dealer.cards[: dealer.hand.size]:
        extra = " ".join(_describe([card], dealer.hand).split()[0] for card in dealer.cards[len(kept) :])
        parts.append(f"Dealer: {_describe(kept, dealer.hand)}{extra and f', then {extra}'}.")
    return " ".join(parts)


def _owed(amount: int | None) -> str:
    if not amount:
        return ""
    return f"The {'player' if amount < 0 else 'house'} is owed {dollars(abs(amount))}."


def unverified(t: float, start: float | None, reason: str, box: int | None = None, detail: str = "") -> Unverified:
    message = DOUBTS[reason].format(box=box, detail=detail)
    return Unverified(t=t, round_start=start, reason=reason, box=box, message=message)


def unshuffled(t: float, start: float | None, run: int) -> Warned:
    return Warned(
        t=t,
        round_start=start,
        code="unshuffled",
        title="Cards look unshuffled",
        message=f"{run} cards in a row came out in the order of a new deck.",
        remedy="Stop the table and inspect the stack.",
    )


def corrected(t: float, start: float, violation: Violation, breach: Breach) -> Corrected:
    message = (
        f"Box {breach.box} now holds what was due, {dollars(breach.due or 0)}. Sensors do not see who moved the chips."
    )
    return Corrected(t=t, round_start=start, code=violation.code, box=violation.box, message=message)


def withdrawn(t: float, violation: Violation) -> Corrected:
    message = "With the card that a supervisor entered, the round is lawful."
    return Corrected(t=t, round_start=violation.round_start, code=violation.code, box=violation.box, message=message)


def standing_results(nets: Mapping[int, int]) -> str:
    told = [
        f"box {box} {'wins' if net > 0 else 'loses'} {dollars(abs(net))}" if net else f"box {box} ties"
        for box, net in nets.items()
    ]
    return f" On that total {', '.join(told)}." if told else ""


def possibilities(rivals: Sequence[Breach]) -> str:
    named = [CODES[each.code].title.lower() + (f" (box {each.box})" if each.box else "") for each in rivals[:3]]
    return f" The evidence does not single out one breach. It could be: {'; '.join(named)}." if named else ""


class Wording:
    def __init__(self, rules: RuleSet, remedies: Mapping[str, str]) -> None:
        self._rules = rules
        self._remedies = remedies

    def violation(
        self, t: float, start: float | None, breach: Breach, readings: Sequence[Reading] = (), sole: bool = True
    ) -> Violation:
        """The hands are told only where all of `readings` agree on them."""
        code = CODES[breach.code]
        happened = BREACHES[breach.provision].format(
            box=breach.box,
            seat=f"box {breach.box}" if breach.box else "the dealer",
            spot="insurance" if breach.on_insurance else "betting",
            found=dollars(breach.found or 0),
            due=dollars(breach.due or 0),
            detail=breach.detail,
        )
        hands = (
            {_hands(breach, reading) for reading in readings} if code.cited and breach.code != "deal-order" else set()
        )
        shown = hands.pop() if len(hands) == 1 else ""
        return Violation(
            t=t,
            round_start=start,
            code=breach.code,
            box=None if breach.code == "dealer-card-early" else breach.box,
            amount=breach.amount,
            section=self._rules.cite(breach.provision),
            rules=self._rules.label,
            title=code.title,
            message=" ".join(filter(None, (happened, _owed(breach.amount), shown, "" if sole else _LIKELIEST))),
            remedy=self._remedies.get(breach.code, code.remedy),
        )
