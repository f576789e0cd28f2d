"""Calls the installer's functions one at a time, for what a scratch root does not reach."""

import os
import subprocess

from tests.install.test_units import SYSTEMD


def call(script, **variables):
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    command = ["bash", "-c", f'source "$1"; {script}', "bash", SYSTEMD / "install"]
    return subprocess.run(command, env=environment, capture_output=True, text=True)
