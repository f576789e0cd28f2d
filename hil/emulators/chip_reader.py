"""What every chip reader has: antennas under chips, and an air interface that takes time."""

import asyncio
import time
from abc import ABC, abstractmethod
from dataclasses import dataclass, field

from hil.wires.cable import Cable

SECONDS_PER_VISIT = 0.067
SECONDS_PER_CHIP = 0.0125
SECONDS_TO_BOOT = 2.0

Route = tuple[int, ...]


def visit_seconds(chips: int) -> float:
    return SECONDS_PER_VISIT + SECONDS_PER_CHIP * chips


@dataclass
class Felt:
    """What lies on each spot, and the spots whose antenna is out of tune."""

    chips: dict[str, tuple[str, ...]] = field(default_factory=dict)
    detuned: set[str] = field(default_factory=set)


class ChipReader(ABC):
    def __init__(self, cable: Cable, felt: Felt, spots: dict[Route, str]) -> None:
        self.cable = cable
        self._felt = felt
        self._spots = spots
        self._power_on()

    @abstractmethod
    async def run(self) -> None:
        """Answer the host for ever."""

    @abstractmethod
    def _power_on(self) -> None:
        """Forget everything that the host has set."""

    async def restart(self) -> None:
        self.cable.silent = True
        await asyncio.sleep(SECONDS_TO_BOOT)
        self._power_on()
        self.cable.silent = False

    def _chips_at(self, route: Route) -> tuple[str, ...]:
        return self._felt.chips.get(self._spots.get(route, ""), ())

    def _is_detuned(self, route: Route) -> bool:
        return route not in self._spots or self._spots[route] in self._felt.detuned


async def sleep_until(moment: float) -> None:
    await asyncio.sleep(moment - time.monotonic())
