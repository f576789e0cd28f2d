"""The lines that set a scenario's table up, such as `fit-out: dealer`."""

import re
from dataclasses import replace

from hil.bench.fitting import MOST_BOXES, READERS, Fitting
from hil.emulators.shoes import SHOES
from hil.scenario.words import Grammar, cents, one_of
from hil.simulation import FIT_OUTS, Shift

MOST_READERS = 4


class Setup:
    def __init__(self) -> None:
        self.shift = Shift(burn_cards=0)
        self.fitting = Fitting()

    def check(self) -> None:
        if len(self.fitting.readers) > self.shift.boxes:
            raise ValueError("there are more readers than boxes")

    def box(self, word: str) -> int:
        if not 1 <= int(word) <= self.shift.boxes:
            raise ValueError(f"the table has boxes 1 to {self.shift.boxes}, so there is no box {word}")
        return int(word)

    def device(self, words: str) -> tuple[str, str]:
        """The kind of device that the words name, and its name on the bench."""
        if words in ("shoe", "controller"):
            return words, words
        if found := re.fullmatch(r"(?:chip )?reader ?(\d?)", words):
            return "reader", one_of(f"reader {found[1] or 1}", self._reader_names())
        if found := re.fullmatch(r"box ?(\d{1,3})(?:'s)? (insurance )?antenna", words):
            return "antenna", f"{self.box(found[1])}.{'insurance' if found[2] else 'bet'}"
        return "input", self._input(words.replace("'s", "").replace("card sensor", "sensor"))

    def _reader_names(self) -> list[str]:
        return [reader.name for reader in self.fitting.fitted_readers(self.shift.boxes)]

    def _input(self, words: str) -> str:
        names = {f"box {box} sensor": f"{box}.card" for box in range(1, self.shift.boxes + 1)} | {
            "dealer sensor": "dealer.card",
            "sweep sensor": "sweep",
            "shuffle button": "shuffle",
            "cutting card button": "cut_card",
        }
        fitted = {said: name for said, name in names.items() if name in self.fitting.inputs(self.shift.boxes)}
        return fitted[one_of(words, ["shoe", "reader", "controller", "box 1's antenna", *fitted])]


SETTINGS: Grammar[Setup] = Grammar()


@SETTINGS.sentence(r"rules ?: ?([a-z0-9-]+)", "rules: qld-schedule-2")
def _rules(setup: Setup, name: str) -> None:
    setup.shift = replace(setup.shift, rules=name)


@SETTINGS.sentence(r"boxes ?: ?(\d{1,3})", "boxes: 7")
def _boxes(setup: Setup, count: str) -> None:
    if not 1 <= int(count) <= MOST_BOXES:
        raise ValueError(f"boxes must be from 1 to {MOST_BOXES}, not {count}")
    setup.shift = replace(setup.shift, boxes=int(count))


@SETTINGS.sentence(r"decks ?: ?(\d{1,3})", "decks: 6")
def _decks(setup: Setup, count: str) -> None:
    setup.shift = replace(setup.shift, decks=int(count))


@SETTINGS.sentence(r"burn cards ?: ?(\d{1,3})", "burn cards: 1")
def _burn_cards(setup: Setup, count: str) -> None:
    setup.shift = replace(setup.shift, burn_cards=int(count))


@SETTINGS.sentence(r"limits ?: ?<money>(?: to | ?- ?)<money>", "limits: $10 to $500")
def _limits(setup: Setup, least: str, most: str) -> None:
    if cents(least) > cents(most):
        raise ValueError("the minimum is above the maximum")
    if cents(least) % (chip := setup.shift.smallest_chip) or cents(most) % chip:
        raise ValueError(f"each limit must be a multiple of the smallest chip, ${chip / 100:.2f}")
    setup.shift = replace(setup.shift, min=cents(least), max=cents(most))


@SETTINGS.sentence(r"fit[ -]?out ?: ?(.+)", "fit-out: full")
def _fit_out(setup: Setup, name: str) -> None:
    setup.fitting = replace(setup.fitting, fit_out=one_of(name, FIT_OUTS))


@SETTINGS.sentence(r"shoe ?: ?(.+)", "shoe: beetek")
def _shoe(setup: Setup, name: str) -> None:
    setup.fitting = replace(setup.fitting, shoe=one_of(name, SHOES))


@SETTINGS.sentence(r"readers? ?: ?(.+)", "readers: feig, metratec-tcp")
def _readers(setup: Setup, names: str) -> None:
    readers = tuple(one_of(name, READERS) for name in re.split(r" ?, ?| and ", names))
    if len(readers) > MOST_READERS or readers.count("feig-usb") > 1:
        raise ValueError(f"a table takes up to {MOST_READERS} readers, and only one of them on USB")
    setup.fitting = replace(setup.fitting, readers=readers)


@SETTINGS.sentence(r"gpio ?: ?none", "gpio: none")
def _no_gpio(setup: Setup) -> None:
    setup.fitting = replace(setup.fitting, gpio=False)
