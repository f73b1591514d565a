from contextlib import ExitStack
from types import SimpleNamespace

import pytest

pytest.register_assert_rewrite("tests.jobs.fleet")

from tests.conftest import DATABASES, new_database  # noqa: E402
from tests.harness import Server  # noqa: E402
from tests.jobs.fleet import Worker  # noqa: E402
from tests.jobs.receiver import SECRET, Receiver  # noqa: E402


@pytest.fixture(scope="package")
def receiver():
    with Receiver() as listening:
        yield listening
        listening.shutdown()


@pytest.fixture(scope="package")
def sites():
    """Kept here, as pytest would end one database's site whenever a test wants the other's."""
    with ExitStack() as stack:
        yield SimpleNamespace(started={}, at_end=stack.callback)


@pytest.fixture(scope="package", params=DATABASES)
def site(request, sites, receiver, tmp_path_factory):
    """A shared service with two workers: its own on SQLite, `retcert worker`'s on PostgreSQL.

    Its scope has the tests run one database after the other, so that only two workers poll at once.
    """
    if request.param not in sites.started:
        folder = tmp_path_factory.mktemp("site")
        url = new_database(request, folder)
        settings = {
            "takeover_seconds": 2,
            "webhook_hosts": receiver.host,
            "webhook_secret": SECRET,
            "webhook_retry_seconds": "0.01",
        }
        if request.param == "sqlite":
            server = supervisor = Server(folder, url, job_workers=2, **settings)
        else:
            server = Server(folder, url, **settings)
            supervisor = Worker(folder, url, "--processes", "2", **settings)
            sites.at_end(supervisor.stop)
        sites.at_end(server.stop)
        sites.started[request.param] = SimpleNamespace(
            api=server.ready().api, server=server, supervisor=supervisor, database_url=url
        )
    return sites.started[request.param]
