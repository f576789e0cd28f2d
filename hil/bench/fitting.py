"""Which devices a table has, and how they are wired."""

from dataclasses import dataclass
from typing import Literal

from hil.emulators.chip_reader import ChipReader, Route
from hil.emulators.feig import FeigReader
from hil.emulators.metratec import MetratecReader

Link = Literal["serial", "usb", "tcp"]
MOST_BOXES = 8  # one multiplexer's channels, and half a Metratec's antennas
BOX_PINS = (5, 6, 13, 19, 26, 16, 20, 25)
LAMP_PIN, BUZZER_PIN = 17, 27


@dataclass(frozen=True)
class ReaderKind:
    driver: str
    emulator: type[ChipReader]
    link: Link


READERS = {
    "feig": ReaderKind("feig", FeigReader, "serial"),
    "feig-usb": ReaderKind("feig", FeigReader, "usb"),
    "metratec": ReaderKind("metratec", MetratecReader, "serial"),
    "metratec-tcp": ReaderKind("metratec", MetratecReader, "tcp"),
}


@dataclass(frozen=True)
class FittedReader:
    name: str
    kind: ReaderKind
    spots: dict[Route, str]


@dataclass(frozen=True)
class Fitting:
    id: str = "BJ01"
    fit_out: str = "full"
    shoe: str = "beetek"
    readers: tuple[str, ...] = ("feig",)
    gpio: bool = True  # without it the config still names the pins, but they will not open
    polling: str = "attention"

    def fitted_readers(self, boxes: int) -> list[FittedReader]:
        """Readers share the boxes between them, from the dealer's left."""
        fitted = []
        for index, name in enumerate(self.readers):
            share = [box for box in range(1, boxes + 1) if (box - 1) * len(self.readers) // boxes == index]
            fitted.append(FittedReader(f"reader {index + 1}", READERS[name], _routes(READERS[name], share)))
        return fitted

    def inputs(self, boxes: int) -> dict[str, int]:
        """The pin of each input, by the name of its evidence in a trace."""
        pins = {"shuffle": 23, "cut_card": 24}
        if self.fit_out != "bare":
            pins |= {"dealer.card": 21, "sweep": 12}
        if self.fit_out == "full":
            pins |= {f"{box}.card": pin for box, pin in enumerate(BOX_PINS[:boxes], 1)}
        return pins


def _routes(kind: ReaderKind, boxes: list[int]) -> dict[Route, str]:
    rows = [[f"{box}.{wager}" for box in boxes] for wager in ("bet", "insurance")]
    if kind.driver == "metratec":
        return {(antenna,): spot for antenna, spot in enumerate(rows[0] + rows[1])}
    return {(first, second): spot for first, row in enumerate(rows, 1) for second, spot in enumerate(row, 1)}
