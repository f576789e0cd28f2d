"""Writes journals whose findings are given, so that a report's right values are known."""

from contextlib import closing
from datetime import datetime

from click.testing import CliRunner

from controller.cli.main import main
from controller.journal.keys import TableKey
from controller.journal.recorder import Recorder
from controller.journal.records import Started
from controller.journal.standing import Standing
from controller.journal.store import Store
from controller.judge.findings import RoundResult, Violation
from controller.reports.gather import gather
from controller.reports.period import Period
from controller.rules.catalogue import load_rule_set
from controller.trace.lines import Clock, DealerChange, Settings, Table
from drivers.observations import Swept

ROUND_SECONDS = 60


def report(*arguments):
    return CliRunner().invoke(main, ["report", *map(str, arguments)], catch_exceptions=False)


class Shift:
    def __init__(self, folder, table="BJ01", started="2027-01-02T20:00:00+10:00", rules="qld-schedule-2", name=None):
        self.path = folder / f"{name or table}.journal"
        self.rules = load_rule_set(rules, folder)
        self.t = self.start = 0.0
        sizes = {"boxes": 7, "decks": 6, "min": 500, "max": 50000, "smallest_chip": 250}
        header = Table(0.0, id=table, started=started, rules=rules, fit_out="full", **sizes)
        standing = Standing([Settings(0.0, header, self.rules), Clock(0.0, datetime.fromisoformat(started))])
        self._recorder = Recorder(standing, TableKey(), 0.0, Started("test"), None)

    def note(self, kind, *values, **fields):
        self._recorder.add(kind(self.t, *values, **fields), [])

    def dealer(self, name):
        self.note(DealerChange, name)

    def find(self, kind, **fields):
        """A finding on the latest round. Gives the number of its record."""
        finding = kind(t=self.t, **{"round_start": self.start} | fields)
        return self._recorder.add(Swept(self.t), [finding])[0].id

    def play(self, mispaid=None, boxes=(1, 2, 3, 4), unseen=(), code="payout-wrong"):
        """One round, with the cents that boxes got beyond their due. Gives the numbers of its alerts."""
        mispaid, self.start = mispaid or {}, self.t
        self.t += ROUND_SECONDS
        words = {"section": "15(1)", "rules": self.rules.label, "title": "Wrong payout", "message": "", "remedy": ""}
        alerts = [self.find(Violation, code=code, box=box, amount=cents, **words) for box, cents in mispaid.items()]
        verified = [box for box in boxes if box not in mispaid and box not in unseen]
        self.find(RoundResult, net=dict.fromkeys(boxes, 1000), verified=verified)
        return alerts

    def save(self):
        self._recorder.seal(sign=True)
        with closing(Store(self.path)) as store:
            store.append(self._recorder.unsaved, 1)
        self._recorder.unsaved.clear()
        return self.path

    def summary(self, *period):
        return gather([self.save()], Period(*period))
