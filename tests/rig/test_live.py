"""Everything that runs in real time. It mostly waits, so the longest commands run while the other tests do."""

import asyncio
import json
import os
import re
import shlex
import shutil
import signal
import socket
import subprocess
from contextlib import AsyncExitStack
from urllib.request import HTTPCookieProcessor, Request, build_opener, urlopen

import pytest
from playwright.async_api import async_playwright, expect

from hil.bench.bench import open_bench
from hil.bench.floor import INSTALL_MOSQUITTO, find_program
from hil.bench.screen import screen_link
from hil.bench.wiring import VirtualWiring
from hil.benchmarks.table import PLAYERS
from hil.product import pitwatch_command
from hil.scenario.reading import find_scenarios, load_scenario
from hil.simulation import Shift, play
from hil.tasks import side_by_side
from hil.wires.pty import PtyCable
from hil.wires.usb import INSTALL_UMOCKDEV
from tests.drivers.fakes import wait_for
from tests.rig.commands import ENVIRONMENT, failures_in, rig, start_rig

CHROMIUM = shutil.which("chromium")
DEALERS = {"BJ01": "D101", "BJ02": "D102"}
# Between them these use every kind of shoe, reader and link.
ON_THE_VIRTUAL_BENCH = [
    "two-readers",
    "checksummed-shoe-and-metratec",
    "barcode-scanner",
    "tall-stack",
    "deal-order",
    "reader-unplugged",
    "usb-reader-unplugged",
    "network-reader-unplugged",
    "shoe-unplugged",
    "metratec-restarts",
    "late-reply",
    "sensor-bounces",
]


def short_round_with_a_winner():
    rounds = {seed: next(play(Shift(seed=seed, players=PLAYERS))) for seed in range(20)}
    return min((each.swept, seed) for seed, each in rounds.items() if sum(net > 0 for net in each.net.values()) > 2)[1]


@pytest.fixture(scope="module", autouse=True)
def meanwhile(tmp_path_factory):
    """Gives a function that waits for one of the long commands, and returns its output and working folder."""
    folder = tmp_path_factory.mktemp("live")
    commands = {
        "run": ["run", "--mode=virtual", "--jobs=6", "--junit=junit.xml", *ON_THE_VIRTUAL_BENCH],
        "soak": ["soak", "--minutes=1", "--fault-every=5"],
        "bench": ["bench", "table", "--seconds=1", "--tables=1", f"--seed={short_round_with_a_winner()}", "--json"],
        "floor": ["bench", "floor", "--seconds=10", "--tables=40", "--screens=2", "--json"],
    }
    running = {name: start_rig(*command, cwd=folder) for name, command in commands.items()}
    yield lambda name: (running[name].communicate(timeout=300)[0], folder)
    for process in running.values():
        with process:
            process.terminate()


async def watch(browser, code):
    """Play the scenario of this name at the ptys, with the pit screen open from before the first card."""
    scenario = load_scenario(*find_scenarios([code]))
    async with open_bench(scenario.table, VirtualWiring()) as bench:
        page = await browser.new_page()
        await page.goto(await screen_link(bench.controller.url, bench.config))
        await expect(page.locator(".alert")).to_have_count(0)
        await bench.play(scenario.acts)
        await expect(page.locator(f".alert[data-code={code}]")).to_be_visible(timeout=30_000)
        return await page.locator(".alert").evaluate_all("alerts => alerts.map(alert => alert.dataset.code)")


@pytest.mark.skipif(not CHROMIUM, reason="sudo apt-get install chromium")
async def test_mistakes_made_at_the_ptys_appear_in_chromium():
    codes = ["deal-order", "insurance-collected-late", "dealer-overdraw"]
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=CHROMIUM)
        shown = await side_by_side(*(watch(browser, code) for code in codes))
    assert shown == [[code] for code in codes]


def test_the_demo_shows_its_mistake_and_stops_everything_on_ctrl_c(tmp_path):
    with start_rig("demo", "--port=0", env=ENVIRONMENT | {"TMPDIR": str(tmp_path)}, start_new_session=True) as demo:
        try:
            address, again, _, _, mistake, alert = (demo.stdout.readline() for _ in range(6))
            assert subprocess.check_output(shlex.split(again.partition(": ")[2])).startswith(b"/sign-in#")
            with urlopen(re.search(r"http\S+", address)[0]) as page:
                assert page.status == 200
        finally:
            os.killpg(demo.pid, signal.SIGINT)
        assert (demo.communicate(timeout=60)[0].split()[-1], demo.returncode) == ("Stopped.", 0)
    assert ("draws on 17" in mistake, "dealer-overdraw" in alert) == (True, True)
    assert list(tmp_path.iterdir()) == []
    with pytest.raises(ProcessLookupError):
        os.killpg(demo.pid, 0)


def dealers_in(answer):
    return {each["table"]: each["dealer"] for each in json.load(answer)["tables"]}


@pytest.mark.skipif(not find_program("mosquitto"), reason=INSTALL_MOSQUITTO)
def test_the_demo_of_a_floor_signs_in_shows_every_table_and_stops_everything(tmp_path):
    environment = ENVIRONMENT | {"TMPDIR": str(tmp_path)}
    with start_rig("demo", "--port=0", "--tables=2", env=environment, start_new_session=True) as demo:
        try:
            url, link = re.search(r"(http\S+/)sign-in#(\S+)", demo.stdout.readline()).groups()
            visit = build_opener(HTTPCookieProcessor()).open
            headers = {"Content-Type": "application/json", "Origin": url.rstrip("/")}
            visit(Request(f"{url}api/session", json.dumps({"link": link}).encode(), headers)).close()
            wait_for(lambda: dealers_in(visit(f"{url}api/tables")) == DEALERS)
        finally:
            os.killpg(demo.pid, signal.SIGINT)
        assert (demo.communicate(timeout=60)[0].split()[-1], demo.returncode) == ("Stopped.", 0)
    assert list(tmp_path.iterdir()) == []
    with pytest.raises(ProcessLookupError):
        os.killpg(demo.pid, 0)


def test_the_demo_says_when_its_port_is_busy():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = rig("demo", "--port", port := taken.getsockname()[1])
    assert (done.returncode, f"port {port}" in done.stderr, "--port" in done.stderr) == (2, True, True)


async def null_modem(exits, folder, name):
    """Two ptys that stand for a pair of adapters, as the lines of a bench file."""

    async def carry(source, sink):
        while True:
            sink.send(await source.receive())

    ends = [PtyCable(folder / f"{name}-{end}") for end in ("adapter", "port")]
    for source, sink in (ends, ends[::-1]):
        await source.open()
        exits.push_async_callback(source.close)
        exits.callback(asyncio.create_task(carry(source, sink)).cancel)
    return f"adapter = '{folder}/{name}-adapter'\nport = '{folder}/{name}-port'"


async def test_a_physical_bench_plays_through_its_adapters_and_skips_what_it_cannot_carry(tmp_path):
    (tmp_path / "bare.txt").write_text("""
        fit-out: bare
        box 1 bets $600
        deal 10S to box 1, 7D to the dealer, 10C to box 1, 10D to the dealer
        expect wager-limit on box 1
    """)
    async with AsyncExitStack() as exits:
        (tmp_path / "bench.toml").write_text(f"""
            prepare = ["cp", "-r", "{{folder}}", "copied"]
            command = ['{pitwatch_command()}', "run", "--config", "copied/table.toml"]
            gpio = {{pin_factory = "mock", rig_pin_factory = "mock", wires = {{17 = 4, 23 = 5, 24 = 6}}}}
            [shoe]\n{await null_modem(exits, tmp_path, "shoe")}
            [[reader]]\n{await null_modem(exits, tmp_path, "reader")}
        """)
        arguments = ("run", "--bench=bench.toml", "--junit=junit.xml", "bare.txt", "two-readers")
        await asyncio.to_thread(rig, *arguments, cwd=tmp_path)
    assert failures_in(tmp_path / "junit.xml") == {"bare": "", "two-readers": "skipped"}


@pytest.mark.skipif(not shutil.which("umockdev-wrapper"), reason=INSTALL_UMOCKDEV)
def test_a_few_scenarios_pass_on_the_virtual_bench(meanwhile):
    _, folder = meanwhile("run")
    assert failures_in(folder / "junit.xml") == dict.fromkeys(ON_THE_VIRTUAL_BENCH, "")


def test_a_short_soak_passes(meanwhile):
    said, _ = meanwhile("soak")
    assert re.search(r"pass  seed 0.*\n +line faults [1-9]", said), said


def test_the_table_benchmark_has_samples_for_every_figure(meanwhile):
    said, _ = meanwhile("bench")
    figures = json.loads(said[said.index("{") :])
    assert [name for name, figure in figures.items() if not figure["samples"]] == []


@pytest.mark.skipif(not find_program("mosquitto"), reason=INSTALL_MOSQUITTO)
def test_the_floor_benchmark_loses_and_doubles_nothing(meanwhile):
    said, _ = meanwhile("floor")
    figures = json.loads(said[said.index("{") :])
    assert (figures["lost"], figures["duplicated"]) == (0, 0)
    assert min(figures["sent"], figures["alerts"], figures["screen_ms"]["p99"], figures["bare_ms"]["p99"]) > 0
