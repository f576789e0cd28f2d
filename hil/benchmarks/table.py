"""The table benchmark: full tables on one reader each, side by side, against the product's targets."""

import asyncio
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from math import isfinite, nan
from pathlib import Path
from statistics import fmean
from typing import Any

from hil.benchmarks.delays import alert_delays, confirmation_delays, confirmation_floors, own_delays, verifications
from hil.benchmarks.measures import percentile
from hil.benchmarks.recording import Recording, record
from hil.benchmarks.relay import relay_delays
from hil.simulation import Shift
from hil.tasks import side_by_side

PLAYERS = 7
# For each kind of table, how it polls and the mistakes of which its dealer makes one a round.
TABLES = {
    "attention": ("attention", ()),
    "turns": ("turns", ()),
    "mispays": ("attention", ("overpaid", "underpaid", "push-paid", "loser-paid")),
    "card-faults": ("attention", ("hit-on-21", "dealer-hit-17", "played-out-of-turn")),
}


@dataclass(frozen=True)
class Figure:
    name: str
    label: str
    value: float
    unit: str
    samples: int
    at_most: float | None = None
    at_least: float | None = None

    @property
    def met(self) -> bool | None:
        if self.at_most is not None:
            return self.value <= self.at_most
        return None if self.at_least is None else self.value >= self.at_least

    def as_json(self) -> dict[str, Any]:
        value = round(self.value, 4) if isfinite(self.value) else None
        return {"value": value, "unit": self.unit, "samples": self.samples, "met": self.met}


async def measure_table(seconds: float, tables: int, seed: int, keep: Path | None) -> list[Figure]:
    plan = [(kind, seed + number) for kind in TABLES for number in range(tables)]
    recordings: dict[str, list[Recording]] = {kind: [] for kind in TABLES}
    relayed: list[float] = []

    async def play(kind: str, seed: int) -> None:
        polling, mistakes = TABLES[kind]
        shift = Shift(seed=seed, players=PLAYERS, only=mistakes, fault_rate=bool(mistakes))
        recordings[kind].append(await record(shift, polling, seconds, keep / f"{kind}-{seed}" if keep else None))

    async def relay() -> None:
        await asyncio.sleep(seconds / 4)  # the controllers are starting
        relayed.extend(await relay_delays(seconds / 2))

    await side_by_side(relay(), *(play(*table) for table in plan))
    ours, baseline = recordings["attention"], recordings["turns"]
    payouts = _confirmation_figures(ours, baseline) + _verification_figures(ours, baseline)
    return payouts + _alert_figures(recordings, relayed) + _cost_figures(ours)


def _confirmation_figures(ours: list[Recording], baseline: list[Recording]) -> list[Figure]:
    attention = _median("confirmed_attention", "Payout confirmed, by attention", _pooled(confirmation_delays, ours))
    turns = _median("confirmed_turns", "Payout confirmed, in turns", _pooled(confirmation_delays, baseline))
    floor = _median("two_reads", "Two reads alone", _pooled(confirmation_floors, ours))
    ratio = turns.value / attention.value
    return [attention, turns, floor, Figure("sooner", "Attention is sooner", ratio, "times", turns.samples, at_least=2)]


def _verification_figures(ours: list[Recording], baseline: list[Recording]) -> list[Figure]:
    readable = _pooled(partial(verifications, readable_only=True), ours)
    return [
        _share("verified_attention", "Payouts verified, by attention", _pooled(verifications, ours), at_least=99),
        _share("verified_readable", "  of those left for two reads", readable),
        _share("verified_turns", "Payouts verified, in turns", _pooled(verifications, baseline)),
    ]


def _median(name: str, label: str, seconds: list[float], at_most: float | None = None) -> Figure:
    return Figure(name, f"{label}, median", percentile(seconds, 50), "s", len(seconds), at_most)


def _share(name: str, label: str, counted: list[float], at_least: float | None = None) -> Figure:
    return Figure(name, label, 100 * fmean(counted) if counted else nan, "%", len(counted), at_least=at_least)


def _alert_figures(recordings: dict[str, list[Recording]], relayed: list[float]) -> list[Figure]:
    mispays, cards = _pooled(alert_delays, recordings["mispays"]), _pooled(alert_delays, recordings["card-faults"])
    own = _pooled(own_delays, [each for kind in recordings.values() for each in kind])
    return [
        _median("mispay_alert", "Mispay to alert", mispays, at_most=2.5),
        _median("card_alert", "Card fault to alert", cards, at_most=0.5),
        Figure("own_p50", "Deciding byte to screen, median", 1000 * percentile(own, 50), "ms", len(own)),
        Figure("own_p99", "Deciding byte to screen, p99", 1000 * percentile(own, 99), "ms", len(own), at_most=20),
        Figure("relay_p99", "Bare pty-to-socket relay, p99", 1000 * percentile(relayed, 99), "ms", len(relayed)),
    ]


def _cost_figures(recordings: list[Recording]) -> list[Figure]:
    cpu, memory = max(each.cpu_share for each in recordings), max(each.peak_megabytes for each in recordings)
    return [
        Figure("cpu", "Controller's share of one core", 100 * cpu, "%", len(recordings), at_most=5),
        Figure("memory", "Controller's peak memory", memory, "MB", len(recordings), at_most=80),
    ]


def _pooled(measure: Callable[[Recording], Iterable[float]], recordings: list[Recording]) -> list[float]:
    return [value for recording in recordings for value in measure(recording)]
