"""One bad read, wherever it falls in a lawful round, accuses nobody and changes no result."""

import random

import pytest
from msgspec.structs import replace

from controller.judge.findings import RoundResult, Violation
from drivers.observations import Read
from tests.judge.shifts import judged
from tests.judge.table import Scripted
from tests.judge.test_codes import CASES

TRIED = 40  # of the hundred or so bad reads that each round allows


def misreadings(chips):
    yield from (chips | {"stray": value} for value in (500, 100_000, None))
    yield from ({uid: value for uid, value in chips.items() if uid != missed} for missed in chips)
    if len(chips) > 1:
        yield {}


def results(findings):
    return {
        (each.round_start, box): net for each in findings if type(each) is RoundResult for box, net in each.net.items()
    }


@pytest.mark.parametrize(("play", "alert", "section", "rules"), CASES)
def test_one_bad_read_does_no_harm(play, alert, section, rules):
    t = Scripted(rules=rules, boxes=2, visit=0.28)
    play(t, False)
    true = results(t.sweep().wait(3).findings)
    reads = [line for line in t.lines if type(line) is Read]
    used = {read.spot for read in reads if read.chips}
    faults = [(read, chips) for read in reads if read.spot in used for chips in misreadings(read.chips)]
    for read, chips in random.Random(1).sample(faults, TRIED):
        found = judged(
            t.table, (replace(read, chips=chips, flagged=None) if line is read else line for line in t.lines)
        )
        assert [each for each in found if type(each) is Violation] == [], (read, chips)
        assert all(true.get(key, net) == net for key, net in results(found).items()), (read, chips)
