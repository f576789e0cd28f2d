"""The judge of one table. Live play and `pitwatch check` give it the same lines, one at a time and in order."""

import logging
from collections.abc import Mapping, Sequence
from traceback import walk_tb

from msgspec.structs import replace

from controller.judge.attention import Weights, between_rounds, in_round, with_doubts
from controller.judge.chips.tracker import Felt, Spot
from controller.judge.entries import enter_card
from controller.judge.findings import Finding
from controller.judge.layout import lay_out, likely_readings
from controller.judge.procedure import UNFOLLOWED, procedure_for
from controller.judge.readings import DEALER, Drawn
from controller.judge.round import Round
from controller.judge.rounds import Rounds
from controller.judge.search import Setting
from controller.judge.shoe import UNSHUFFLED_RUN, Shoe
from controller.judge.timing import LANDING, NEVER, QUICKEST_SHUFFLE, SLOW_BEAT, UNEXPECTED_SHUFFLE
from controller.judge.view import TableView
from controller.judge.wording import Wording, unshuffled, unverified
from controller.rules.ruleset import RuleSet
from controller.trace.lines import CardEntered, DealerChange, Gap, Limits, Line, OneMoreRound, Table, VoidRound
from drivers.observations import Card, CutCard, DeviceStatus, Landed, Read, Shuffle, Swept

NOTHING: tuple[Finding, ...] = ()
log = logging.getLogger(__name__)


class Judge:
    def __init__(self, table: Table, rules: RuleSet, remedies: Mapping[str, str] | None = None) -> None:
        self.revision = 0  # changes whenever the view may have
        self.felt = Felt(table.boxes)
        self._spots = self.felt.spots
        self._setting = Setting(table, rules, procedure_for(rules), self.felt)
        self._wording = Wording(rules, remedies or {})
        self._rounds = Rounds(self._setting, self._wording)
        self._shoe = Shoe(table, rules)
        self._failed: dict[str, tuple[str, ...]] = {}  # each failed device's sources
        self._lost: set[str] = set()  # all of those sources
        self._last_card = Drawn(-NEVER, None)
        self._outage_ended = table.t  # the last time at which a card may have left the shoe unseen
        self._burnt: Drawn | None = None  # the last card, if it was taken for a burn
        self._rivalries: set[frozenset[str]] = set()  # pairs of spots that have been said to share a chip
        self._dealer_name = ""
        self._now = table.t
        self._attention: tuple[int, Weights] = -1, {}

    def observe(self, line: Line) -> Sequence[Finding]:
        self._now = now = line.t
        try:
            if type(line) is Read:
                spot = self._spots[line.spot]
                if spot.see(line):
                    return self._with_the_shoe(self._spot_changed(spot))
                return NOTHING if now < self._rounds.due else self._with_the_shoe(self._rounds.review(now))
            overdue = self._rounds.review(now) if now >= self._rounds.due and type(line) is not Landed else []
            return self._with_the_shoe(overdue + self._take(line))
        except Exception as error:  # our own bug must neither stop the table nor be laid on the dealer
            current = self._rounds.current
            self._rounds = Rounds(self._setting, self._wording)
            self._rounds.interrupt(now, "")
            return [unverified(now, current.start if current else None, "internal-error", detail=_where(error))]

    def view(self) -> TableView:
        try:
            view = lay_out(self._rounds.current, self._setting, self._now)
        except Exception as error:  # a bug in the picture must not stop the judging
            log.error("The table could not be drawn: %s", _where(error))
            view = replace(lay_out(None, self._setting, self._now), step=UNFOLLOWED)
        view.shuffle_due, view.dealer_name = self._shoe.shuffle_due, self._dealer_name
        return view

    def attention(self) -> Mapping[str, float]:
        """How much of the reader's time each spot deserves now, where 1 is ordinary."""
        if self._attention[0] != self.revision:
            self._attention = self.revision, self._plan()
        return with_doubts(self._attention[1], self.felt, self._now)

    def _plan(self) -> Weights:
        current = self._rounds.current
        try:
            if current and current.over == NEVER and (readings := likely_readings(current, self.felt)):
                return in_round(readings[0], current.search.auditor, self.felt)
        except Exception as error:  # a bug here must not stop the reader
            log.error("The reader could not be directed: %s", _where(error))
        return between_rounds(self.felt)

    @property
    def open_round(self) -> float | None:
        return self._rounds.oldest_open

    @property
    def recent_rounds(self) -> Sequence[Round]:
        return self._rounds.recent

    def _take(self, line: Line) -> list[Finding]:  # noqa: C901 - one case for each type of line
        now = line.t
        match line:
            case Card():
                return self._card(line)
            case Landed() if f"{line.at}.card" not in self._lost:
                return self._landed(DEALER if line.at == "dealer" else line.at)
            case Swept() if "sweep" not in self._lost and "shoe" not in self._lost:
                return self._notice_silence() + self._rounds.end(now, swept=True)
            case Shuffle() if "shuffle" not in self._lost:
                self._shoe.shuffle(now)
                self._rivalries.clear()
                self._outage_ended = -NEVER
                return [] if "shoe" in self._lost else self._notice_silence() + self._rounds.end(now, swept=False)
            case CutCard() if "cut_card" not in self._lost:
                self._shoe.cut_card(now)
            case DeviceStatus():
                return self._device(line)
            case CardEntered():
                return enter_card(line, self._rounds, self._shoe)
            case DealerChange():
                self._dealer_name = line.dealer
                burnt = self._rounds.take_as_burnt(line.burn_cards)
                if not self._rounds.under_way(now):
                    self._shoe.to_burn = max(self._shoe.to_burn, line.burn_cards - burnt)
            case OneMoreRound():
                self._shoe.one_more_round()
            case Limits():
                table = replace(self._setting.table, min=line.min, max=line.max)
                self._setting = self._rounds.setting = self._setting._replace(table=table)
            case Gap():
                return self._gap(now - line.since)
            case VoidRound():
                return self._rounds.interrupt(now, "round-void")
        return []

    def _card(self, line: Card) -> list[Finding]:
        pause = line.t - self._last_card.t
        watched = self._setting.table.fit_out != "bare" and "dealer.card" not in self._lost
        unseen_burns = (
            self._shoe.unseen_burns if pause >= QUICKEST_SHUFFLE else max(self._last_card.unseen_burns - 1, 0)
        )
        card = Drawn(line.t, line.card, watched, unseen_burns=unseen_burns, clear_from=self._outage_ended + SLOW_BEAT)
        burnt = self._shoe.to_burn > 0
        findings = self._notice_silence() if pause > LANDING else []
        self._last_card = card
        if burnt:
            self._shoe.to_burn -= 1
        else:
            findings += self._deal(card)
        self._burnt = card if burnt else None
        return findings + self._count(card, burnt)

    def _deal(self, card: Drawn) -> list[Finding]:
        findings = self._rounds.card(card, self._burnt)
        if card.face is None and (current := self._rounds.current) and not current.dropped:
            findings.append(unverified(self._now, current.start, "unread-card", detail=str(len(current.cards))))
        return findings

    def _count(self, card: Drawn, burnt: bool) -> list[Finding]:
        findings: list[Finding] = []
        t = card.t
        self._shoe.count(card, burnt)
        if self._shoe.overrun:
            self._shoe.forget(t)
            findings.append(unverified(t, self._rounds.start_of(t), "counts-unreliable"))
        if card.face and not burnt and self._shoe.proves_unshuffled(card.face):
            findings.append(unshuffled(t, self._rounds.start_of(t), UNSHUFFLED_RUN))
        return findings

    def _landed(self, seat: int) -> list[Finding]:
        card, now = self._last_card, self._now
        in_time = now < card.t + LANDING
        if in_time and card.seat is None:
            card.seat = seat
            if card is not self._burnt:
                return self._rounds.review(now)
            self._burnt, self._shoe.to_burn = None, 0  # the dealer burnt nothing
            return self._deal(card) + self._rounds.review(now)
        if not (in_time and card.seat == seat):
            self._outage_ended = now
            for rival in self._rounds.rivals:
                if not rival.finished:
                    rival.doubt("card-missed")
        return []

    def _spot_changed(self, spot: Spot) -> list[Finding]:
        findings = self._rounds.recheck(spot, self._now)
        if spot.rival:
            pair, spot.rival = frozenset({spot.name, spot.rival.name}), None
            if pair not in self._rivalries:
                self._rivalries.add(pair)
                detail = "Spots " + " and ".join(sorted(pair))
                findings.append(
                    unverified(self._now, self._rounds.start_of(self._now), "chip-on-two-spots", spot.box, detail)
                )
        return findings

    def _notice_silence(self) -> list[Finding]:
        return self._lose([spot for spot in self._spots.values() if spot.silent_at(self._now)])

    def _lose(self, spots: list[Spot]) -> list[Finding]:
        lost = [spot for spot in spots if spot.lose()]
        for spot in lost:
            for rival in self._rounds.rivals:
                rival.search.auditor.forget(spot.box)
        return [finding for spot in lost for finding in self._spot_changed(spot)]

    def _device(self, status: DeviceStatus) -> list[Finding]:
        was_lost = self._failed.get(status.device, ())
        sources = self._failed[status.device] = () if status.ok else status.sources
        self._lost = {source for each in self._failed.values() for source in each}
        findings = self._lose([self._spots[source] for source in sources if source in self._spots])
        if "shoe" in (*sources, *was_lost):
            self._outage_ended = self._now
            findings += self._rounds.interrupt(self._now, "card-missed")
        if "shuffle" in (*sources, *was_lost):
            self._shoe.forget(self._now)
            self._shoe.signal_lost = "shuffle" in self._lost
        if set(sources) - set(was_lost):
            findings.append(unverified(self._now, self.open_round, "sensor-lost", detail=f"The {status.device}"))
        return findings

    def _gap(self, length: float) -> list[Finding]:
        """The round in play is still followed while it fits, but a card may be missing from it."""
        self._failed, self._lost = {}, set()  # each device reports afresh
        if self._shoe.signal_lost or self._may_have_missed_a_shuffle(length):
            self._shoe.forget(self._now)
        self._shoe.signal_lost, self._outage_ended = False, self._now
        findings = self._rounds.doubt(self._now, "card-missed")
        findings += self._lose(list(self._spots.values()))
        return [*findings, unverified(self._now, self.open_round, "unmonitored", detail=f"{length:,.1f}")]

    def _may_have_missed_a_shuffle(self, gap: float) -> bool:
        if gap >= QUICKEST_SHUFFLE:
            return True
        long_pause = self._now - self._last_card.t >= UNEXPECTED_SHUFFLE
        return not self._rounds.under_way(self._now) and (self._shoe.shuffle_due or long_pause)

    def _with_the_shoe(self, findings: list[Finding]) -> list[Finding]:
        """Adds the shoe's own breaches, which wait until it is clear which round they belong to."""
        self.revision += 1
        rounds = self._rounds
        first = rounds.rivals[0] if rounds.rivals else None
        if first and (not rounds.settled or first.no_deal_yet):
            return findings
        if first and not first.announced and first.trusted and not first.start_unseen:
            first.announced = True
            if breach := self._shoe.begin_round(first.start):
                findings.insert(0, self._wording.violation(self._now, first.start, breach))
        for t, breach in self._shoe.take_surplus():
            findings.append(self._wording.violation(self._now, self._rounds.start_of(t), breach))
        return findings


def _where(error: Exception) -> str:
    """Without the error's message, which could give a burnt card away."""
    *_, (frame, line) = walk_tb(error.__traceback__)
    return f"{type(error).__name__} in {frame.f_globals['__name__']}, line {line}"
