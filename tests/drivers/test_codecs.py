import tracemalloc
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from drivers.framing import Garbled
from drivers.readers import feig_codec, metratec_codec
from drivers.readers.feig_codec import FeigDecoder, Reply
from drivers.readers.metratec_codec import Line, MetratecDecoder
from drivers.shoes import ssi
from drivers.shoes.barcode import BarcodeDecoder
from drivers.shoes.beetek import BeetekDecoder
from drivers.shoes.messages import Drawn, Notice, Scanned
from drivers.shoes.ssi import SsiDecoder
from tests.drivers import frames
from tests.drivers.frames import H

quick = settings(derandomize=True, max_examples=60, deadline=None, database=None)

PINNED = [
    (BeetekDecoder, b"[Manual Burn Cards]<Card:4S>", Drawn("4S")),
    (BeetekDecoder, b"[Game]<Card:TD>  ", Drawn("TD")),
    (BeetekDecoder, b"[Game]<Card:10H>\r\n", Drawn("TH")),
    (BeetekDecoder, b"[Game]<Alarm:E3 Card Not Read>", Drawn(None)),
    (BeetekDecoder, b"[GameAlarm]<Alarm:E3 Card Not Read>", Drawn(None)),
    (BeetekDecoder, b"[Game]<Game>", Notice("Game")),
    (BeetekDecoder, b"<W0x02>", Notice("W0x02")),
    (BeetekDecoder, b"*0D01D5\r\n", Drawn("AH")),
    (BeetekDecoder, b"*0D1AE6\r\n", Drawn("TD")),
    (BeetekDecoder, b"*0D21D7\r\n", Drawn("AC")),
    (BeetekDecoder, b"*0D3DEB\r\n", Drawn("KS")),
    (BarcodeDecoder, b"\rA01\r\n", Scanned("A01")),
    (BarcodeDecoder, b"\nNR\r", Drawn(None)),
    (SsiDecoder, frames.SSI_D12, Scanned("D12")),
    (SsiDecoder, frames.SSI_D12_RESENT, Scanned("D12")),
    (SsiDecoder, frames.SSI_SCANNER_ACK, ssi.ACKED),
    (FeigDecoder, frames.FEIG_ONE_TAG_STANDARD, Reply(0xB0, 0, H("01 03 00 E01680FF08005024"))),
    (FeigDecoder, frames.FEIG_ONE_TAG, Reply(0xB0, 0, H("01 03 D1 E00402000001AA76"))),
    (FeigDecoder, frames.FEIG_NO_TAG, Reply(0xB0, 1, b"")),
    (FeigDecoder, frames.FEIG_STATUS_83, Reply(0xB0, 0x83, b"\0")),
    (FeigDecoder, frames.FEIG_VERSION, Reply(0x65, 0, H("03 03 00 44 53 0D 30"))),
    (FeigDecoder, frames.FEIG_RESET_DONE, Reply(0x69, 0, b"")),
    (MetratecDecoder, b"\nBRK 9977\r", Line("BRK", checked=True)),
    (MetratecDecoder, b"\nDESKID_ISO     01000218\r\n", Line("DESKID_ISO     01000218", checked=False)),
]
DECODERS = [BeetekDecoder, BarcodeDecoder, SsiDecoder, FeigDecoder, MetratecDecoder]


def decode(kind, data, step=None):
    decoder, step = kind(), step or len(data) or 1
    return [m for at in range(0, len(data), step) for m in decoder.feed(data[at : at + step])] + decoder.flush()


@pytest.mark.parametrize(("kind", "frame", "message"), PINNED)
def test_pinned_frames_whole_bytewise_and_amid_garbage(kind, frame, message):
    assert kind().feed(frame) == [message]
    assert decode(kind, frame, step=1) == [message]
    noisy = decode(kind, b"\xff\x02\x00\x90" + frame + b"\xfe\x11")
    assert [type(noisy[0]), noisy[1], type(noisy[2])] == [Garbled, message, Garbled]


def test_pinned_requests():
    assert feig_codec.FIRST_PAGE == frames.FEIG_INVENTORY
    assert feig_codec.NEXT_PAGE == frames.FEIG_NEXT_PAGE
    assert feig_codec.ASK_VERSION == frames.FEIG_ASK_VERSION
    assert feig_codec.RESET_FIELD == frames.FEIG_RESET
    assert feig_codec.select_channel(1, 3) == frames.FEIG_MUX_1_CHANNEL_3
    assert (ssi.ACK, ssi.RESEND) == (frames.SSI_HOST_ACK, frames.SSI_RESEND)
    assert (ssi.ASK_REVISION, ssi.PACKETS_ON) == (frames.SSI_ASK_REVISION, frames.SSI_PACKETS_ON)
    checked = [metratec_codec.request(text, checked=True) for text in ("COF", "WAK", "BRK")]
    assert checked == [b"COF 4F5E\r", b"WAK 5E70\r", b"BRK 9977\r"]


@pytest.mark.parametrize(
    ("kind", "frame"), [(BeetekDecoder, b"<Card:4S>"), (BarcodeDecoder, b"A01\r"), (SsiDecoder, frames.SSI_D12)]
)
def test_equal_cards_in_a_row_all_count(kind, frame):
    assert decode(kind, frame * 3) == decode(kind, frame) * 3


@pytest.mark.parametrize("frame", [b"<Card:4X>", b"<Card:4", b"*0D01D6\r\n", b"*0D0\r\n"])
def test_a_damaged_card_message_is_an_unread_card(frame):
    assert decode(BeetekDecoder, frame + b"<Card:5H>") == [Drawn(None, damaged=True), Drawn("5H")]


@pytest.mark.parametrize("frame", [b"<Cxrd:4S>", b"ard:4S>", b"<Card:4S Card:5H>", b"<Alarm:E31 Jam>", b"<Card4S>"])
def test_what_may_or_may_not_be_a_card_is_garbled_and_not_quoted(frame):
    (message,) = decode(BeetekDecoder, frame)
    assert isinstance(message, Garbled)
    assert "4S" not in message.reason


def test_ssi_acknowledges_a_resend_and_drops_it():
    decoder = SsiDecoder()
    assert decoder.feed(frames.SSI_D12 + frames.SSI_D12_RESENT) == [Scanned("D12"), ssi.REPEATED]
    assert decoder.answers == frames.SSI_HOST_ACK * 2
    assert (decoder.feed(frames.SSI_SCANNER_ACK), decoder.answers) == ([ssi.ACKED], b"")


def test_ssi_asks_again_for_a_damaged_packet():
    decoder = SsiDecoder()
    assert decoder.feed(frames.SSI_D12[:-1] + b"\0") == [Garbled()]
    assert decoder.answers == frames.SSI_RESEND


def test_ssi_takes_no_part_of_a_long_barcode_for_a_card():
    first_part = H("08 F3 00 02 03 44 31 32 FE 59")
    assert [type(m) for m in decode(SsiDecoder, first_part + frames.SSI_D12 * 2)] == [Garbled, Garbled, Scanned]


@pytest.mark.parametrize(
    ("kind", "frame"),
    [
        (BeetekDecoder, b"*0D1AE6\r\n"),
        (SsiDecoder, frames.SSI_D12),
        (FeigDecoder, frames.FEIG_ONE_TAG),
        (MetratecDecoder, frames.metratec(frames.uid(7))),
    ],
)
def test_no_damaged_byte_makes_another_card_or_chip(kind, frame):
    harmless = [*decode(kind, frame), Drawn(None, damaged=True)]
    for at in range(len(frame)):
        for byte in range(256):
            for message in decode(kind, frame[:at] + bytes([byte]) + frame[at + 1 :]):
                assert message in harmless or isinstance(message, Garbled) or not message.checked


@pytest.mark.parametrize("kind", DECODERS)
@quick
@given(data=st.data())
def test_any_stream_decodes_the_same_however_it_is_cut(kind, data):
    real = st.sampled_from([frame for owner, frame, _ in PINNED if owner is kind])
    parts = real | real.map(lambda frame: frame[:5]) | st.binary(max_size=12) | st.just(b"<" + b"x" * 140)
    stream = b"".join(data.draw(st.lists(parts, max_size=8)))
    assert decode(kind, stream, step=data.draw(st.integers(1, 9))) == decode(kind, stream)


@pytest.mark.parametrize("kind", [BeetekDecoder, SsiDecoder, FeigDecoder, MetratecDecoder])
def test_noise_invents_nothing(kind):
    """Not from Hypothesis, which borrows the source's own constants: a piece of a real message is not noise."""
    messages = [message for size in range(300) for message in decode(kind, Random(size).randbytes(size))]
    assert messages
    assert all(isinstance(message, Garbled) or not message.checked for message in messages)


@pytest.mark.parametrize("kind", DECODERS)
def test_buffers_are_bounded(kind):
    decoder = kind()
    decoder.feed(b"<")
    tracemalloc.start()
    for _ in range(30):
        decoder.feed(b"x" * 1000)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < 10_000
