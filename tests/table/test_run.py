import json
import signal
from urllib.request import ProxyHandler, build_opener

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
