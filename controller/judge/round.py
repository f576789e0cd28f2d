"""Follows the lawful readings of one round, from its first card to its end."""

from msgspec.structs import replace

from controller.judge.blame.inquiry import Inquiry
from controller.judge.chips.auditor import Auditor
from controller.judge.procedure import SETTLING
from controller.judge.readings import Drawn, Reading
from controller.judge.search import Reported, Search, Setting
from controller.judge.timing import CLEARED, LANDING, NAMING, NEVER


class Round:
    def __init__(self, setting: Setting, cards: list[Drawn]) -> None:
        self.cards = cards
        self.start = cards[0].t
        self.reported = Reported()
        self.late_busts = setting.table.fit_out == "full"  # it costs nothing where sensors place the cards
        self.search = Search(setting, self.start, self.reported, self.late_busts)
        self.swept = NEVER
        self.over = NEVER
        self.next_start = NEVER  # what the chips did from then on is another round's business
        self.suspected = NEVER  # when the last lawful reading fell
        self.dropped = False  # it is no longer followed
        self._setting = setting
        self._closed = False

    @property
    def lawful(self) -> bool:
        return self.suspected == NEVER and bool(self.search.readings)

    @property
    def finished(self) -> bool:
        return self._closed or all(reading.step == SETTLING for reading in self.search.readings)

    @property
    def placed(self) -> bool:
        """Whether sensors saw where its cards went, but for a lost pulse or two."""
        dealt = self.cards[: self.search.dealt]
        unplaced = sum(card.seat is None for card in dealt)
        return self._setting.table.fit_out == "full" and unplaced <= min(2, len(dealt) - 1)

    @property
    def due(self) -> float:
        """When it next has something to do, if no line concerns it before then."""
        waiting = self.search.dealt < len(self.cards) and not self.dropped
        return min(self.cards[self.search.dealt].t + LANDING if waiting else NEVER, self.suspected + NAMING)

    def add(self, card: Drawn) -> None:
        if self.search.dealt == len(self.cards):
            self.search.auditor.look_until(card.t)
        self.cards.append(card)

    def advance(self, now: float) -> None:
        """Deals each card that has landed or never will. The wait also lets the antennas catch up with it."""
        cards, search = self.cards, self.search
        until = len(cards)
        while until > search.dealt and cards[until - 1].seat is None and cards[until - 1].t + LANDING > now:
            until -= 1
        search.deal(cards, until)

    def close(self, over: float, swept: float) -> None:
        """No card follows. A lawful round that cannot have finished stays open, since the signal may be the mistake."""
        self.advance(NEVER)
        self.over, self.swept = over, swept
        if not self.lawful or self.search.finishers():
            self._close_search()

    def confirm_sweep(self) -> None:
        """Bets that changed after a sweep which came too early show that it was real."""
        bets = self._setting.felt.bets
        staked = [bets[box.number - 1] for box in self.search.readings[0].boxes if box.size] if self.lawful else []
        if not self.finished and any(self.swept < spot.stack.first and not spot.stack.blind for spot in staked):
            self._close_search()

    def ending_at(self, over: float) -> tuple[list[Reading], Auditor]:
        """The readings in which the round was over by then, without closing it."""
        auditor = Auditor(self._setting.felt, replace(self.search.auditor.frame, over=over))
        auditor.last_card = self.cards[-1].t
        return self.search.allowed(self.search.finishers(), auditor), auditor

    def end_before(self, card: Drawn) -> None:
        """That card began the next round."""
        self.cards, self.next_start = [each for each in self.cards if each.t < card.t], card.t
        self.over, self._closed = min(self.over, card.t - CLEARED), True
        self.swept = self.swept if self.swept < card.t else NEVER

    def replay(self, allowance: int) -> None:
        """Reads the cards again from the start, allowing each reading so many breaches."""
        dealt = len(self.cards) if self.over < NEVER else min(self.search.dealt, len(self.cards))
        grounds = self._setting, self.start, self.reported, self.late_busts
        self.search = Inquiry(*grounds, allowance) if allowance else Search(*grounds)
        self.search.deal(self.cards, dealt, self.next_start)
        self.suspected = self.suspected if allowance else NEVER
        if self.over < NEVER:
            self._close_search()

    def _close_search(self) -> None:
        self._closed = True
        self.search.close(self.over, self.swept)
