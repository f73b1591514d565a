"""Connections and transactions. All that differs between SQLite and PostgreSQL is in this file."""

import logging
import sqlite3
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, exc, func, make_url, select

from retcert.errors import RetcertError, StartupError, UnavailableError

LOCK_WAIT_SECONDS = 30
_EXCLUSIVE_LOCK = int.from_bytes(b"retcert")
_CONNECTION_DEFAULTS = {
    # A standby would serve stale states.
    "target_session_attrs": "primary",
    "connect_timeout": "5",
    # A lost machine closes no connection, and the other end would wait for it for two hours.
    "keepalives_idle": "10",
    "keepalives_interval": "5",
    "keepalives_count": "3",
    "tcp_user_timeout": "30000",
}
_SERVER_SETTINGS = f"""
    SET tcp_keepalives_idle = 10;
    SET tcp_keepalives_interval = 5;
    SET tcp_keepalives_count = 3;
    SET tcp_user_timeout = 30000;
    SET lock_timeout = '{LOCK_WAIT_SECONDS}s';
    -- Every setting but "off" waits for the disk, and may be the operator's stronger choice.
    SELECT set_config('synchronous_commit', 'on', false)
    WHERE current_setting('synchronous_commit') = 'off';
"""

log = logging.getLogger(__name__)


class WriteRaceError(RetcertError):
    """Another writer came first. The transaction is undone, and the write should start again."""


class Database:
    """With `idle_seconds`, PostgreSQL ends a transaction that waits this long for its client."""

    library_engine: Engine
    """For a library that runs its own transactions, and expects the driver's defaults."""

    def __init__(self, url: str, idle_seconds: float | None = None) -> None:
        try:
            self.url = make_url(url)
        except (exc.ArgumentError, ValueError):
            raise StartupError("RETCERT_DATABASE_URL is not an SQLAlchemy URL") from None
        match self.url.drivername:
            case "sqlite" | "sqlite+pysqlite":
                engines = _sqlite_engines(self.url)
            case "postgresql" | "postgresql+psycopg":
                self.url = self.url.update_query_dict({**_CONNECTION_DEFAULTS, **self.url.query})
                engines = _postgresql_engines(self.url, idle_seconds)
            case other:
                raise StartupError(
                    f"RETCERT_DATABASE_URL names {other}; expected sqlite or postgresql"
                )
        self._reader, self._writer, self.library_engine = engines

    def reading(self) -> AbstractContextManager[Connection]:
        """Begin a transaction that sees one moment throughout, and holds up no writer."""
        return _transaction(self._reader, "BEGIN")

    def writing(self) -> AbstractContextManager[Connection]:
        """Begin a transaction that is on disk when the block ends, or has left no trace."""
        return _transaction(self._writer, "BEGIN IMMEDIATE")

    @contextmanager
    def writing_exclusively(self) -> Iterator[Connection]:
        """Begin a write that overlaps no other exclusive one. In SQLite no two writes overlap."""
        with self.writing() as connection:
            if connection.dialect.name == "postgresql":
                connection.execute(select(func.pg_advisory_xact_lock(_EXCLUSIVE_LOCK)))
            yield connection

    def copy_to(self, path: Path) -> None:
        """Write a consistent copy of an SQLite database, which may be in use meanwhile."""
        if self.url.get_backend_name() != "sqlite":
            raise StartupError("The database is PostgreSQL: back it up with pg_dump")
        if not Path(str(self.url.database)).exists():
            raise StartupError(f"There is no database at {self.url.database}")
        # VACUUM refuses to run in a transaction, which SQLAlchemy would begin.
        with closing(self._reader.raw_connection()) as connection:
            connection.cursor().execute("VACUUM INTO ?", [str(path)])

    def close(self) -> None:
        for engine in (self._reader, self._writer, self.library_engine):
            engine.dispose()


@contextmanager
def _transaction(engine: Engine, sqlite_start: str) -> Iterator[Connection]:
    with outages_translated(), engine.begin() as connection:
        # Left to itself, SQLite's driver begins no transaction for reads or for DDL.
        if isinstance(driver := connection.connection.driver_connection, sqlite3.Connection):
            driver.execute(sqlite_start)
        yield connection


@contextmanager
def outages_translated() -> Iterator[None]:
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
    read_only = getattr(getattr(error, "orig", None), "sqlstate", None) == "25006"
    return read_only or isinstance(
        error,
        exc.OperationalError | exc.InterfaceError | exc.TimeoutError | sqlite3.OperationalError,
    )


def _sqlite_engines(url: URL) -> tuple[Engine, Engine, Engine]:
    if not url.database or ":memory:" in url.database:
        raise StartupError("RETCERT_DATABASE_URL must name a file: memory would lose commits")
    Path(url.database).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # A pool of one queues this process's writers, which SQLite would leave to poll for its lock.
    reader, writer = _sqlite_engine(url, None, -1), _sqlite_engine(url, None, 0)
    return reader, writer, _sqlite_engine(url, "IMMEDIATE", -1)


def _sqlite_engine(url: URL, isolation_level: str | None, extra_connections: int) -> Engine:
    engine = create_engine(
        url,
        connect_args={"isolation_level": isolation_level, "timeout": LOCK_WAIT_SECONDS},
        pool_size=8 if extra_connections else 1,
        max_overflow=extra_connections,
        pool_timeout=LOCK_WAIT_SECONDS,
        hide_parameters=True,
    )
    event.listen(engine, "connect", _make_sqlite_durable)
    return engine


def _make_sqlite_durable(connection: sqlite3.Connection, _: object) -> None:
    deadline = time.monotonic() + LOCK_WAIT_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            break
        except sqlite3.OperationalError as error:
            # Of two processes that turn a new file to WAL, SQLite fails one without waiting.
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
    connection.executescript(
        """
        PRAGMA synchronous = FULL;
        PRAGMA fullfsync = ON;  -- on macOS a plain fsync stops at the drive's cache
        PRAGMA foreign_keys = ON;
        PRAGMA journal_size_limit = 67108864;
        """
    )


def _postgresql_engines(url: URL, idle_seconds: float | None) -> tuple[Engine, Engine, Engine]:
    def configure(connection: Any, _: object) -> None:
        connection.execute(_SERVER_SETTINGS)
        if idle_seconds is not None:
            connection.execute(f"SET idle_in_transaction_session_timeout = '{idle_seconds}s'")
        connection.commit()

    def engine(isolation_level: str) -> Engine:
        made = create_engine(
            url,
            isolation_level=isolation_level,
            pool_pre_ping=True,
            pool_size=5,
            max_overflow=5,
            pool_timeout=LOCK_WAIT_SECONDS,
            hide_parameters=True,
        )
        event.listen(made, "connect", configure)
        return made

    return engine("REPEATABLE READ"), engine("READ COMMITTED"), engine("READ COMMITTED")
