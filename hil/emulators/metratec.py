"""A Metratec QuasarMX, which speaks lines of ASCII."""

import asyncio

from hil.emulators.checksum import host_crc
from hil.emulators.chip_reader import ChipReader, visit_seconds

REVISION = "QUASAR_MX      01000218"
ANTENNAS = 16
LONGEST_LINE = 256
OK = "OK!"


def with_checksum(text: str) -> str:
    return f"{text} {host_crc(f'{text} '.encode()):04X}"


class MetratecReader(ChipReader):
    def _power_on(self) -> None:
        self._checksums = False
        self._end_of_frame = False
        self._field_on = False
        self._antenna = 0

    async def restart(self) -> None:
        await super().restart()
        self.cable.send_clean(self._frame(["SRT"]))

    async def run(self) -> None:
        pending = b""
        while True:
            *lines, pending = (pending + await self.cable.receive()).split(b"\r")
            pending = pending[-LONGEST_LINE:]
            for line in lines:
                words = self._checked_words(line.decode("ascii", "replace").lstrip("\n"))
                answer = ["CCE"] if words is None else await self._obey(words)
                await self.cable.reply(self._frame(answer), inventory=answer[-1].startswith("IVF"))

    def _checked_words(self, line: str) -> list[str] | None:
        text = line.rpartition(" ")[0]
        if line == with_checksum(text) and (self._checksums or text in ("CON", "COF")):
            return text.split()
        return None if self._checksums else line.split()

    def _frame(self, lines: list[str]) -> bytes:
        text = "".join(f"{with_checksum(line) if self._checksums else line}\r" for line in lines)
        return (f"{text}\n" if self._end_of_frame else text).encode()

    async def _obey(self, words: list[str]) -> list[str]:
        match words:
            case ["INV"]:
                return await self._inventory()
            case ["BRK"]:
                return ["NCM"]
            case ["WAK"]:
                return ["DNS"]
            case ["REV"]:
                return [REVISION]
        return [self._set(words)]

    def _set(self, words: list[str]) -> str:
        match words:
            case ["EOF"]:
                self._end_of_frame = True
            case ["CON" | "COF" as switch]:
                self._checksums = switch == "CON"
            case ["SRI", "SS", "100"]:
                self._field_on = True
            case ["SAP", antenna] | ["SAP", "MAN", antenna] if antenna.isdecimal():
                if int(antenna) >= ANTENNAS:
                    return "NOR"
                self._antenna = int(antenna)
            case [known, *_] if known in ("INV", "SRI", "SAP"):
                return "UPA"
            case _:
                return "UCO"
        return OK

    async def _inventory(self) -> list[str]:
        if not self._field_on:
            return ["NRF"]
        route = (self._antenna,)
        chips = self._chips_at(route)
        await asyncio.sleep(visit_seconds(len(chips)))
        return ["ARH"] if self._is_detuned(route) else [*chips, f"IVF {len(chips):02}"]
