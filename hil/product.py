"""Runs the `pitwatch` commands that end by themselves, and reads what they print."""

import asyncio
import json
import os
import shutil
import sys
import sysconfig
from asyncio.subprocess import DEVNULL, PIPE
from collections.abc import Container, Sequence
from pathlib import Path
from typing import Any

from hil.errors import ProductError, RigError

Event = dict[str, Any]  # one line of the product's JSON

MOST_COMPLAINT = 1000  # characters


def pitwatch_command() -> str:
    """The `pitwatch` that was installed with this rig, whether or not its folder is on PATH."""
    folders = [sysconfig.get_path("scripts"), str(Path(sys.argv[0]).resolve().parent), *os.get_exec_path()]
    if not (found := shutil.which("pitwatch", path=os.pathsep.join(folders))):
        raise RigError(f"The pitwatch command is not in {folders[0]} or on PATH. Install the package again.")
    return found


async def pitwatch_output(*arguments: str | Path) -> str:
    return await _output([pitwatch_command(), *arguments], statuses=(0,))


async def check_output(trace: Path, *options: str | Path, command: Sequence[str] = ()) -> str:
    """The findings as JSON Lines. `command` stands in for `pitwatch check`."""
    words = command or [pitwatch_command(), "check"]
    return await _output([*words, trace.absolute(), "--json", *options], statuses=(0, 1))


def json_lines(text: str) -> list[Event]:
    return [json.loads(line) for line in text.split("\n") if line]


async def _output(command: list[str | Path], statuses: Container[int]) -> str:
    try:
        process = await asyncio.create_subprocess_exec(*command, stdin=DEVNULL, stdout=PIPE, stderr=PIPE)
    except OSError as error:
        raise RigError(f"cannot run {command[0]}: {error.strerror}") from error
    try:
        output, complaint = (each.decode(errors="replace") for each in await process.communicate())
    except asyncio.CancelledError:
        if process.returncode is None:
            process.kill()
        await process.wait()
        raise
    # Python exits 1 on a crash, as the check does on a violation.
    if process.returncode not in statuses or "Traceback" in complaint:
        said = (complaint or output).strip()[-MOST_COMPLAINT:]
        raise ProductError(f"`{Path(command[0]).name} {command[1]}` ended with status {process.returncode}: {said}")
    return output
