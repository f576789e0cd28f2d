import asyncio
import subprocess
from pathlib import Path

import pytest

from controller.errors import InputError
from controller.floor.settings import BrokerSection, load_pit_config
from controller.mqtt.connection import Connection
from hil.bench.floor import Broker, free_port
from tests.floor.tables import client, running, until
from tests.table.setting import Pitwatch

CONFIG = Path(__file__).parents[2] / "config"


@pytest.mark.parametrize(
    ("host", "tls", "port"),
    [("LocalHost", False, 1883), ("::1", False, 1883), ("192.0.2.1", True, 8883), ("pit.example.com", True, 8883)],
)
def test_tls_is_the_default_beyond_loopback(host, tls, port):
    broker = BrokerSection(host).resolved(Path())
    assert (broker.tls, broker.port) == (tls, port)


@pytest.mark.parametrize("host", ["", "pit:8883", "mqtt://pit", "pit ."])
def test_a_host_stands_alone(tmp_path, host):
    (config := tmp_path / "pit.toml").write_text(f'[broker]\nhost = "{host}"')
    with pytest.raises(InputError, match="broker: `host` must be a name or an address alone"):
        load_pit_config(config)


def test_a_tables_config_is_known_for_what_it_is():
    with pytest.raises(InputError, match="belongs in a table's config"):
        load_pit_config(CONFIG / "examples/table.toml")


def test_the_example_loads():
    assert load_pit_config(CONFIG / "examples/pit.toml").store.path == str(CONFIG / "examples/floor")


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ('password_file = "absent"', "broker.password_file"),
        ('ca = "pit.toml"', "broker.ca"),
        ('password = "secret"', "did you mean `password_file`"),
        ('[store]\npath = "pit.toml/floor"', "store.path"),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, setting, words):
    (config := tmp_path / "pit.toml").write_text(f'[broker]\nhost = "127.0.0.1"\nport = {free_port()}\n{setting}')
    status, said = Pitwatch("pit", "--config", config).finish()
    assert (status, words in said, "secret" in said) == (2, True, False)


def test_the_pit_starts_without_its_broker_and_keeps_its_store_to_itself(tmp_path):
    (config := tmp_path / "pit.toml").write_text(
        f'broker = {{host = "127.0.0.1", port = {free_port()}}}\nscreen.port = 0'
    )
    pit = Pitwatch("pit", "--config", config)
    try:
        pit.logs(event="started")
        pit.says("Connection refused")
        status, said = Pitwatch("pit", "--config", config).finish()
        assert (status, "another pit server" in said) == (2, True)
    finally:
        pit.process.terminate()
    assert pit.finish()[0] == 0


@pytest.mark.usefixtures("mosquitto")
async def test_the_shipped_broker_speaks_tls_and_refuses_a_wrong_password(tmp_path):
    make = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=pit -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*make.split(), "-keyout", "broker.key", "-out", "broker.crt"], cwd=tmp_path, check=True)
    broker = Broker(tmp_path, ["pit", "table-BJ01"])
    settings = tmp_path / "mosquitto.conf"
    shipped = (CONFIG / "broker/mosquitto.conf").read_text().replace("/etc/mosquitto/pitwatch/", "")
    shipped = shipped.replace("listener 1883", f"listener {(plain_port := free_port())}")
    shipped = shipped.replace("listener 8883", f"listener {broker.port} 127.0.0.1")
    settings.write_text(f"{settings.read_text().splitlines()[0]}\n{shipped}")
    tls = {"tls": True, "ca": str(tmp_path / "broker.crt")}

    async def refusal(section):
        connection, problems = Connection(BrokerSection(**section), "table-BJ01", "#", 10), []
        connection.on_link = lambda ok, problem: problems.append(problem)
        async with running(connection.keep_up()):
            return (await until(lambda: problems[1:]))[0]

    async with broker:
        section = broker.section("table-BJ01")
        wrong = section | tls | {"password_file": broker.section("pit")["password_file"]}
        slips = {
            "(self-signed certificate); broker.ca must": section | {"tls": True},
            "(Hostname mismatch": section | tls | {"host": "localhost"},
            "check its password": wrong,
            "set broker.password_file": section | tls | {"password_file": None},
            "check broker.port and broker.tls": section,
            "its port for TLS": section | tls | {"port": plain_port},
        }
        for remedy, problem in zip(slips, await asyncio.gather(*map(refusal, slips.values())), strict=True):
            assert remedy in problem
        async with (
            client(broker.section("pit") | tls, "pit", "#") as pit,
            client(section | tls, "table-BJ01", "x") as table,
        ):
            sent = ["x" * size for size in (*range(100), 900_000)]
            for message in sent:
                table.send("pitwatch/table-BJ01/from-table", message)
            await until(lambda: len(pit.heard) == len(sent))
    assert [len(payload) - 2 for _, payload in pit.heard] == list(map(len, sent))
