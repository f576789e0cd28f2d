"""Divides the cards into rounds.

A sweep or a shuffle ends a round. Where neither is signalled, each pause at which the round could lawfully have ended
opens a rival that starts there, and the chips and cards that follow decide between them.
"""

from collections import deque

from msgspec.structs import replace

from controller.judge.deals import Likeness, after_pause, all_stakes_fresh, likeness, may_start_round
from controller.judge.findings import Finding
from controller.judge.readings import DEALER, Drawn
from controller.judge.results import results, settlement_seen
from controller.judge.round import MOST_CARDS, Round
from controller.judge.search import Setting
from controller.judge.timing import AFTER_SWEEP, BETWEEN_ROUNDS, CLEARED, DEAL_BEAT, IDLE, NEVER
from controller.judge.wording import Wording, unverified

ROUNDS_KEPT = 10
_ENOUGH_FOR_A_DEAL = 3


class Candidate(Round):
    """A round, with the grounds for thinking that it starts where it does."""

    def __init__(self, setting: Setting, wording: Wording, cards: list[Drawn], previous_card: float) -> None:
        super().__init__(setting, wording, cards)
        self.previous_card = previous_card
        self.trusted = True  # unless it is, a breach in it may only mean that it starts elsewhere
        self.start_unseen = False
        self.follows_settlement = False
        self.follows_stray = False
        self.owed: list[Finding] = []  # the results of the rounds before it, if it does start here
        self.could_end: set[int] = set()  # the places of the cards before which it could have been dealt out
        self.burnt: Drawn | None = None  # a card just before it that was taken for a burn card
        self.announced = False


class Rounds:
    def __init__(self, setting: Setting, wording: Wording) -> None:
        self.rivals: list[Candidate] = []  # oldest first
        self.past: deque[Candidate] = deque(maxlen=ROUNDS_KEPT)
        self.settled = False  # the first rival is certainly the round in play
        self.due = NEVER
        self.setting = setting
        self._wording = wording
        self._between_rounds: bool | None = None  # unknown at first
        self._last_card = -NEVER

    @property
    def current(self) -> Candidate | None:
        """The likeliest rival."""
        lawful = [rival for rival in self.rivals if rival.lawful] or self.rivals[:1]
        grounded = [rival for rival in lawful if rival.follows_settlement or rival.follows_stray]
        return grounded[-1] if grounded else lawful[0] if lawful else None

    @property
    def under_way(self) -> bool:
        """Whether the round in play certainly needs more cards."""
        lawful = [rival for rival in self.rivals if rival.lawful and rival.search.dealt == len(rival.cards)]
        return bool(lawful) and not any(rival.search.finishers() for rival in lawful)

    def card(self, card: Drawn, burnt: Drawn | None) -> list[Finding]:
        findings = self.conclude(card.t) if self.rivals and self.rivals[0].over < NEVER else []
        if not self.rivals:
            findings += self._open(card, burnt)
        else:
            successor = self._successor(card) if card.t - self._last_card >= BETWEEN_ROUNDS else None
            for rival in self.rivals:
                rival.add(card)
            self.rivals += [successor] if successor else []
        self._last_card = card.t
        return findings + self.review(card.t)

    def end(self, now: float, swept: bool) -> list[Finding]:
        """A sweep or a shuffle."""
        if not self.rivals:
            self._between_rounds = True
        for rival in self.rivals:
            if rival.over == NEVER:
                rival.close(now, now if swept else NEVER)
        return self.review(now)

    def interrupt(self, now: float, reason: str) -> list[Finding]:
        """Nothing more of the round in play can be judged, and the next is found afresh."""
        findings = self.conclude(now) if self.rivals and self.rivals[0].over < NEVER else []
        if current := self.current:
            findings += self._pay_owed(current, now) + current.drop(now, reason)
            self.rivals = [current]
        self._between_rounds = False
        return findings

    def doubt(self, now: float, reason: str) -> list[Finding]:
        """Cards may have come unseen. The round goes on, accusing nobody, and the next must show its own start."""
        if not self.rivals or self.rivals[0].over < NEVER:
            return self.interrupt(now, reason)
        for rival in self.rivals:
            rival.excuse = rival.excuse or reason

        return []

    def conclude(self, now: float) -> list[Finding]:
        """Says the last word on a round that has ended."""
        for rival in self.rivals:
            rival.confirm_sweep()
        findings = self._choose(now, final=True)
        finished = [rival for rival in self.rivals if rival.lawful and rival.finished]
        last = finished[0] if finished else self.rivals[0]
        if len(finished) > 1:
            findings += last.drop(now, "rounds-unclear")
        self._between_rounds = last.finished or last.lone_card
        findings += self._finish(last, now)
        self.rivals, self.due = [], NEVER
        return findings

    def recheck(self, box: int, now: float) -> list[Finding]:
        """One of this box's spots has news."""
        pressing = now >= self.due
        for rival in self.rivals:
            pressing = rival.recheck(box) or pressing
        return self.review(now) if pressing else []

    def review(self, now: float) -> list[Finding]:
        if not self.rivals:
            return []
        for rival in self.rivals:
            rival.advance(now)
        self.due = NEVER
        findings = self._choose(now, final=False)
        first = self.rivals[0]
        if self.settled and not first.lone_card:
            findings += self._pay_owed(first, now) + self._judge(first, now)
            idle = self._last_card + IDLE
            if first.over < NEVER or now >= idle:
                findings += first.state(now)
            elif not first.stated:
                self.due = min(self.due, idle)
        if first.over < NEVER and first.finished and not (first.alerts and first.lawful):
            if now >= first.over + AFTER_SWEEP:
                return findings + self.conclude(now)
            self.due = min(self.due, first.over + AFTER_SWEEP)
        self.due = min(self.due, *(due for rival in self.rivals if (due := rival.due) > now), NEVER)
        return findings

    def _candidate(self, cards: list[Drawn], previous_card: float) -> Candidate:
        return Candidate(self.setting, self._wording, cards, previous_card)

    def _open(self, card: Drawn, burnt: Drawn | None) -> list[Finding]:
        opened = self._candidate([card], self._last_card)
        self.rivals = [opened]
        if self.past and self.past[-1].next_start == NEVER:
            self.past[-1].next_start = card.t
        opened.burnt = burnt if burnt and card.t - burnt.t <= DEAL_BEAT else None
        if self._between_rounds or (self._between_rounds is None and all_stakes_fresh(self.setting.felt, card.t)):
            return []
        opened.start_unseen = True
        return opened.drop(card.t, "")

    def _successor(self, card: Drawn) -> Candidate | None:
        """The round that starts with this card, if any rival can lawfully have ended before it."""
        found = []
        for rival in self.rivals:
            rival.advance(card.t)
            if rival.lone_card and not rival.dropped:
                found.append(self._follow(rival, card, [unverified(card.t, None, "stray-card")]))
                found[-1].follows_stray = True
            elif finishers := rival.search.finishers():
                if rival.lawful or not all(reading.stopped_short for reading in finishers):
                    rival.could_end.add(len(rival.cards))
                readings, auditor = rival.ending_at(card.t - CLEARED) if rival.lawful else ([], rival.search.auditor)
                if readings:
                    seen = settlement_seen(readings, auditor)
                    said = [] if rival.stated else results(card.t, readings, auditor, rival.reported)
                    if not (seen or self._is_trusted(rival, card.t)):
                        said = [unverified(card.t, rival.start, "rounds-unclear")]
                    found.append(self._follow(rival, card, said, seen))
        if len(found) > 1:
            found[0].owed = [*self.rivals[0].owed, unverified(card.t, self.rivals[0].start, "rounds-unclear")]
            found[0].trusted = all(each.trusted for each in found)
        return found[0] if found else None

    def _follow(self, rival: Candidate, card: Drawn, said: list[Finding], seen: bool = False) -> Candidate:
        successor = self._candidate([card], self._last_card)
        successor.owed = rival.owed + said
        successor.follows_settlement = seen
        successor.trusted = not rival.excuse and (seen or self._is_trusted(rival, card.t))
        return successor

    def _likeness(self, cards: list[Drawn], previous_card: float, now: float) -> Likeness:
        return likeness(cards, self.setting.felt, previous_card, now)

    def _is_trusted(self, rival: Candidate, now: float) -> bool:
        rival.trusted = rival.trusted or self._likeness(rival.cards, rival.previous_card, now) is Likeness.EVIDENT
        return rival.trusted

    def _choose(self, now: float, final: bool) -> list[Finding]:
        """Drops the rivals that the evidence has ruled out."""
        clock = NEVER if final else now
        lawful = [rival for rival in self.rivals if rival.lawful]
        for rival in self.rivals[1:]:
            if lawful and not rival.lawful and lawful[0].start < rival.start:
                rival.follows_settlement = False  # an older round explains more of what happened
        if lawful and not (lawful[0].reported.boxes and lawful[0] is self.rivals[0]):
            first = lawful[0]
            if first is not self.rivals[0] and not self._established(first, now):
                self.settled = False
                if not final:
                    return []
            else:
                self._keep_from(first)
                self.settled = len(lawful) == 1
                return []
        self.settled = False
        blamed = self._blame(clock)
        if blamed is None:
            return []
        self._keep_from(blamed)
        self.rivals = [blamed]
        place = self._next_deal(blamed, clock)
        if place is None or place < 0:
            self.settled = place is None
            return []
        return self._restart(blamed, place, now) + self._choose(now, final)

    def _established(self, rival: Candidate, now: float) -> bool:
        """Whether a lawful rival is a real round, and not just a way to explain the end of a faulty one."""
        if rival.search.dealt < _ENOUGH_FOR_A_DEAL:
            return False

        return rival.follows_settlement or self._likeness(rival.cards, rival.previous_card, now) >= Likeness.LIKELY

    def _keep_from(self, rival: Candidate) -> None:
        place = self.rivals.index(rival)
        if place:
            self.rivals[0].end_before(rival.cards[0])
            self.past.append(self.rivals[0])
            del self.rivals[:place]

    def _blame(self, now: float) -> Candidate | None:
        """The rival that holds the breach, when none is lawful: the last that really looks like a round."""
        for rival in reversed(self.rivals[1:]):
            looks = self._likeness(rival.cards, rival.previous_card, now)
            if looks >= Likeness.LIKELY or (rival.follows_settlement and len(rival.cards) >= _ENOUGH_FOR_A_DEAL):
                return rival
            may_grow = rival.follows_settlement and rival.cards[0].seat != DEALER and now < NEVER
            if looks is Likeness.UNDER_WAY or may_grow:
                self._wait_for_the_beat(now)
                return None
        return self.rivals[0]

    def _wait_for_the_beat(self, now: float) -> None:
        if now < self._last_card + DEAL_BEAT:
            self.due = min(self.due, self._last_card + DEAL_BEAT)

    def _next_deal(self, rival: Candidate, now: float) -> int | None:
        """The place among a broken round's cards where the next began; -1 while that may be happening."""
        cards = rival.cards
        for place in range(len(cards)):
            if not (may_start_round(cards, place) if place else rival.start_unseen) and not (
                rival.dropped and after_pause(cards, place)
            ):
                continue
            looks = self._likeness(cards[place:], cards[place - 1].t if place else rival.previous_card, now)
            if looks is Likeness.UNDER_WAY:
                self._wait_for_the_beat(now)
                return -1
            could_end = rival.dropped or place in rival.could_end
            if (looks is Likeness.EVIDENT and not rival.lawful) or (looks >= Likeness.LIKELY and could_end):
                return place
        if rival.dropped:
            del cards[:-MOST_CARDS]
        return None

    def _restart(self, broken: Candidate, place: int, now: float) -> list[Finding]:
        cards = broken.cards
        fresh = self._candidate(cards[place:], cards[place - 1].t if place else broken.previous_card)
        fresh.trusted = False
        over, swept = broken.over, broken.swept
        findings = []
        if place:
            broken.cut(cards[place])
            findings = self._finish(broken, now)
        self.rivals = [fresh]
        fresh.advance(now)
        if over < NEVER:
            fresh.close(over, swept)
        return findings

    def _judge(self, rival: Candidate, now: float, final: bool = False) -> list[Finding]:
        if rival.start_unseen:
            rival.start_unseen = False
            return [unverified(now, None, "round-unfollowed")]
        if not rival.lawful and not rival.dropped and rival.suspected == NEVER:
            if not self._is_trusted(rival, now):
                if not final and self._likeness(rival.cards, rival.previous_card, now) is Likeness.UNDER_WAY:
                    self._wait_for_the_beat(now)
                    return []
                rival.excuse = rival.excuse or "round-unfollowed"
            if rival.burnt and self._was_dealt(rival.burnt, rival, now):
                return []
        return rival.judge(now, final)

    def _was_dealt(self, burnt: Drawn, rival: Candidate, now: float) -> bool:
        """Burning is the house's custom and no rule, so the round is lawful if it began with that card instead."""
        rival.burnt = None
        other = self._candidate([burnt, *rival.cards], rival.previous_card)
        other.announced = rival.announced
        other.advance(now)
        if rival.over < NEVER:
            other.close(rival.over, rival.swept)
        if other.lawful and not rival.reported.matters:
            self.rivals = [other]
        return self.rivals == [other]

    def _finish(self, rival: Candidate, now: float) -> list[Finding]:
        self.past.append(rival)
        findings = self._pay_owed(rival, now)
        if rival.lone_card and not rival.start_unseen:
            return findings + rival.drop(now, "stray-card")
        findings += self._judge(rival, now, final=True)
        return findings + (rival.state(now) if rival.lawful and rival.finished else rival.drop(now, "round-unfinished"))

    def _pay_owed(self, rival: Candidate, now: float) -> list[Finding]:
        owed, rival.owed = rival.owed, []
        return [replace(finding, t=now) for finding in owed]
