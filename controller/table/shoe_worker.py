"""Turns what the card source says into cards, and what it garbles into a passing fault."""

from collections.abc import Mapping
from threading import Event

from drivers.faults import DeviceError, Health, Outlet
from drivers.framing import Garbled
from drivers.observations import Card, CutCard
from drivers.shoes.messages import CUT, Drawn, ShoeMessage, interpret
from drivers.shoes.ports import Shoe

REMEDY = "If it goes on, check the shoe's cable, mode and cards."


class ShoeWorker:
    def __init__(self, shoe: Shoe, barcodes: Mapping[str, str], outlet: Outlet) -> None:
        self.health = Health(outlet, "shoe", ("shoe", "cut_card") if CUT in barcodes.values() else ("shoe",))
        self._shoe = shoe
        self._barcodes = barcodes
        self._outlet = outlet
        self._garbled = 0
        self._noisy = False

    def serve(self, stop: Event) -> None:
        self._shoe.connect()
        self._noisy = False
        while not stop.is_set():
            if self._shoe.ready and not self._noisy:
                self.health.ok()
            for message in self._shoe.poll():
                self._hear(message)
            self._noisy &= not self._shoe.quiet

    def close(self) -> None:
        self._shoe.link.close()

    def _hear(self, message: ShoeMessage) -> None:
        heard = interpret(message, self._barcodes, self._outlet.clock())
        if isinstance(heard, Garbled):
            self._doubt(heard.reason)
        elif isinstance(heard, Card | CutCard):
            self._noisy = False
            self.health.ok()
            self._outlet.emit(heard)
        if isinstance(message, Drawn) and message.damaged:
            self._noisy = True
            self.health.warn(DeviceError("a card's message arrived damaged, so it counts as unread", REMEDY))

    def _doubt(self, reason: str) -> None:
        """One fault for a run of noise. It lasts until the next card, or until the line goes quiet."""
        self._noisy = True
        if not self.health.lost:
            self._garbled += 1
            problem = f"{reason}, so a card may have been missed ({self._garbled} so far)"
            self.health.fail(DeviceError(problem, REMEDY))
