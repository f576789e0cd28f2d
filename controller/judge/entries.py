"""Judges a round again when a supervisor enters the face of an unread or misread card."""

from controller.judge.candidate import Candidate
from controller.judge.findings import Finding
from controller.judge.rounds import Rounds
from controller.judge.shoe import Shoe
from controller.judge.wording import unverified
from controller.trace.lines import SAME_INSTANT, CardEntered


def enter_card(entry: CardEntered, rounds: Rounds, shoe: Shoe) -> list[Finding]:
    for each in reversed(rounds.recent):
        card = next((card for card in each.cards if abs(card.t - entry.drawn) < SAME_INSTANT), None)
        if card and each.reopenable:
            misread, card.face = card.face, entry.card
            shoe.correct(card, misread)
            return _judge_again(each, rounds, entry.t)
    return [unverified(entry.t, None, "entry-unmatched")]


def _judge_again(changed: Candidate, rounds: Rounds, now: float) -> list[Finding]:
    if changed not in rounds.rivals:
        return changed.reopen(now) + changed.judge(now, final=True) + changed.state(now)
    withdrawn = [finding for rival in rounds.rivals if rival.reopenable for finding in rival.reopen(now)]
    return withdrawn + rounds.review(now)
