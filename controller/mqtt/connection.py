"""A connection to the broker, run on the event loop and renewed for as long as it takes."""

import asyncio
import socket
import ssl
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
import structlog
from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode

from controller.errors import InputError
from controller.mqtt.settings import BrokerSection

RETRY_EVERY = 1.0
CONNECT_WITHIN = 2.0
TEND_EVERY = 0.25
MOST_IN_A_BURST = 20  # messages, before the screens get their turn
MOST_QUEUED = 10_000
_CERTIFICATE_REMEDY = "broker.ca must have signed it, broker.host must be a name in it, and this clock must be right"

log = structlog.get_logger()


class Connection:
    """It keeps no session at the broker, so nothing that was sent while it was down arrives later."""

    def __init__(
        self, broker: BrokerSection, login: str, subscription: str, keepalive: int, *, logged: bool = True
    ) -> None:
        self.on_message: Callable[[str, bytes], None] = lambda topic, payload: None
        self.on_link: Callable[[bool, str], None] = lambda ok, problem: None
        self.up = False
        self._broker, self._subscription, self._logged = broker, subscription, logged
        self._loop = asyncio.get_running_loop()
        self._inbox: list[MQTTMessage | ReasonCode] = []
        self._descriptor = -1
        self._refusal = ""
        self._problem: str | None = None
        self._client = client = _client_for(broker, login)
        client.on_message = self._receive
        client.on_connect = lambda _client, _data, _flags, reason, _properties: self._inbox.append(reason)
        client.on_socket_close = self._unwatch
        client.connect_async(broker.host, broker.port or 0, keepalive)

    def leave_will(self, topic: str, message: object) -> None:
        self._client.will_set(topic, msgspec.json.encode(message), qos=1, retain=True)

    def send(self, topic: str, message: object, *, qos: int = 0, retain: bool = False) -> None:
        if self.up:
            self._client.publish(topic, msgspec.json.encode(message), qos, retain)
            self._write_when_able()

    async def keep_up(self) -> None:
        self._report("not connected yet")
        while True:
            try:
                await asyncio.to_thread(self._client.reconnect)  # the name, the connection and TLS all block
            except ssl.SSLCertVerificationError as error:
                self._report(f"its certificate is refused ({error.verify_message.rstrip('.')}); {_CERTIFICATE_REMEDY}")
            except (ssl.SSLError, ConnectionResetError):
                self._report("it broke off the TLS handshake; check that broker.port is its port for TLS")
            except (OSError, UnicodeError) as error:
                self._report(str(getattr(error, "strerror", None) or error))
            else:
                await self._tend()
            await asyncio.sleep(RETRY_EVERY)

    async def _tend(self) -> None:
        self._refusal = "it did not answer the login; check broker.port and broker.tls"
        if line := self._client.socket():
            assert isinstance(line, socket.socket)
            line.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._descriptor = line.fileno()
            self._loop.add_reader(self._descriptor, self._read)
        try:
            while self._client.socket():
                self._write_when_able()
                await asyncio.sleep(TEND_EVERY)
                self._client.loop_misc()
        finally:
            self._unwatch()
        self._report(self._refusal or "the connection was lost")

    def _unwatch(self, *_: Any) -> None:
        self.up = False
        if self._descriptor >= 0:
            self._loop.remove_reader(self._descriptor)
            self._loop.remove_writer(self._descriptor)
            self._descriptor = -1

    def _read(self) -> None:
        for _ in range(MOST_IN_A_BURST):
            if self._descriptor < 0:
                return
            self._client.loop_read()
            if not self._deliver() and not self._decrypted():
                break
        if self._decrypted():
            self._loop.call_soon(self._read)
        self._write_when_able()

    def _receive(self, _client: Client, _data: object, message: MQTTMessage) -> None:
        if not message.retain:  # the broker kept it from some earlier time
            self._inbox.append(message)

    def _decrypted(self) -> bool:
        """Bytes that TLS has already taken from the socket wake nobody."""
        line = self._client.socket()
        return isinstance(line, ssl.SSLSocket) and line.pending() > 0

    def _deliver(self) -> bool:
        """Outside paho's callbacks, where an exception would leave its packet half read."""
        arrived, self._inbox = self._inbox, []
        for each in arrived:
            if isinstance(each, MQTTMessage):
                self.on_message(each.topic, bytes(each.payload))
            elif each.is_failure:
                remedy = "check its password" if self._broker.password_file else "set broker.password_file"
                self._refusal = f"it refuses the login {self._client.username} ({each}); {remedy}"
            else:
                self._client.subscribe(self._subscription)
                self.up, self._refusal = True, ""
                self._report("")
        return bool(arrived)

    def _write_when_able(self) -> None:
        if self._descriptor >= 0 and self._client.want_write():
            self._loop.add_writer(self._descriptor, self._write)

    def _write(self) -> None:
        self._loop.remove_writer(self._descriptor)
        self._client.loop_write()
        self._write_when_able()

    def _report(self, cause: str) -> None:
        problem = cause and f"No link to the broker at {self._broker.host}:{self._broker.port}: {cause}"
        if problem != self._problem or not problem:
            self._problem = problem
            if self._logged:
                (log.warning if problem else log.info)("broker", ok=not problem, problem=problem)
            self.on_link(not problem, problem)


def _client_for(broker: BrokerSection, login: str) -> Client:
    client = Client(CallbackAPIVersion.VERSION2, client_id=login, clean_session=True, reconnect_on_failure=False)
    client.connect_timeout = CONNECT_WITHIN
    client.max_queued_messages_set(MOST_QUEUED)
    client.username_pw_set(login, _password(Path(broker.password_file)) if broker.password_file else None)
    if broker.tls:
        try:
            client.tls_set_context(ssl.create_default_context(cafile=broker.ca))
        except OSError as error:
            cause = "not a certificate in PEM form" if isinstance(error, ssl.SSLError) else error.strerror
            raise InputError(f"broker.ca: {broker.ca}: {cause}") from error
    return client


def _password(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            return file.read(1000).strip()
    except (OSError, UnicodeError) as error:
        raise InputError(f"broker.password_file: {path}: {getattr(error, 'strerror', 'not UTF-8 text')}") from error
