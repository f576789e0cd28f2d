"""A FEIG reader's bulk endpoints behind usbfs, for real libusb. It runs as a process under `umockdev-wrapper`.

Its first line of output is the testbed's folder. After that each line in or out is a transfer in hex,
except that `plug` and `unplug` come in and are answered with `done`.
"""

import errno
import os
import struct
import sys
import threading
from collections import deque
from dataclasses import dataclass

from hil.wires.umockdev import Memory, Testbed

DESCRIPTORS = (
    "1201000200000040b10a0200000100000001"  # device 0AB1:0002
    "090220000101008032"  # its one configuration
    "0904000002ff000000"  # interface 0
    "07050202400000"  # bulk OUT 02
    "07058102400000"  # bulk IN 81
)
PATH = "/devices/usb1/1-1"
RECORD = """P: {path}
N: {node}
E: SUBSYSTEM=usb
E: DEVTYPE=usb_device
E: DEVNAME=/dev/{node}
E: BUSNUM=001
E: DEVNUM={number:03}
A: busnum=1
A: devnum={number}
A: speed=12
A: bConfigurationValue=1
A: idVendor=0ab1
A: idProduct=0002
H: descriptors={descriptors}
"""

SET_INTERFACE, SET_CONFIGURATION, GET_DRIVER, SUBMIT, DISCARD, REAP = 4, 5, 8, 10, 11, 13
CLAIM, RELEASE, CLEAR_HALT, CAPABILITIES = 15, 16, 21, 26
URB_SIZE, ENDPOINT, STATUS, BUFFER, LENGTH, ACTUAL_LENGTH = 56, 1, 4, 16, 24, 28  # the 64-bit layout
NO_PACKET_SIZE_LIMIT = 0x04
IDLE_WAIT = 0.01  # libusb polls for a finished transfer without pause, because the mock node is always ready


@dataclass
class Transfer:
    address: bytes  # of the URB in the client
    urb: Memory
    buffer: Memory
    size: int


class Endpoints:
    """The device from when it is plugged in until it is pulled out."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._present = True
        self._unread: deque[bytes] = deque()
        self._reading: deque[Transfer] = deque()
        self._finished: deque[Transfer] = deque()

    def send(self, data: bytes) -> None:
        with self._changed:
            self._unread.append(data)
            self._deliver()

    def pull_out(self) -> None:
        with self._changed:
            self._present = False
            while self._reading:
                self._finish(self._reading.popleft(), -errno.ESHUTDOWN, 0)

    def ioctl(self, request: int, argument: Memory) -> int:
        number = request & 0xFF
        with self._changed:
            if number == REAP:
                return self._reap(argument)
            if not self._present:
                return errno.ENODEV
            handlers = {SUBMIT: self._submit, DISCARD: self._discard, CAPABILITIES: _capabilities}
            if number in handlers:
                return handlers[number](argument)
        if number in (SET_INTERFACE, SET_CONFIGURATION, CLAIM, RELEASE, CLEAR_HALT):
            return 0
        return errno.ENODATA if number == GET_DRIVER else errno.ENOTTY

    def _submit(self, argument: Memory) -> int:
        address = argument.read(0, 8)  # following the pointer overwrites it
        urb = argument.follow(0, URB_SIZE)
        (size,) = struct.unpack("i", urb.read(LENGTH, 4))
        transfer = Transfer(address, urb, urb.follow(BUFFER, size), size)
        if urb.read(ENDPOINT, 1)[0] & 0x80:
            self._reading.append(transfer)
            self._deliver()
        else:
            say(transfer.buffer.read(0, size).hex())
            self._finish(transfer, 0, size)
        return 0

    def _deliver(self) -> None:
        while self._reading and self._unread:
            transfer, data = self._reading.popleft(), self._unread.popleft()
            if rest := data[transfer.size :]:
                self._unread.appendleft(rest)
            transfer.buffer.write(0, data[: transfer.size])
            self._finish(transfer, 0, len(data) - len(rest))

    def _discard(self, argument: Memory) -> int:
        for transfer in self._reading:
            if transfer.address == argument.read(0, 8):
                self._reading.remove(transfer)
                self._finish(transfer, -errno.ENOENT, 0)
                return 0
        return errno.EINVAL

    def _finish(self, transfer: Transfer, status: int, length: int) -> None:
        transfer.urb.write(STATUS, struct.pack("i", status))
        transfer.urb.write(ACTUAL_LENGTH, struct.pack("i", length))
        self._finished.append(transfer)
        self._changed.notify()

    def _reap(self, argument: Memory) -> int:
        if self._reading and not self._finished:
            self._changed.wait(IDLE_WAIT)
        if not self._finished:
            return errno.EAGAIN if self._present else errno.ENODEV
        transfer = self._finished.popleft()
        result = argument.follow(0, 8)
        result.point(0, transfer.urb)
        for memory in (result, transfer.urb, transfer.buffer):
            memory.release()
        return 0


def _capabilities(argument: Memory) -> int:
    flags = argument.follow(0, 4)
    flags.write(0, struct.pack("I", NO_PACKET_SIZE_LIMIT))
    flags.release()
    return 0


def say(line: str) -> None:
    os.write(sys.stdout.fileno(), f"{line}\n".encode())


class Socket:
    """The place where the device is plugged in. Like the kernel, it gives a new number each time."""

    def __init__(self, testbed: Testbed) -> None:
        self._testbed = testbed
        self._number = 1
        self.device: Endpoints | None = None

    def plug(self) -> None:
        if not self.device:
            self.device = Endpoints()
            self._number += 1
            node = f"bus/usb/001/{self._number:03}"
            record = RECORD.format(path=PATH, node=node, number=self._number, descriptors=DESCRIPTORS.upper())
            self._testbed.add(record, f"/dev/{node}", self.device.ioctl)

    def unplug(self) -> None:
        if self.device:
            self.device.pull_out()
            self.device = None
            self._testbed.remove(f"/sys{PATH}")


def main() -> None:
    testbed = Testbed()
    socket = Socket(testbed)
    requests = {"plug\n": socket.plug, "unplug\n": socket.unplug}
    say(testbed.root)
    for line in sys.stdin:
        if line in requests:
            requests[line]()
            say("done")
        elif socket.device:
            socket.device.send(bytes.fromhex(line))
    testbed.close()


if __name__ == "__main__":
    main()
