"""Divides the cards into rounds.

A sweep or a shuffle ends a round. Where neither is signalled, each pause at which the round could lawfully have ended
opens a rival that starts there, and the chips and cards that follow decide between them.
"""

from collections import deque
from collections.abc import Sequence

from msgspec.structs import replace

from controller.judge.candidate import Candidate
from controller.judge.chips.tracker import Spot
from controller.judge.deals import Likeness, all_stakes_fresh
from controller.judge.findings import Finding
from controller.judge.readings import Drawn
from controller.judge.search import Setting
from controller.judge.timing import AFTER_SWEEP, BETWEEN_ROUNDS, DEAL_BEAT, IDLE, LANDING, NEVER, SLOW_BEAT
from controller.judge.trial import MOST_CARDS
from controller.judge.wording import Wording, unverified

ROUNDS_KEPT = 10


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
        self._burn_ended = False  # the latest cards were a new dealer's burn

    @property
    def current(self) -> Candidate | None:
        """The likeliest rival."""
        lawful = [rival for rival in self.rivals if rival.lawful] or self.rivals[:1]
        grounded = [rival for rival in lawful if rival.follows_settlement or rival.follows_stray]
        return grounded[-1] if grounded else lawful[0] if lawful else None

    @property
    def recent(self) -> Sequence[Candidate]:
        """Oldest first, with every rival for the round in play."""
        return (*self.past, *self.rivals)

    @property
    def oldest_open(self) -> float | None:
        """The start of the oldest round on which the last word has not been said."""
        if not self.rivals:
            return None
        first, *younger = self.rivals
        starts = [each.round_start for each in first.owed if each.round_start is not None]
        starts += [] if first.stated or first.dropped else [first.start]
        return min(starts + [each.start for each in younger if each.lawful], default=None)

    @property
    def _ended(self) -> bool:
        return bool(self.rivals) and self.rivals[0].over < NEVER

    def start_of(self, t: float) -> float | None:
        """The start of the round that was in play at `t`."""
        rounds = (*self.past, *self.rivals[:1])
        return next((each.start for each in reversed(rounds) if each.start <= t <= each.over), None)

    def under_way(self, now: float) -> bool:
        """Whether cards are being dealt, or the round in play certainly needs more."""
        lawful = [rival for rival in self.rivals if rival.lawful and rival.over == NEVER]
        if not lawful or any(rival.may_be_burnt for rival in self.rivals):
            return False
        return now < self._last_card + LANDING or not any(rival.search.finishers() for rival in lawful)

    def take_as_burnt(self, most: int) -> int:
        """A new dealer may burn before the change is recorded. Says how many cards look like that."""
        if not self.rivals or (last := self.rivals[-1]).over < NEVER or len(last.cards) > most:
            return 0
        if any(card.seat for card in last.cards):
            return 0
        last.burns, self._burn_ended = len(last.cards), True
        for card in last.cards:
            card.alone = True
        return last.burns

    def card(self, card: Drawn, burnt: Drawn | None) -> list[Finding]:
        findings = self._conclude(card.t) if self._ended else []
        if not self.rivals:
            findings += self._open(card)
        elif successor := self._extend(card):
            burnt = burnt or (self.rivals[-1].cards[-2] if self._burn_ended else None)
            self.rivals.append(successor)
        if self.rivals[-1].cards == [card]:
            card.alone = True
            self.rivals[-1].burnt = burnt if burnt and card.t - burnt.t <= DEAL_BEAT else None
        if card.unseen_burns and (self.rivals[-1].dropped or self.rivals[-1].may_be_burnt):
            card.alone = True
        self._last_card, self._burn_ended = card.t, False
        return findings + self.review(card.t)

    def _extend(self, card: Drawn) -> Candidate | None:
        """Gives the card to every rival, and returns the round that it may begin instead."""
        last, pause = self.rivals[-1], card.t - self._last_card
        after_pause = pause >= (DEAL_BEAT if last.may_be_a_shuffles_burn else BETWEEN_ROUNDS) or self._burn_ended
        successor = self._successor(card) if after_pause else None
        if not (after_pause or last.cards[-1].unseen_burns):
            last.cards[-1].alone = False
        for rival in self.rivals:
            rival.add(card)
        if successor and self._burn_ended and successor.follows_stray:
            last.drop(card.t, "")
        return successor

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
        findings = self._conclude(now) if self._ended else []
        if current := self.current:
            oldest = next((rival for rival in self.rivals if rival.lawful), current)
            if oldest is not current and not current.is_established(now):
                current.owed, current.trusted = [*oldest.owed, unverified(now, oldest.start, "rounds-unclear")], False
            if current.lawful:
                current.own_cards = len(current.cards)
            findings += current.pay_owed(now) + current.drop(now, reason)
            self.rivals = [current]
        self._between_rounds = False
        return findings

    def doubt(self, now: float, reason: str) -> list[Finding]:
        """Cards may have come unseen. The round goes on, accusing nobody, and the next must show its own start."""
        if not self.rivals or self._ended:
            return self.interrupt(now, reason)
        for rival in self.rivals:
            rival.doubt(reason)
        return []

    def _conclude(self, now: float) -> list[Finding]:
        """Says the last word on a round that has ended."""
        for rival in self.rivals:
            rival.confirm_sweep()
        findings = self._choose(now, final=True)
        finished = [rival for rival in self.rivals if (rival.lawful and rival.finished) or rival.stray]
        last = finished[0] if finished else self.rivals[0]
        if len(finished) > 1:
            findings += last.drop(now, "rounds-unclear")
        self._between_rounds = last.finished or last.no_deal_yet
        findings += self._finish(last, now)
        self.rivals, self.due = [], NEVER
        return findings

    def recheck(self, spot: Spot, now: float) -> list[Finding]:
        pressing = now >= self.due
        for rival in self.rivals:
            pressing = rival.recheck(spot) or pressing
        return self.review(now) if pressing else []

    def review(self, now: float) -> list[Finding]:
        if not self.rivals:
            return []
        for rival in self.rivals:
            rival.advance(now)
        self.due = NEVER
        findings = self._choose(now, final=False)
        first = self.rivals[0]
        findings += self._pay_owed(now)
        if self.settled and not first.no_deal_yet:
            findings += self._judge(first, now)
            if first.lawful:
                first.confirm_cards()
            idle = self._last_card + IDLE
            if first.over < NEVER or now >= idle:
                findings += first.state(now)
            elif not first.stated:
                self.due = min(self.due, idle)
        if first.over < NEVER and first.finished and not (first.alerts and first.lawful):
            if now >= first.over + AFTER_SWEEP:
                return findings + self._conclude(now)
            self.due = min(self.due, first.over + AFTER_SWEEP)
        self.due = min(self.due, *(due for rival in self.rivals if (due := rival.due) > now), NEVER)
        return findings

    def _pay_owed(self, now: float) -> list[Finding]:
        """The last word on earlier rounds is said once every rival agrees on it, or only one is left."""
        first, *younger = self.rivals
        if not first.owed:
            return []
        agreed = [each for each in first.owed if self.settled or all(each in rival.owed for rival in younger)]
        for rival in self.rivals:
            rival.owed = [each for each in rival.owed if each not in agreed]
        return [replace(each, t=now) for each in agreed]

    def _candidate(self, cards: list[Drawn], previous_card: float) -> Candidate:
        return Candidate(self.setting, self._wording, cards, previous_card)

    def _open(self, card: Drawn) -> list[Finding]:
        opened = self._candidate([card], self._last_card)
        self.rivals = [opened]
        if self.past and self.past[-1].next_start == NEVER:
            self.past[-1].next_start = card.t

        if self._between_rounds or (self._between_rounds is None and all_stakes_fresh(self.setting.felt, card.t)):
            return []
        opened.start_unseen = True
        return opened.drop(card.t, "")

    def _successor(self, card: Drawn) -> Candidate | None:
        """The round that starts with this card, if any rival can lawfully have ended before it."""
        pairs = ((rival, self._candidate([card], self._last_card)) for rival in self.rivals)
        found = [successor for rival, successor in pairs if rival.followed_by(successor)]
        if self._burn_ended and found and found[-1].follows_stray:
            return found[-1]
        if len(found) > 1:
            found[0].owed = [*self.rivals[0].owed, unverified(card.t, self.rivals[0].start, "rounds-unclear")]
            found[0].trusted = all(each.trusted for each in found)
            found[0].follows = [start for each in found for start in each.follows]
        return found[0] if found else None

    def _choose(self, now: float, final: bool) -> list[Finding]:
        """Drops the rivals that the evidence has ruled out."""
        self.settled = False
        self.rivals = [rival.or_with_other_burns(now, self.rivals) for rival in self.rivals]
        lawful = [rival for rival in self.rivals if rival.lawful or rival.stray]
        if not lawful or (lawful[0] is self.rivals[0] and lawful[0].reported.boxes):
            return self._choose_among_broken(now, final)
        if len(lawful) > 1 and (lawful[0].excuse or not lawful[0].is_trusted(now)):
            # A round that can accuse nobody may fit anything, so it gives way to an evident deal.
            evident = (place for place, rival in enumerate(lawful) if place and rival.looks(now) is Likeness.EVIDENT)
            lawful = lawful[next(evident, 0) :]
        for rival in self.rivals:
            if not rival.lawful and lawful[0].start < rival.start:
                rival.follows_settlement = False  # an older round explains more of what happened
        if lawful[0] is self.rivals[0] or lawful[0].is_established(now):
            self._keep_from(lawful[0])
            self.settled = len(lawful) == 1
            return []
        return self._choose_among_broken(now, final) if final else []

    def _choose_among_broken(self, now: float, final: bool) -> list[Finding]:
        """The breach lies in the last rival that really looks like a round, and that round ends at the next deal."""
        clock = NEVER if final else now
        younger = ((rival.realness(clock), rival) for rival in reversed(self.rivals[1:]))
        looks, blamed = next((each for each in younger if each[0]), (Likeness.NONE, self.rivals[0]))
        if looks is not Likeness.UNDER_WAY:
            self._keep_from(blamed)
            self.rivals = [blamed]
            looks, place = blamed.next_deal(clock)
            if looks >= Likeness.LIKELY:
                return self._restart(blamed, place, now) + self._choose(now, final)
        if looks is Likeness.UNDER_WAY:
            self._wait_for_the_beat(now)
        else:
            self.settled = True
            del blamed.cards[: -MOST_CARDS - 1]
        return []

    def _keep_from(self, rival: Candidate) -> None:
        place = self.rivals.index(rival)
        if not place:
            return
        ended = self.rivals[0]
        ended.end_before(rival.cards[0])
        self.past.append(ended)
        del self.rivals[:place]
        if rival.follows != [ended.start]:  # their cards may be divided wrongly, so an entered card proves nothing
            for each in self.past:
                if each.start >= min(ended.start, *rival.follows):
                    each.doubt("rounds-unclear")

    def _wait_for_the_beat(self, now: float) -> None:
        beats = (self._last_card + beat for beat in (DEAL_BEAT, SLOW_BEAT))
        self.due = min(self.due, next((beat for beat in beats if now < beat), NEVER))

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
            if not (final or rival.is_trusted(now)) and rival.looks(now) is Likeness.UNDER_WAY:
                self._wait_for_the_beat(now)
                return []
            if not rival.is_trusted(now):
                rival.doubt("round-unfollowed")
        return rival.judge(now, final)

    def _finish(self, rival: Candidate, now: float) -> list[Finding]:
        self.past.append(rival)
        findings = rival.pay_owed(now)
        if rival.no_deal_yet and not rival.start_unseen:
            return findings + rival.drop(now, "stray-card")
        findings += self._judge(rival, now, final=True)
        return findings + (rival.state(now) if rival.lawful and rival.finished else rival.drop(now, "round-unfinished"))
