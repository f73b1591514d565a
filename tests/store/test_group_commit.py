"""Writes that share a transaction: each is on disk if and only if its caller was told so."""

import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from sqlalchemy import event, text

from retcert.errors import UnavailableError
from retcert.store.database import Database, WriteRaceError


@pytest.fixture
def database(tmp_path):
    with closing(Database(f"sqlite:///{tmp_path}/log.sqlite3")) as opened:
        opened.commit(lambda connection: connection.execute(text("CREATE TABLE log (number)")))
        yield opened


def logged(database):
    with database.reading() as connection:
        return sorted(connection.scalars(text("SELECT number FROM log")))


def log(database, number, failing=()):
    def write(connection):
        connection.execute(text("INSERT INTO log VALUES (:number)"), {"number": number})
        if number in failing:
            raise WriteRaceError(number)

    database.commit(write)
    assert number in logged(database)


def as_one_group(database, count, failing=()):
    """Queue writes behind one that is under way, and return the error of each."""
    calls = []

    def queue_the_others(_):
        calls.extend(pool.submit(log, database, number, failing) for number in range(count))
        while len(database._group._queue) <= count:
            time.sleep(0.001)

    with ThreadPoolExecutor(count) as pool:
        database.commit(queue_the_others)
    return [call.exception() for call in calls]


def test_writes_that_wait_share_one_commit(database):
    commits = []
    event.listen(database.backend.writer, "commit", commits.append)
    assert as_one_group(database, 8) == [None] * 8
    assert (logged(database), len(commits)) == (list(range(8)), 2)


@pytest.mark.parametrize("failing", [{0}, {2, 3, 5}, set(range(6))])
def test_a_write_that_fails_leaves_no_trace_and_takes_no_other_with_it(database, failing):
    errors = as_one_group(database, 6, failing)
    assert [error and error.args for error in errors] == [
        (number,) if number in failing else None for number in range(6)
    ]
    assert logged(database) == sorted(set(range(6)) - failing)


def test_a_commit_that_fails_fails_the_whole_group_and_is_not_repeated(database):
    commits = []

    def fail_the_second(connection):
        commits.append(connection)
        if len(commits) == 2:
            connection.connection.rollback()
            error = sqlite3.OperationalError("disk I/O error")
            error.sqlite_errorcode = sqlite3.SQLITE_IOERR
            raise error

    event.listen(database.backend.writer, "commit", fail_the_second)
    assert [type(error) for error in as_one_group(database, 4)] == [UnavailableError] * 4
    log(database, 9)
    assert logged(database) == [9]


def test_a_crowd_loses_and_repeats_nothing(database):
    failing = set(range(0, 300, 7))
    with ThreadPoolExecutor(16) as pool:
        calls = [pool.submit(log, database, number, failing) for number in range(300)]
    acknowledged = [number for number, call in enumerate(calls) if call.exception() is None]
    assert logged(database) == acknowledged == sorted(set(range(300)) - failing)
