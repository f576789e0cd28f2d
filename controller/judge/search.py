"""Every reading of one round that the evidence so far allows."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import NamedTuple

from msgspec.structs import replace

from controller.judge.auditor import Auditor
from controller.judge.breach import Breach, Matter
from controller.judge.fit import Frame
from controller.judge.misdeals import misdeals
from controller.judge.naming import Suspect
from controller.judge.oddities import Oddities
from controller.judge.procedure import FIRST_DEAL, PLAYING, SETTLING, UNFOLLOWED, Procedure
from controller.judge.readings import Deal, Drawn, Reading, blank_reading, finish, values_of
from controller.judge.timing import NEVER
from controller.judge.tracker import Felt
from controller.rules.ruleset import RuleSet
from controller.trace.lines import Table

MOST_READINGS = 30_000
_RAISES = ("double-hand", "split-hand", "resplit")
_MISDEALS = ("first-deal", "box-missed", "box-without-wager")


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
    """With an allowance of 0 it keeps the lawful readings; with more, those that break at most so many rules."""

    def __init__(self, setting: Setting, start: float, reported: Reported, allowance: int, late_busts: bool) -> None:
        self.auditor = Auditor(setting.felt, Frame(setting.table, setting.rules, start, late_busts=late_busts))
        self.fallen: list[Reading] = []  # the last readings to be ruled out by the chips
        self.readings = [blank_reading(setting.table.boxes)]
        self.allowance = allowance
        self.dealt = 0
        self.overflowed = False
        self._setting = setting
        self._reported = reported
        self._sensed = False
        self._oddities = Oddities(self.auditor, setting.table.fit_out != "bare")

    def deal(self, cards: Sequence[Drawn], until: int) -> None:
        """Deals the cards before place `until` that the readings have not had yet."""
        while self.dealt < until:
            card = cards[self.dealt]
            self.dealt += 1
            self.fallen = []
            self._sensed = self._sensed or card.seat is not None
            self.auditor.last_card = card.t
            self.auditor.look_until(cards[self.dealt].t if self.dealt < len(cards) else NEVER)
            dealing = any(reading.step in FIRST_DEAL for reading in self.readings[:200])
            self.readings = self._after(self.readings, card)
            if self.allowance and dealing and self._setting.table.fit_out != "full":
                self.readings += self._misdealt(cards[: self.dealt])
            if len(self.readings) > MOST_READINGS:
                self.readings, self.overflowed = [], True
            if self.allowance and self.dealt == len(cards):
                self.readings += self._stopped_short()
            self.sift()
            if self.allowance and dealing:
                self._drop_needless_misdeals()

    def preview(self, readings: list[Reading], card: Drawn) -> list[Reading]:
        return self.allowed(self._after(readings, card), self.auditor)

    def _after(self, readings: list[Reading], card: Drawn) -> list[Reading]:
        groups = {bool(self.allowance or self._reported.boxes): readings}
        if self.allowance == 1 and not self._reported.boxes:  # one that has had its breach may only go on with it
            spent = [each for each in readings if each.breaches and each.step != SETTLING]
            groups = {False: spent, True: [each for each in readings if not each.breaches or each.step == SETTLING]}
        deals = (
            Deal(card, value, self._setting.procedure, self._setting.rules, unlawful).to(group)
            for value in values_of(card)
            for unlawful, group in groups.items()
        )
        return list(islice(chain.from_iterable(deals), MOST_READINGS + 1))

    def sift(self) -> None:
        before, self.readings = self.readings, self.allowed(self.readings, self.auditor)
        if before and not self.readings:
            self.fallen = before

    def allowed(self, readings: Iterable[Reading], auditor: Auditor) -> list[Reading]:
        breaches = auditor.breaches
        return [
            each for each in readings if (found := breaches(each)) is not None and (not found or self._allows(found))
        ]

    def unreported(self, reading: Reading) -> list[Breach]:
        return self._unreported(self.auditor.breaches(reading) or ())

    def suspects(self, readings: list[Reading]) -> list[Suspect]:
        found = ((reading, self.auditor.breaches(reading)) for reading in readings)
        return [
            Suspect(
                reading,
                [self._weighed(breach, reading) for breach in self._unreported(breaches)],
                self._oddities.of(reading),
            )
            for reading, breaches in found
            if breaches is not None
        ]

    def _weighed(self, breach: Breach, reading: Reading) -> Breach:
        unseen = breach.provision in _RAISES and not self.auditor.case(reading.boxes[(breach.box or 0) - 1]).raised
        return replace(breach, far_fetched=True) if unseen else breach

    def finishers(self) -> list[Reading]:
        """The readings in which the round may end here, with no further breach of the procedure."""
        finished = (finish(reading, self._setting.procedure) for reading in self.readings)
        return [
            after
            for before, after in zip(self.readings, finished, strict=True)
            if after and (after.breaches == before.breaches or not self._unreported(after.breaches))
        ]

    def close(self, over: float, swept: float) -> None:
        self.auditor.close(over)
        self.auditor.swept = swept
        self.readings, self.fallen = self.finishers(), []
        self.sift()

    def _misdealt(self, cards: Sequence[Drawn]) -> list[Reading]:
        just_dealt = (each for each in self.readings if each.step == PLAYING and each.turn == 0 and not each.breaches)
        return [other for each in self.allowed(just_dealt, self.auditor) for other in misdeals(each, cards)]

    def _stopped_short(self) -> list[Reading]:
        finished = ((each, finish(each, self._setting.procedure)) for each in self.readings)
        return [after for before, after in finished if after and after.breaches != before.breaches]

    def _unreported(self, breaches: Iterable[Breach]) -> list[Breach]:
        return list({each.matter: each for each in reversed([*breaches]) if not self._reported.covers(each)}.values())

    def _allows(self, breaches: Sequence[Breach]) -> bool:
        if not self.allowance:
            return bool(self._reported.matters) and all(map(self._reported.covers, breaches))
        if not self._sensed and any(breach.provision in _MISDEALS for breach in breaches):
            return False
        return sum(not breach.evident for breach in self._unreported(breaches)) <= self.allowance

    def _drop_needless_misdeals(self) -> None:
        """A misdeal explains anything, so it is no suspect once the first deal has a reading without one."""
        sound = [
            reading
            for reading in self.readings
            if not any(breach.provision in _MISDEALS for breach in self.unreported(reading))
        ]
        if any(
            each.step == PLAYING and all(card.seat for card in each.dealer.cards) and not each.breaches
            for each in sound
        ):
            self.readings = sound
