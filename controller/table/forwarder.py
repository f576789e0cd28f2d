"""The table's end of the floor. It queues nothing: the pit asks for what it lacks, and that comes from the journal."""

import asyncio
import secrets
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

import structlog
from msgspec.structs import replace

from controller.errors import InputError
from controller.journal.reader import Journal, open_journal
from controller.journal.records import GENESIS, Entry, Record
from controller.mqtt import wire
from controller.mqtt.connection import Connection
from controller.mqtt.settings import BrokerSection
from controller.mqtt.wire import Command, DroppedError, Page, Picture, Pulse, Redraw, Reply, Resend
from controller.pit.floor import Refused
from controller.table.desk import TableDesk
from controller.table.keeper import Keeper
from controller.table.service import TableService

KEEPALIVE = 10
PAGE_BYTES = 100_000
RECORD_OVERHEAD = 100

log = structlog.get_logger()


class Forwarder:
    def __init__(
        self, broker: BrokerSection, service: TableService, keeper: Keeper, desk: TableDesk, clock: Callable[[], float]
    ) -> None:
        self._service, self._keeper = service, keeper
        self._desk, self._clock = desk, clock
        self._table = keeper.recorder.standing.settings.table.id
        self._login = wire.login_of(self._table)
        self._session, self._revision = "", 0
        self._obeyed: dict[str, float] = {}  # each command's id, until it expires
        self._dropped: Counter[str] = Counter()
        self._connection = connection = Connection(
            broker, self._login, wire.topic(self._login, wire.TO_TABLE), KEEPALIVE
        )
        connection.leave_will(wire.topic(self._login, "status"), {"table": self._table, "online": False})
        connection.on_link, connection.on_message = self._on_link, self._hear
        keeper.on_saved, service.on_change = self._forward, self._redraw

    async def forward_forever(self) -> None:
        await asyncio.gather(self._connection.keep_up(), self._pulse_forever())

    async def _pulse_forever(self) -> None:
        while True:
            await asyncio.sleep(wire.PULSE_EVERY)
            self._pulse()

    def _on_link(self, ok: bool, _problem: str) -> None:
        if ok:
            self._session = secrets.token_hex(8)
            status = {"table": self._table, "online": True}
            self._connection.send(wire.topic(self._login, "status"), status, retain=True)
            self._redraw()

    def _forward(self, previous: bytes, records: Sequence[Record]) -> None:
        self._send(Page(previous, list(_pageful(records))))

    def _redraw(self) -> None:
        standing, service = self._keeper.recorder.standing, self._service
        rules, devices = standing.settings.rule_set, list(service.devices.values())
        self._revision += 1
        now = service.view, devices, standing.closed, self._unrecorded(), self._desk.unrecorded
        self._pulse(Picture(standing.table(), rules.title, rules.adaptation, *now))

    def _unrecorded(self) -> list[Entry]:
        """With no journal at all, numbers start again, and must not be taken for those in the pit's copy."""
        sign = 1 if self._keeper.last_saved else -1
        return [replace(entry, id=sign * entry.id) for entry in self._service.unrecorded]

    def _pulse(self, picture: Picture | None = None) -> None:
        end, last_card = self._keeper.last_saved, max(self._service.cards, default=None)
        self._send(Pulse(self._clock(), self._session, self._revision, end and (end.seq, end.hash), last_card, picture))

    def _hear(self, _topic: str, payload: bytes) -> None:
        try:
            match wire.decode(wire.to_table, payload):
                case Resend(after):
                    self._resend(after)
                case Redraw():
                    self._redraw()
                case Command() as command:
                    self._obey(command)
        except DroppedError as why:
            self._dropped[str(why)] += 1
            if (count := self._dropped[str(why)]).bit_count() == 1:  # ever more rarely, so a flood cannot fill the log
                log.warning("dropped", reason=str(why), count=count)

    def _resend(self, after: int) -> None:
        try:
            with open_journal(self._keeper.path) as journal:
                if records := list(_pageful(journal.records(after))):
                    self._send(Page(_hash_before(journal, records[0]), records, after))
        except (InputError, TypeError) as error:  # a changed record may hold any type
            raise DroppedError("journal unreadable") from error

    def _obey(self, command: Command) -> None:
        now = self._clock()
        self._obeyed = {each: expires for each, expires in self._obeyed.items() if expires >= now}
        if command.id in self._obeyed:
            raise DroppedError("repeated")
        self._obeyed[command.id] = command.expires
        try:
            if command.session != self._session or now > command.expires:
                raise Refused("It reached the table too late, and was not taken. Look at the table, and try again.")
            self._desk.take(command.action, command.round_start)
        except Refused as refusal:
            self._send(Reply(command.id, str(refusal)))
        else:
            self._send(Reply(command.id))

    def _send(self, message: Pulse | Page | Reply) -> None:
        self._connection.send(wire.topic(self._login, wire.FROM_TABLE), message)


def _pageful(records: Iterable[Record]) -> Iterator[Record]:
    size = 0
    for record in records:
        yield record
        if (size := size + len(record.body) + RECORD_OVERHEAD) >= PAGE_BYTES:
            return


def _hash_before(journal: Journal, record: Record) -> bytes:
    if before := journal.record(record.seq - 1):
        return before.hash
    return GENESIS if record.seq == 1 else bytes.fromhex(journal.checkpoint().anchor)
