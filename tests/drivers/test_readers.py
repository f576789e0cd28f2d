import pytest

from drivers.faults import AntennaError, DamagedReplyError, DeviceError
from drivers.readers.feig import FeigReader
from drivers.readers.metratec import MetratecReader
from drivers.readers.reader import Inventory
from tests.drivers import frames
from tests.drivers.fakes import DEADLINE, ScriptedLink
from tests.drivers.frames import FEIG_RESET_DONE, FEIG_SWITCHED, feig_reply, feig_tags, metratec, uid

A, B = uid(1), uid(2)
GREETING = [b"NCM\r", b"OK!\r\n", b"QUASAR_MX      01000218\r\n", b"OK!\r\n", metratec("OK!")]


def feig(*replies):
    reader = FeigReader(ScriptedLink(frames.FEIG_VERSION, *replies))
    assert reader.connect() == "FEIG reader type 83, firmware 3.3"
    reader.link.sent.clear()
    return reader


def quasar(*replies):
    reader = MetratecReader(ScriptedLink(*GREETING, *replies))
    assert reader.connect() == "Metratec QUASAR_MX, firmware 2.18"
    assert reader.link.sent == [b"BRK\r", b"EOF\r", b"REV\r", b"SRI SS 100\r", b"CON\r"]
    reader.link.sent.clear()
    return reader


def found(*uids, partial=False):
    return Inventory(frozenset(uids), partial)


def test_feig_wakes_quiet_tags_before_each_inventory_and_never_between_pages():
    reader = feig(FEIG_SWITCHED, *[FEIG_RESET_DONE, feig_tags([A], 0x94), feig_tags([B])] * 2)
    assert [reader.inventory((3,), DEADLINE) for _ in range(2)] == [found(A, B)] * 2
    visit = [frames.FEIG_RESET, frames.FEIG_INVENTORY, frames.FEIG_NEXT_PAGE]
    assert reader.link.sent == [frames.FEIG_MUX_1_CHANNEL_3, *visit, *visit]


def test_feig_switches_each_level_of_a_cascade():
    reader = feig(*[FEIG_SWITCHED] * 3, FEIG_RESET_DONE, frames.FEIG_NO_TAG)
    assert reader.inventory((2, 8, 5), DEADLINE) == found()
    assert [tuple(request[-5:-3]) for request in reader.link.sent[:3]] == [(1, 2), (2, 8), (3, 5)]


@pytest.mark.parametrize(
    ("replies", "expected"),
    [
        ([frames.FEIG_STATUS_83], found(partial=True)),
        ([feig_tags([A], 0x93)], found(A, partial=True)),
        ([feig_reply(0xB0, 0x02)], found(partial=True)),
        ([feig_tags([A], 0x94), frames.FEIG_NO_TAG], found(A, partial=True)),
        ([feig_reply(0xB0, 0, b"\x02\x03\x00" + bytes.fromhex(A))], found(partial=True)),
        ([b"\xff\x00" + feig_tags([A])], found(A)),
    ],
)
def test_feig_inventories(replies, expected):
    assert feig(FEIG_RESET_DONE, *replies).inventory((), DEADLINE) == expected


@pytest.mark.parametrize(
    ("replies", "kind", "words"),
    [
        ([feig_reply(0xBF, 0x01)], AntennaError, "multiplexer at level 1"),
        ([feig_reply(0xBF, 0, b"\x00\x11\0\0")], AntennaError, "channel 3"),
        ([FEIG_SWITCHED, FEIG_RESET_DONE, feig_reply(0xB0, 0x84)], AntennaError, "detuned"),
        ([FEIG_SWITCHED, FEIG_RESET_DONE, feig_reply(0xB0, 0x82)], DeviceError, "scan mode"),
        ([FEIG_SWITCHED, feig_reply(0x69, 0x80)], DeviceError, "status 80"),
        ([FEIG_SWITCHED, FEIG_RESET_DONE, feig_tags([A])[:-1] + b"?"], DamagedReplyError, "damaged"),
        ([FEIG_SWITCHED, FEIG_RESET_DONE], DeviceError, "nothing answers"),
        ([feig_tags([A])], DamagedReplyError, "late"),
    ],
)
def test_a_failed_feig_read_is_never_an_empty_spot(replies, kind, words):
    with pytest.raises(kind, match=words):
        feig(*replies).inventory((3,), 0.1)


def test_a_late_feig_reply_does_not_pass_for_the_next_spot():
    late = feig_tags([A]) + frames.FEIG_VERSION
    reader = feig(FEIG_RESET_DONE, b"", late, FEIG_SWITCHED, FEIG_RESET_DONE, feig_tags([B]))
    with pytest.raises(DeviceError):
        reader.inventory((), 0.05)
    reader.connect()
    assert reader.inventory((2,), DEADLINE) == found(B)


TWELVE = [uid(number) for number in range(12)]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["IVF 00"], found()),
        ([A, "HBT", B, "ARP 03", "IVF 02"], found(A, B)),
        ([*TWELVE, "IVF 12"], found(*TWELVE)),
        ([*TWELVE, "IVF 0C"], found(*TWELVE)),
        ([A, "IVF 02"], found(A, partial=True)),
        ([A, "CLD", "IVF 01"], found(A, partial=True)),
    ],
)
def test_metratec_inventories(lines, expected):
    reader = quasar(metratec("OK!"), metratec(*lines))
    assert reader.inventory((3,), DEADLINE) == expected
    assert reader.link.sent == [metratec("SAP 3")[:-1], metratec("INV")[:-1]]


@pytest.mark.parametrize(
    ("reply", "kind", "words"),
    [
        (metratec("ARH"), AntennaError, "detuned"),
        (metratec("NRF"), DeviceError, "NRF"),
        (b"SRT\r", DeviceError, "restarted"),
        (metratec(A, "IVF 01").replace(b"0150", b"0151"), DamagedReplyError, "damaged"),
        (metratec(A, "IVF 01").replace(b"0150", b"0\xb1\xb50"), DamagedReplyError, "damaged"),
        (metratec(A), DeviceError, "nothing answers"),
    ],
)
def test_a_failed_metratec_read_is_never_an_empty_spot(reply, kind, words):
    with pytest.raises(kind, match=words):
        quasar(reply).inventory((), 0.1)


def test_metratec_finds_the_form_of_sap_that_the_firmware_takes():
    reader = quasar(metratec("UPA"), metratec("OK!"), metratec("IVF 00"))
    reader.inventory((3,), DEADLINE)
    assert reader.link.sent[1].startswith(b"SAP MAN 3 ")


def test_metratec_greets_a_reader_that_was_left_with_checksums_on():
    replies = [metratec(text) for text in ("CCE", "BRA", "OK!", "QUASAR_LR      01000218", "OK!", "OK!")]
    reader = MetratecReader(ScriptedLink(*replies))
    assert "QUASAR_LR" in reader.connect()
    assert reader.link.sent[:2] == [b"BRK\r", b"BRK 9977\r"]


def test_a_metratec_revision_with_a_spoilt_checksum_is_a_device_fault():
    with pytest.raises(DeviceError):
        MetratecReader(ScriptedLink(*GREETING[:2], b"QUASAR_MX      01000218 ABCD\r")).connect()


def test_metratec_wakes_a_reader_that_does_not_answer():
    reader = MetratecReader(ScriptedLink(b"", b"GMO\r", *GREETING))
    with pytest.raises(DeviceError):
        reader.connect()
    assert "QUASAR_MX" in reader.connect()
    assert reader.link.sent[1] == b"WAK\r"


def test_the_count_after_a_metratec_refusal_is_not_taken_for_an_empty_spot():
    reader = quasar(metratec("ARH", "IVF 00"), metratec("OK!"), metratec(A, "IVF 01"))
    with pytest.raises(AntennaError):
        reader.inventory((), DEADLINE)
    assert reader.inventory((), DEADLINE) == found(A)
