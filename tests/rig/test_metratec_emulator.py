from metratec_rfid import QuasarMX

from hil.emulators import chip_reader
from hil.emulators.chip_reader import Felt
from hil.emulators.metratec import MetratecReader, with_checksum
from hil.wires.tcp import HOST, TcpCable
from tests.rig.host import Host, running

UIDS = tuple(f"E0040150{number:08X}" for number in range(12))


def reader(cable):
    felt = Felt({"1.bet": UIDS[:1], "2.bet": UIDS[1:]}, detuned={"4.bet"})
    return MetratecReader(cable, felt, {(antenna,): f"{antenna + 1}.bet" for antenna in range(4)})


async def test_the_makers_own_client_reads_each_antenna():
    cable = TcpCable()
    await cable.open()
    async with running(reader(cable)):
        client = QuasarMX("emulated", hostname=HOST, port=cable.port)
        await client.connect()
        stacks = []
        for antenna in range(3):
            await client.set_antenna(antenna)
            stacks.append(tuple(tag.get_id() for tag in await client.get_inventory()))
        await client.disconnect()
    await cable.close()
    assert stacks == [UIDS[:1], UIDS[1:], ()]


def test_checksums_match_the_makers_examples():
    assert [with_checksum(word) for word in ("COF", "WAK", "BRK")] == ["COF 4F5E", "WAK 5E70", "BRK 9977"]


async def test_with_checksums_on_a_bare_command_is_refused():
    async with running(reader(Host())) as host:
        await host.ask(b"CON\r")
        assert await host.ask(b"BRK\r") == f"{with_checksum('CCE')}\r".encode()
        assert await host.ask(b"BRK 9977\r") == f"{with_checksum('NCM')}\r".encode()
        assert await host.ask(b"COF 4F5E\r") == b"OK!\r"


async def test_errors_and_a_restart_that_forgets_the_setup(monkeypatch):
    monkeypatch.setattr(chip_reader, "SECONDS_TO_BOOT", 0)
    emulator = reader(Host())
    async with running(emulator) as host:
        requests = (b"EOF", b"SRI SS 100", b"SAP 16", b"SAP X", b"SAP 3", b"INV", b"HWR")
        answers = [await host.ask(request + b"\r") for request in requests]
        assert answers == [word + b"\r\n" for word in (b"OK!", b"OK!", b"NOR", b"UPA", b"OK!", b"ARH", b"UCO")]
        await emulator.restart()
        assert await host.listen() == b"SRT\r"
        assert await host.ask(b"INV\r") == b"NRF\r"
