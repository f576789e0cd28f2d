"""Stands in for systemd: starts a service, and hears what it tells its manager."""

import json
import os
import signal
import socket
import subprocess
import uuid
from contextlib import contextmanager

from tests.drivers.fakes import DEADLINE


@contextmanager
def service(command, log):
    """Gives the process, and a function that waits for a state and returns those that came before it."""
    name = f"pitwatch-{uuid.uuid4()}"
    environment = os.environ | {"NOTIFY_SOCKET": f"@{name}", "WATCHDOG_USEC": "400000"}
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as line, log.open("w") as output:
        line.bind(f"\0{name}")
        line.settimeout(DEADLINE)
        process = subprocess.Popen(command, env=environment, stdout=output, stderr=output)
        try:
            yield process, lambda state: list(iter(lambda: line.recv(100), state))
        finally:
            process.kill()
            process.wait()
            print(log.read_text())


def check_lifecycle(command, log):
    """It gets ready, keeps feeding the watchdog, and stops cleanly on SIGTERM. Gives its log."""
    with service(command, log) as (process, hear):
        assert b"STOPPING=1" not in hear(b"READY=1")
        for _ in range(3):
            hear(b"WATCHDOG=1")
        process.send_signal(signal.SIGTERM)
        hear(b"STOPPING=1")
        assert process.wait(DEADLINE) == 0
    events = [json.loads(line) for line in log.read_text().splitlines()]
    assert not [event for event in events if event["level"] == "error"]
    return events


@contextmanager
def unanswered_port():
    """A port that is ours and refuses every connection, for a broker that is down."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def on_own_ports(config, broker_port):
    text = config.read_text().replace("port = 8421", "port = 0")
    config.write_text(text.replace('host = "localhost"', f'host = "127.0.0.1"\nport = {broker_port}'))
