import socket
from contextlib import closing

import pytest

from drivers.faults import DeviceError
from drivers.links.streams import SerialLink, TcpLink
from drivers.shoes.messages import Scanned
from drivers.shoes.ports import SsiScanner
from tests.drivers import frames
from tests.drivers.fakes import DEADLINE, Pty, ScriptedLink, wait_for


@pytest.fixture
def adapter(tmp_path):
    pty = Pty(tmp_path / "adapter", answer=bytes.upper)
    yield pty
    pty.unplug()


def test_a_serial_link_is_lost_and_found_again(adapter):
    with closing(SerialLink(str(adapter.path), 38400, "E")) as link:
        link.open()
        adapter.unplug()
        for step in (lambda: link.read(DEADLINE), link.open):
            with pytest.raises(DeviceError, match="adapter is not connected"):
                step()
        adapter.plug()
        link.open()
        link.write(b"hello")
        assert link.read(DEADLINE) == b"HELLO"


def test_a_serial_port_has_one_owner(adapter):
    with closing(SerialLink(str(adapter.path), 9600)) as first:
        first.open()
        with pytest.raises(DeviceError, match="another program"):
            SerialLink(str(adapter.path), 9600).open()


def test_a_tcp_link_notices_a_closed_connection_and_reconnects():
    with socket.create_server(("127.0.0.1", 0)) as server:
        link = TcpLink(f"127.0.0.1:{server.getsockname()[1]}")
        for _ in range(2):
            link.open()
            with server.accept()[0] as peer:
                peer.sendall(b"HBT\r")
                assert link.read(DEADLINE) == b"HBT\r"
            with pytest.raises(DeviceError, match="not connected"):
                link.read(DEADLINE)


def test_an_ssi_scanner_is_asked_again_after_its_first_refusal_and_its_scans_are_acknowledged():
    scanner = SsiScanner(ScriptedLink(frames.SSI_SCANNER_NAK, frames.SSI_SCANNER_ACK))
    scanner.connect()
    wait_for(lambda: scanner.poll() and scanner.ready)
    scanner.link.waiting = frames.SSI_D12
    assert scanner.poll() == [Scanned("D12")]
    assert scanner.link.sent[:2] == [frames.SSI_PACKETS_ON] * 2
    assert scanner.link.sent[-1] == frames.SSI_HOST_ACK


def test_an_ssi_scanner_that_stops_answering_is_a_fault():
    scanner = SsiScanner(ScriptedLink(frames.SSI_SCANNER_ACK))
    scanner.IDLE = scanner.ASK_EVERY = 0
    scanner.connect()
    with pytest.raises(DeviceError, match="nothing answers"):
        for _ in range(10):
            scanner.poll()
    assert scanner.link.sent[1:] == [frames.SSI_ASK_REVISION] * 3
