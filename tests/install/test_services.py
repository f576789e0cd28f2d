"""The real commands, with their starter configs, no device and no broker, as systemd runs them."""

import sys
from pathlib import Path

import pytest

from controller.technician.starter import write_starter
from tests.install.functions import call
from tests.install.manager import check_lifecycle, on_own_ports, unanswered_port

PITWATCH = [sys.executable, "-c", "from controller.cli.main import main; main()"]


@pytest.mark.parametrize("command", ["run", "pit"])
def test_a_service_reports_to_systemd_and_writes_only_its_state(tmp_path, command):
    config, state = tmp_path / "etc/config.toml", tmp_path / "state"
    config.parent.mkdir()
    state.mkdir()
    if command == "run":
        write_starter(config, state, [], 7)
    else:
        config.write_text(call("starter_pit_config", state=state).stdout)
    with unanswered_port() as port:
        on_own_ports(config, port)
        check_lifecycle([*PITWATCH, command, "--config", config], tmp_path / "log")
    assert [path.relative_to(tmp_path) for path in config.parent.iterdir()] == [Path("etc/config.toml")]
