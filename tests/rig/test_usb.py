import asyncio
import os
import shutil
import sys
from asyncio.subprocess import PIPE
from contextlib import suppress

import pytest

from hil.emulators.chip_reader import Felt
from hil.emulators.feig import FeigReader
from hil.wires.usb import INSTALL_UMOCKDEV, UsbCable
from tests.rig.host import running

HOST = """
import sys, time, usb.core

def find():
    while not (device := usb.core.find(idVendor=0x0AB1, idProduct=0x0002)):
        time.sleep(0.05)
    return device

def version(device):
    time.sleep(0.01)
    device.write(0x02, bytes.fromhex("02 00 07 FF 65 6E 61"))
    return bytes(device.read(0x81, 512, timeout=20000))[4:11].hex()

device = find()
try:
    device.read(0x81, 512, timeout=50)
except usb.core.USBTimeoutError:
    print("quiet", version(device), flush=True)
input()
try:
    version(device)
except usb.core.USBError as error:
    print("errno", error.errno, flush=True)
usb.util.dispose_resources(device)
input()
while (again := find()).address == device.address:
    time.sleep(0.05)
print("back", version(again), flush=True)
"""


@pytest.mark.skipif(not shutil.which("umockdev-wrapper"), reason=INSTALL_UMOCKDEV)
async def test_real_libusb_times_out_talks_loses_the_reader_and_finds_it_again():
    cable = UsbCable()
    await cable.open()
    environment = os.environ | cable.environment
    host = await asyncio.create_subprocess_exec(sys.executable, "-c", HOST, stdin=PIPE, stdout=PIPE, env=environment)
    try:
        async with running(FeigReader(cable, Felt(), {})):
            said = [await host.stdout.readline()]
            for move in (cable.unplug, cable.plug):
                await move()
                host.stdin.write(b"\n")
                said.append(await host.stdout.readline())
    finally:
        with suppress(ProcessLookupError):
            host.kill()
        await host.wait()
        await cable.close()
    assert said == [b"quiet 6500030300444d\n", b"errno 19\n", b"back 6500030300444d\n"]
