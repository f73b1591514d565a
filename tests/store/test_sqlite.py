import resource
import shutil
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import create_engine, event, exc, func, select

from retcert.errors import UnavailableError
from retcert.store import history, sessions, tables
from retcert.store.database import Database
from retcert.store.purging import purge
from retcert.store.schema import migrate
from tests.harness import create, npz, ok, problem

MIB = 2**20


@pytest.fixture
def file(tmp_path):
    return tmp_path / "retcert.sqlite3"


@pytest.fixture
def database(file):
    with closing(Database(f"sqlite:///{file}")) as opened:
        migrate(opened)
        yield opened


def new_session(database):
    with database.writing() as connection:
        return sessions.create(connection, "linear", None, version=0, entries=0)


def append(database, session, first, count):
    """Entries of 1 kB."""
    entries = ((number, None, bytes(1000)) for number in range(first, first + count))
    with database.writing() as connection:
        history.append(connection, session.number, entries)


def count(database, table):
    with database.reading() as connection:
        return connection.scalar(select(func.count()).select_from(table))


def test_no_connection_checkpoints_by_itself_not_even_a_library_s(database, file):
    backend, foreign = database.backend, create_engine(f"sqlite:///{file}")
    for engine in (backend.reader, backend.writer, backend.library_engine, foreign):
        with engine.connect() as connection:
            assert connection.exec_driver_sql("PRAGMA wal_autocheckpoint").scalar() == 0
    foreign.dispose()


def test_no_writer_can_restart_the_log_during_a_checkpoint_and_the_log_stays_short(database, file):
    locked = []

    def try_to_write(statement):
        if "wal_checkpoint" in statement:
            with closing(sqlite3.connect(file, timeout=0)) as other:
                try:
                    other.execute("BEGIN IMMEDIATE")
                    locked.append(False)
                except sqlite3.OperationalError:
                    locked.append(True)

    for engine in (database.backend.reader, database.backend.writer):
        event.listen(engine, "checkout", lambda driver, *_: driver.set_trace_callback(try_to_write))
    session = new_session(database)
    for first in range(0, 8000, 200):
        append(database, session, first, 200)
        assert file.with_name(f"{file.name}-wal").stat().st_size < 3 * MIB
    assert set(locked) == {True}


def test_a_full_disk_keeps_room_to_delete_a_session_that_fills_it(database, file, monkeypatch):
    capacity = 16 * MIB

    def disk_usage(_):
        used = sum(each.stat().st_size for each in file.parent.iterdir())
        assert used <= capacity
        return shutil._ntuple_diskusage(capacity, used, capacity - used)

    monkeypatch.setattr(shutil, "disk_usage", disk_usage)
    kept, large = new_session(database), new_session(database)
    append(database, kept, 0, 10)
    with pytest.raises(UnavailableError):  # noqa: PT012
        for first in range(0, 20_000, 100):
            append(database, large, first, 100)
    assert count(database, tables.history) > 8000

    with database.writing(use_reserve=True) as connection:
        sessions.remove(connection, large)
    purge(database)
    assert (count(database, tables.sessions), count(database, tables.history)) == (1, 10)
    assert file.stat().st_size < MIB
    append(database, kept, 10, 4000)


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux's prlimit")
def test_a_service_that_rejected_updates_have_filled_can_be_emptied(launch):
    server = launch().ready()
    api, budget = server.api, {"operators": [[[1] * 20_000]], "rho": 0, "tau": 0}
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (8 * MIB, 8 * MIB))

    def fill(session):
        stored = 0
        while (answer := api.post(f"{session}/updates", **npz(update=[1.0] * 20_000))).is_success:
            assert (answer.json()["accepted"], stored < 100) == (False, True)
            stored += 1
        problem(answer, 503)
        return stored

    first = create(api, "linear", **budget)
    stored = fill(first)
    assert api.delete(first).status_code == 204
    assert ok(api.get("/v1/linear/sessions"))["items"] == []
    assert fill(create(api, "linear", **budget)) == stored > 30


def test_a_deletion_that_was_cut_short_is_hidden_and_is_finished_by_the_next(database):
    session = new_session(database)
    append(database, session, 0, 10)
    with database.writing() as connection:
        sessions.remove(connection, session)
    with database.reading() as connection:
        assert sessions.find(connection, "linear", session.id) is None
        assert sessions.search(connection, "", 0, 10, newest_first=False) == []
    purge(database)
    assert count(database, tables.history) == 0


def test_faulty_sql_is_no_outage(database):
    with pytest.raises(exc.OperationalError, match="no such table"), database.reading() as reader:
        reader.exec_driver_sql("SELECT * FROM missing")
