"""Every lawful reading of one round that the evidence so far allows."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from controller.judge.breach import Breach, Matter
from controller.judge.chips.auditor import Auditor
from controller.judge.chips.fit import Frame
from controller.judge.chips.tracker import Felt
from controller.judge.dealing import Deal, finish
from controller.judge.procedure import Procedure
from controller.judge.readings import Drawn, Reading, blank_reading, values_of
from controller.judge.timing import NEVER
from controller.rules.ruleset import RuleSet
from controller.trace.lines import Table

MOST_READINGS = 12_000


class Setting(NamedTuple):
    table: Table
    rules: RuleSet
    procedure: Procedure
    felt: Felt


class Reported:
    """What has been alerted in a round, and so no longer counts against a reading."""

    def __init__(self) -> None:
        self.matters: set[Matter] = set()
        self.boxes: set[int | None] = set()  # where the chips may be settled as the faulty cards lie

    def covers(self, breach: Breach) -> bool:
        return breach.matter in self.matters or (breach.box in self.boxes and not breach.evident)


class Search:
    def __init__(self, setting: Setting, start: float, reported: Reported, late_busts: bool) -> None:
        self.auditor = Auditor(setting.felt, Frame(setting.table, setting.rules, start, late_busts=late_busts))
        self.readings = [blank_reading(setting.table.boxes)]
        self.fallen: list[Reading] = []  # the last readings, if the chips ruled them all out
        self.dealt = 0
        self.overflowed = False
        self.exhaustive = True
        self._setting = setting
        self._reported = reported

    def deal(self, cards: Sequence[Drawn], until: int, next_start: float = NEVER) -> None:
        """Deals the cards before place `until` that the readings have not had yet."""
        while self.dealt < until:
            self.dealt += 1
            self.auditor.last_card = cards[self.dealt - 1].t
            self.auditor.look_until(cards[self.dealt].t if self.dealt < len(cards) else next_start)
            self.fallen = []
            if self.readings:
                self._take(cards)

    def preview(self, readings: list[Reading], card: Drawn) -> list[Reading]:
        return self.allowed(islice(self._after(readings, card), MOST_READINGS), self.auditor)

    def recheck(self, box: int) -> bool:
        """One of this box's spots has news. Says whether that could bear on a verdict."""
        self.auditor.forget(box)
        troubled = self.auditor.troubled(box, self.readings)
        if troubled and (failed := set(troubled).difference(self.allowed(troubled, self.auditor))):
            self._keep([reading for reading in self.readings if reading not in failed])
        return bool(troubled)

    def sift(self) -> None:
        self._keep(self.allowed(self.readings, self.auditor))

    def _keep(self, readings: list[Reading]) -> None:
        if self.readings and not readings:
            self.fallen = self.readings
        self.readings = readings

    def allowed(self, readings: Iterable[Reading], auditor: Auditor) -> list[Reading]:
        breaches = auditor.breaches
        if not self._reported.matters:
            return [reading for reading in readings if breaches(reading, 0) is not None]
        covers = self._reported.covers
        return [each for each in readings if (found := breaches(each)) is not None and all(map(covers, found))]

    def finishers(self) -> list[Reading]:
        """The readings in which the round may end here, with no further breach of the procedure."""
        return [
            after
            for before, after in self._finished()
            if after.breaches == before.breaches or self._reported.covers(after.breaches[-1])
        ]

    def _finished(self) -> list[tuple[Reading, Reading]]:
        """Each reading that can end here, as it is and as it would then be."""
        return [(each, after) for each in self.readings if (after := finish(each, self._setting.procedure))]

    def resumed(self) -> "Search":
        """A search that goes on from those of these readings that break nothing but what has been reported."""
        search = Search(self._setting, self.auditor.frame.start, self._reported, self.auditor.frame.late_busts)
        search.auditor, search.readings, search.dealt = self.auditor, self.readings, self.dealt
        search.exhaustive = self.exhaustive
        search.sift()
        return search

    def close(self, over: float, swept: float) -> None:
        self.auditor.close(over, swept)
        self.readings, self.fallen = self.finishers(), []
        self.sift()

    def _take(self, cards: Sequence[Drawn]) -> None:
        self.readings = list(islice(self._after(self.readings, cards[self.dealt - 1]), MOST_READINGS + 1))
        if len(self.readings) > MOST_READINGS:
            self.readings, self.overflowed = [], True
        self.sift()

    def _after(self, readings: list[Reading], card: Drawn) -> Iterator[Reading]:
        return self._dealt(readings, card, unlawful=bool(self._reported.matters) and card.seat is not None)

    def _dealt(self, readings: list[Reading], card: Drawn, unlawful: bool) -> Iterator[Reading]:
        deals = [Deal(card, value, self._setting.procedure, self.auditor, unlawful) for value in values_of(card)]
        return deals[0].to(readings) if len(deals) == 1 else chain.from_iterable(each.to(readings) for each in deals)
