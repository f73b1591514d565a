"""Requests that offer another protocol, as `curl --http2` and Java's HttpClient do."""

import asyncio
import http.client
import json
import socket
import time

import httpx
import pytest

from retcert.api.app import create_app
from retcert.settings import Settings
from tests.harness import create, ok, problem

BODY = b'{"version": 0}'
FRAMINGS = {
    "length": (f"Content-Length: {len(BODY)}", BODY),
    "chunked": ("Transfer-Encoding: chunked", b"%x\r\n%b\r\n0\r\n\r\n" % (len(BODY), BODY)),
}


@pytest.fixture
def session(api):
    """A session whose coefficient was 0 at version 0 and is 0.5 now."""
    path = create(api, "linear", operators=[[[1.0]]], rho=0, tau=1)
    assert ok(api.post(f"{path}/updates", json={"update": [0.5]}))["accepted"]
    return path


@pytest.mark.parametrize("framing", FRAMINGS)
@pytest.mark.parametrize("protocol", ["h2c", "websocket", "TLS/1.2, other"])
def test_an_offer_is_ignored_and_the_body_is_read(server, session, protocol, framing):
    length, body = FRAMINGS[framing]
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as connection:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for options, cut in [("", 0), ("keep-alive", -len(body)), ("Upgrade", 0), ("close", -5)]:
            request = (
                f"POST {session}/fork HTTP/1.1\r\nHost: localhost\r\nUpgrade: {protocol}\r\n"
                f"Connection: {options and f'Upgrade, {options}'}\r\n"
                f"Content-Type: application/json\r\n{length}\r\n\r\n"
            ).encode() + body
            connection.sendall(request[:cut])
            time.sleep(0.01)
            connection.sendall(request[cut:])
            response = http.client.HTTPResponse(connection)
            response.begin()
            assert (response.status, json.load(response)["coefficients"]) == (201, [0])
        assert connection.recv(1) == b""


def test_a_tunnel_is_refused(server):
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as connection:
        connection.sendall(b"CONNECT / HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert connection.recv(4096).startswith(b"HTTP/1.1 400")


@pytest.mark.parametrize(
    "headers", [{"Content-Length": "14"}, {"Transfer-Encoding": "chunked", "Upgrade": "h2c"}]
)
def test_a_body_that_another_server_lost_is_not_taken_for_an_empty_one(tmp_path, headers):
    app = create_app(Settings(database_url=f"sqlite:///{tmp_path / 'retcert.sqlite3'}"))

    async def post():
        async with (
            app.router.lifespan_context(app),
            httpx.AsyncClient(transport=httpx.ASGITransport(app)) as client,
        ):
            return await client.post("http://localhost/v1/linear/sessions/a/fork", headers=headers)

    assert "did not arrive" in problem(asyncio.run(post()), 400)["detail"]
