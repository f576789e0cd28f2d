import asyncio
import json
import signal
import time
from contextlib import ExitStack
from urllib.request import ProxyHandler, build_opener

from controller.journal.reader import open_journal
from controller.reports.gather import gather
from controller.reports.period import Period
from controller.table import service
from controller.table.live import LiveTable
from controller.table.stalls import STALL
from controller.trace.lines import Clock
from tests.drivers.fakes import wait_for
from tests.drivers.frames import uid


def lines_of(trace):
    return [json.loads(line) for line in trace.read_text().split("\n")[:-1]]


def test_bytes_become_a_trace_a_capture_and_a_finding(table):
    trace, capture = table.folder / "trace.jsonl", table.folder / "capture"
    trace.write_text("an earlier run\n")
    table.feig.channels[1] = [uid(2)]
    run = table.start("run", "--trace", trace, "--capture", capture)
    with build_opener(ProxyHandler({})).open(run.logs(event="started")["url"]) as page:
        assert page.status == 200
    wait_for(lambda: sum(line.get("chips") == {uid(2): 10000} for line in lines_of(trace)) > 5)
    cards = b"[Game]<Card:4S>[Game]<Card:4S>[Game]<Card:9D>"
    table.shoe.send(cards)
    wait_for(lambda: sum(line["type"] == "card" for line in lines_of(trace)) == 3)
    run.process.send_signal(signal.SIGTERM)
    status, log = run.finish()

    header, *lines = lines_of(trace)
    assert (status, header["type"], header["fit_out"], header["min"]) == (0, "table", "bare", 1000)
    times = [line["t"] for line in lines]
    assert times == sorted(set(times))
    assert {line["device"] for line in lines if line.get("ok")} == {"shoe", "chip reader", "chip register"}
    assert (capture / "shoe.bin").read_bytes() == cards
    assert (table.folder / "trace.1.jsonl").read_text() == "an earlier run\n"
    assert trace.stat().st_mode & 0o077 == (capture / "shoe.bin").stat().st_mode & 0o077 == 0
    assert "4S" not in log


def test_it_starts_without_its_devices_and_finds_them(table):
    table.shoe.unplug()
    run = table.start("run")
    assert "by-id" in run.logs(event="device", device="shoe", ok=False, sources=["shoe"])["remedy"]
    table.shoe.plug()
    run.logs(event="device", device="shoe", ok=True)
    run.process.send_signal(signal.SIGINT)
    assert run.finish()[0] == 0
    run.logs(event="stopped")


def causes_of_lapses(table):
    return {lapse.cause for lapse in gather([table.folder / "table.journal"], Period()).lapses}


def test_time_with_every_device_down_is_recorded_up_to_a_clean_stop(table):
    table.shoe.unplug()
    table.reader.unplug()
    run = table.start("run")
    run.logs(event="started")
    for device in ("shoe", "chip reader"):
        run.logs(event="device", device=device, ok=False)
    run.process.send_signal(signal.SIGTERM)
    assert run.finish()[0] == 0
    with open_journal(table.folder / "table.journal") as journal:
        assert next(journal.filed(Clock, newest_first=True)).t == journal.span[1]
    assert causes_of_lapses(table) == {"Device down: shoe", "Device down: chip reader"}


async def test_time_with_every_device_down_is_recorded_while_the_table_runs(table, monkeypatch):
    def clocks():
        with open_journal(table.folder / "table.journal") as journal:
            return list(journal.filed(Clock))

    monkeypatch.setattr(service, "TICK", 0.05)
    monkeypatch.setattr(service, "LONGEST_SILENCE", 0.1)
    table.shoe.unplug()
    table.reader.unplug()
    stop, trace = asyncio.Event(), table.folder / "trace.jsonl"
    with ExitStack() as exits:
        running = asyncio.create_task(LiveTable(table.config, None, trace, exits).run(stop))
        try:
            await asyncio.to_thread(wait_for, lambda: trace.exists() and '"clock"' in trace.read_text())
            await asyncio.to_thread(wait_for, lambda: len(clocks()) > 2)
            assert causes_of_lapses(table) >= {"Device down: shoe", "Device down: chip reader"}
        finally:
            stop.set()
            await running


def test_a_stall_is_a_gap_ahead_of_the_cards_that_waited_and_ends_no_fault(table):
    trace = table.folder / "trace.jsonl"
    table.reader.unplug()
    run = table.start("run", "--trace", trace)
    run.logs(event="started")
    run.process.send_signal(signal.SIGSTOP)
    time.sleep(STALL)
    table.shoe.send(b"[Game]<Card:4S>[Game]<Card:9D>")
    time.sleep(0.2)
    run.process.send_signal(signal.SIGCONT)
    wait_for(lambda: sum(line["type"] == "card" for line in lines_of(trace)) == 2)
    lines = lines_of(trace)
    first_card = [line["type"] for line in lines].index("card")
    gap, fault = lines[first_card - 2 : first_card]
    assert (gap["type"], fault["device"], fault["ok"]) == ("gap", "chip reader", False)
    assert run.logs(event="stalled", t=gap["t"])["seconds"] > STALL
    assert causes_of_lapses(table) == {"Controller down", "Device down: chip reader"}
