"""A scripted table: tests say what people do, and a noiseless reader and shoe report it to a judge."""

from itertools import count, cycle
from pathlib import Path

from controller.judge.findings import Corrected, RoundResult, Unverified, Violation, Warned
from controller.judge.judge import Judge
from controller.rules.catalogue import load_rule_set
from controller.trace.lines import Table
from drivers.observations import Card, DeviceStatus, Landed, Read, Shuffle, Swept

D = "dealer"
FIT_OUTS = ["full", "dealer", "bare"]
SETTINGS = {"boxes": 7, "decks": 6, "min": 1000, "max": 50000, "smallest_chip": 250}


def header(fit_out="full", rules="qld-schedule-2", **settings):
    started = "2027-01-02T20:00:00+10:00"
    return Table(t=0, id="T", started=started, rules=rules, fit_out=fit_out, **SETTINGS | settings)


class Scripted:
    """Amounts are in dollars. Each act takes about as long as it does at a real table."""

    def __init__(self, fit_out="full", rules="qld-schedule-2", shuffled=True, visit=0.08, **settings):
        self.table = header(fit_out, rules, **settings)
        self.judge = Judge(self.table, load_rule_set(rules, Path()))
        self.spots = {f"{box}.{kind}": {} for box in range(1, self.table.boxes + 1) for kind in ("bet", "insurance")}
        self.flags, self.silent = {}, set()
        self.lines, self.findings = [], []
        self.t = 0.0
        self._visit = visit
        self._turns, self._uids, self._suits = cycle(self.spots), count(1), cycle("CDHS")
        self.wait(4)
        if shuffled:
            self.do(Shuffle)

    def do(self, kind, *fields, **named):
        self.t = round(self.t + 0.001, 4)
        self.lines.append(kind(self.t, *fields, **named))
        found = self.judge.observe(self.lines[-1])
        assert not [each for each in found if getattr(each, "reason", "") == "internal-error"], found
        self.findings += found
        return self

    def wait(self, seconds):
        until = self.t + seconds
        while self.t < until:
            spot, start = next(self._turns), self.t
            self.t += self._visit
            if spot not in self.silent:
                chips = dict(self.spots[spot])
                flagged = {uid: self.flags[uid] for uid in chips if uid in self.flags}
                self.do(Read, spot, start, chips, flagged=flagged or None)
        return self

    def chip(self, box, dollars, spot="bet"):
        uid = f"E0{next(self._uids):014X}"
        self.spots[f"{box}.{spot}"][uid] = dollars and round(dollars * 100)
        return uid

    def add(self, box, *dollars, spot="bet", wait=2):
        for each in dollars:
            self.chip(box, each, spot)
        return self.wait(wait)

    def bets(self, wagers):
        """Clears the layout and stakes each box, as one chip or a tuple of them."""
        for chips in self.spots.values():
            chips.clear()
        self.wait(1.5)
        for box, dollars in wagers.items():
            self.add(box, *(dollars if isinstance(dollars, tuple) else (dollars,)), wait=0)
        return self.wait(4)

    def insure(self, box, dollars):
        return self.add(box, dollars, spot="insurance", wait=4)

    def take(self, box, chips=None, spot="bet", wait=1.5):
        """Takes the whole stack, or so many of its last chips."""
        stack = self.spots[f"{box}.{spot}"]
        for uid in list(stack)[-chips if chips else 0 :]:
            del stack[uid]
        return self.wait(wait)

    def card(self, seat, faces, pulse=True, wait=1.0):
        """Deals each of `faces`: a rank, a rank and suit, or ? for a card that is not read."""
        for face in faces.split():
            self.do(Card, None if face == "?" else face if len(face) == 2 else face + next(self._suits))
            self.wait(0.15)
            if pulse and seat and (self.table.fit_out == "full" or (self.table.fit_out, seat) == ("dealer", D)):
                self.do(Landed, seat)
            self.wait(wait - 0.2)
        return self

    def first_deal(self, hands, up):
        for box, faces in hands.items():
            self.card(box, faces.split()[0], wait=0.7)
        self.card(D, up, wait=0.7)
        for box, faces in hands.items():
            self.card(box, faces.split()[1], wait=0.7)
        return self.wait(2)

    def deal(self, hands, up, wagers=None):
        return self.bets(dict.fromkeys(hands, 20) | (wagers or {})).first_deal(hands, up)

    def sweep(self):
        self.wait(4)
        if self.table.fit_out != "bare":
            self.do(Swept)
        return self.wait(2)

    def honest_round(self):
        """Box 1 wins $20 and box 2 loses $20."""
        if self.table.rules == "british-house":
            self.do(Shuffle)
        return self.deal({1: "K 9", 2: "9 8"}, "8").card(D, "Q").take(2).add(1, 20).sweep()

    def end(self):
        """Finishes the round and plays another, which is what shows a table with no sweep signal that it is over."""
        self.sweep()
        before = self.t
        self.honest_round().wait(25)
        assert self.nets[-1] == {1: 20, 2: -20}, "the next round must be judged afresh"
        self.findings = [each for each in self.findings if (each.round_start or 0) < before or type(each) is Violation]
        return self

    def device(self, name, *sources, ok=False):
        self.silent = self.silent - set(sources) if ok else self.silent | set(sources)
        return self.do(DeviceStatus, name, ok, sources)

    def _of(self, kind):
        return [each for each in self.findings if type(each) is kind]

    @property
    def violations(self):
        return self._of(Violation)

    @property
    def alerts(self):
        """Each as its code, then its box and its amount in dollars where it has them."""
        parts = ((each.code, each.box, each.amount and each.amount / 100) for each in self.violations)
        return [tuple(filter(None, each)) if each[1] else each[0] for each in parts]

    @property
    def nets(self):
        return [{box: cents / 100 for box, cents in each.net.items()} for each in self._of(RoundResult)]

    @property
    def verified(self):
        return [each.verified for each in self._of(RoundResult)]

    @property
    def card_times(self):
        return [line.t for line in self.lines if type(line) is Card]

    @property
    def doubts(self):
        return [(each.reason, each.box) if each.box else each.reason for each in self._of(Unverified)]

    @property
    def corrections(self):
        return [(each.code, each.box) for each in self._of(Corrected)]

    @property
    def warnings(self):
        return [each.code for each in self._of(Warned)]
