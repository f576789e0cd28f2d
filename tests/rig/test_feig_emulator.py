from hil.emulators.checksum import host_crc
from hil.emulators.chip_reader import Felt
from hil.emulators.feig import FeigReader, frame
from tests.rig.host import Host, running

INVENTORY = "02 00 09 FF B0 01 00 18 43"
NEXT_PAGE = "02 00 09 FF B0 01 80 10 C7"
RF_RESET = "02 00 07 FF 69 02 AB"
VERSION = "02 00 07 FF 65 6E 61"
UID = "E01680FF08005024"
SPOTS = {(1, 1): "1.bet", (1, 2): "2.bet", (3, 1): "1.insurance", (3, 2): "2.insurance"}


def reader(**felt):
    return FeigReader(Host(), Felt(**felt), SPOTS)


def sealed(text):
    return bytes.fromhex(text) + host_crc(bytes.fromhex(text)).to_bytes(2, "little")


def switch(level, channel):
    return sealed(f"02 00 12 FF BF 01 00 20 02 1F 02 DD FE {level:02} {channel:02} 00")


def status_and_uids(reply):
    return reply[5], [reply[at + 2 : at + 10].hex().upper() for at in range(7, len(reply) - 2, 10)]


def test_replies_are_framed_as_published():
    tag, version = bytes.fromhex("01 03 D1 E0 04 02 00 00 01 AA 76"), bytes.fromhex("03 03 00 44 53 0D 30")
    assert frame(0xB0, 0, tag, True) == bytes.fromhex("02 00 13 00 B0 00 01 03 D1 E0 04 02 00 00 01 AA 76 B1 94")
    assert frame(0x65, 0, version, True) == bytes.fromhex("02 00 0F 00 65 00 03 03 00 44 53 0D 30 74 69")


async def test_a_tag_is_quiet_once_read_until_the_field_is_reset():
    one_tag = bytes.fromhex("11 00 B0 00 01 03 00 E0 16 80 FF 08 00 50 24 80 75")
    standard_inventory = sealed("07 FF B0 01 00")
    async with running(reader(chips={"1.bet": (UID,)})) as host:
        assert await host.ask(standard_inventory) == one_tag
        assert await host.ask(standard_inventory) == bytes.fromhex("06 00 B0 01 5C 63")
        assert await host.ask(RF_RESET) == bytes.fromhex("02 00 08 00 69 00 B3 57")
        assert await host.ask(standard_inventory) == one_tag


async def test_a_tall_stack_comes_in_pages_and_a_reset_loses_the_rest():
    uids = [f"E0040150{number:08X}" for number in range(20)]
    async with running(reader(chips={"1.bet": tuple(uids)})) as host:
        assert status_and_uids(await host.ask(INVENTORY)) == (0x94, uids[:16])
        assert status_and_uids(await host.ask(NEXT_PAGE)) == (0x00, uids[16:])
        for request in (RF_RESET, INVENTORY, RF_RESET):
            await host.ask(request)
        assert status_and_uids(await host.ask(NEXT_PAGE)) == (0x01, [])


async def test_each_multiplexer_of_a_cascade_keeps_its_own_channel_and_switching_wakes_tags():
    async with running(reader(chips={"2.bet": (UID,), "2.insurance": ("E004015000000002",)})) as host:
        await host.ask(switch(2, 2))
        assert status_and_uids(await host.ask(INVENTORY)) == (0, [UID])
        switched = await host.ask("02 00 12 FF BF 01 00 20 02 1F 02 DD FE 01 03 00 22 2F")
        assert switched[4:8] == b"\xbf\0\0\0"
        assert status_and_uids(await host.ask(INVENTORY)) == (1, [])
        await host.ask(switch(1, 1))
        assert status_and_uids(await host.ask(INVENTORY)) == (0, [UID])
        assert (await host.ask(switch(3, 1)))[5] == 0x01


async def test_a_damaged_request_gets_silence_and_a_split_one_an_answer():
    async with running(reader()) as host:
        host.tell("02 00 09 FF B0 01 00 18 44")
        for byte in VERSION.split():
            host.tell(byte)
        assert (await host.listen())[4:11] == bytes.fromhex("65 00 03 03 00 44 4D")


async def test_a_detuned_antenna_and_scan_mode_have_their_statuses():
    emulator = reader(detuned={"1.bet"})
    async with running(emulator) as host:
        assert (await host.ask(INVENTORY))[5] == 0x84
        emulator.scan_mode = True
        assert (await host.ask(INVENTORY))[5] == 0x82


async def test_noise_waits_for_an_inventory_and_breaks_its_check_once():
    async with running(reader()) as host:
        host.noisy = True
        replies = [await host.ask(request) for request in (RF_RESET, INVENTORY, INVENTORY)]
    assert [reply == sealed(reply[:-2].hex()) for reply in replies] == [True, False, True]
