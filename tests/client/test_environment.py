import os

import pytest

from retcert.client import Client
from retcert.errors import RetcertError

ODD = [
    ("HTTP_PROXY", "ftp://me:secret@127.0.0.1"),
    ("HTTP_PROXY", "http://me:secret@127.0.0.1:port"),
    ("HTTP_PROXY", "http://me:secret@no..name"),
    ("ALL_PROXY", "socks4://me:secret@127.0.0.1"),
    ("NO_PROXY", "[::1]:x,::1/128"),
    ("SSL_CERT_FILE", "missing.pem"),
]


@pytest.fixture(params=ODD, ids="=".join)
def odd_variable(request, monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv(*request.param)
    return request.param[0]


def test_an_odd_variable_is_named_and_its_password_is_not(odd_variable):
    # No host can have this name, so nothing is looked up whatever becomes of the proxy.
    with pytest.raises(RetcertError, match=odd_variable) as raised, Client("no..host") as client:
        client.metrics()
    assert "secret" not in str(raised.value)


def test_loopback_is_reached_whatever_the_variables(server, odd_variable):
    with Client(server.url) as client:
        assert client.ready()
