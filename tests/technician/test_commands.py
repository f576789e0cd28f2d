import asyncio
import json
import os
import re
import signal
import time
from pathlib import Path

import pytest
from click.testing import CliRunner

from controller.cli.main import main
from controller.journal.store import sole_writer
from controller.registers.barcodes import load_barcodes
from controller.table.config_checks import load_config
from controller.technician.stack import DECK, StackCount
from drivers.observations import Card, DeviceStatus
from hil.bench.floor import Broker, login_of
from hil.bench.table_files import toml_section
from tests.drivers import frames
from tests.drivers.frames import uid
from tests.table.setting import Pitwatch


def invoke(*arguments, typed=None):
    return CliRunner().invoke(main, [str(argument) for argument in arguments], input=typed)


@pytest.mark.parametrize(
    ("device", "raw", "expected"),
    [
        (
            "beetek",
            b"[Game]<Card:4S>??*0D01D5\r\n<Card:4",
            [{"type": "card", "t": 0, "card": "4S"}, {"type": "garbled"}, {"card": "AH"}, {"card": None}],
        ),
        ("barcode", b"A01\r\nNR\r\n", [{"type": "scan", "code": "A01"}, {"type": "card", "card": None}]),
        ("ssi", frames.SSI_D12, [{"type": "scan", "code": "D12"}]),
        ("feig", frames.FEIG_ONE_TAG + frames.FEIG_NO_TAG, [{"uids": ["E00402000001AA76"]}, {"status": "01"}]),
        ("metratec", b"BRK 9977\r", [{"text": "BRK", "checked": True}]),
    ],
)
def test_decode(device, raw, expected):
    lines = map(json.loads, invoke("decode", device, "-", typed=raw).output.splitlines())
    assert all(part.items() <= line.items() for part, line in zip(expected, lines, strict=True))


def test_decode_prints_a_live_ports_cards_as_they_come(tmp_path):
    os.mkfifo(tmp_path / "port")
    command = Pitwatch("decode", "beetek", tmp_path / "port")
    with (tmp_path / "port").open("wb", buffering=0) as port:
        port.write(b"[Game]<Card:4S>")
        assert command.logs(type="card")["card"] == "4S"
    assert command.finish()[0] == 0


def test_decode_turns_barcodes_into_cards(tmp_path):
    (tmp_path / "codes.csv").write_text("code,card\nD12,QD\n")
    result = invoke("decode", "ssi", "-", "--codes", tmp_path / "codes.csv", typed=frames.SSI_D12)
    assert json.loads(result.output) == {"type": "card", "t": 0, "card": "QD"}


def enrol(table, *arguments, typed=None):
    return invoke("enrol", "chips", "--config", table.config, *arguments, typed=typed)


def test_enrol_adds_only_the_new_chips(table):
    table.feig.channels[2] = [uid(1), uid(7)]
    before = table.register.read_text()
    result = enrol(table, "--value", "$25", "--spot", "1.insurance", typed="y\n")
    assert "2 chips of $25?" in result.output
    assert table.register.read_text() == f"{before}{uid(7)},25,\n"


def test_enrol_starts_a_register(table):
    table.register.unlink()
    table.feig.channels[1] = [uid(7)]
    assert enrol(table, "--value", "2.5", "--count", 1).exit_code == 0
    assert table.register.read_text() == f"uid,value,flag\n{uid(7)},2.50,\n"


@pytest.mark.parametrize(
    ("stack", "words"),
    [
        ([uid(7)], "shows 1 chips, not 2"),
        ([uid(7), uid(1)], "registered at $25"),
        ([uid(7), uid(2)], "flagged as stolen"),
        ([], "No chips are on 1.bet"),
        (frames.feig_reply(0xB0, 0x84), "detuned"),
    ],
)
def test_enrol_refuses_a_doubtful_stack_and_writes_nothing(table, stack, words):
    table.feig.channels[1] = stack
    before = table.register.read_text()
    result = enrol(table, "--value", 5, "--count", 2)
    assert (result.exit_code, table.register.read_text()) == (2, before)
    assert words in result.output


def test_enrol_learns_a_deck_through_a_double_scan_and_a_failed_one(table):
    table.edit('"beetek"', '"barcode"\ncodes = "barcodes.csv"')
    command = table.start("enrol", "cards", "--cut")
    command.says("Scan AS")
    table.shoe.send(b"N0\rNR\r" + b"".join(b"N%d\r" % number for number in range(53)))
    status, said = command.finish()
    assert status == 0
    assert "That code belongs to AS. Scan 2S again." in said
    assert load_barcodes(table.folder / "barcodes.csv") == {f"N{n}": card for n, card in enumerate([*DECK, "cut"])}


def test_count_stack_names_what_is_missing_and_surplus(table):
    command = table.start("count-stack", "--idle", 1)
    command.says("Draw all 312 cards")
    table.shoe.send("".join(f"<Card:{card}>" for card in [*(DECK * 6)[2:], "TH", "TH"]).encode())
    status, said = command.finish()
    assert status == 1
    assert said.endswith("Counted 312 cards of 312.\nMissing: AS, 2S\nSurplus: TH x2\nThe stack is NOT whole.\n")


def test_count_stack_needs_its_shoe(table):
    table.shoe.unplug()
    result = invoke("count-stack", "--config", table.config)
    assert result.exit_code == 2
    assert "is not connected" in result.output


@pytest.mark.parametrize(
    ("cards", "lost", "verdict"),
    [
        (DECK, False, "is whole"),
        ([*DECK[1:], None], False, "proves nothing"),
        ([*DECK[2:], None], False, "NOT whole"),
        ([*DECK, None], False, "NOT whole"),
        (DECK[1:], True, "proves nothing"),
        (DECK, True, "proves nothing"),
    ],
)
def test_a_count_claims_only_what_it_proves(cards, lost, verdict):
    count = StackCount(decks=1)
    for heard in [*(Card(0, card) for card in cards), DeviceStatus(0, "shoe", not lost, ("shoe",))]:
        count.hear(heard)
    assert verdict in count.report()[-1]


def test_count_stack_ends_and_says_why_when_no_barcode_is_known(table):
    table.edit('"beetek"', '"barcode"\ncodes = "barcodes.csv"')
    (table.folder / "barcodes.csv").write_text("code,card\n")
    command = table.start("count-stack", "--idle", 0.1)
    command.says("Draw all 312 cards")
    table.shoe.send(b"A01\r")
    assert "not in the table of codes" in command.finish()[1]


def test_enrol_refuses_a_folder_that_it_cannot_write_before_the_deck_is_scanned(table):
    table.edit('"beetek"', '"barcode"\ncodes = "absent/barcodes.csv"')
    result = invoke("enrol", "cards", "--config", table.config)
    assert (result.exit_code, "cannot be written" in result.output, "Scan" in result.output) == (2, True, False)


def test_enrol_waits_for_a_rack_that_takes_long_to_read(table, monkeypatch):
    def slowly(request):
        time.sleep(0.02 * (request[4] == 0xB0))
        return table.feig(request)

    monkeypatch.setattr("controller.table.reader_worker.PATIENCE", 0)
    table.reader.answer, table.feig.channels[1] = slowly, [uid(n) for n in range(100, 200)]
    assert "100 added" in enrol(table, "--value", 5, "--count", 100).output


def test_doctor_finds_what_would_spoil_a_shift(table):
    table.edit("[screen]", '[journal]\npath = "absent/table.journal"\n[screen]')
    table.register.write_text("uid,value\n")
    table.shoe.unplug()
    table.feig.channels[1] = [uid(1), uid(2)]
    command = table.start("doctor", "--seconds", 60, "--faces")
    for news in ("shoe is not connected", "1.bet: 2 chips"):
        command.says(news)
    table.feig.channels[1] = []
    table.shoe.plug()
    command.says("shoe: connected")
    table.shoe.send(b"<Card:4S><Alarm:E3 Card Not Read>")
    for news in ("shoe: 4S", "could not read", "1.bet: empty"):
        command.says(news)
    command.process.send_signal(signal.SIGINT)
    said = command.finish()[1]
    for fault in ("chip register: it lists no chips", "journal: ", "shoe: 1 of 2 not read", "shoe (it came back)"):
        assert f"FIX  {fault}" in said
    assert "ok   1.bet: 2 chips" in said


def test_doctor_shows_each_device_live_and_says_what_to_fix(table):
    table.edit("[screen]", '[gpio]\npin_factory = "mock"\nshuffle_button = 23\nlamp = 17\n[screen]')
    table.feig.channels = {1: [uid(1), uid(9)], 2: frames.feig_reply(0xB0, 0x84)}
    command = table.start("doctor", "--seconds", 60)
    for news in ("shoe: connected", "GPIO: connected", "1.bet: 2 chips, $25, 1 unregistered", "antenna 1.insurance"):
        command.says(news)
    table.shoe.send(b"<Card:4S>")
    command.says("shoe: a card was read")
    command.process.send_signal(signal.SIGINT)
    status, said = command.finish()
    assert (status, "4S" in said) == (1, False)
    for result in ("ok   shoe: 1 drawn", "FIX  antenna 1.insurance", "try  shuffle button (GPIO 23)", "1 to fix"):
        assert result in said


@pytest.mark.usefixtures("mosquitto")
async def test_doctor_tries_the_broker_unless_the_controller_has_the_login(table, tmp_path):
    async def results():
        return (await asyncio.to_thread(invoke, "doctor", "--config", table.config, "--seconds", 0.1)).output

    config = load_config(table.config)
    login = login_of(config.table.id)
    async with Broker(tmp_path, [login]) as broker:
        section = broker.section(login)
        table.edit("[screen]", toml_section("[broker]", section) + "[screen]")
        assert f"ok   broker: it accepts {login}" in await results()
        Path(section["password_file"]).write_text("wrong")
        assert re.search("FIX  No link to the broker .* check its password", await results())
        config.journal_path.touch()
        with sole_writer(config.journal_path):
            assert "try  broker: the controller is using" in await results()
