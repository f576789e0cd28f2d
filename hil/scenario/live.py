"""Plays a scenario in real time against a running controller."""

import asyncio
import time
from collections.abc import Callable
from pathlib import Path

from hil.bench.bench import open_bench
from hil.bench.controller import Controller
from hil.bench.fitting import LAMP_PIN
from hil.bench.physical import BenchFile, PhysicalWiring
from hil.bench.wiring import Wiring
from hil.folders import work_folder
from hil.scenario.model import PATIENCE, Scenario
from hil.scenario.verdict import Verdict, compare
from hil.wires.adapter import Ask

QUIET = 3.0  # seconds after the last step in which an unexpected alert still counts


async def play_on_bench(scenario: Scenario, wiring: Wiring, keep_in: Path | None = None) -> Verdict:
    async with open_bench(scenario.table, wiring, keep_in) as bench:

        def verdict() -> Verdict:
            bench.check_running()
            lamp = [{"kind": "lamp"}] if LAMP_PIN in bench.header.raised else []
            return compare(scenario.expectations, bench.controller.events + lamp)

        await bench.play(scenario.acts)
        await asyncio.sleep(scenario.seconds - scenario.acts[-1].t)
        return await _await_verdict(verdict)


async def play_on_physical_bench(scenario: Scenario, bench: BenchFile, ask: Ask, keep_in: Path | None) -> Verdict:
    if bench.dealer == "person":
        return await _prompt_a_dealer(scenario, bench, ask)
    if reason := bench.cannot_carry(scenario.table):
        return Verdict(skipped=reason)
    return await play_on_bench(scenario, PhysicalWiring(bench, scenario.table, ask), keep_in)


async def _prompt_a_dealer(scenario: Scenario, bench: BenchFile, ask: Ask) -> Verdict:
    settings = "; ".join(scenario.settings) or "the usual settings"
    await ask(f"{scenario.name}: clear the table and set the controller up ({settings})")
    with work_folder() as folder:
        async with Controller(await bench.controller_command(folder), {}) as controller:

            def verdict() -> Verdict:
                controller.check_running()
                return compare(scenario.expectations, controller.events, unchecked=("lamp",))

            for step in ("press the shuffle button", *scenario.steps):
                await ask(step)
            return await _await_verdict(verdict)


async def _await_verdict(verdict: Callable[[], Verdict]) -> Verdict:
    deadline = time.monotonic() + PATIENCE
    await asyncio.sleep(QUIET)
    while (latest := verdict()).failures and time.monotonic() < deadline:
        await asyncio.sleep(0.2)
    return latest
