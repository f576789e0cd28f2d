"""`pitwatch init` as a process, on the rig's emulators."""

import asyncio
import re
from pathlib import Path

import pytest

from controller.table.config_checks import load_config
from controller.technician.probing import Found
from controller.technician.starter import write_starter
from hil.emulators.chip_reader import Felt
from hil.emulators.feig import FeigReader
from hil.emulators.metratec import MetratecReader
from hil.emulators.shoes import SHOES
from hil.wires.pty import PtyCable
from tests.table.setting import Pitwatch
from tests.technician.test_commands import invoke

READERS = {"feig": FeigReader, "metratec": MetratecReader}


async def init_with(folder, shoe_kind, reader_kinds):
    cables = {name: PtyCable(folder / name) for name in ("shoe", *reader_kinds)}
    for cable in cables.values():
        await cable.plug()
    shoe = SHOES[shoe_kind](cables["shoe"])
    readers = [READERS[kind](cables[kind], Felt(), {}) for kind in reader_kinds]
    tasks = [asyncio.create_task(device.run()) for device in (shoe, *readers)]
    command = Pitwatch("init", folder / "table.toml", *(f"--port={folder / name}" for name in cables))
    while command.process.poll() is None:
        if any("Draw a card" in line for line in command.lines):
            shoe.draw("4S")
        await asyncio.sleep(0.3)
    for task in tasks:
        task.cancel()
    for cable in cables.values():
        await cable.unplug()
    return command.finish()


def test_init_tells_the_devices_apart(tmp_path):
    tables = {"beetek": ["feig"], "beetek-checksummed": ["metratec"], "barcode": [], "ssi": ["metratec", "feig"]}

    async def all_at_once():
        return await asyncio.gather(*(init_with(tmp_path / shoe, shoe, readers) for shoe, readers in tables.items()))

    for shoe in tables:
        (tmp_path / shoe).mkdir()
    for (shoe, readers), (code, output) in zip(tables.items(), asyncio.run(all_at_once()), strict=True):
        assert code == 0, output
        config = load_config(tmp_path / shoe / "table.toml")
        assert (config.shoe.driver, config.shoe.port) == (shoe.split("-")[0], str(tmp_path / shoe / "shoe")), output
        expected = [(kind, kind) for kind in readers] or [("feig", "THE-READER")]
        assert [(reader.driver, Path(reader.port).name) for reader in config.readers] == expected, output
        assert ("the chip reader's port" in output) == (not readers)


@pytest.mark.parametrize("boxes", [1, 4, 5, 8, 9])
@pytest.mark.parametrize("drivers", [[], ["feig"], ["metratec"], ["feig", "metratec", "feig"]])
def test_the_config_loads_as_written_and_with_every_pin_fitted(tmp_path, boxes, drivers):
    path = tmp_path / "table.toml"
    found = [Found(driver, f'/dev/odd "name"\\{n}', "a reader") for n, driver in enumerate(drivers)]
    write_starter(path, Path("data"), found, boxes)
    config = load_config(path)
    assert config.fit_out == "bare"
    assert [reader.port for reader in config.readers][: len(found)] == [each.address for each in found[:2]]
    assert config.journal.path == str(tmp_path / "data/table.journal")
    path.write_text(re.sub(r"(?m)^# (\w+ = )", r"\1", path.read_text()))
    assert load_config(path).fit_out == "full"


def test_nine_boxes_need_a_second_metratec_reader_and_no_fourth_multiplexer(tmp_path):
    assert invoke("init", "--no-search", "--boxes", 9, tmp_path / "feig.toml").exit_code == 0
    (reader,) = load_config(tmp_path / "feig.toml").readers
    assert [reader.spots[spot] for spot in ("8.bet", "9.bet", "9.insurance")] == [(1, 8), (3,), (4,)]
    missing = write_starter(tmp_path / "metratec.toml", Path(), [Found("metratec", "/dev/reader", "a reader")], 9)
    assert missing == ["shoe", "chip reader"]


def test_init_overwrites_nothing(tmp_path):
    (tmp_path / "chips.csv").write_text("the cage's list")
    assert invoke("init", "--no-search", tmp_path / "table.toml").exit_code == 0
    (tmp_path / "table.toml").write_text("mine")
    again = invoke("init", "--no-search", tmp_path / "table.toml")
    assert (again.exit_code, "never overwritten" in again.output) == (2, True)
    assert [(tmp_path / name).read_text() for name in ("table.toml", "chips.csv")] == ["mine", "the cage's list"]


def test_init_says_why_a_port_was_skipped(tmp_path):
    result = invoke("init", tmp_path / "table.toml", "--port", tmp_path / "absent")
    assert "absent is not connected" in result.output
    assert (tmp_path / "table.toml").read_text().count("NOT FOUND") == 2
