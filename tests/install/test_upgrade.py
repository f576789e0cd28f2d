import pytest

from tests.install.functions import call

# A stand-in for systemctl, for which a service starts if its program succeeds.
RESTART = """
systemctl() { [[ $1 == daemon-reload ]] || "$program/current/bin/pitwatch" run; }
roles=(kiosk table)
restart_server
"""
WORKS, FAILS = "exit 0", '[ "$1" = --version ]'


@pytest.mark.parametrize(
    ("old", "new", "current", "last_words"),
    [
        (WORKS, WORKS, "new", ""),
        (WORKS, FAILS, "old", "The old version is running again.\n"),
        (FAILS, FAILS, "old", "does not start either.\n"),
        (None, FAILS, "new", "journalctl -u pitwatch-table\n"),
    ],
)
def test_a_version_that_does_not_start_gives_way_to_the_old_one(tmp_path, old, new, current, last_words):
    for name, script in (("old", old), ("new", new)):
        if script:
            (tmp_path / name / "bin").mkdir(parents=True)
            (tmp_path / name / "bin/pitwatch").write_text(f"#!/bin/sh\n{script}")
            (tmp_path / name / "bin/pitwatch").chmod(0o755)
    (tmp_path / "current").symlink_to("new")
    done = call(RESTART, program=tmp_path, previous=tmp_path / "old")
    assert (done.returncode, (tmp_path / "current").resolve().name) == (2 if last_words else 0, current)
    assert done.stderr.endswith(last_words)
