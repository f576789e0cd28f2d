"""Kills a controller again and again in mid-play, then looks in its journal for everything that it had shown."""

import asyncio
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from heapq import merge
from itertools import takewhile
from math import inf
from pathlib import Path
from random import Random

import aiohttp

from hil.acts import Draw
from hil.bench.bench import Bench, open_bench
from hil.bench.fitting import Fitting
from hil.bench.screen import events_in, open_stream, screen_token
from hil.bench.table_files import TableSpec
from hil.bench.wiring import VirtualWiring
from hil.errors import ProductError
from hil.faults import Fault, Happening
from hil.product import Event, check_output, json_lines, pitwatch_output
from hil.simulation import Round, Shift, chip_stock, play
from hil.simulation.files import write_lines

MOST_IN_A_ROUND = 30
SPARED = 0.4  # the share of rounds left alone, so that there are alerts to lose
COMMIT_WINDOW = 0.02  # seconds after an act in which the controller is likely to be writing it
LAST_WORDS = 0.5


@dataclass
class Outcome:
    findings: list[Event] = field(default_factory=list)  # as they were logged or pushed to the screen
    cards: set[float] = field(default_factory=set)
    restarts: list[float] = field(default_factory=list)  # seconds from each kill until it was judging again
    problems: list[str] = field(default_factory=list)


async def kill_table(seed: int, kills: int, keep_in: Path | None) -> Outcome:
    shift, outcome = Shift(seed=seed, players=2, pace=0.75, fault_rate=0.6), Outcome()
    rounds, faults = _plan(shift, kills)
    async with open_bench(TableSpec(shift, Fitting(), chip_stock(shift)), VirtualWiring(), keep_in) as bench:
        happened, on_screen = await _play(bench, rounds, faults, outcome)
        logged = [event for event in bench.controller.events if event["event"] == "finding"]
        outcome.findings += logged
        outcome.problems += await _missing(bench.config.with_suffix(".journal"), outcome, kills)
    said = Counter(_identity(finding) for finding in logged if finding["kind"] == "violation")
    matters = Counter(alert[2:] for alert in said.elements())
    outcome.problems += [f"raised twice: {matter}" for matter, times in matters.items() if times > 1]
    outcome.problems += [f"no longer on the screen: {alert}" for alert in said.keys() - on_screen]
    outcome.problems += [f"false alert: {alert}" for alert in said if not _is_deserved(alert[2], rounds, happened)]
    return outcome


def _plan(shift: Shift, kills: int) -> tuple[list[Round], list[Fault]]:
    rng, rounds, times = Random(f"kills {shift.seed}"), [], list[float]()
    for played in play(shift):
        rounds.append(played)
        if len(rounds) == 1 or rng.random() >= SPARED:
            times += sorted(_moments(played, rng))
        if len(times) >= kills:
            break
    return rounds, [Fault(t, "restart", "controller") for t in sorted(times[:kills])]


def _moments(played: Round, rng: Random) -> Iterator[float]:
    """Half fall anywhere in the round, and half just after a card."""
    cards = [act.t for act in played.acts if isinstance(act, Draw)]
    for _ in range(rng.randint(1, MOST_IN_A_ROUND // 2)):
        yield rng.uniform(played.start, played.swept)
        yield rng.choice(cards) + rng.uniform(0, COMMIT_WINDOW)


async def _play(
    bench: Bench, rounds: list[Round], faults: list[Fault], outcome: Outcome
) -> tuple[dict[float, float], set[tuple[object, ...]]]:
    """Gives the `t` at which each act really happened, and the alerts that the last controller's screen opened with."""
    happened: dict[float, float] = {}
    on_screen: set[tuple[object, ...]] = set()
    token = await screen_token(bench.config)
    watchers = [asyncio.create_task(_watch(bench.controller.url, token, outcome, on_screen))]
    last = 0.0, time.monotonic()

    def note(act: Happening) -> None:
        nonlocal last
        now = time.monotonic()
        happened[act.t] = now - bench.controller.origin
        if isinstance(act, Fault):
            outcome.restarts.append(now - last[1] - (act.t - last[0]))
            watchers.append(asyncio.create_task(_watch(bench.controller.url, token, outcome, on_screen)))
        last = act.t, now

    acts: Iterator[Happening] = (act for played in rounds for act in played.acts)
    await bench.play(merge(takewhile(lambda act: act.t < faults[-1].t, acts), faults, key=lambda act: act.t), note)
    await asyncio.sleep(LAST_WORDS)
    await bench.controller.stop()
    await asyncio.gather(*watchers)
    return happened, on_screen


async def _watch(url: str, token: str, outcome: Outcome, on_screen: set[tuple[object, ...]]) -> None:
    """Follows one controller's screen until it dies."""
    with suppress(aiohttp.ClientError):
        async with open_stream(url, token) as stream:
            async for event, data in events_in(stream):
                if event == "snapshot":
                    on_screen.clear()
                elif event in ("alert", "finding"):
                    outcome.findings.append(data)
                    on_screen.add(_identity(data))
                outcome.cards.update(_cards_in(event, data))


def _cards_in(event: str, data: Event) -> Iterator[float]:
    """When each card that an event shows left the shoe."""
    tiles = data["tiles"] if event == "heartbeat" else [data]
    yield from filter(None, (tile.get("last_card") for tile in tiles))
    if view := data.get("view"):
        hands = [view["dealer"], *(hand for box in view["boxes"] for hand in box["hands"])]
        yield from (card["drawn"] for hand in hands for card in hand["cards"])


async def _missing(journal: Path, outcome: Outcome, kills: int) -> list[str]:
    try:
        await pitwatch_output("journal", "verify", journal)
    except ProductError as verdict:
        return [str(verdict)]
    trace = journal.with_name("export.jsonl")
    lines = json_lines(await pitwatch_output("journal", "export", journal))
    write_lines(trace, lines)
    replayed = set(map(_identity, json_lines(await check_output(trace))))
    cards = {line["t"] for line in lines if line["type"] == "card"}
    gaps = sum(line["type"] == "gap" for line in lines)
    return [
        *([f"{kills} kills left {gaps} gaps on record"] if gaps != kills else []),
        *(f"the card shown at t={t} was lost" for t in sorted(outcome.cards - cards)),
        *(f"shown, but not found in the export: {each}" for each in set(map(_identity, outcome.findings)) - replayed),
    ]


def _identity(finding: Event) -> tuple[object, ...]:
    return tuple(finding.get(key) for key in ("t", "kind", "round_start", "code", "reason", "box", "message"))


def _is_deserved(start: object, rounds: list[Round], happened: dict[float, float]) -> bool:
    spans = ((happened.get(each.acts[0].t, inf), happened.get(each.acts[-1].t, inf)) for each in rounds if each.mistake)
    return isinstance(start, float) and any(began - 1 <= start <= ended for began, ended in spans)
