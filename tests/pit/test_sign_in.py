import time
from http.client import IncompleteRead

import pytest
from click.testing import CliRunner

from controller.cli.main import main
from controller.pit.access import throttle
from tests.pit.client import Client, next_event

PASSWORD = "green felt, dim room"


@pytest.fixture
def staff(tmp_path):
    (tmp_path / "pit.toml").write_text('\ufeff[broker]\r\nhost = "x"\r\n[screen]\r\nport = 0\r\n')

    def run(*arguments, typed=PASSWORD + "\r\n", status=0):
        result = CliRunner().invoke(main, ["staff", "--config", str(tmp_path / "pit.toml"), *arguments], input=typed)
        assert result.exit_code == status, result.output
        return result.output.strip()

    return run


@pytest.fixture
def served(serve, staff):
    served = serve()
    staff("add", "Day Shift", "--role", "Supervisor", "--password-stdin")
    return served


def test_nothing_is_visible_without_signing_in(served):
    stranger = Client(served, Authorization="Bearer guess")
    paths = ["events", "metrics", "api/tables", "api/tables/BJ01", "api/tables/BJ01/round", "api/alerts", "api/history"]
    assert {stranger.status(f"/{path}") for path in [*paths, "api/report", "api/session"]} == {401}
    assert stranger.status("/api/tables/BJ01/actions", {"type": "close_table"}) == 401
    assert (stranger.status("/"), stranger.status("/sign-in")) == (303, 200)


def test_a_name_signs_in_as_a_tablet_types_it_and_signing_out_ends_it(served):
    client = Client(served)
    assert client.sign_in(name="day shift ", password=PASSWORD).status == 200
    assert client.json("/api/session")["name"] == "Day Shift"
    assert client.status("/api/session", None, "DELETE") == 200
    assert client.status("/api/tables") == 401


def test_guesses_are_throttled_alike_for_real_and_unknown_names(served, monkeypatch):
    client = Client(served)
    for name in ["Day Shift", "Nobody"]:
        assert [client.sign_in(name=name, password="guess").status for _ in range(6)] == [401] * 5 + [429]
    assert client.sign_in(name="DAY SHIFT", password=PASSWORD).status == 429
    monkeypatch.setattr(throttle, "WINDOW", 0)
    assert client.sign_in(name="Day Shift", password=PASSWORD).status == 200


def test_one_address_cannot_try_every_name():
    guard = throttle.Throttle()
    assert [bool(guard.attempt(str(name), "here")) for name in range(21)] == [False] * 20 + [True]
    assert not guard.attempt("0", "elsewhere")


def test_a_link_works_once_and_no_secret_is_stored(served, staff):
    link, token = staff("link", "day shift").removeprefix("/sign-in#"), staff("token", "Day Shift")
    stored = served.staff.path.read_bytes()
    assert not any(secret.encode() in stored for secret in (link, token, PASSWORD))
    assert served.staff.path.stat().st_mode & 0o077 == 0
    assert Client(served, Authorization=f"Bearer {link}").status("/api/tables") == 401
    assert [Client(served).sign_in(link=each).status for each in (token, link, link)] == [401, 200, 401]


def test_an_account_with_no_password_takes_none(served, staff):
    staff("add", "wall", "--role", "display", "--no-password")
    assert Client(served).sign_in(name="wall", password="").status == 401
    assert staff("list").splitlines() == ["supervisor    Day Shift", "display       wall  (no password)"]


@pytest.mark.parametrize("command", [["remove"], ["password", "--password-stdin"]])
def test_removal_or_a_new_password_ends_even_an_open_stream(served, staff, command):
    client = Client(served)
    client.sign_in(name="Day Shift", password=PASSWORD)
    with client.open("/events") as events:
        next_event(events, "ready")
        staff(*command, "Day Shift")
        assert client.status("/api/tables") == 401
        with pytest.raises((IncompleteRead, ConnectionError)):
            events.read(10_000)


def test_only_a_display_stays_signed_in_for_good(served, serve, monkeypatch):
    cookies = []
    for role in ["display", "supervisor"]:
        (client := Client(served)).sign_in(link=served.issue("link", role))
        cookies.append(client.headers["Cookie"])
    unused = served.issue("link")
    served.close()
    restarted, next_year = serve(), time.time() + 365 * 86400
    monkeypatch.setattr(time, "time", lambda: next_year)
    assert [Client(restarted, Cookie=cookie).status("/api/tables") for cookie in cookies] == [200, 401]
    assert Client(restarted).sign_in(link=unused).status == 401


def test_the_command_explains_each_slip(served, staff, tmp_path):
    assert "already" in staff("add", "DAY SHIFT", "--role", "display", "--no-password", status=2)
    assert "8 to 200" in staff("add", "D102", "--role", "display", "--password-stdin", typed="short", status=2)
    assert "did you mean `Day Shift`" in staff("remove", "Day Shifts", status=2)
    served.staff.path.write_text("not a database" * 20)
    assert "staff.db: the staff list cannot be used" in staff("list", status=2)
    assert Client(served, Authorization="Bearer x").status("/api/tables") == 503
    (tmp_path / "pit.toml").write_text("[screen]\nstaf = 'x'")
    assert "screen.staf: unknown key" in staff("list", status=2)


def test_the_config_may_come_last_as_for_other_commands(staff, tmp_path):
    config = str(tmp_path / "pit.toml")
    CliRunner().invoke(main, ["staff", "add", "Ann", "--config", config, "--role", "display", "--no-password"])
    assert "Ann" in CliRunner().invoke(main, ["staff", "list", f"--config={config}"]).stdout
