"""Turns captured bytes into lines that a person or `jq` can read."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import count

from drivers.framing import Decoder, Message
from drivers.readers import feig_codec
from drivers.readers.metratec_codec import MetratecDecoder
from drivers.shoes.barcode import BarcodeDecoder
from drivers.shoes.beetek import BeetekDecoder
from drivers.shoes.messages import Drawn, Scanned, interpret
from drivers.shoes.ssi import SsiDecoder

DECODERS: dict[str, Callable[[], Decoder[Message]]] = {
    "beetek": BeetekDecoder,
    "barcode": BarcodeDecoder,
    "ssi": SsiDecoder,
    "feig": feig_codec.FeigDecoder,
    "metratec": MetratecDecoder,
}


def decode_capture(device: str, chunks: Iterable[bytes], barcodes: Mapping[str, str]) -> Iterator[list[object]]:
    """The lines that each chunk completes. A capture holds no times, so a card's `t` is its message's place."""
    places = count(0.0)
    for messages in _messages(DECODERS[device](), chunks):
        yield [_line(message, barcodes, next(places)) for message in messages]


def _messages(decoder: Decoder[Message], chunks: Iterable[bytes]) -> Iterator[Sequence[Message]]:
    yield from map(decoder.feed, chunks)
    yield decoder.flush()


def _line(message: Message, barcodes: Mapping[str, str], t: float) -> object:
    if isinstance(message, feig_codec.Reply):
        return _spelt_out(message)
    if isinstance(message, Drawn) or (isinstance(message, Scanned) and message.code in barcodes):
        return interpret(message, barcodes, t)
    return message


@lru_cache(1024)  # a reader gives the same few replies over and over
def _spelt_out(reply: feig_codec.Reply) -> dict[str, object]:
    uids = feig_codec.uids_in(reply.data) if reply.command == feig_codec.INVENTORY else None
    content = {"data": reply.data.hex(" ").upper()} if uids is None else {"uids": uids}
    return {"type": "reply", "command": f"{reply.command:02X}", "status": f"{reply.status:02X}", **content}
