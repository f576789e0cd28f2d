import json
import sys
from pathlib import Path

import pytest

from hil.bench.physical import load_bench
from hil.errors import RigError
from hil.scenario.reading import find_scenarios, load_scenario
from hil.wires.jumpers import JumperHeader
from tests.rig.commands import rig

BENCHES = Path(__file__).parents[2] / "config/benches"
LOG = [
    {"event": "started", "url": "http://127.0.0.1:1/", "monotonic_origin": 0.0},
    {"event": "finding", "kind": "violation", "code": "dealer-overdraw", "message": "Drew on 17."},
]


def person_bench(folder, program):
    (folder / "bench.toml").write_text(f"dealer = 'person'\ncommand = {json.dumps([sys.executable, '-c', program])}")
    return folder / "bench.toml"


def test_the_example_benches_load_and_one_carries_a_full_table():
    assert load_bench(BENCHES / "real-table.toml").dealer == "person"
    table = load_scenario(*find_scenarios(["busy-round"])).table
    assert load_bench(BENCHES / "two-pis.toml").cannot_carry(table) == ""


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("command = [", "bench.toml: Invalid value"),
        ("comand = ['x']", "comand"),
        ("command = ['x']", r"needs a \[shoe\]"),
    ],
)
def test_a_wrong_bench_file_is_refused(tmp_path, text, message):
    (tmp_path / "bench.toml").write_text(text)
    with pytest.raises(RigError, match=message):
        load_bench(tmp_path / "bench.toml")


def test_a_person_is_prompted_line_by_line(tmp_path):
    lines = "\n".join(map(json.dumps, LOG))
    bench = person_bench(tmp_path, f"import signal; print({lines!r}, flush=True); signal.pause()")
    done = rig("run", "--bench", bench, "dealer-overdraw", input="\n" * 20)
    assert (done.returncode, "> deal 10D to the dealer, 2H to the dealer" in done.stdout) == (0, True)


def test_a_controller_that_dies_fails_the_scenario_with_its_last_words(tmp_path):
    done = rig("run", "--bench", person_bench(tmp_path, "exit('no such port')"), "dealer-overdraw", input="\n")
    assert (done.returncode, "status 1" in done.stdout, "no such port" in done.stdout) == (1, True, True)


async def test_a_jumper_is_grounded_or_let_go_and_the_lamp_is_seen():
    header = JumperHeader("lgpio", "mock", {5: 6, 17: 18}, outputs=(17,))
    await header.open()
    contact, lamp = header._pins.pin(6), header._pins.pin(18)
    header.ground(5, True)
    assert (contact.function, contact.state) == ("output", False)
    header.ground(5, False)
    lamp.drive_high()
    assert (contact.function, header.raised) == ("input", {17})
    header.close()
