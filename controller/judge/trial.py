"""What can be said of one round: its results, or the breach once no lawful reading is left, or why neither."""

from msgspec.structs import replace

from controller.judge.blame.inquiry import MOST_SUSPECTS, suspects
from controller.judge.blame.naming import OVERWHELMING, Charge, Suspect, charges, is_distinctive, rivals
from controller.judge.breach import OF_THE_CARDS, Breach, Matter
from controller.judge.chips.tracker import Spot
from controller.judge.findings import Finding, Violation
from controller.judge.procedure import UNFOLLOWED
from controller.judge.readings import Drawn
from controller.judge.results import results, waiting_results
from controller.judge.round import Round
from controller.judge.search import Reported, Search, Setting
from controller.judge.timing import NAMING, NEVER
from controller.judge.wording import Wording, corrected, possibilities, standing_results, unverified, withdrawn

MOST_CARDS = 150
MOST_BREACHES = 9


class Trial(Round):
    def __init__(self, setting: Setting, wording: Wording, cards: list[Drawn]) -> None:
        super().__init__(setting, cards)
        self.excuse = ""  # a reason to doubt the evidence, and so to accuse nobody
        self.stated = False
        self.breached = False  # an alert has been raised that may have had consequences
        self.alerts: dict[Matter, Violation] = {}  # those that the chips may yet show put right
        self._raised: list[Violation] = []
        self._wording = wording

    @property
    def _allowance(self) -> int:
        return MOST_BREACHES if self.placed else 1

    @property
    def reopenable(self) -> bool:
        """Whether a card's true face could change what was said of it."""
        return not self.dropped or bool(self._raised) or self.search.overflowed

    def doubt(self, reason: str) -> None:
        """From now on the round accuses nobody. The first reason stands."""
        self.excuse = self.excuse or reason

    def recheck(self, spot: Spot) -> bool:
        """The spot has news. Says whether that could bear on a verdict."""
        if spot.stack.since > self.over and self.stated and self.lawful and not self.alerts:
            self.search.auditor.forget(spot.box)
            return False  # it is the next round's bet
        return self.search.recheck(spot.box) or self.dropped

    def cut(self, card: Drawn) -> None:
        """Ends a broken round before that card, and looks at it again without what followed."""
        self.end_before(card)
        if not self.dropped:
            self.replay(self._allowance if self.suspected < NEVER else 0)

    def reopen(self, now: float) -> list[Finding]:
        """Reads the round again after a card's face has changed, and withdraws its alerts if it is now lawful."""
        reported, self.reported = self.reported, Reported()
        self.stated, self.late_busts = False, True
        self.replay(0)
        if self.search.readings:
            raised, self._raised, self.alerts = self._raised, [], {}
            self.dropped = self.breached = False
            self.excuse = "" if self.excuse == "after-breach" else self.excuse
            return [withdrawn(now, violation) for violation in raised]
        self.reported, self.dropped = reported, self.dropped and bool(self._raised)
        if not self.dropped:
            self.replay(0)
        return []

    def drop(self, now: float, reason: str) -> list[Finding]:
        if self.dropped:
            return []
        self.dropped, self.suspected, self.search.readings = True, NEVER, []
        return [unverified(now, self.start, reason)] if reason else []

    def judge(self, now: float, final: bool = False) -> list[Finding]:
        """What can be said of the round now. With `final`, no more evidence is coming."""
        if self.dropped:
            return []
        if len(self.cards) > MOST_CARDS or self.search.overflowed:
            return self.drop(now, "too-many-readings")
        if self.lawful and self.breached and all(reading.step == UNFOLLOWED for reading in self.search.readings):
            return self.drop(now, "" if self.reported.boxes else "after-breach")
        if self.lawful:
            return self._corrections(now) if self.alerts else []
        if self.excuse:
            return self.drop(now, self.excuse)
        if self.suspected == NEVER:
            fallen = self.search
            named = self._distinctive(fallen)
            if not any(charge.breach.evident for charge in named) and self._slow_dealer_explains():
                return self.judge(now, final)
            if named:
                self.search, fallen.readings = fallen, fallen.fallen
                return self._report(now, named, final)
            self.suspected = now
            self.replay(self._allowance)
        return self._accuse(now, final or now >= self.suspected + NAMING or (self.placed and self._closed))

    def state(self, now: float) -> list[Finding]:
        """Its results, once it has finished."""
        if self.stated or not self.lawful or not self.finished:
            return []
        self.stated = True
        if self.excuse and not self.breached:
            return [unverified(now, self.start, self.excuse)]
        return results(now, self.search.readings, self.search.auditor, self.reported)

    def _charges(self, found: list[Suspect], final: bool) -> list[Charge]:
        return charges(found, self._setting.table.fit_out if self.cards[0].watched else "bare", self.placed, final)

    def _distinctive(self, fallen: Search) -> list[Charge]:
        """A breach that felled the last lawful readings, and that no other account of the cards could rival."""
        named = self._charges(suspects(fallen.fallen[:MOST_SUSPECTS], fallen.auditor, self.reported), final=False)
        return [charge for charge in named if charge.sole and is_distinctive(charge)]

    def _slow_dealer_explains(self) -> bool:
        """No rule that we have says when a bust is collected, so a reading that leaves one out is lawful."""
        if not self.late_busts and not self.placed:
            self.late_busts = True
            self.replay(0)
            self.late_busts = self.lawful or self.search.overflowed
        return self.lawful or self.search.overflowed

    def _accuse(self, now: float, final: bool) -> list[Finding]:
        found = suspects(self.search.readings, self.search.auditor, self.reported)
        if any(not suspect.breaches for suspect in found):
            self.replay(0)  # later reads have cleared it
            return []
        if named := self._charges(found, final):
            return self._report(now, named, final)
        if found and not final:
            return []
        if self.breached:
            return self.drop(now, "after-breach")
        breach = Breach("no-reading", detail=possibilities(rivals(found)))
        self._raised.append(self._wording.violation(now, self.start, breach))
        return [self._raised[-1], *self.drop(now, "")]

    def _report(self, now: float, named: list[Charge], final: bool) -> list[Finding]:
        findings: list[Finding] = []
        for charge in named:
            breach, readings = charge.breach, charge.readings
            if self.reported.covers(breach):
                continue
            sole = charge.sole and self.search.exhaustive
            if breach.provision == "insurance-collection" and self._setting.felt.insured_boxes > 1:
                breach = replace(breach, box=None)
            if breach.provision == "dealer-must-stand":
                breach = replace(breach, detail=standing_results(waiting_results(readings, self.search.auditor)))
            violation = self._wording.violation(now, self.start, breach, readings, self._is_certain(charge, sole))
            findings.append(violation)
            self._note(breach, violation)
            self.breached = self.breached or not breach.evident
            vague = not sole or breach.code in OF_THE_CARDS or breach.provision == "wager-removed"
            if vague and not self.placed and not breach.evident:
                self.excuse = "after-breach"
        # Following it further would build on the likeliest account, which is worth it only to see chips put right.
        guesswork = self.excuse and not named[0].sole and not self.alerts
        if guesswork or all(reading.step == UNFOLLOWED for reading in named[0].readings):
            return findings + self.drop(now, "after-breach")
        if self.reported.boxes.issuperset(range(1, self._setting.table.boxes + 1)):
            findings.append(unverified(now, self.start, "after-breach"))
        self.search, self.suspected = self.search.resumed(), NEVER
        return findings + self.judge(now, final)

    def _is_certain(self, charge: Charge, sole: bool) -> bool:
        """With no card sensor, most misdeals are never tried, so the only explanation found may not be the only one."""
        if self.placed and charge.share >= OVERWHELMING:
            return True
        return sole and (self.cards[0].watched or charge.breach.evident or is_distinctive(charge))

    def _note(self, breach: Breach, violation: Violation) -> None:
        self._raised.append(violation)
        self.reported.matters.add(breach.matter)
        if breach.code == "draw-not-allowed" or breach.matter[0] == "wager-altered":
            self.reported.boxes.add(breach.box)
        elif breach.code in OF_THE_CARDS - {"play-order"} or breach.matter[0] == "deal-order":
            self.reported.boxes.update(range(1, self._setting.table.boxes + 1))
        if breach.due is not None:
            self.alerts[breach.matter] = violation

    def _corrections(self, now: float) -> list[Finding]:
        breaches = (each for reading in self.search.readings for each in self.search.auditor.breaches(reading) or ())
        return [
            corrected(now, self.start, self.alerts.pop(breach.matter), breach)
            for breach in breaches
            if breach.mended and breach.matter in self.alerts and breach.amount == self.alerts[breach.matter].amount
        ]
