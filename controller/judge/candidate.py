"""A round, with the grounds for thinking that it starts where it does."""

from msgspec.structs import replace

from controller.judge.deals import Likeness, after_pause, likeness, may_start_round
from controller.judge.findings import Finding
from controller.judge.readings import DEALER, Drawn
from controller.judge.results import results, settlement_seen
from controller.judge.search import Setting
from controller.judge.timing import CLEARED, NEVER
from controller.judge.trial import Trial
from controller.judge.wording import Wording, unverified

_ENOUGH_FOR_A_DEAL = 3  # cards


class Candidate(Trial):
    def __init__(self, setting: Setting, wording: Wording, cards: list[Drawn], previous_card: float) -> None:
        super().__init__(setting, wording, cards)
        self.previous_card = previous_card
        self.trusted = True  # unless it is, a breach in it may only mean that it starts elsewhere
        self.start_unseen = False
        self.follows_settlement = False
        self.follows_stray = False
        self.owed: list[Finding] = []  # the results of the rounds before it, if it does start here
        self.burnt: Drawn | None = None  # a card just before it that was taken for a burn card
        self.announced = False
        self._could_end: set[int] = set()  # the places of the cards before which it could have been dealt out

    def looks(self, now: float, place: int = 0) -> Likeness:
        """How much its cards from `place` on look like a first deal."""
        since = self.cards[place - 1].t if place else self.previous_card
        return likeness(self.cards[place:], self._setting.felt, since, now, patient=self.dropped)

    def is_trusted(self, now: float) -> bool:
        self.trusted = self.trusted or self.looks(now) is Likeness.EVIDENT
        return self.trusted

    def realness(self, now: float) -> Likeness:
        """Whether it is a round of its own, and not just a way to explain the end of a faulty one."""
        looks = self.looks(now)
        if looks >= Likeness.LIKELY or not self.follows_settlement:
            return looks
        if len(self.cards) >= _ENOUGH_FOR_A_DEAL:
            return Likeness.LIKELY
        return Likeness.UNDER_WAY if self.cards[0].seat != DEALER and now < NEVER else looks

    def is_established(self, now: float) -> bool:
        return self.search.dealt >= _ENOUGH_FOR_A_DEAL and self.realness(now) >= Likeness.LIKELY

    def followed_by(self, successor: "Candidate") -> bool:
        """Whether it can lawfully have ended before `successor`, which it then leaves its last word."""
        now = successor.start
        self.advance(now)
        successor.follows_stray = self.lone_card and not self.dropped
        said = self._last_word(successor)
        if said is None:
            return False
        successor.owed = self.owed + said
        successor.trusted = (
            not self.excuse and self.burns == 1 and (successor.follows_settlement or self.is_trusted(now))
        )
        return True

    def next_deal(self, now: float) -> tuple[Likeness, int]:
        """Where among a broken round's cards the next round began, or may be beginning."""
        for place in filter(self._may_start_at, range(len(self.cards))):
            looks = self.looks(now, place)
            could_end = self.dropped or place in self._could_end
            if looks is Likeness.UNDER_WAY or (looks is Likeness.EVIDENT and not self.lawful) or (looks and could_end):
                return looks, place
        return Likeness.NONE, 0

    def pay_owed(self, now: float) -> list[Finding]:
        owed, self.owed = self.owed, []
        return [replace(finding, t=now) for finding in owed]

    def _may_start_at(self, place: int) -> bool:
        if not place:
            return self.start_unseen
        return after_pause(self.cards, place) if self.dropped else may_start_round(self.cards, place)

    def _last_word(self, successor: "Candidate") -> list[Finding] | None:
        now, finishers = successor.start, self.search.finishers()
        if successor.follows_stray:
            return [unverified(now, None, "stray-card")]
        if finishers and (self.lawful or not all(reading.stopped_short for reading in finishers)):
            self._could_end.add(len(self.cards))
        if not (finishers and self.lawful):
            return None
        readings, auditor = self.ending_at(now - CLEARED)
        if not readings:
            return None
        successor.follows_settlement = settlement_seen(readings, auditor)
        if not (successor.follows_settlement or self.is_trusted(now)):
            return [unverified(now, self.start, "rounds-unclear")]
        if self.excuse and not self.breached:
            return [unverified(now, self.start, self.excuse)]
        return [] if self.stated else results(now, readings, auditor, self.reported)
