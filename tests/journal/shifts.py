"""Simulated shifts, put through the table's real service and journal with no devices and no waiting."""

import asyncio
import json
import sqlite3
from contextlib import ExitStack, closing
from functools import cache
from itertools import islice
from pathlib import Path
from unittest.mock import Mock

import msgspec
from click.testing import CliRunner
from structlog.testing import capture_logs

from controller.cli.main import main
from controller.pit.board import Board
from controller.rules.catalogue import load_rule_set
from controller.table.alarm import Alarm
from controller.table.keeper import Keeper
from controller.table.service import VIEW_DELAY, TableService
from controller.trace.lines import Line, Settings, Table
from drivers.faults import Outlet
from hil.simulation import Shift, play, trace_lines


@cache
def trace_text(rounds=12, fit_out="full", **shift):
    played = Shift(**{"fault_rate": 0.4, "players": 3, **shift})
    return "".join(json.dumps(line) + "\n" for line in trace_lines(played, islice(play(played), rounds), fit_out))


def simulated(**options):
    first, *rest = trace_text(**options).splitlines()
    table = msgspec.json.decode(first, type=Table)
    return Settings(0.0, table, load_rule_set(table.rules, Path())), msgspec.json.decode(
        f"[{','.join(rest)}]", type=list[Line]
    )


def pitwatch(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def findings_of(output):
    return [json.loads(line) for line in output.splitlines()]


def check_export(journal, *span):
    trace = journal.with_name("export.jsonl")
    trace.write_text(pitwatch("journal", "export", journal, *span).stdout)
    return findings_of(pitwatch("check", "--json", trace).stdout)


def sql(journal, script, *values):
    with closing(sqlite3.connect(journal)) as db, db:
        return (
            db.execute(script, values).fetchall() if values or script.startswith("SELECT") else db.executescript(script)
        )


class Run:
    """One life of a controller, which starts at `t`. Leaving the `with` block kills it, unless it was stopped."""

    def __init__(self, journal, settings, t=0.0):
        self.findings, self.faults, self.signals = [], [], Mock()
        self._exits = ExitStack()
        self.keeper = Keeper(journal, Outlet(self.faults.append, lambda: t), self._exits)
        self.resumed = self.keeper.resume(settings)
        self.board = Board(settings.table, "", False)
        self.keeper.start(self.resumed, None, t)
        self.service = TableService(self.resumed, self.keeper, self.board, Alarm(self.signals), None)
        self.board.feed.publish = self._published
        self.play([], first=self.resumed.first_lines(settings, t))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.keeper.recorder.seal = Mock()
        self.keeper.recorder.unsaved.clear()
        self.stop()

    def stop(self):
        self._exits.close()

    def play(self, lines, first=None):
        async def feed():
            if first is not None:
                self.service.accept(*first)
            for line in lines:
                self.service.accept(line)
                if self.service._view_due and line.t >= viewed[0] + VIEW_DELAY:
                    viewed[0] = line.t
                    self.service._show_view()

        viewed = [0.0]
        with capture_logs():
            asyncio.run(feed())

    def _published(self, event, data, **_):
        if event == "finding":
            fields = {key: value for key, value in data.items() if key not in ("id", "dealer", "table", "state")}
            self.findings.append(json.loads(json.dumps(fields)))


def between(lines, since, until=float("inf")):
    return [line for line in lines if since <= line.t < until]
