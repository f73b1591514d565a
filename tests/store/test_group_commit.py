"""Writes that share a transaction: each is on disk if and only if its caller was told so."""

import asyncio
import sqlite3
from contextlib import closing

import pytest
from anyio import CancelScope
from sqlalchemy import event, text

from retcert.errors import UnavailableError
from retcert.store.database import Database, WriteRaceError


@pytest.fixture
def database(tmp_path):
    with closing(Database(f"sqlite:///{tmp_path}/log.sqlite3")) as opened:
        with opened.writing() as connection:
            connection.execute(text("CREATE TABLE log (number)"))
        yield opened


def logged(database):
    with database.reading() as connection:
        return sorted(connection.scalars(text("SELECT number FROM log")))


async def log(database, number, failing=()):
    def write(connection):
        connection.execute(text("INSERT INTO log VALUES (:number)"), {"number": number})
        if number in failing:
            raise WriteRaceError(number)

    await database.commit(write)
    assert number in logged(database)


def errors_of(calls):
    async def together():
        return await asyncio.gather(*calls, return_exceptions=True)

    return asyncio.run(together())


def as_one_group(database, count, failing=()):
    return errors_of(log(database, number, failing) for number in range(count))


def test_writes_that_wait_share_one_commit(database):
    commits = []
    event.listen(database.backend.writer, "commit", commits.append)
    assert as_one_group(database, 8) == [None] * 8
    assert (logged(database), len(commits)) == (list(range(8)), 1)


@pytest.mark.parametrize("failing", [{0}, {2, 3, 5}, set(range(6))])
def test_a_write_that_fails_leaves_no_trace_and_takes_no_other_with_it(database, failing):
    errors = as_one_group(database, 6, failing)
    assert [error and error.args for error in errors] == [
        (number,) if number in failing else None for number in range(6)
    ]
    assert logged(database) == sorted(set(range(6)) - failing)


def test_a_commit_that_fails_fails_the_whole_group_and_is_not_repeated(database):
    commits = []

    def fail_the_first(connection):
        commits.append(connection)
        if len(commits) == 1:
            connection.connection.rollback()
            error = sqlite3.OperationalError("disk I/O error")
            error.sqlite_errorcode = sqlite3.SQLITE_IOERR
            raise error

    event.listen(database.backend.writer, "commit", fail_the_first)
    assert [type(error) for error in as_one_group(database, 4)] == [UnavailableError] * 4
    asyncio.run(log(database, 9))
    assert logged(database) == [9]


def test_a_caller_that_is_cancelled_waits_for_its_commit(database):
    async def cancelled():
        with CancelScope() as scope:
            scope.cancel()
            await log(database, 1)
        return scope.cancelled_caught

    assert (asyncio.run(cancelled()), logged(database)) == (False, [1])


def test_a_crowd_loses_and_repeats_nothing(database):
    failing = set(range(0, 300, 7))

    async def log_later(number):
        await asyncio.sleep(number / 5000)
        await log(database, number, failing)

    errors = errors_of(map(log_later, range(300)))
    acknowledged = [number for number, error in enumerate(errors) if error is None]
    assert logged(database) == acknowledged == sorted(set(range(300)) - failing)
