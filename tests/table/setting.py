"""A one-box table on ptys, and the `pitwatch` command as a process."""

import json
import subprocess
import sys
import threading

import pytest

from tests.drivers.fakes import DEADLINE, FakeFeig, Pty, wait_for
from tests.drivers.frames import uid

CONFIG = """
[table]
id = "BJ01"
rules = "qld-schedule-2"
boxes = 1
decks = 6
min = 10
max = 500
smallest_chip = 2.50
burn_cards = 1

[chips]
register = "chips.csv"

[shoe]
driver = "beetek"
port = "shoe"

[[reader]]
driver = "feig"
port = "reader"
spots = { "1.bet" = [1], "1.insurance" = [2] }

[screen]
port = 0
"""


class Pitwatch:
    def __init__(self, *arguments):
        command = [sys.executable, "-c", "from controller.cli.main import main; main()", *map(str, arguments)]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        self.lines = []
        self._reader = threading.Thread(target=self._read)
        self._reader.start()

    def says(self, words):
        return wait_for(lambda: any(words in line for line in self.lines))

    def logs(self, **fields):
        return wait_for(lambda: next((e for e in map(json.loads, self.lines) if fields.items() <= e.items()), None))

    def finish(self):
        self.process.wait(DEADLINE)
        self._reader.join()
        return self.process.returncode, "".join(self.lines)

    def _read(self):
        with self.process.stdout:
            for line in self.process.stdout:
                self.lines.append(line)


class Setting:
    def __init__(self, folder):
        self.folder = folder
        self.config = folder / "table.toml"
        self.config.write_text(CONFIG)
        self.register = folder / "chips.csv"
        self.register.write_text(f"uid,value,flag\n{uid(1)},25,\n{uid(2)},100,stolen\n")
        self.feig = FakeFeig()
        self.shoe = Pty(folder / "shoe")
        self.reader = Pty(folder / "reader", self.feig)
        self.started = []

    def edit(self, old, new):
        assert old in self.config.read_text()
        self.config.write_text(self.config.read_text().replace(old, new))

    def start(self, *arguments):
        self.started.append(Pitwatch(*arguments, "--config", self.config))
        return self.started[-1]


@pytest.fixture
def table(tmp_path):
    setting = Setting(tmp_path)
    yield setting
    for command in setting.started:
        command.process.kill()
        command.finish()
    setting.shoe.unplug()
    setting.reader.unplug()
