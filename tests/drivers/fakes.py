"""Small stand-ins for devices."""

import os
import select
import termios
import threading
import time
import tty
from collections import deque

from drivers.links.link import Link
from tests.drivers import frames

DEADLINE = 30


def wait_for(condition):
    deadline = time.monotonic() + DEADLINE
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)
    return result


class ScriptedLink(Link):
    """Each write releases the next reply."""

    when_absent = "Plug it in."

    def __init__(self, *replies):
        super().__init__("the script")
        self.replies = deque(replies)
        self.sent = []
        self.waiting = b""

    def _open(self):
        pass

    _close = _open

    def _read(self, timeout):
        data, self.waiting = self.waiting, b""
        if not data:
            time.sleep(min(timeout, 0.005))
        return data

    def _write(self, data):
        self.sent.append(data)
        self.waiting += self.replies.popleft() if self.replies else b""


class Pty:
    """A serial adapter behind a symlink. `answer` turns what the host wrote into the reply."""

    def __init__(self, path, answer=lambda request: b""):
        self.path = path
        self.answer = answer
        self.plugged = False
        self.plug()

    def plug(self):
        self._master, self._slave = os.openpty()
        tty.setraw(self._slave)
        self.path.symlink_to(os.ttyname(self._slave))
        self.plugged = True
        self._thread = threading.Thread(target=self._serve)
        self._thread.start()

    def unplug(self):
        if self.plugged:
            self.plugged = False
            self._thread.join()
            self.path.unlink()
            os.close(self._master)
            os.close(self._slave)

    def send(self, data):
        os.write(self._master, data)

    def _serve(self):
        while self.plugged:
            if select.select([self._master], [], [], 0.02)[0]:
                self._forget_speed()
                self.send(self.answer(os.read(self._master, 4096)))

    def _forget_speed(self):
        """A pty drops parity, and then refuses a second opener who would change nothing else."""
        settings = termios.tcgetattr(self._slave)
        settings[tty.ISPEED] = settings[tty.OSPEED] = termios.B50
        termios.tcsetattr(self._slave, termios.TCSANOW, settings)


class FakeFeig:
    """One multiplexer. `channels` holds each one's UIDs, or the raw reply to give."""

    def __init__(self):
        self.channels = {}
        self.silent = False
        self._channel = 1

    def __call__(self, request):
        if self.silent:
            return b""
        if request[4] == 0xBF:
            self._channel = request[-4]
            return frames.FEIG_SWITCHED
        if request[4] != 0xB0:
            return frames.FEIG_VERSION if request[4] == 0x65 else frames.FEIG_RESET_DONE
        there = self.channels.get(self._channel) or frames.FEIG_NO_TAG
        return there if isinstance(there, bytes) else frames.feig_tags(there)
