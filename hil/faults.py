"""What can go wrong with a table's hardware."""

from dataclasses import dataclass
from typing import Literal

from hil.acts import Act

FaultName = Literal["unplug", "silence", "restart", "scan-mode", "late", "garble", "detune", "stick", "bounce", "mend"]
UNTIL_MENDED = ("unplug", "silence", "scan-mode", "detune", "stick")  # the others strike once


@dataclass(frozen=True, slots=True)
class Fault:
    """`device` is `shoe`, `reader N`, `controller`, an antenna (`3.bet`) or an input (`3.card`, `sweep`)."""

    t: float
    name: FaultName
    device: str


Happening = Act | Fault
