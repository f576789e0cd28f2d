import pytest

from hil.emulators.shoes import SHOES, SsiScanner
from tests.rig.host import Host, running

PACKETS_ON = "07 C6 04 08 FF EE 01 FD 39"
HOST_ACK, HOST_NAK = "04 D0 04 00 FF 28", "05 D1 04 00 01 FF 25"
SCAN = bytes.fromhex("08 F3 00 00 03 44 31 32 FE 5B")
RESENT = bytes.fromhex("08 F3 00 01 03 44 31 32 FE 5A")


@pytest.mark.parametrize(
    ("shoe", "card", "sent"),
    [
        ("beetek", "4S", b"[Manual Burn Cards]<Card:4S>\r\n"),
        ("beetek", None, b"[Manual Burn Cards]<Alarm:E3 Card Not Read>\r\n"),
        ("beetek-checksummed", "AH", b"*0D01D5\r\n"),
        ("beetek-checksummed", "TD", b"*0D1AE6\r\n"),
        ("beetek-checksummed", "AC", b"*0D21D7\r\n"),
        ("beetek-checksummed", "KS", b"*0D3DEB\r\n"),
        ("barcode", "AS", b"A01\r\n"),
        ("barcode", "QD", b"D12\r\n"),
        ("barcode", None, b"NR\r\n"),
        ("ssi", "QD", b"D12"),
    ],
)
def test_a_card_on_the_wire(shoe, card, sent):
    host = Host()
    SHOES[shoe](host).draw(card)
    assert host.heard.get_nowait() == sent


async def turn_packets_on(host):
    assert (await host.ask(PACKETS_ON))[1] == 0xD1
    assert await host.ask(PACKETS_ON) == bytes.fromhex("04 D0 00 80 FE AC")


async def test_ssi_resends_on_a_nak_and_holds_the_next_scan_until_an_ack():
    scanner = SsiScanner(Host())
    async with running(scanner) as host:
        await turn_packets_on(host)
        scanner.draw("QD")
        scanner.draw("QD")
        assert [await host.listen(), await host.ask(HOST_NAK), await host.ask(HOST_ACK)] == [SCAN, RESENT, SCAN]


async def test_ssi_resends_twice_and_gives_up():
    scanner = SsiScanner(Host())
    scanner.ack_timeout = 0.01
    async with running(scanner) as host:
        await turn_packets_on(host)
        scanner.draw("QD")
        scanner.draw("QD")
        assert [await host.listen() for _ in range(4)] == [SCAN, RESENT, RESENT, SCAN]
