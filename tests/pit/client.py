"""A plain HTTP client for a served floor."""

import json
from http.client import HTTPConnection

from yarl import URL

WEBSOCKET = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "A" * 22 + "==",
}


class Client:
    def __init__(self, served, role=None, **headers):
        self.port = URL(served.url).port
        self.headers = headers | ({"Authorization": f"Bearer {served.issue('token', role)}"} if role else {})

    def open(self, path, body=None, method=None, **headers):
        """The response, with its body unread."""
        connection = HTTPConnection("127.0.0.1", self.port, timeout=30)
        sent = json.dumps(body) if isinstance(body, dict) else body
        usual = {"Content-Type": "application/json", "Connection": "close"}
        connection.request(method or ("GET" if body is None else "POST"), path, sent, usual | self.headers | headers)
        return connection.getresponse()

    def status(self, *request, **headers):
        with self.open(*request, **headers) as response:
            return response.status

    def json(self, *request):
        with self.open(*request) as response:
            return json.load(response)

    def sign_in(self, **credentials):
        with self.open("/api/session", credentials) as response:
            self.headers["Cookie"] = response.headers.get("Set-Cookie", "").partition(";")[0]
            return response


def parse(frames):
    pairs = (frame.split("\n") for frame in frames.decode().split("\n\n")[:-1])
    return [(name.removeprefix("event: "), json.loads(data.removeprefix("data: "))) for name, data in pairs]


def next_event(response, wanted):
    while True:
        [(name, data)] = parse(b"".join(response.readline() for _ in range(3)))
        if name == wanted:
            return data
