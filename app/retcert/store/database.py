"""Transactions on SQLite or PostgreSQL, and which of their errors are outages."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from anyio import CancelScope, CapacityLimiter, to_thread
from sqlalchemy import Connection, exc, make_url

from retcert.errors import RetcertError, StartupError, UnavailableError
from retcert.store.backend import Backend
from retcert.store.group_commit import GroupCommit, Write
from retcert.store.sqlite import Sqlite

_MOST_COMMITTERS = 128
"""So many that a commit waits for a connection, which can time out, and not for a thread."""

log = logging.getLogger(__name__)


class WriteRaceError(RetcertError):
    """Another writer came first. The transaction is undone, and the write should start again."""


class Database:
    """The database at `url`. The other arguments concern PostgreSQL alone.

    Reads and writes each get `pool_size` connections: by default, one more than the heavy requests
    that a process admits. With `idle_seconds`, a write ends if its client is silent that long.
    """

    backend: Backend

    def __init__(self, url: str, *, pool_size: int = 7, idle_seconds: float | None = None) -> None:
        try:
            parsed = make_url(url)
        except (exc.ArgumentError, ValueError):
            raise StartupError("RETCERT_DATABASE_URL is not an SQLAlchemy URL") from None
        match parsed.drivername:
            case "sqlite" | "sqlite+pysqlite":
                self.backend = Sqlite(parsed)
            case "postgres" | "postgresql" | "postgresql+psycopg":
                # The driver is slow to import.
                from retcert.store.postgresql import Postgresql

                self.backend = Postgresql(parsed, pool_size, idle_seconds)
            case other:
                raise StartupError(
                    f"RETCERT_DATABASE_URL names {other}; expected sqlite or postgresql"
                )
        self.url = self.backend.url
        self._group = GroupCommit(self.writing)
        # Threads of their own, so that what is decided does not queue behind what is not.
        self._committers = CapacityLimiter(_MOST_COMMITTERS)

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """Begin a transaction that sees one moment throughout, and holds up no writer."""
        with outages_translated(), self.backend.reader.begin() as connection:
            self.backend.begin_read(connection)
            yield connection

    @contextmanager
    def writing(self, *, use_reserve: bool = False) -> Iterator[Connection]:
        """Begin a transaction that is on disk when the block ends, or has left no trace.

        A deletion may `use_reserve`: the last of the disk, which other writes leave free.
        """
        with outages_translated(), self.backend.writer.begin() as connection:
            self.backend.begin_write(connection, use_reserve=use_reserve)
            yield connection

    async def commit(self, write: Write) -> None:
        """Make a `write` as in `writing`, even if the caller is cancelled meanwhile.

        It may share its transaction, and may be run again.
        """
        with CancelScope(shield=True):
            if self.backend.writes_overlap:
                await to_thread.run_sync(self._commit_alone, write, limiter=self._committers)
            else:
                await self._group.commit(write)

    @contextmanager
    def writing_exclusively(self) -> Iterator[Connection]:
        """Begin a write that overlaps no other exclusive one."""
        with self.writing() as connection:
            self.backend.lock_exclusively(connection)
            yield connection

    def close(self) -> None:
        for engine in (self.backend.reader, self.backend.writer, self.backend.library_engine):
            engine.dispose()

    def _commit_alone(self, write: Write) -> None:
        with self.writing() as connection:
            write(connection)


@contextmanager
def outages_translated() -> Iterator[None]:
    """Raise `UnavailableError` for a database error that trying again may get past."""
    try:
        yield
    except (exc.SQLAlchemyError, sqlite3.Error) as error:
        if not _is_outage(error):
            raise
        log.warning("The database failed: %s", getattr(error, "orig", error))
        raise UnavailableError(
            "The database is unreachable, busy, full or read-only. Send the request again shortly;"
            " with an Idempotency-Key, a write that did get through is not applied twice."
        ) from error


def _is_outage(error: Exception) -> bool:
    cause = getattr(error, "orig", error)
    if isinstance(cause, sqlite3.OperationalError):
        # The generic code is that of faulty SQL, such as a missing table.
        return cause.sqlite_errorcode & 0xFF != sqlite3.SQLITE_ERROR
    state = getattr(cause, "sqlstate", None) or ""
    read_only, over_a_limit = state == "25006", state.startswith("54")
    if read_only or getattr(error, "connection_invalidated", False):
        return True
    transient = exc.OperationalError | exc.InterfaceError | exc.TimeoutError
    return isinstance(error, transient) and not over_a_limit
