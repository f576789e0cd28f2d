"""A round, with the grounds for thinking that it starts where it does."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec.structs import replace

from controller.judge.deals import Likeness, after_pause, likeness, may_start_round, nothing_staked, short_of_a_deal
from controller.judge.findings import Finding
from controller.judge.readings import DEALER, Drawn
from controller.judge.results import results, settlement_seen
from controller.judge.search import Setting
from controller.judge.timing import CLEARED, DEAL_BEAT, NEVER, QUICKEST_SHUFFLE
from controller.judge.trial import Trial
from controller.judge.wording import Wording, unverified
from controller.trace.lines import MOST_BURNS

_MOST_BURNS_OVER_STAKES = 4  # more would hold up the alerts of every large deal
_ENOUGH_FOR_A_DEAL = 3  # cards


class Candidate(Trial):
    def __init__(self, setting: Setting, wording: Wording, cards: list[Drawn], previous_card: float) -> None:
        super().__init__(setting, wording, cards)
        self.previous_card = previous_card
        self.trusted = True  # unless it is, a breach in it may only mean that it starts elsewhere
        self.start_unseen = False
        self.follows: list[float] = []  # the start of each round that may be the one before it
        self.follows_settlement = False
        self.follows_stray = False
        self.owed: list[Finding] = []  # the results of the rounds before it, if it does start here
        self.burnt: Drawn | None = None  # a card just before it that was taken for a burn card
        self.burns = max(1, cards[0].unseen_burns)  # so many cards that nothing follows may have been burnt
        self.announced = False
        self.own_cards = 1  # so many are known to be its own, whatever follows
        self._retried = 0  # the number of cards with which other starts were last tried
        self._could_end: set[int] = set()  # the places of the cards before which it could have been dealt out
        if self.start < cards[0].clear_from:
            self.doubt("card-missed")

    @property
    def may_be_burnt(self) -> bool:
        """Whether it may be no round at all, but what was burnt between two."""
        if len(self.cards) <= self.burns:
            return self._unplaced
        return self._may_be_a_long_burn and nothing_staked(self._setting.felt, self.start)

    @property
    def no_deal_yet(self) -> bool:
        """The same, or too few cards to tell from a burn. They are shown, but prove nothing."""
        few = len(self.cards) <= _MOST_BURNS_OVER_STAKES and self._may_be_a_long_burn
        return self.may_be_burnt or (few and short_of_a_deal(self.cards, self._setting.felt))

    @property
    def may_be_a_shuffles_burn(self) -> bool:
        """Whether all its cards may have been burnt after a shuffle that nothing signalled."""
        return self.may_be_burnt and self.cards[0].unseen_burns > 0

    @property
    def stray(self) -> bool:
        """Whether it is only what may have been burnt after a break. That is lawful, wagers or none."""
        return not self.dropped and self._after_a_break and self.no_deal_yet

    @property
    def _unplaced(self) -> bool:
        return not any(card.seat for card in self.cards)

    @property
    def _after_a_break(self) -> bool:
        """Long enough for a shuffle or a change of dealer."""
        return self.start - self.previous_card >= QUICKEST_SHUFFLE

    @property
    def _may_be_a_long_burn(self) -> bool:
        if len(self.cards) > MOST_BURNS or not (self._after_a_break and self._unplaced):
            return False
        return all(later.t - earlier.t <= DEAL_BEAT for earlier, later in pairwise(self.cards))

    def looks(self, now: float, place: int = 0) -> Likeness:
        """How much its cards from `place` on look like a first deal."""
        since = self.cards[place - 1].t if place else self.previous_card
        return likeness(self.cards[place:], self._setting.felt, since, now, patient=self.dropped)

    def is_trusted(self, now: float) -> bool:
        self.trusted = self.trusted or self.looks(now) is Likeness.EVIDENT
        return self.trusted

    def confirm_cards(self) -> None:
        """It is certainly the round in play, so its cards may be shown, but for any that could still be burnt ones."""
        for card in self.cards[self.cards[0].unseen_burns : None if self.swept < NEVER else -1]:
            card.alone = False

    def or_with_other_burns(self, now: float, rivals: Sequence["Candidate"]) -> "Candidate":
        """Itself or, if it has just fallen, a lawful round that it would be with a start that no rival has."""
        if self.lawful or self.dropped or self.suspected < NEVER or self._retried == len(self.cards):
            return self
        if any(rival.lawful and rival.follows_settlement and rival.start > self.start for rival in rivals):
            return self  # it fell because it was over
        self._retried = len(self.cards)
        taken = {rival.start for rival in rivals if rival.lawful}
        others = (other for other in self._with_other_burns(now) if other.start not in taken)
        return next((other for other in others if other.is_trusted(now)), self)

    def realness(self, now: float) -> Likeness:
        """Whether it is a round of its own, and not just a way to explain the end of a faulty one."""
        looks = self.looks(now)
        if self.stray and looks < Likeness.LIKELY and len(self.cards) < _ENOUGH_FOR_A_DEAL:
            return Likeness.UNDER_WAY if now < NEVER else Likeness.LIKELY  # a pulse or another card may yet place it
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
        burnt = self.no_deal_yet
        successor.follows_stray = burnt and not (self.dropped or self.excuse)
        said = self._last_word(successor)
        if said is None:
            return False
        successor.owed, successor.follows = self.owed + said, [self.start]
        doubtful = self.excuse or (burnt and len(self.cards) > max(1, self.cards[0].unseen_burns))
        successor.trusted = not doubtful and (successor.follows_settlement or self.is_trusted(now))
        return True

    def next_deal(self, now: float) -> tuple[Likeness, int]:
        """Where among a broken round's cards the next round began, or may be beginning."""
        for place in filter(self._may_start_at, range(len(self.cards))):
            looks = self.looks(now, place)
            could_end = self.dropped or place in self._could_end
            if looks is Likeness.UNDER_WAY or (looks is Likeness.EVIDENT and not self.lawful) or (looks and could_end):
                return looks, place
        return Likeness.NONE, 0

    def state(self, now: float) -> list[Finding]:
        if not self.stated and self.lawful and self.finished:
            settled = self.is_trusted(now) or settlement_seen(self.search.readings, self.search.auditor)
            if not settled or self._start_is_open(now, self.over):
                self.doubt("rounds-unclear")
        return super().state(now)

    def pay_owed(self, now: float) -> list[Finding]:
        owed, self.owed = self.owed, []
        return [replace(finding, t=now) for finding in owed]

    def _with_other_burns(self, now: float) -> Iterator["Candidate"]:
        """The lawful rounds that it would be if more or fewer cards were burnt, which is a custom and no rule."""
        for cards in () if self.reported.matters else self._other_starts():
            other = Candidate(self._setting, self._wording, cards, self.previous_card)
            later = other.start > self.start
            if later and not cards[0].seat and not other.looks(now) and self.looks(now):
                continue  # only this start has the rhythm of a deal
            other.owed = self.owed + ([unverified(now, None, "stray-card")] if later else [])
            other.announced, other.trusted = self.announced, self.is_trusted(now)
            other.follows = self.follows
            other.follows_settlement, other.follows_stray = self.follows_settlement, self.follows_stray
            other.doubt(self.excuse)
            other.advance(now)
            if self.over < NEVER:
                other.close(self.over, self.swept)
            if other.lawful:
                yield other

    def _other_starts(self) -> list[list[Drawn]]:
        cards = self.cards
        unplaced = next((place for place, card in enumerate(cards) if card.seat), len(cards))
        sensed = unplaced < len(cards) and cards[unplaced].seat != DEALER
        most = min(unplaced, MOST_BURNS if sensed else cards[0].unseen_burns, len(cards) - 1)
        return [*([[self.burnt, *cards]] if self.burnt else []), *(cards[burns:] for burns in range(1, most + 1))]

    def _start_is_open(self, now: float, over: float) -> bool:
        """Whether it would also be a whole lawful round without a burn that its first cards may have been."""
        return self.cards[0].unseen_burns > 0 and any(other.ending_at(over)[0] for other in self._with_other_burns(now))

    def _may_start_at(self, place: int) -> bool:
        if not place:
            return self.start_unseen
        if place < self.own_cards:
            return False
        return after_pause(self.cards, place) if self.dropped else may_start_round(self.cards, place)

    def _last_word(self, successor: "Candidate") -> list[Finding] | None:
        now, finishers = successor.start, self.search.finishers()
        if successor.follows_stray:
            return [unverified(now, None, "stray-card")]
        if self.excuse == "card-missed" and self.lawful:
            return [unverified(now, self.start, self.excuse)]  # with cards unseen, it may have ended anywhere
        if finishers and (self.lawful or not all(reading.stopped_short for reading in finishers)):
            self._could_end.add(len(self.cards))
        if not (finishers and self.lawful):
            return None
        readings, auditor = self.ending_at(now - CLEARED)
        if not readings:
            return None
        successor.follows_settlement = settlement_seen(readings, auditor)
        if not (successor.follows_settlement or self.is_trusted(now)) or self._start_is_open(now, now - CLEARED):
            return [unverified(now, self.start, "rounds-unclear")]
        if self.excuse and not self.breached:
            return [unverified(now, self.start, self.excuse)]
        return [] if self.stated else results(now, readings, auditor, self.reported)
