"""Takes one chip reader round its antennas."""

from collections import Counter
from collections.abc import Callable, Mapping
from threading import Event

from controller.registers.chips import Chip
from controller.table.config import ReaderSection, Strategy
from controller.table.polling import Schedule
from drivers.faults import AntennaError, DamagedReplyError, DeviceError, Health, Outlet
from drivers.observations import Read
from drivers.readers.reader import ChipReader, Inventory

SHORTEST_VISIT = 0.02  # a reader that refuses at once must not make us spin
MOST_FAILURES = 3  # of one spot in a row, before its antenna counts as lost
MOST_DAMAGED = 5  # replies in a row, before the whole reader does
WARNING_LASTS = 2.0
PATIENCE, PATIENCE_PER_CHIP = 1.25, 0.0125  # time for about 95 chips more than the spot last held
HUGE_STACK = 200


class ReaderWorker:
    def __init__(
        self,
        reader: ChipReader,
        section: ReaderSection,
        outlet: Outlet,
        *,
        look_up: Callable[[str], Chip | None],
        strategy: Strategy = "turns",
        weights: Callable[[], Mapping[str, float]] = dict,
    ) -> None:
        self.health = Health(outlet, section.name, tuple(section.spots))
        self.model = ""
        self._antennas = {spot: Health(outlet, f"antenna {spot}", (spot,), assume_ok=True) for spot in section.spots}
        self._reader, self._ways, self._outlet = reader, section.spots, outlet
        self._look_up, self._weights = look_up, weights
        self._schedule = Schedule(section.spots, strategy)
        self._unfinished = Counter[str]()
        self._expected = dict.fromkeys(section.spots, HUGE_STACK)  # a whole rack may lie there already
        self._damaged = 0
        self._warn_until = 0.0

    def serve(self, stop: Event) -> None:
        connected = False
        while not stop.is_set():
            start = self._outlet.clock()
            try:
                if not connected:
                    self.model = self._reader.connect()
                self._visit(self._schedule.next(start, self._wanted()))
                connected, self._damaged = True, 0
            except DamagedReplyError as error:
                connected = False
                self._note_damage(error)
            if (spare := start + SHORTEST_VISIT - self._outlet.clock()) > 0:
                stop.wait(spare)

    def close(self) -> None:
        self._reader.link.close()

    def _wanted(self) -> Mapping[str, float]:
        """A broken antenna gets an ordinary share: enough to see it mended, whatever the game wants of it."""
        return {**self._weights(), **{spot: 1.0 for spot, health in self._antennas.items() if health.failing}}

    def _visit(self, spot: str) -> None:
        start = self._outlet.clock()
        try:
            found = self._inventory(spot)
        except AntennaError as error:
            self._antennas[spot].fail(error)
            self._answered()
            return
        except DamagedReplyError:
            self._note_unfinished(spot)
            raise
        self._answered()
        if found.partial and not found.uids:
            self._note_unfinished(spot)
        else:
            self._report(spot, start, found)

    def _inventory(self, spot: str) -> Inventory:
        timeout = PATIENCE + PATIENCE_PER_CHIP * self._expected[spot]
        self._expected[spot] = HUGE_STACK  # should this time out, that may be why
        found = self._reader.inventory(self._ways[spot], timeout)
        self._expected[spot] = len(found.uids)
        return found

    def _answered(self) -> None:
        if self.health.lost or self._outlet.clock() >= self._warn_until:
            self.health.ok()

    def _report(self, spot: str, start: float, found: Inventory) -> None:
        self._unfinished[spot] = 0
        self._antennas[spot].ok()
        chips = {uid: self._look_up(uid) for uid in sorted(found.uids)}
        values = {uid: chip.cents if chip else None for uid, chip in chips.items()}
        flagged = {uid: chip.flag for uid, chip in chips.items() if chip and chip.flag}
        self._outlet.emit(Read(self._outlet.clock(), spot, start, values, found.partial, flagged or None))
        self._schedule.saw(spot, found.uids)

    def _note_unfinished(self, spot: str) -> None:
        self._unfinished[spot] += 1
        if self._unfinished[spot] < MOST_FAILURES:
            self._schedule.failed(spot)
        else:
            remedy = "Take any other RFID card off the spot, and check the antenna's cable and tuning."
            self._antennas[spot].fail(AntennaError("the reader cannot finish reading it", remedy))

    def _note_damage(self, error: DeviceError) -> None:
        self._damaged += 1
        if self._damaged >= MOST_DAMAGED:
            raise error
        self._warn_until = self._outlet.clock() + WARNING_LASTS
        self.health.warn(error)
