"""The lines that say what happens at the table."""

import re
from dataclasses import dataclass, field
from functools import partial

from hil.faults import FaultName
from hil.scenario.settings import Setup
from hil.scenario.stage import Stage
from hil.scenario.words import Grammar, card_code, cents


@dataclass
class Scene:
    setup: Setup = field(default_factory=Setup)
    stage: Stage = field(default_factory=Stage)

    def spot(self, box: str, insurance: str | None = None) -> str:
        return f"{self.setup.box(box)}.{'insurance' if insurance else 'bet'}"


STEPS: Grammar[Scene] = Grammar()
INSURANCE = r"(?:(?:'s)? (insurance))?"


@STEPS.sentence(r"<box> bets <money>", "box 1 bets $25")
def _bet(scene: Scene, box: str, amount: str) -> None:
    scene.stage.replace(scene.spot(box), cents(amount))


@STEPS.sentence(r"<box> adds <money>", "box 1 adds $25")
@STEPS.sentence(r"<box> doubles (?:for )?<money>", "box 1 doubles for $25")
@STEPS.sentence(r"<box> splits (?:for )?<money>", "box 1 splits for $25")
def _add(scene: Scene, box: str, amount: str) -> None:
    scene.stage.add(scene.spot(box), cents(amount))


@STEPS.sentence(r"<box> insures (?:for )?<money>", "box 1 insures for $10")
def _insure(scene: Scene, box: str, amount: str) -> None:
    scene.stage.add(scene.spot(box, "insurance"), cents(amount))


@STEPS.sentence(r"<box> (?:adds|bets) unregistered chip", "box 1 adds an unregistered chip")
def _add_unregistered(scene: Scene, box: str) -> None:
    scene.stage.add_unregistered(scene.spot(box))


@STEPS.sentence(r"<box> (?:adds|bets) (stolen|withdrawn) <money> chip", "box 1 adds a stolen $25 chip")
def _add_flagged(scene: Scene, box: str, flag: str, amount: str) -> None:
    scene.stage.add_flagged(scene.spot(box), cents(amount), flag)


@STEPS.sentence(r"<box> takes back <money>", "box 1 takes back $25")
def _take_back(scene: Scene, box: str, amount: str) -> None:
    scene.stage.remove(scene.spot(box), cents(amount))


@STEPS.sentence(r"<box> takes (?:their )?(insurance )?chips", "box 1 takes the chips")
@STEPS.sentence(rf"collect <box>{INSURANCE}", "collect box 1's insurance")
def _clear(scene: Scene, box: str, insurance: str | None) -> None:
    scene.stage.remove(scene.spot(box, insurance), None)


@STEPS.sentence(r"collect <money> from <box>", "collect $25 from box 1")
def _collect_part(scene: Scene, amount: str, box: str) -> None:
    _take_back(scene, box, amount)


@STEPS.sentence(rf"pay <box>{INSURANCE} <money>", "pay box 1 $25")
def _pay(scene: Scene, box: str, insurance: str | None, amount: str) -> None:
    scene.stage.add(scene.spot(box, insurance), cents(amount))


@STEPS.sentence(rf"pay <money> to <box>{INSURANCE}", "pay $25 to box 1")
def _pay_to(scene: Scene, amount: str, box: str, insurance: str | None) -> None:
    _pay(scene, box, insurance, amount)


@STEPS.sentence(r"<box> stands", "box 1 stands")
def _stand(scene: Scene, box: str) -> None:
    """No sensor sees it."""
    scene.setup.box(box)


@STEPS.sentence(r"deal (.+)", "deal KS to box 1, 6H to the dealer")
def _deal(scene: Scene, cards: str) -> None:
    for words in re.split(r" ?[,;] ?(?:and |then )?| and | then ", cards):
        CARDS.read(scene, words)


CARDS: Grammar[Scene] = Grammar()


@CARDS.sentence(r"<card> (unread )?to (?:<box>|dealer)", "KS to box 1")
def _deal_one(scene: Scene, card: str, unread: str | None, box: str | None) -> None:
    scene.stage.deal(card_code(card), scene.setup.box(box) if box else "dealer", readable=not unread)


@STEPS.sentence(r"burn <card>", "burn 4D")
def _burn(scene: Scene, card: str) -> None:
    scene.stage.burn(card_code(card))


@STEPS.sentence(r"shuffle", "shuffle")
def _shuffle(scene: Scene) -> None:
    scene.stage.press("shuffle")


@STEPS.sentence(r"cut(?:ting)? card(?: comes out)?", "the cutting card comes out")
def _cutting_card(scene: Scene) -> None:
    scene.stage.press("cut_card")


@STEPS.sentence(r"sweep", "sweep")
def _sweep(scene: Scene) -> None:
    scene.stage.sweep()


@STEPS.sentence(r"wait (\d{1,9}(?:\.\d{1,3})?) ?(?:s|secs?|seconds?|(mins?|minutes?))", "wait 5 seconds")
def _wait(scene: Scene, count: str, minutes: str | None) -> None:
    scene.stage.wait(float(count) * (60 if minutes else 1))


def _fault(name: FaultName, kinds: tuple[str, ...], scene: Scene, words: str) -> None:
    kind, device = scene.setup.device(words)
    if kind not in kinds:
        raise ValueError(f"that can happen only to: {', '.join(kinds)}")
    if name == "scan-mode" and not scene.setup.fitting.readers[int(device[-1]) - 1].startswith("feig"):
        raise ValueError("only a FEIG reader has a scan mode")
    scene.stage.fault(name, device)


CABLED = ("shoe", "reader")
FAULTS: list[tuple[str, str, FaultName, tuple[str, ...]]] = [
    (r"(.+) is unplugged", "the shoe is unplugged", "unplug", CABLED),
    (r"(.+) is plugged (?:back )?in(?: again)?", "the shoe is plugged in", "mend", CABLED),
    (r"(.+) (?:goes|falls) silent", "the reader goes silent", "silence", CABLED),
    (r"(.+) restarts", "the reader restarts", "restart", ("reader", "controller")),
    (r"(.+) is left in scan mode", "the reader is left in scan mode", "scan-mode", ("reader",)),
    (r"(.+) replies late", "the reader replies late", "late", ("reader",)),
    (r"(.+) garbles its next message", "the shoe garbles its next message", "garble", CABLED),
    (r"(.+) is detuned", "box 1's antenna is detuned", "detune", ("antenna",)),
    (r"(.+) sticks", "box 1's sensor sticks", "stick", ("input",)),
    (r"(.+) bounces next time", "the dealer's sensor bounces next time", "bounce", ("input",)),
    (r"(.+) is mended", "the reader is mended", "mend", (*CABLED, "antenna", "input")),
]
for pattern, example, fault_name, device_kinds in FAULTS:
    STEPS.sentence(pattern, example)(partial(_fault, fault_name, device_kinds))
