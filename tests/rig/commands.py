"""Runs `pitwatch-rig` as a user would, without its environment on PATH."""

import os
import subprocess
import sysconfig
from pathlib import Path
from xml.etree import ElementTree

RIG = str(Path(sysconfig.get_path("scripts")) / "pitwatch-rig")
ENVIRONMENT = os.environ | {"PATH": os.defpath}


def rig(*arguments, **options):
    return subprocess.run(
        [RIG, *map(str, arguments)], capture_output=True, text=True, env=ENVIRONMENT, timeout=300, **options
    )


def start_rig(*arguments, **options):
    return subprocess.Popen(
        [RIG, *map(str, arguments)],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        **{"env": ENVIRONMENT} | options,
    )


def failures_in(junit):
    """What went wrong in each scenario of a JUnit file: an empty string for a pass."""
    cases = ElementTree.parse(junit).iter("testcase")
    return {case.get("name"): case.findtext("failure") or "skipped" * len(case.findall("skipped")) for case in cases}
