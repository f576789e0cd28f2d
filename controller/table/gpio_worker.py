"""Reports the table's sensors and buttons, and works its lamp and buzzer."""

from collections.abc import Callable
from functools import partial
from queue import Empty, SimpleQueue
from threading import Event
from typing import Literal, NamedTuple

from controller.table.config import GpioSection
from drivers.faults import DeviceError, Health, Outlet
from drivers.gpio.debounce import SETTLE, Debouncer
from drivers.gpio.pins import Pins
from drivers.observations import CutCard, Landed, Observation, Shuffle, Swept

Lamp = Literal["off", "on", "blinking"]

TICK = 0.25
BUZZ = 1.0
CHIRP_PERIOD, CHIRP = 5.0, 0.3
BLINK_PERIOD, BLINK_LIT = 2.0, 0.5

_TROUBLES = {
    "stuck": ("is stuck on", "Clear whatever covers or holds it, and check its wire for a short to ground."),
    "chattering": ("keeps switching on and off", "Check its wire for a loose contact, and clean or replace it."),
}


class Input(NamedTuple):
    name: str
    source: str
    observation: Callable[[float], Observation]


def inputs_of(gpio: GpioSection) -> dict[int, Input]:
    inputs = [
        (pin, Input(f"box {box} card sensor", f"{box}.card", partial(Landed, at=box)))
        for box, pin in enumerate(gpio.box_sensors, 1)
    ]
    others = [
        (gpio.dealer_sensor, Input("dealer card sensor", "dealer.card", partial(Landed, at="dealer"))),
        (gpio.sweep, Input("sweep signal", "sweep", Swept)),
        (gpio.shuffle_button, Input("shuffle button", "shuffle", Shuffle)),
        (gpio.cut_card_button, Input("cut-card button", "cut_card", CutCard)),
    ]
    return {pin: wired for pin, wired in (*inputs, *others) if pin is not None}


class GpioWorker:
    """`show`, `buzz` and `hush` may be called from any thread. All else happens on the worker's own."""

    def __init__(self, gpio: GpioSection, outlet: Outlet) -> None:
        self._gpio, self._outlet = gpio, outlet
        self._inputs = inputs_of(gpio)
        self.health = Health(outlet, "GPIO", tuple(wired.source for wired in self._inputs.values()))
        self._healths = {pin: Health(outlet, i.name, (i.source,), assume_ok=True) for pin, i in self._inputs.items()}
        self._edges: SimpleQueue[tuple[float, int, bool] | None] = SimpleQueue()  # None only wakes the thread
        outputs = [pin for pin in (gpio.lamp, gpio.buzzer) if pin is not None]
        self._pins = Pins(gpio.pin_factory, self._inputs, outputs, self._on_edge)
        self._debouncers: dict[int, Debouncer] = {}
        self._lamp: Lamp = "off"
        self._buzzed_at: float | None = None
        self._chirps = True

    def show(self, lamp: Lamp) -> None:
        if lamp != self._lamp:
            self._lamp = lamp
            self._wake()

    def buzz(self, *, chirps: bool = True) -> None:
        """One long sound, and then a chirp now and again until it is hushed."""
        self._buzzed_at, self._chirps = self._outlet.clock(), chirps
        self._wake()

    def hush(self) -> None:
        self._buzzed_at = None
        self._wake()

    def serve(self, stop: Event) -> None:
        self._open()
        self.health.ok()
        while not stop.is_set():
            waiting = any(debouncer.waiting for debouncer in self._debouncers.values())
            try:
                if edge := self._edges.get(timeout=SETTLE if waiting else TICK):
                    self._take_edge(*edge)
            except Empty:
                self._resample()
            if self._edges.empty():  # or time would pass before edges that came earlier
                self._tick(self._outlet.clock())

    def close(self) -> None:
        self._pins.close()

    def _wake(self) -> None:
        if self._edges.empty():
            self._edges.put(None)

    def _on_edge(self, pin: int, active: bool) -> None:
        self._edges.put((self._outlet.clock(), pin, active))

    def _open(self) -> None:
        self._pins.open()
        self._edges = SimpleQueue()
        now = self._outlet.clock()
        self._debouncers = {
            pin: Debouncer(now, active=active, on_release=not self._inputs[pin].source.endswith(".card"))
            for pin, active in self._pins.levels().items()
        }

    def _resample(self) -> None:
        """Shows whether the pins are still there, and makes up for a lost edge."""
        for pin, active in self._pins.levels().items():
            if active != self._debouncers[pin].active and self._edges.empty():
                self._take_edge(self._outlet.clock(), pin, active)

    def _take_edge(self, t: float, pin: int, active: bool) -> None:
        debouncer = self._debouncers[pin]
        self._report(pin, t, debouncer.tick(t))
        self._report(pin, t, debouncer.edge(t, active))

    def _tick(self, now: float) -> None:
        for pin, debouncer in self._debouncers.items():
            self._report(pin, now, debouncer.tick(now))
        lit = self._lamp == "on" or (self._lamp == "blinking" and now % BLINK_PERIOD < BLINK_LIT)
        for output, on in ((self._gpio.lamp, lit), (self._gpio.buzzer, self._sounds(now))):
            if output is not None:
                self._pins.drive(output, on)

    def _sounds(self, now: float) -> bool:
        since = self._buzzed_at
        return since is not None and (now - since < BUZZ or (self._chirps and (now - since) % CHIRP_PERIOD < CHIRP))

    def _report(self, pin: int, t: float, pulse: bool) -> None:
        if trouble := self._debouncers[pin].trouble:
            problem, remedy = _TROUBLES[trouble]
            self._healths[pin].fail(DeviceError(f"GPIO {pin} {problem}", remedy))
        elif not self._debouncers[pin].active:
            self._healths[pin].ok()
        if pulse:
            self._outlet.emit(self._inputs[pin].observation(t))
