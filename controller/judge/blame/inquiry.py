"""Replays a round that has no lawful reading with breaches allowed, to find which would explain it."""

from collections.abc import Iterable, Iterator, Sequence
from heapq import nsmallest
from itertools import chain, islice

from msgspec.structs import replace

from controller.judge.blame.misdeals import misdeals
from controller.judge.blame.naming import Suspect, cost_of
from controller.judge.blame.oddities import Oddities
from controller.judge.breach import Breach
from controller.judge.chips.auditor import Auditor
from controller.judge.procedure import FIRST_DEAL, PLAYING, SETTLING
from controller.judge.readings import Drawn, Reading
from controller.judge.search import MOST_READINGS, Reported, Search, Setting
from controller.rules.hands import VALUES, Hand

# The breach is already proved, so keeping only the likeliest explanations can cost a name but never an innocent.
MOST_SUSPECTS = 40
_RAISES = ("double-hand", "split-hand", "resplit")
_LOST_THREADS = ("first-deal", "box-missed", "box-without-wager")


def suspects(readings: Iterable[Reading], auditor: Auditor, reported: Reported) -> list[Suspect]:
    oddities = Oddities(auditor)

    def weighed(breach: Breach, reading: Reading) -> Breach:
        """An unlawful double or split is far-fetched without its chips, and may be renamed until play moves on."""
        if breach.provision not in _RAISES:
            return breach
        box = reading.boxes[(breach.box or 0) - 1]
        doubled_pair = breach.provision == "double-hand" and any(map(_doubled_a_pair, box.hands, box.cards))
        far_fetched = doubled_pair or not auditor.case(box).raised
        return replace(breach, far_fetched=far_fetched, provisional=reading.turn == box.number)

    return [
        Suspect(reading, [weighed(each, reading) for each in _unreported(found, reported)], oddities.of(reading))
        for reading in readings
        if (found := auditor.breaches(reading)) is not None
    ]


def _doubled_a_pair(hand: Hand, cards: Sequence[Drawn]) -> bool:
    return hand.doubled and len({card.face and VALUES[card.face[0]] for card in cards[:2]}) == 1


def _unreported(breaches: Sequence[Breach], reported: Reported) -> Iterable[Breach]:
    """One for each matter."""
    if len(breaches) < 2 and not reported.matters:
        return breaches
    return {each.matter: each for each in reversed(breaches) if not reported.covers(each)}.values()


class Inquiry(Search):
    """Keeps the readings that break at most `allowance` rules, besides those that the chips make evident."""

    def __init__(self, setting: Setting, start: float, reported: Reported, late_busts: bool, allowance: int) -> None:
        super().__init__(setting, start, reported, late_busts)
        self._allowance = allowance
        self._sensed = False

    def allowed(self, readings: Iterable[Reading], auditor: Auditor) -> list[Reading]:
        breaches = auditor.breaches
        return [each for each in readings if (found := breaches(each)) is not None and self._allows(found)]

    def _allows(self, breaches: Sequence[Breach]) -> bool:
        if not self._sensed and any(breach.provision in _LOST_THREADS for breach in breaches):
            return False
        if len(breaches) <= self._allowance:
            return True
        return sum(not breach.evident for breach in _unreported(breaches, self._reported)) <= self._allowance

    def _take(self, cards: Sequence[Drawn]) -> None:
        card = cards[self.dealt - 1]
        self._sensed = self._sensed or card.seat is not None
        dealing = any(reading.step in FIRST_DEAL for reading in self.readings)
        self.readings = list(islice(self._after(self.readings, card), MOST_READINGS))
        if dealing and card.seat is None:
            self.readings += self._misdealt(cards[: self.dealt])
        if self.dealt == len(cards):
            self.readings += self._stopped_short()
        self.sift()
        if dealing:
            self._drop_lost_threads(card)
        if len(self.readings) > MOST_SUSPECTS:
            self._keep_the_likeliest()

    def _after(self, readings: list[Reading], card: Drawn) -> Iterator[Reading]:
        if not self._reported.boxes:  # this card shows that the dealer had not stopped
            readings = [each for each in readings if not each.stopped_short]
        if self._allowance > 1 or self._reported.boxes:
            return self._dealt(readings, card, unlawful=True)
        # One that has had its breach may only go on with it, as a dealer who overdraws does.
        spent: list[Reading] = []
        free: list[Reading] = []
        for reading in readings:
            (spent if reading.breaches and reading.step != SETTLING else free).append(reading)
        return chain(self._dealt(spent, card, unlawful=False), self._dealt(free, card, unlawful=True))

    def _misdealt(self, cards: Sequence[Drawn]) -> list[Reading]:
        just_dealt = (each for each in self.readings if each.step == PLAYING and each.turn == 0 and not each.breaches)
        return [other for each in self.allowed(just_dealt, self.auditor) for other in misdeals(each, cards)]

    def _stopped_short(self) -> list[Reading]:
        return [after for before, after in self._finished() if after.breaches != before.breaches]

    def _drop_lost_threads(self, last: Drawn) -> None:
        """They explain anything, so they are no suspects once the sensors have seen a sound first deal."""
        sound = [
            reading
            for reading in self.readings
            if not any(breach.provision in _LOST_THREADS for breach in self.auditor.breaches(reading) or ())
        ]
        if any(
            each.step == PLAYING and not each.breaches and (last.seat or each.dealer.cards[0].seat) for each in sound
        ):
            self.readings = sound

    def _keep_the_likeliest(self) -> None:
        """Those still lawful are kept apart, or they would crowd out the rest until the moment that they fall."""
        found = suspects(self.readings, self.auditor, self._reported)
        groups = ([each for each in found if each.breaches], [each for each in found if not each.breaches])
        self.readings = [each.reading for group in groups for each in nsmallest(MOST_SUSPECTS, group, key=cost_of)]
        self.exhaustive = self.exhaustive and len(self.readings) == len(found)
