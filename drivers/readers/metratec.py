"""A Metratec QuasarMX or QuasarLR. Checksums are turned on, since a damaged UID would be a chip that is not there."""

import re
import time

from drivers.faults import AntennaError, DamagedReplyError, DeviceError
from drivers.links.link import Link
from drivers.readers.metratec_codec import Line, MetratecDecoder, request
from drivers.readers.reader import COMMAND_TIMEOUT, Antenna, Inventory, Listener, detuned

BAUD = 115200
ANTENNAS = 16

_UID = re.compile(r"[0-9A-F]{16}")
_COUNT = re.compile(r"IVF ([0-9A-F]{1,3})")
_UNFINISHED = ("CER", "RXE", "TOE", "FLE", "RDL", "TCE", "CLD")
_ERRORS = ("ARH", "UCO", "UPA", "NOR", "NOS", "NRF", "CCE", "BOD", "BOF")
_REFUSAL = "|".join(_ERRORS)
_REVISION = r"[A-Z].*\d{8}$"


class MetratecReader:
    def __init__(self, link: Link) -> None:
        self.link = link
        self._listener = Listener[Line](link, MetratecDecoder())
        self._checked = False
        self._select = "SAP"
        self._maybe_asleep = False
        self._refused = False

    def connect(self) -> str:
        self.link.open()
        self._listener.drain()
        if self._maybe_asleep:
            self._maybe_asleep = False
            self._greet("WAK", "GMO|DNS")
        self._maybe_asleep = True  # unless it answers
        self._greet("BRK", "BRA|NCM")
        self._maybe_asleep = False
        self._greet("EOF", "OK!")
        revision = self._greet("REV", _REVISION)
        self._greet("SRI SS 100", "OK!|ARH")  # a broken antenna is reported when it is read
        self._greet("CON", "OK!")
        self._checked = True
        return f"Metratec {revision[:-8].strip()}, firmware {int(revision[-4:-2])}.{revision[-2:]}"

    def inventory(self, antenna: Antenna, timeout: float) -> Inventory:
        if antenna:
            self._switch(antenna[0])
        elif self._refused:  # a count may follow the refusal, and would pass for this inventory's
            self._command("EOF")
        self._refused = False
        self._send("INV")
        deadline = time.monotonic() + timeout
        uids, partial, passed_over = set(), False, self._listener.passed_over
        while not (count := _COUNT.fullmatch(text := self._checked_line(deadline))):
            if text.startswith(_ERRORS):
                self._refused = True
                raise _refusal(text)
            if _UID.fullmatch(text):
                uids.add(text)
            partial |= text.startswith(_UNFINISHED)
        # Whether the count is decimal or hexadecimal is not known.
        agrees = count[1].lstrip("0") in (str(len(uids)).lstrip("0"), f"{len(uids):X}".lstrip("0"))
        if not agrees and self._listener.passed_over > passed_over:
            raise DamagedReplyError  # the line lost a chip, and not the antenna
        return Inventory(frozenset(uids), partial or not agrees)

    def _switch(self, port: int) -> None:
        answer = self._command(f"{self._select} {port}")
        if answer.startswith(("UPA", "UCO")):  # firmwares differ
            self._select = "SAP MAN" if self._select == "SAP" else "SAP"
            answer = self._command(f"{self._select} {port}")
        if answer.startswith(("NOR", "NOS")):
            raise AntennaError(f"the reader has no antenna {port}", "Check its multiplexer, and the config.")
        if answer != "OK!":
            raise _refusal(answer)

    def _command(self, text: str) -> str:
        self._send(text)
        deadline = time.monotonic() + COMMAND_TIMEOUT
        while not re.match(f"OK!|{_REFUSAL}", answer := self._checked_line(deadline)):
            pass  # the tail of an inventory that was refused
        return answer

    def _greet(self, text: str, expected: str) -> str:
        """Gives a command to a reader whose checksums may be on or off, passing over late replies."""
        for checked in (self._checked, not self._checked):
            self._checked = checked
            self._send(text)
            deadline = time.monotonic() + COMMAND_TIMEOUT
            while not re.match(f"{expected}|CCE|UPA|UCO", answer := self._line(deadline).text):
                pass
            if re.match(expected, answer):
                return answer
        raise _refusal(answer)

    def _send(self, text: str) -> None:
        self.link.write(request(text, checked=self._checked))

    def _line(self, deadline: float) -> Line:
        if time.monotonic() > deadline:
            raise DamagedReplyError("the reader talks without answering")
        return self._listener.next(deadline)

    def _checked_line(self, deadline: float) -> str:
        line = self._line(deadline)
        if line.text == "SRT":
            self._checked = False
            raise DeviceError("the reader restarted", "If it happens again, check its power supply.")
        if not line.checked and line.text != "HBT":
            raise DamagedReplyError
        return line.text


def _refusal(answer: str) -> DeviceError:
    code = answer[:3]
    if code == "ARH":
        return detuned()
    if code == "CCE":
        return DamagedReplyError("a request reached the reader damaged")
    return DeviceError(f"the reader reports error {code}", "Check its power supply, then switch it off and on.")
