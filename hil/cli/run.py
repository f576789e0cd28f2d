"""`pitwatch-rig run`."""

import asyncio
import os
import sys
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from typing import TextIO

import click

from hil.bench.physical import load_bench
from hil.bench.wiring import VirtualWiring
from hil.cli._options import keep_option
from hil.errors import ProductError, RigError
from hil.scenario.as_trace import play_as_trace
from hil.scenario.junit import Result, junit_xml
from hil.scenario.live import play_on_bench, play_on_physical_bench
from hil.scenario.model import Scenario
from hil.scenario.reading import find_scenarios, load_scenario
from hil.scenario.verdict import Verdict
from hil.tasks import run_until_stopped, side_by_side

Player = Callable[[Scenario, Path | None], Awaitable[Verdict]]
BENCHES_PER_CORE = 4  # a virtual bench mostly waits


@click.command()
@click.argument("scenarios", nargs=-1)
@click.option("--mode", type=click.Choice(["trace", "virtual", "physical"]), help="[default: trace]")
@click.option("--bench", type=click.Path(path_type=Path), help="The file that describes a physical bench.")
@click.option("--junit", type=click.File("w", "utf-8", lazy=False), help="Write the results here as JUnit XML.")
@click.option("--jobs", type=click.IntRange(1, 64), help="How many to play at once.")
@keep_option
def run(
    scenarios: tuple[str, ...],
    mode: str | None,
    bench: Path | None,
    junit: TextIO | None,
    jobs: int | None,
    keep: Path | None,
) -> None:
    """Play scenarios and check the alerts that follow.

    Each of SCENARIOS is a file, a folder or the name of a shipped scenario. With none, all the shipped ones are played.
    Exits 1 if any fails.
    """
    mode = mode or ("physical" if bench else "trace")
    if (mode == "physical") != bool(bench):
        raise RigError("--mode physical and --bench FILE go together.")
    loaded = [load_scenario(path) for path in find_scenarios(scenarios)]
    if keep and (twice := [name for name, count in Counter(each.name for each in loaded).items() if count > 1]):
        raise RigError(f"--keep saves each scenario under its name, and more than one is called {twice[0]}.")
    at_once = 1 if bench else jobs or (os.cpu_count() or 1) * (BENCHES_PER_CORE if mode == "virtual" else 1)
    results = run_until_stopped(_play_all(loaded, _player(mode, bench), at_once, keep))
    if junit:
        junit.write(junit_xml(mode, results))
    failed = sum(bool(result.verdict.failures) for result in results)
    skipped = sum(bool(result.verdict.skipped) for result in results)
    click.echo(f"{len(results) - failed - skipped} passed, {failed} failed, {skipped} skipped ({mode})")
    sys.exit(bool(failed))


def _player(mode: str, bench: Path | None) -> Player:
    if bench:
        described = load_bench(bench)
        return lambda scenario, keep_in: play_on_physical_bench(scenario, described, _ask, keep_in)
    if mode == "virtual":
        return lambda scenario, keep_in: play_on_bench(scenario, VirtualWiring(traced=bool(keep_in)), keep_in)
    return play_as_trace


async def _play_all(scenarios: list[Scenario], player: Player, at_once: int, keep: Path | None) -> list[Result]:
    turn = asyncio.Semaphore(at_once)

    async def play(scenario: Scenario) -> Result:
        async with turn:
            began = time.monotonic()
            try:
                verdict = await player(scenario, keep / scenario.name if keep else None)
            except ProductError as error:
                verdict = Verdict(unexpected=[error.message])
            _show(result := Result(scenario.name, verdict, time.monotonic() - began))
            return result

    return await side_by_side(*map(play, scenarios))


def _show(result: Result) -> None:
    verdict = result.verdict
    word, colour = ("FAIL", "red") if verdict.failures else ("skip", "yellow") if verdict.skipped else ("pass", "green")
    click.echo(f"{click.style(word, fg=colour)}  {result.name}  ({verdict.skipped or f'{result.seconds:.1f} s'})")
    for line in verdict.failures + verdict.notes:
        click.echo(f"      {line}")


async def _ask(request: str) -> None:
    """Wait for Enter. The devices are served meanwhile, and Ctrl-C still works."""
    click.echo(f"  > {request}  [Enter] ")
    loop, typed = asyncio.get_running_loop(), asyncio.Event()
    with suppress(PermissionError):  # a file is always ready, and cannot be waited for
        loop.add_reader(sys.stdin, typed.set)
        try:
            await typed.wait()
        finally:
            loop.remove_reader(sys.stdin)
    if not sys.stdin.readline():
        raise RigError("This scenario needs a person at the keyboard, and the input has ended.")
