"""Card sensors and buttons: contacts that pull a pin to ground."""

import asyncio
import time

from hil.wires.pins import Header

PULSE = 0.08
CHATTER = (0.001, 0.002, 0.001, 0.003)  # how long a bouncing contact stays made, broken, made and broken again


class Inputs:
    def __init__(self, header: Header, pins: dict[str, int]) -> None:
        self.stuck: set[str] = set()
        self.bouncing: set[str] = set()
        self.sent_at: list[float] | None = None  # a benchmark sets this to a list to have each pulse timed
        self._header = header
        self._pins = pins

    async def pulse(self, name: str) -> None:
        if name not in self._pins or name in self.stuck:
            return
        chatter = CHATTER if name in self.bouncing else ()
        self.bouncing.discard(name)
        if self.sent_at is not None:
            self.sent_at.append(time.monotonic())
        for index, seconds in enumerate((*chatter, PULSE, *chatter)):
            self._header.ground(self._pins[name], index % 2 == 0)
            await asyncio.sleep(seconds)
        self._header.ground(self._pins[name], name in self.stuck)

    def set_stuck(self, name: str, stuck: bool) -> None:
        (self.stuck.add if stuck else self.stuck.discard)(name)
        self._header.ground(self._pins[name], stuck)
