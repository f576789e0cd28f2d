"""The lines that say what must follow. Each gives the fields of an outcome, as `verdict` lists them."""

from typing import Any

from hil.scenario.settings import Setup
from hil.scenario.words import Grammar, cents

Fields = dict[str, Any]
EXPECTATIONS: Grammar[Setup] = Grammar()


def _on_box(setup: Setup, box: str | None) -> Fields:
    return {"box": setup.box(box)} if box else {}


@EXPECTATIONS.sentence(
    r"expect ([a-z]+(?:-[a-z]+)+)(?: on <box>)?(?:,? <money> (over|short))?", "expect payout-wrong on box 1, $25 over"
)
def _alert(setup: Setup, code: str, box: str | None, amount: str | None, way: str | None) -> Fields:
    money = {"amount": cents(amount) * (1 if way == "over" else -1)} if amount else {}
    return {"kind": "alert", "code": code} | _on_box(setup, box) | money


@EXPECTATIONS.sentence(r"expect ([a-z-]+)(?: on <box>)? to be corrected", "expect payout-wrong to be corrected")
def _correction(setup: Setup, code: str, box: str | None) -> Fields:
    return {"kind": "corrected", "code": code} | _on_box(setup, box)


@EXPECTATIONS.sentence(r"expect <box> to (?:(win|lose) <money>|tie|push)", "expect box 1 to win $25")
def _result(setup: Setup, box: str, way: str | None, amount: str | None) -> Fields:
    net = cents(amount) * (1 if way == "win" else -1) if amount else 0
    return {"kind": "result", "box": setup.box(box), "net": net}


@EXPECTATIONS.sentence(r"expect (?:<box>|something) to be unverified", "expect something to be unverified")
def _unverified(setup: Setup, box: str | None) -> Fields:
    return {"kind": "unverified"} | _on_box(setup, box)


@EXPECTATIONS.sentence(r"expect lamp to light", "expect the lamp to light")
def _lamp(_setup: Setup) -> Fields:
    return {"kind": "lamp"}


@EXPECTATIONS.sentence(r"expect fault on (.+)", "expect a fault on the shoe")
def _fault(setup: Setup, words: str) -> Fields:
    return {"kind": "fault", "device": "shuffle" if words == "gpio" else setup.device(words)[1]}


@EXPECTATIONS.sentence(r"expect (.+) to come back", "expect the shoe to come back")
def _recovery(setup: Setup, words: str) -> Fields:
    return {"kind": "recovery", "device": setup.device(words)[1]}
