"""What a card source can say."""

from collections.abc import Mapping

from drivers.framing import Garbled, Message
from drivers.observations import Card, CutCard

CUT = "cut"  # stands for the cutting card in a table of barcodes


class Drawn(Message, tag="card", frozen=True):
    """A card left the shoe. `None` means that it was not read."""

    card: str | None
    damaged: bool = False  # the shoe may have read it, but its message was spoilt


class Scanned(Message, tag="scan", frozen=True):
    code: str


class Notice(Message, tag="notice", frozen=True):
    """A message that is known not to be a card."""

    text: str


ShoeMessage = Drawn | Scanned | Notice | Garbled


def interpret(message: ShoeMessage, barcodes: Mapping[str, str], t: float) -> Card | CutCard | Garbled | Notice:
    if isinstance(message, Drawn):
        return Card(t, message.card)
    if not isinstance(message, Scanned):
        return message
    face = barcodes.get(message.code)
    if face is None:  # it may be a card, the cutting card or noise
        return Garbled("a barcode was scanned that is not in the table of codes")
    return CutCard(t) if face == CUT else Card(t, face)
