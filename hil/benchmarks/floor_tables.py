"""Tables that speak the floor's protocol from its description, each with its own login, chain and key."""

import heapq
import json
import selectors
import socket
import struct
import time
import zlib
from datetime import datetime
from hashlib import sha256
from itertools import cycle, islice
from math import inf
from random import Random
from typing import NamedTuple

import msgspec
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion

from hil.bench.floor import login_of
from hil.benchmarks.floor_script import Script
from hil.product import Event
from hil.wires.tcp import HOST

SIGN_EVERY = 60
PAGE = 100  # records
WARM_UP, LAST_WORDS = 3.0, 2.0
GENESIS = bytes(32)


class Record(NamedTuple):
    seq: int
    kind: str
    t: float
    body: bytes
    hash: bytes


class Sent(NamedTuple):
    hashes: list[bytes]
    alerts: dict[int, float]  # by number, when each was raised on the monotonic clock


def connect(port: int, login: str, password: str, subscription: str) -> Client:
    client = Client(CallbackAPIVersion.VERSION2, client_id=login)
    client.username_pw_set(login, password)
    client.connect(HOST, port, keepalive=0xFFFF)
    line = client.socket()
    assert isinstance(line, socket.socket)
    line.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    client.subscribe(subscription)
    return client


class Speaker:
    def __init__(self, name: str, script: Script, port: int, password: str) -> None:
        self.sent = Sent([], {})
        self.client = connect(port, login_of(name), password, f"pitwatch/{login_of(name)}/to-table")
        self.client.on_message = self._hear
        self._steps = islice(cycle(script.steps), Random(name).randrange(len(script.steps)), None)
        self._step = next(self._steps)
        self._name, self._key, self._origin = name, Ed25519PrivateKey.generate(), time.monotonic()
        self._records: list[Record] = []
        self._revision, self._signed_at = 0, -inf
        self._next_step = self._next_pulse = inf
        wall = datetime.now().astimezone().isoformat()
        self._table = script.settings["table"] | {"id": name, "started": wall}
        standing = [script.settings | {"table": self._table}, {"type": "clock", "t": 0.0, "wall": wall}]
        self._append("segment", 0.0, zlib.compress(json.dumps({"standing": standing, "last_event": None}).encode()))
        self._sign(0.0)
        self._pulse(with_picture=True)

    def begin(self, at: float) -> float:
        """This and `act` give the time at which it next has something to do."""
        self._next_pulse = time.monotonic() + Random(self._name).random()
        self._next_step = at + self._next_pulse % 1
        return self._next_pulse

    def act(self, play_until: float) -> float:
        if self._next_step < self._next_pulse:
            self._commit()
            self._step = next(self._steps)
            self._next_step += self._step.pause
        else:
            self._pulse(with_picture=False)
            self._next_pulse += 1
        if self._next_step > play_until:
            self._next_step = inf
        return min(self._next_step, self._next_pulse)

    def _commit(self) -> None:
        now, before = time.monotonic(), len(self._records)
        t = now - self._origin
        for finding in self._step.findings:
            number = len(self._records) + 1
            self._append(finding["kind"], t, json.dumps({"id": number, "finding": finding | {"t": t}}).encode())
            if finding["kind"] == "violation":
                self.sent.alerts[number], self._signed_at = now, -inf
        self._append("batch", t, self._step.batch)
        if t >= self._signed_at + SIGN_EVERY:
            self._sign(t)
        self._send(self._page(before))
        self._revision += 1
        self._pulse(with_picture=True)

    def _append(self, kind: str, t: float, body: bytes) -> None:
        seq = len(self._records) + 1
        digest = sha256(self._hash(seq - 1) + struct.pack(">qd", seq, t) + kind.encode() + b"\0" + body).digest()
        self._records.append(Record(seq, kind, t, body, digest))
        self.sent.hashes.append(digest)

    def _hash(self, seq: int) -> bytes:
        return self._records[seq - 1].hash if seq else GENESIS

    def _sign(self, t: float) -> None:
        seq, anchor, times = len(self._records), GENESIS.hex(), struct.pack(">dd", t, 0).hex()
        message = f"pitwatch checkpoint 1 {seq} {self._hash(seq).hex()} 1 {anchor} {times} {self._name}"
        fields = {"table": self._name, "seq": seq, "hash": self._hash(seq).hex(), "t": t, "first": 1, "anchor": anchor}
        key, signature = self._key.public_key().public_bytes_raw().hex(), self._key.sign(message.encode()).hex()
        signed = fields | {"kept_from": None, "key": key, "signature": signature}
        self._append("checkpoint", t, json.dumps(signed).encode())
        self._signed_at = t

    def _page(self, after: int) -> Event:
        return {"type": "page", "previous": self._hash(after), "records": self._records[after : after + PAGE]}

    def _pulse(self, with_picture: bool) -> None:
        t, last = time.monotonic() - self._origin, self._records[-1]
        pulse = {"type": "pulse", "t": t, "session": "1", "revision": self._revision, "end": (last.seq, last.hash)}
        if with_picture:
            devices = [{"type": "device", "t": 0, "device": name, "ok": True} for name in ("shoe", "reader", "GPIO")]
            rules = {"rules_title": "Simulated", "adaptation": False}
            pulse["picture"] = {"table": self._table, "view": self._step.view, "devices": devices} | rules
        self._send(pulse)

    def _hear(self, _client: Client, _data: object, message: MQTTMessage) -> None:
        match json.loads(message.payload):
            case {"type": "resend", "after": int(after)}:
                self._send(self._page(after) | {"after": after})
            case {"type": "redraw"}:
                self._pulse(with_picture=True)

    def _send(self, message: Event) -> None:
        self.client.publish(f"pitwatch/{login_of(self._name)}/from-table", msgspec.json.encode(message))


def play_tables(script: Script, port: int, passwords: dict[str, str], seconds: float) -> dict[str, Sent]:
    """`passwords` are by table. It blocks, and is meant for a process of its own."""
    speakers = [Speaker(name, script, port, password) for name, password in passwords.items()]
    start, selector = time.monotonic() + WARM_UP, selectors.DefaultSelector()
    for speaker in speakers:
        selector.register(speaker.client.socket(), selectors.EVENT_READ, speaker.client)  # type: ignore[arg-type]
    agenda = sorted((speaker.begin(start), place) for place, speaker in enumerate(speakers))
    while (due := agenda[0][0]) < start + seconds + LAST_WORDS:
        for key, _ in selector.select(due - time.monotonic()):
            key.data.loop_read()
            key.data.loop_write()
        if time.monotonic() >= due:
            place = agenda[0][1]
            heapq.heapreplace(agenda, (speakers[place].act(start + seconds), place))
    return {name: speaker.sent for name, speaker in zip(passwords, speakers, strict=True)}
