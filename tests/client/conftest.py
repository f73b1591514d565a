import os

import pytest

from retcert.client import Client, connection
from tests.client.services import Proxy

OPERATORS = [[[1.0, 0, 0]], [[0, 1.0, 0]]]


@pytest.fixture(autouse=True)
def _no_settings_of_the_developer(monkeypatch):
    for name in [name for name in os.environ if name.startswith("RETCERT_")]:
        monkeypatch.delenv(name)


@pytest.fixture
def pauses(monkeypatch):
    """The pauses between attempts, which are noted and not taken."""
    noted = []
    monkeypatch.setattr(connection, "sleep", noted.append)
    return noted


@pytest.fixture
def client(server):
    with Client(server.url) as client:
        yield client


@pytest.fixture
def head(client):
    """An update d moves it by |d[0]| + |d[1]| / 4 at worst, of a budget of 1."""
    return client.linear.create(OPERATORS, rho=0.25, tau=1)


@pytest.fixture
def proxy(server):
    with Proxy(server.url) as proxy:
        yield proxy


@pytest.fixture
def proxied(proxy, pauses):
    with Client(proxy.url, retries=2) as client:
        yield client
