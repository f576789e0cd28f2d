import socket
import ssl
import time
from datetime import datetime
from http.client import HTTPSConnection

import pytest
from cryptography import x509
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from yarl import URL

from controller.errors import InputError
from controller.pit import stream
from controller.pit.settings import ScreenSection
from controller.trace.lines import DealerChange
from tests.pit import samples
from tests.pit.client import WEBSOCKET, Client, next_event

ACTIONS = "/api/tables/BJ01/actions"


def test_a_program_gets_the_past_as_a_snapshot_and_then_each_finding(serve):
    served = serve()
    served.show(view=samples.view(dealer_name="D101\n\nevent: view"), finding=samples.violation(box=1))
    with Client(served, "display").open("/events") as events:
        assert next_event(events, "alert")["box"] == 1
        next_event(events, "ready")
        served.show(finding=samples.violation(box=2))
        finding = next_event(events, "finding")
    expected = {"kind": "violation", "code": "payout-wrong", "box": 2, "amount": -1250, "table": "BJ01", "id": 2}
    assert finding.items() >= (expected | {"dealer": "D101\n\nevent: view"}).items()


def test_a_stalled_screen_holds_up_neither_another_screen_nor_shutdown(serve, monkeypatch):
    monkeypatch.setattr(stream, "STALL_SECONDS", 3600)
    served = serve()
    client = Client(served, "display")
    with client.open("/events"), client.open("/events") as events:
        next_event(events, "ready")
        for number in range(1, 301):  # more than the sockets' buffers hold
            served.show(finding=samples.unverified("x" * 50_000))
            assert next_event(events, "finding")["id"] == number
        served.close()
    assert served.floor.feed.screens == 0


@pytest.mark.parametrize("headers", [{}, WEBSOCKET], ids=["events", "websocket"])
def test_a_stalled_screen_gives_up_its_place(serve, monkeypatch, headers):
    monkeypatch.setattr(stream, "STALL_SECONDS", 0.5)
    monkeypatch.setattr(stream, "MAX_SCREENS", 1)
    served = serve()
    client = Client(served, "display")
    with client.open("/events", **headers):
        assert client.status("/events", **headers) == 503
        deadline = time.monotonic() + 30
        while served.floor.feed.screens and time.monotonic() < deadline:
            served.show(finding=samples.unverified("x" * 500_000))
            time.sleep(0.02)
        assert client.status("/events") == 200


@pytest.mark.parametrize(
    ("path", "host", "status"),
    [
        ("/", "localhost:9000", 200),
        ("/core/dom.js", "127.0.0.1", 200),
        ("/events", "Pit.Example", 200),
        ("/board.py", "localhost", 404),
        ("/..%2Fboard.py", "localhost", 404),
        ("/", "casino.example", 421),
        ("/events", "localhost.casino.example:8421", 421),
    ],
)
def test_only_our_files_are_served_and_only_under_our_names(serve, path, host, status):
    with Client(serve(names=("pit.example",)), "display").open(path, Host=host) as response:
        assert response.status == status
        assert response.headers["Content-Security-Policy"].startswith("default-src 'none'")


def test_a_websocket_needs_our_name_and_a_session_and_ends_with_it(serve):
    served = serve()
    client = Client(served)
    assert client.status("/events", **WEBSOCKET) == 401
    client.sign_in(link=served.issue("link"))
    assert client.status("/events", Host="casino.example", Origin="http://casino.example", **WEBSOCKET) == 421
    with client.open("/events", **WEBSOCKET) as upgraded:
        assert (upgraded.status, b"event: snapshot" in upgraded.fp.read(50)) == (101, True)
        assert client.status("/api/session", None, "DELETE") == 200
        assert len(upgraded.fp.read(10_000)) < 10_000  # it returns short only at the end of the connection
    assert client.status("/events", **WEBSOCKET) == 401


def test_a_busy_port_is_an_input_error(serve):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(InputError, match="Address already in use"):
        serve(port=taken.getsockname()[1])


@pytest.mark.parametrize(
    ("settings", "words"),
    [({"host": "0.0.0.0"}, "needs TLS"), ({"key": "k"}, "go together"), ({"names": ("pit:8421",)}, "name alone")],
)
def test_unsafe_settings_are_refused(tmp_path, settings, words):
    with pytest.raises(InputError, match=words):
        ScreenSection(**settings).resolved(tmp_path)


def test_with_tls_the_cookie_is_secure(serve, tmp_path):
    with pytest.raises(InputError, match="No such file"):
        serve(certificate="pit.pem", key="pit.pem")
    key, name = Ed25519PrivateKey.generate(), x509.Name.from_rfc4514_string("CN=localhost")
    draft = x509.CertificateBuilder(name, name, key.public_key(), 1, datetime(2020, 1, 1), datetime(2099, 1, 1))
    certificate = draft.sign(key, None).public_bytes(Encoding.PEM)
    (tmp_path / "pit.pem").write_bytes(
        certificate + key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    )
    served = serve(certificate="pit.pem", key="pit.pem")
    trust = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    trust.load_verify_locations(cadata=certificate.decode())
    connection = HTTPSConnection("localhost", URL(served.url).port, context=trust)
    body = f'{{"link": "{served.issue("link")}"}}'
    connection.request("POST", "/api/session", body, {"Content-Type": "application/json", "Connection": "close"})
    with connection.getresponse() as response:
        assert {"Secure", "HttpOnly", "SameSite=Strict"} <= set(response.headers["Set-Cookie"].split("; "))
    assert served.url.startswith("https://")


def test_an_action_is_signed_by_whoever_is_signed_in(serve):
    served = serve(samples.Desk(samples.board(name="High / 1 {a}")))
    action = {"type": "dealer_change", "dealer": " Day\n Shift ", "by": "Somebody else", "t": 5}
    assert Client(served, "supervisor").status("/api/tables/High%20%2F%201%20%7Ba%7D/actions", action) == 200
    assert served.desk.actions == [DealerChange(100, "Day Shift", by="Supervisor")]


@pytest.mark.parametrize(
    ("role", "body", "status", "words"),
    [
        ("display", {"type": "acknowledge", "alert": 1}, 403, "display role"),
        ("surveillance", {"type": "void_round", "why": "x"}, 403, "surveillance role"),
        ("supervisor", {"type": "void_round", "why": " "}, 400, "give a reason"),
        ("supervisor", {"type": "void_round", "why": "x" * 301}, 400, "longer than 300"),
        ("supervisor", {"type": "void_round", "why": "x", "round_start": 3.0}, 409, "moved on"),
        ("supervisor", {"type": "void_round", "why": "x"}, 409, "no round to void"),
        ("supervisor", {"type": "acknowledge", "alert": 1, "about": None}, 400, "about: unknown field"),
        ("supervisor", {"type": "void"}, 400, "void_round"),
        ("supervisor", {"type": "limits", "min": 9, "max": 1, "why": "x"}, 400, "more than"),
        ("supervisor", {"type": "dealer_change", "deeler": "D101"}, 400, "did you mean `dealer`"),
        ("supervisor", {"type": "resolve", "alert": 9, "outcome": "upheld", "why": "x"}, 409, "resolved already"),
        ("supervisor", "[" * 5000, 400, "not what was expected"),
        ("supervisor", "x" * 9000, 413, "size"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_refused_action_says_why_and_does_nothing(serve, role, body, status, words):
    served = serve()
    with Client(served, role).open(ACTIONS, body) as response:
        assert (response.status, served.desk.actions) == (status, [])
        assert words in response.read().decode()


def test_a_void_that_names_no_round_goes_to_the_table_with_the_one_that_was_shown(serve):
    served = serve()
    served.show(view=samples.view())
    assert Client(served, "supervisor").status(ACTIONS, {"type": "void_round", "why": "Misdeal"}) == 200
    assert served.desk.round_named == samples.view().round_start


def test_another_sites_request_does_nothing(serve):
    served = serve()
    client, action = Client(served), {"type": "close_table"}
    client.sign_in(link=served.issue("link"))
    assert client.status(ACTIONS, action, Origin="http://127.0.0.1:1") == 403
    assert client.status(ACTIONS, action, Origin="null") == 403
    assert client.status(ACTIONS, action, **{"Content-Type": "text/plain"}) == 415
    assert served.desk.actions == []
    assert client.status("/events", Origin="http://127.0.0.1:1", **WEBSOCKET) == 403
    assert client.status("/events", Origin=served.url.rstrip("/"), **WEBSOCKET) == 101
    assert client.status(ACTIONS, action, Origin=served.url.rstrip("/")) == 200


def test_tables_alerts_and_metrics_agree(serve):
    served = serve(samples.Desk(samples.board(name='B"1')))
    served.show(finding=samples.violation(), link=False)
    client = Client(served, "display")
    assert [table["reachable"] for table in client.json("/api/tables")["tables"]] == [False]
    assert client.json("/api/alerts")["alerts"] == client.json("/api/tables/B%221")["alerts"] != []
    with client.open("/metrics") as response:
        lines = response.read().decode().splitlines()
    assert {r'pitwatch_alerts_unacknowledged{table="B\"1"} 1.0', r'pitwatch_table_up{table="B\"1"} 0.0'} <= set(lines)
