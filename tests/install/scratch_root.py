"""The installer, from a first install to its removal. It needs root and downloads packages: `make try-install`."""

import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from controller.technician.starter import NO_READER
from tests.drivers.fakes import FakeFeig, Pty
from tests.drivers.frames import uid
from tests.install.manager import check_lifecycle, on_own_ports, unanswered_port
from tests.install.test_units import SYSTEMD, analyse


@pytest.fixture
def root():
    with tempfile.TemporaryDirectory() as folder:  # the service's user cannot enter pytest's own folders
        Path(folder).chmod(0o755)
        yield Path(folder)


def run(*command, code=0):
    with tempfile.TemporaryDirectory() as home:  # private, as an administrator's is
        done = subprocess.run(command, capture_output=True, text=True, cwd=home, umask=0o077)
    assert done.returncode == code, done.stdout + done.stderr
    return done.stdout + done.stderr


def install(root, *roles, code=0, installer=SYSTEMD / "install"):
    return run(installer, "--root", root, *roles, code=code)


def kept(root):
    files = [*(root / "etc/pitwatch").rglob("*"), *(root / "var/lib/pitwatch").rglob("*")]
    return {path: (path.read_bytes(), path.stat().st_uid, path.stat().st_mode) for path in files if path.is_file()}


def use(root, role, command):
    """Adds staff as an administrator would, and runs the service as its own user."""
    pitwatch, config = root / "usr/local/bin/pitwatch", root / f"etc/pitwatch/{role}.toml"
    assert analyse(root, "verify", "--recursive-errors=no", f"pitwatch-{role}.service") == (0, "")
    assert (root / f"etc/systemd/system/multi-user.target.wants/pitwatch-{role}.service").is_symlink()
    run(pitwatch, "staff", "--config", config, "add", "wall", "--role", "display", "--no-password")
    with unanswered_port() as port:
        on_own_ports(config, port)
        events = check_lifecycle([pitwatch, command, "--config", config], root / "log")
    assert "NOT RECORDING" not in str(events)
    state = root / "var/lib/pitwatch"
    assert {path.stat().st_uid for path in state.rglob("*")} == {state.stat().st_uid} != {0}


def enrol_a_chip(root):
    config, feig = root / "etc/pitwatch/table.toml", FakeFeig()
    feig.channels[1] = [uid(1)]
    config.write_text(config.read_text().replace(NO_READER.address, str(root / "reader")))
    reader = Pty(root / "reader", feig)
    try:
        reader.path.chmod(0o666)
        run(root / "usr/local/bin/pitwatch", "enrol", "chips", "--config", config, "--value", "5", "--count", "1")
    finally:
        reader.unplug()
    assert uid(1) in (root / "var/lib/pitwatch/chips.csv").read_text()


def test_a_table_is_installed_upgraded_and_removed(root):
    install(root, "table", "kiosk")
    enrol_a_chip(root)
    use(root, "table", "run")
    before, old = kept(root), (root / "opt/pitwatch/current").resolve()
    assert {"table.toml", "kiosk.env", "table.journal", "table.journal.key", "staff.db"} <= {p.name for p in before}
    assert "not both" in install(root, "pit", code=2)

    broken = shutil.copytree(SYSTEMD, root / "broken/systemd")
    install(root, "table", code=1, installer=broken / "install")
    assert {path.resolve() for path in old.parent.iterdir()} == {old}

    assert "table kiosk" in install(root, "table")
    assert not old.exists()
    assert kept(root) == before
    run(root / "usr/local/bin/pitwatch", "--version")

    install(root, "remove")
    assert kept(root) == before
    assert {str(path.relative_to(root)) for path in root.glob("[eouv]*/**/*pitwatch*")} == {
        "etc/pitwatch",
        "var/lib/pitwatch",
    }
    assert not (root / "opt/pitwatch").exists()


def test_a_pit_server_is_installed(root):
    install(root, "pit")
    use(root, "pit", "pit")


@pytest.mark.parametrize("roles", [[], ["tabel"], ["table", "pit"], ["remove", "table"]])
def test_a_mistaken_command_changes_nothing(root, roles):
    install(root, *roles, code=2)
    assert not list(root.iterdir())
