import asyncio
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import event, func, select

from retcert.decision import Reason
from retcert.errors import InvalidInputError, NotFoundError, StaleVersionError, UnavailableError
from retcert.kinds.linear.kind import Linear
from retcert.kinds.spline.kind import Spline
from retcert.linear import decision as linear
from retcert.sessions.deciding import Proposal, decide
from retcert.sessions.limits import Capacity, Quota
from retcert.sessions.service import Sessions, WriteOptions
from retcert.sessions.states import StateCache
from retcert.settings import Settings
from retcert.spline import decision as spline
from retcert.spline.proof.update import Update
from retcert.store import paged_records, sessions, tables
from retcert.store.database import Database
from retcert.store.idempotency import IdempotencyKey
from retcert.store.records import pack, unpack
from retcert.store.schema import VERSION_TABLE, migrate
from retcert.store.sessions import pass_turn
from tests.harness import wait_until


@pytest.fixture
def database(database_url):
    with closing(Database(database_url)) as opened:
        migrate(opened)
        yield opened


def new_session(kind, database, **definition):
    """With no cache, so that every state comes from the database."""
    sessions = Sessions(kind, database, StateCache(0))
    quota = Quota(Settings(), Capacity(2**40))
    return sessions, sessions.create(definition | {"name": None}, WriteOptions(), quota)["id"]


def submit(sessions, session, propose, **options):
    proposal = Proposal("update", propose, is_quick=lambda state: propose is step)
    return asyncio.run(decide(sessions, session, proposal, WriteOptions(**options)))


@pytest.fixture
def replica(database, database_url):
    """Linear sessions as another process has them, with a cache."""
    with closing(Database(database_url)) as opened:
        yield Sessions(Linear(), opened, StateCache(2**20))


def stored_bytes(database):
    columns = (tables.history.c.record, tables.checkpoints.c.record, tables.pages.c.data)
    with database.reading() as connection:
        return sum(connection.scalar(select(func.sum(func.length(c)))) or 0 for c in columns)


def test_a_new_database_has_the_schema_that_the_code_uses(database):
    migrate(database)
    with database.reading() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": VERSION_TABLE})
        assert compare_metadata(context, tables.metadata) == []


def test_a_commit_waits_for_the_disk(database):
    with database.writing() as connection:
        if connection.dialect.name == "sqlite":
            asked = {"PRAGMA journal_mode": "wal", "PRAGMA synchronous": 2}
        else:
            asked = {"SHOW synchronous_commit": "on"}
        assert {query: connection.exec_driver_sql(query).scalar() for query in asked} == asked


def test_postgresql_does_not_wait_long_for_a_lost_replica_or_its_locks(postgres):
    asked = {"tcp_keepalives_idle": "10", "lock_timeout": "30s"}
    with closing(Database(postgres.new_database())) as database, database.writing() as connection:
        assert {name: connection.scalar(func.current_setting(name)) for name in asked} == asked


def test_a_record_comes_back_bit_for_bit():
    record = {
        "floats": np.array([[-0.0, 5e-324], [1.7e308, 0.1]]).T,
        "nested": [{"indices": np.arange(3), "mask": np.array([True, False])}],
        "empty": np.zeros((2, 0)),
    }
    again = unpack(pack(record))
    assert again["floats"].tobytes() == record["floats"].tobytes()
    assert [array.dtype for array in again["nested"][0].values()] == [np.int64, bool]
    assert again["empty"].shape == (2, 0)


def test_pages_hold_a_record_as_it_changes_and_only_where_it_is_not_zero(database):
    rng = np.random.default_rng(0)
    with database.writing() as connection:
        session = sessions.create(connection, "spline", None, version=0, entries=0).number
    for size in (100_000, 100_000, 10, 1_200_000, 100_000):
        array = np.zeros(size)
        array[rng.integers(size, size=3)] = 1
        with database.writing() as connection:
            paged_records.write(connection, session, "part", {"array": array})
            assert np.array_equal(paged_records.read(connection, session, "part")["array"], array)
        assert stored_bytes(database) <= 40_000


def test_operators_are_stored_once(database):
    operators = np.random.default_rng(0).normal(size=(3, 100, 50))
    sessions, session = new_session(Linear(), database, operators=operators, rho=1, tau=1e9)
    for _ in range(10):
        submit(sessions, session, step)
    assert sessions.state(session).coefficients.tolist() == [10] * 50
    assert stored_bytes(database) < 1.15 * operators.nbytes


def test_a_sparse_update_to_a_large_spline_stores_about_what_it_changed(database):
    sessions, session = new_session(Spline(), database, domain=[0, 1], cells=100_000)
    before = stored_bytes(database)
    for index in range(10):
        update = Update(np.array([index, 90_000 + index]), np.ones(2))
        submit(sessions, session, lambda s, u=update: spline.decide_update(s, u))
    assert sessions.state(session).coefficients.sum() == 20
    assert stored_bytes(database) - before < 10 * 500

    sessions.delete(session, WriteOptions())
    assert stored_bytes(database) == 0


def step(state):
    return linear.decide_update(state, np.ones_like(state.coefficients), on_excess="reject")


def test_a_slow_write_lands_among_quick_ones_and_holds_up_no_other_session(database, replica):
    counter = {"operators": [[[1]]], "rho": 0, "tau": 1e9}
    (sessions, busy), (_, other) = (new_session(Linear(), database, **counter) for _ in range(2))
    judged, landed = [], threading.Event()

    def keep_stepping():
        steps = 0
        while not landed.is_set():
            steps += submit(replica, busy, step)["accepted"]
        return steps

    def slow_step(state):
        judged.append(state.version)
        assert len(judged) < 6
        submit(sessions, other, step)
        if len(judged) == 1:
            wait_until(lambda: sessions.state(busy).version > state.version)
        time.sleep(0.2)
        return step(state)

    with ThreadPoolExecutor() as pool:
        quick = pool.submit(keep_stepping)
        try:
            submit(sessions, busy, slow_step)
        finally:
            landed.set()
    assert sessions.state(busy).coefficients.tolist() == [quick.result() + 1]
    with sessions.reading(busy) as session:
        assert session.row.turn is None


def test_a_quick_write_reads_nothing_and_yet_never_acts_on_an_outdated_cache(database, replica):
    sessions, session = new_session(Linear(), database, operators=[[[1]]], rho=0, tau=6.5)
    key = IdempotencyKey("key", "request", 60)
    submit(replica, session, step)
    reads = []
    event.listen(replica.database.backend.reader, "begin", reads.append)
    first = submit(replica, session, step, idempotency_key=key)
    assert (first["version"], reads) == (2, [])
    assert pack(submit(replica, session, step, idempotency_key=key)) == pack(first)

    def overtake():
        """The second read finds the cache current, so the replica will rely on it."""
        assert replica.state(session) is replica.state(session)
        assert replica.states.last_seen(session)
        submit(sessions, session, step)

    overtake()
    assert submit(replica, session, step, versions=frozenset("3"))["version"] == 4
    assert replica.states.last_seen(session) is None
    overtake()
    with pytest.raises(StaleVersionError):
        submit(replica, session, step, versions=frozenset("4"))
    overtake()
    assert submit(replica, session, step)["reason"] == "over_budget"
    assert len(sessions.history(session, 0, 100)["items"]) == 7

    overtake()
    sessions.delete(session, WriteOptions())
    with pytest.raises(NotFoundError):
        submit(replica, session, step)


def test_a_repeat_is_answered_while_writes_fail_and_nothing_else_is_tried_again(database, replica):
    _, session = new_session(Linear(), database, operators=[[[1]]], rho=0, tau=100)
    key = IdempotencyKey("key", "request", 60)
    first = submit(replica, session, step, idempotency_key=key)
    attempts = []

    @event.listens_for(replica.database.backend.writer, "begin")
    def refuse(connection):
        attempts.append(connection)
        raise UnavailableError("read-only")

    assert pack(submit(replica, session, step, idempotency_key=key)) == pack(first)
    with pytest.raises(InvalidInputError, match="another body"):
        submit(replica, session, step, idempotency_key=replace(key, request="other"))
    for unknown in (None, replace(key, key="new")):
        attempts.clear()
        with pytest.raises(UnavailableError):
            submit(replica, session, step, idempotency_key=unknown)
        assert len(attempts) == 1


def test_a_quick_write_waits_for_a_turn_that_its_cache_does_not_know(database, replica):
    _, session = new_session(Linear(), database, operators=[[[1]]], rho=0, tau=100)
    submit(replica, session, step)
    with database.writing() as connection:
        pass_turn(connection, session, None, "slow", 0.1)
    started = time.monotonic()
    assert submit(replica, session, step)["version"] == 2
    assert time.monotonic() - started > 0.1


def test_the_turn_of_a_writer_that_died_lapses(database):
    sessions, session = new_session(Linear(), database, operators=[[[1]]], rho=0, tau=100)
    with database.writing() as connection:
        pass_turn(connection, session, None, "dead", 0.1)
    assert submit(sessions, session, step)["version"] == 1


def test_a_read_only_postgresql_is_an_outage(postgres):
    url = f"{postgres.new_database()}?options=-cdefault_transaction_read_only%3Don"
    with closing(Database(url)) as database, pytest.raises(UnavailableError):
        migrate(database)


def test_a_failure_late_in_a_commit_leaves_no_trace(database, monkeypatch):
    sessions, session = new_session(Linear(), database, operators=[[[1]]], rho=0, tau=100)
    before = stored_bytes(database)
    monkeypatch.setattr("retcert.store.idempotency.keep", lambda *_: 1 / 0)

    def learn(state):
        x = np.arange(9.0)
        return linear.decide_observations(state, x[:, None], x, method="optimal", ridge=None)

    with pytest.raises(ZeroDivisionError):
        submit(sessions, session, learn)
    assert (sessions.state(session).version, stored_bytes(database)) == (0, before)


def test_the_commit_refuses_an_acceptance_that_its_certificate_does_not_support(database):
    sessions, session = new_session(Linear(), database, operators=[[[1]]], rho=0, tau=0.5)
    before = stored_bytes(database)

    def overstep(state):
        rejection, _ = step(state)
        return replace(rejection, reason=Reason.WITHIN_BUDGET), state.replay(
            [(rejection.update, None)]
        )

    with pytest.raises(AssertionError, match="without a certificate"):
        submit(sessions, session, overstep)
    assert (sessions.state(session).version, stored_bytes(database)) == (0, before)
