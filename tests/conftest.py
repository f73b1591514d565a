import os

# The matrices here are small, and BLAS threads would only fight the other test processes.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Dozens of servers are started, and each would compile the same sources.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

import pytest
from hypothesis import settings

pytest.register_assert_rewrite("tests.harness")

from tests.harness import Postgres, Server, missing  # noqa: E402
from tests.signing import KeyPair  # noqa: E402

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

DATABASES = ["sqlite", "postgresql"]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A folder's tests share servers and finished studies, so they stay in one process."""
    for item in items:
        item.add_marker(pytest.mark.xdist_group(item.path.parent.name))


@pytest.fixture(scope="session")
def postgres():
    if Postgres.programs() is None:
        missing("PostgreSQL's server")
    cluster = Postgres()
    yield cluster
    cluster.remove()


def new_database(request, folder):
    if request.param == "sqlite":
        return f"sqlite:///{folder / 'retcert.sqlite3'}"
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture(params=DATABASES)
def database_url(request, tmp_path):
    """An empty database of each kind in turn."""
    return new_database(request, tmp_path)


@pytest.fixture
def launch(tmp_path):
    """Starts servers of the test's own, which are not yet ready; by default on one SQLite file."""
    servers = []

    def start(*arguments, database_url=f"sqlite:///{tmp_path / 'retcert.sqlite3'}", **settings):
        servers.append(Server(tmp_path, database_url, *arguments, **settings))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One server with default settings, shared by all tests that leave it running."""
    folder = tmp_path_factory.mktemp("server")
    shared = Server(folder, f"sqlite:///{folder / 'retcert.sqlite3'}")
    yield shared.ready()
    shared.stop()


@pytest.fixture(scope="session")
def full_server(tmp_path_factory):
    """A shared server on which every route can succeed, as it has a signing key and a worker."""
    folder = tmp_path_factory.mktemp("server")
    settings = {"signing_key_file": KeyPair(folder).private, "job_workers": 1}
    shared = Server(folder, f"sqlite:///{folder / 'retcert.sqlite3'}", **settings)
    yield shared.ready()
    shared.stop()


@pytest.fixture(scope="session")
def postgres_server(tmp_path_factory, postgres):
    shared = Server(tmp_path_factory.mktemp("server"), postgres.new_database())
    yield shared.ready()
    shared.stop()


@pytest.fixture
def api(server):
    return server.api


@pytest.fixture(params=["server", "postgres_server"], ids=DATABASES)
def stored_api(request):
    """As `api`, on each kind of database in turn."""
    return request.getfixturevalue(request.param).api
