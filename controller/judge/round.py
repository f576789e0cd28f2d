"""One round: follows its lawful readings and, when none is left, names the breach or says that it cannot."""

from msgspec.structs import replace

from controller.judge.blame.inquiry import MOST_SUSPECTS, Inquiry, suspects
from controller.judge.blame.naming import OVERWHELMING, Charge, Suspect, charges, is_distinctive, rivals
from controller.judge.breach import OF_THE_CARDS, Breach, Matter
from controller.judge.chips.auditor import Auditor
from controller.judge.chips.tracker import Spot
from controller.judge.findings import Finding, Violation
from controller.judge.procedure import SETTLING, UNFOLLOWED
from controller.judge.readings import Drawn, Reading
from controller.judge.results import results, waiting_results
from controller.judge.search import Reported, Search, Setting
from controller.judge.timing import CLEARED, LANDING, NAMING, NEVER
from controller.judge.wording import Wording, corrected, possibilities, standing_results, unverified, withdrawn

MOST_CARDS = 150
MOST_BREACHES = 9


class Round:
    def __init__(self, setting: Setting, wording: Wording, cards: list[Drawn]) -> None:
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
        self.excuse = ""  # a reason to doubt the evidence, and so to accuse nobody
        self.burns = 1  # so many cards that nothing follows may have been burnt
        self.stated = False
        self.breached = False  # an alert has been raised that may have had consequences
        self.alerts: dict[Matter, Violation] = {}  # those that the chips may yet show put right
        self._raised: list[Violation] = []
        self._setting = setting
        self._wording = wording
        self._closed = False

    @property
    def lawful(self) -> bool:
        return self.suspected == NEVER and bool(self.search.readings)

    @property
    def finished(self) -> bool:
        return self._closed or all(reading.step == SETTLING for reading in self.search.readings)

    @property
    def lone_card(self) -> bool:
        """Whether it may be no round at all, but what was burnt between two."""
        return len(self.cards) <= self.burns and all(card.seat is None for card in self.cards)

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

    @property
    def _allowance(self) -> int:
        return MOST_BREACHES if self.placed else 1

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

    def recheck(self, spot: Spot) -> bool:
        """The spot has news. Says whether that could bear on a verdict."""
        if spot.stack.since > self.over and self.stated and self.lawful and not self.alerts:
            self.search.auditor.forget(spot.box)
            return False  # it is the next round's bet
        return self.search.recheck(spot.box) or self.dropped

    def close(self, over: float, swept: float) -> None:
        """No card follows. A lawful round that cannot have finished stays open, since the signal may be the mistake."""
        self.advance(NEVER)
        self.over, self.swept = over, swept
        if not self.lawful or self.search.finishers():
            self._closed = True
            self.search.close(over, swept)

    def confirm_sweep(self) -> None:
        """Bets that changed after a sweep which came too early show that it was real."""
        bets = self._setting.felt.bets
        staked = [bets[box.number - 1] for box in self.search.readings[0].boxes if box.size] if self.lawful else []
        if not self.finished and any(self.swept < spot.stack.first and not spot.stack.blind for spot in staked):
            self._closed = True
            self.search.close(self.over, self.swept)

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

    def cut(self, card: Drawn) -> None:
        """Ends a broken round before that card, and looks at it again without what followed."""
        self.end_before(card)
        if not self.dropped:
            self.replay(self._allowance if self.suspected < NEVER else 0)

    def replay(self, allowance: int) -> None:
        dealt = len(self.cards) if self.over < NEVER else min(self.search.dealt, len(self.cards))
        grounds = self._setting, self.start, self.reported, self.late_busts
        self.search = Inquiry(*grounds, allowance) if allowance else Search(*grounds)
        self.search.deal(self.cards, dealt, self.next_start)
        self.suspected = self.suspected if allowance else NEVER
        if self.over < NEVER:
            self._closed = True
            self.search.close(self.over, self.swept)

    @property
    def reopenable(self) -> bool:
        """Whether a card's true face could change what was said of it."""
        return not self.dropped or bool(self._raised) or self.search.overflowed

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

    def state(self, now: float) -> list[Finding]:
        """Its results, once it has finished."""
        if self.stated or not self.lawful or not self.finished:
            return []
        self.stated = True
        if self.excuse and not self.breached:
            return [unverified(now, self.start, self.excuse)]
        return results(now, self.search.readings, self.search.auditor, self.reported)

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
        for breach, readings, sole, share in named:
            if self.reported.covers(breach):
                continue
            sole = sole and self.search.exhaustive
            if breach.provision == "insurance-collection" and self._setting.felt.insured_boxes > 1:
                breach = replace(breach, box=None)
            if breach.provision == "dealer-must-stand":
                breach = replace(breach, detail=standing_results(waiting_results(readings, self.search.auditor)))
            violation = self._wording.violation(
                now, self.start, breach, readings, sole or (self.placed and share >= OVERWHELMING)
            )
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
