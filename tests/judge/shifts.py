"""Shifts from the rig's simulator, optionally with mishaps, and how the judge's findings compare with their truth."""

import random
from bisect import bisect
from collections import Counter
from itertools import islice

import msgspec

from controller.judge.findings import RoundResult, Unverified, Violation
from controller.judge.judge import Judge
from controller.rules.catalogue import SHIPPED, load_rule_set
from controller.trace.lines import CardEntered, Gap, Line, Table
from drivers.observations import Card, CutCard, DeviceStatus, Landed, Read, Shuffle, Swept
from hil.simulation import Shift, play, trace_lines

SOURCES = {Card: "shoe", Swept: "sweep", Shuffle: "shuffle", CutCard: "cut_card"}
DEVICES = [*([each] for each in SOURCES.values()), ["2.bet", "3.bet"], ["4.insurance"], ["dealer.card"], ["3.card"]]


def simulated(count, fit_out, noise=1, **settings):
    shift = Shift(**settings)
    rounds = list(islice(play(shift), count))
    first, *rest = trace_lines(shift, rounds, fit_out, noise)
    return rounds, msgspec.convert(first, Table), msgspec.convert(rest, list[Line])


def source_of(line):
    if type(line) is Read:
        return line.spot
    return f"{line.at}.card" if type(line) is Landed else SOURCES.get(type(line))


def with_mishaps(lines, seed):
    """Every minute or two the controller restarts, a device fails and returns, or a card is unread and then entered."""
    chance, lines = random.Random(seed), iter(lines)
    due = chance.uniform(0, 90)
    for line in lines:
        yield line
        if line.t >= due:
            yield from chance.choice([_restart, _outage, _outage, _unread_card])(line.t, lines, chance)
            due = line.t + chance.uniform(60, 120)


def _restart(t, lines, chance):
    until = t + chance.choice([0.5, 2, 5, 20])
    for line in lines:
        if line.t >= until:
            yield from (Gap(line.t, t), line)
            return


def _outage(t, lines, chance):
    sources, until = chance.choice(DEVICES), t + chance.choice([2, 10, 50])
    yield DeviceStatus(t, "device", False, tuple(sources))
    for line in lines:
        if source_of(line) not in sources:
            yield line
        if line.t >= until:
            yield DeviceStatus(line.t, "device", True)
            return


def _unread_card(_, lines, chance):
    worn, delay = None, chance.choice([2, 10, 50])
    for line in lines:
        worn = worn or (type(line) is Card and line.card and line)
        yield Card(line.t, None) if line is worn else line
        if worn and line.t >= worn.t + delay:
            yield CardEntered(line.t, worn.t, worn.card)
            return


def new_judge(table):
    return Judge(table, load_rule_set(table.rules, SHIPPED))


def judged(table, lines, judge=None):
    judge = judge or new_judge(table)
    findings = [finding for line in lines for finding in judge.observe(line)]
    assert [each for each in findings if getattr(each, "reason", "") == "internal-error"] == []
    return findings


def by_round(rounds, findings):
    """Each round with the findings on it."""
    sweeps, found = [each.swept for each in rounds[:-1]], [[] for _ in rounds]
    for each in findings:
        found[bisect(sweeps, each.t if each.round_start is None else each.round_start)].append(each)
    return zip(rounds, found, strict=True)


def marks(rounds, findings):
    """Counts what the judge got right and wrong."""
    total = Counter()
    for played, found in by_round(rounds, findings):
        alerts, results, doubts = (
            [each for each in found if type(each) is kind] for kind in (Violation, RoundResult, Unverified)
        )
        verified = {box for each in results for box in each.verified}
        doubted = {each.box for each in doubts}
        total["doubts"] += len(doubts)
        total["unaccounted"] += 0 if alerts or None in doubted else len(played.net.keys() - verified - doubted)
        total.update(_faulty(played.mistake, alerts, verified) if played.mistake else _honest(played, alerts, results))
    return +total


def _honest(played, alerts, results):
    stated = {result for each in results for result in each.net.items()}
    return {
        "false alerts": len(alerts),
        "wrong results": len(stated - played.net.items()),
        "stated": len(stated & played.net.items()),
        "verified": len({box for each in results for box in each.verified}),
    }


def _faulty(mistake, alerts, verified):
    naming = [
        each
        for each in alerts
        if each.code in mistake.codes and mistake.box in (None, each.box) and mistake.amount in (None, each.amount)
    ]
    return {
        "caught": int(bool(alerts)),
        "named": int(bool(naming)),
        "misnamed": int(not naming and any(each.code != "round-inconsistent" for each in alerts)),
        "second alerts": len(alerts[1:]),
        "mispays verified": int(mistake.amount is not None and mistake.box in verified),
        "delay": naming[0].t - mistake.t if naming else 0,
    }
