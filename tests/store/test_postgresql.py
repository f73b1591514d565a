import os
import shutil
import signal
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress

import psycopg
import pytest
from sqlalchemy import exc, func

from retcert.errors import StartupError, UnavailableError
from retcert.jobs.queue import TaskQueue
from retcert.store.database import Database
from retcert.store.schema import migrate
from tests.harness import create, missing, ok, problem, retcert, wait_until
from tests.jobs.fleet import ended, start
from tests.manual import blocks

COUNTER = {"operators": [[[1]]], "rho": 0, "tau": 1e9}


def administer(url, *statements):
    with psycopg.connect(url, autocommit=True) as connection:
        return [connection.execute(statement) for statement in statements][-1].rowcount


@pytest.fixture(scope="module")
def pooler(postgres):
    """PgBouncer in transaction mode. Gives the function that sends a database's URL through it."""
    if (program := shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")) is None:
        missing("PgBouncer")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (postgres.folder / "pgbouncer.ini").write_text(
        f"[databases]\n* = host=127.0.0.1 port={postgres.port} user=retcert\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
        "auth_type = any\npool_mode = transaction\ndefault_pool_size = 4\nserver_round_robin = 1\n"
    )

    def listens():
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", port)) == 0

    command = [program, "-q", "pgbouncer.ini"]
    with subprocess.Popen(command, cwd=postgres.folder, user=postgres.user) as process:
        wait_until(listens)
        yield lambda url: url.replace(f":{postgres.port}/", f":{port}/")
        process.kill()


@contextmanager
def frozen(postgres):
    postmaster = int((postgres.folder / "data/postmaster.pid").read_text().split()[0])

    def signal_all(number):
        os.kill(postmaster, number)
        children = subprocess.check_output(["ps", "-o", "pid=", "--ppid", str(postmaster)])
        for child in children.split():
            with suppress(ProcessLookupError):
                os.kill(int(child), number)

    try:
        signal_all(signal.SIGSTOP)
        yield
    finally:
        signal_all(signal.SIGCONT)


def test_writes_and_jobs_work_behind_a_pooler_and_leave_no_settings_there(postgres, pooler, launch):
    url = pooler(postgres.new_database())
    api = launch(database_url=url.replace("postgresql:", "postgres:"), job_workers=1).ready().api
    session = create(api, "linear", **COUNTER)
    with ThreadPoolExecutor(8) as pool:
        jobs = [pool.submit(start, api) for _ in range(2)]
        steps = pool.map(lambda _: api.post(f"{session}/updates", json={"update": [1]}), range(100))
        assert sorted(ok(step)["version"] for step in steps) == list(range(1, 101))
    assert [ended(api, job.result())["status"] for job in jobs] == ["succeeded"] * 2
    assert api.get(f"{session}/export").status_code == 200
    assert api.delete(session).status_code == 204

    # DBOS's migrations leave a timeout of their own, as the manual says.
    left = (
        "SELECT name FROM pg_settings WHERE source = 'session' AND name ~ 'timeout|keepalive|sync'"
        " AND (name, setting) <> ('idle_in_transaction_session_timeout', '60000')"
        " UNION SELECT name FROM pg_prepared_statements"
    )
    assert [administer(url, left) for _ in range(8)] == [0] * 8


def test_a_frozen_server_gives_every_caller_503_within_5_seconds(postgres, postgres_server, pooler):
    api = postgres_server.api
    session = create(api, "linear", **COUNTER)

    def read_through_pooler():
        with pytest.raises(UnavailableError), pooled.reading() as connection:
            connection.scalar(func.now())

    with closing(Database(pooler(postgres.new_database()))) as pooled:
        migrate(pooled)
        with frozen(postgres), ThreadPoolExecutor(32) as pool:
            started = time.monotonic()
            refused = pool.submit(read_through_pooler)
            answers = [pool.submit(api.get, path) for path in ["/readyz", session] * 12]
            answers.append(pool.submit(api.post, f"{session}/updates", json={"update": [1]}))
            for answer in answers:
                problem(answer.result(), 503)
            refused.result()
            assert time.monotonic() - started < 5
    wait_until(lambda: api.get("/readyz").is_success)
    assert ok(api.post(f"{session}/updates", json={"update": [1]}))["version"] == 1


def test_slow_statements_are_not_cut_off_and_a_crowd_opens_few_connections(postgres):
    url = postgres.new_database()
    connections = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database()"

    def sleep(transaction, seconds):
        with transaction() as connection:
            return connection.exec_driver_sql(f"SELECT 1 FROM pg_sleep({seconds})").scalar()

    with closing(Database(url)) as database, ThreadPoolExecutor(41) as pool:
        slow = pool.submit(sleep, database.writing, 5.1)
        assert sum(pool.map(sleep, [database.reading, database.writing] * 20, [0.1] * 40)) == 40
        assert administer(url, connections) <= 15 + 1  # And this one.
        assert slow.result() == 1


def test_a_limit_of_the_server_is_no_outage(postgres):
    with (
        closing(Database(postgres.new_database())) as database,
        pytest.raises(exc.OperationalError, match="too large"),
        database.reading() as connection,
    ):
        connection.scalar(func.repeat("x", 2**30))


@pytest.mark.parametrize("pooled", [False, True])
def test_a_write_waits_for_the_disk_and_not_long_for_a_lock_or_its_client(postgres, pooler, pooled):
    url = postgres.new_database()
    administer(url, f"ALTER DATABASE {url.rpartition('/')[2]} SET synchronous_commit = off")
    asked = {
        "synchronous_commit": "on",
        "lock_timeout": "30s",
        "idle_in_transaction_session_timeout": "7s",
    }
    with closing(Database(pooler(url) if pooled else url, idle_seconds=7)) as database:
        for _ in range(2):
            with database.writing() as writer:
                assert {name: writer.scalar(func.current_setting(name)) for name in asked} == asked


@pytest.mark.parametrize("encoding", ["SQL_ASCII", "LATIN1"])
def test_a_database_that_is_not_utf_8_is_refused(postgres, encoding):
    url, name = postgres.new_database(), encoding.lower()
    administer(url, f"CREATE DATABASE {name} ENCODING {encoding} LOCALE 'C' TEMPLATE template0")
    with (
        closing(Database(f"{url.rpartition('/')[0]}/{name}")) as database,
        pytest.raises(StartupError, match=f"encoding is {encoding}.*UTF8"),
    ):
        migrate(database)


def test_the_documented_grants_are_needed_and_enough(postgres):
    url = postgres.new_database()
    name = url.rpartition("/")[2]
    administer(url, "CREATE ROLE guest LOGIN", "REVOKE CREATE ON SCHEMA public FROM PUBLIC")
    as_guest = url.replace("//retcert@", "//guest@")
    [line] = retcert("serve", "--port", 0, database_url=as_guest).stderr.splitlines()
    assert "needs CREATE" in line

    [grants] = blocks("docs/deployment.md", "PostgreSQL", "sql")
    administer(url, grants.replace("NAME", name).replace("USER", "guest"))
    with closing(Database(as_guest)) as database:
        migrate(database)
        assert TaskQueue(database).claims() == []
