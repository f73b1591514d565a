"""PostgreSQL, reached directly or through a pooler that lends a server for each transaction.

Behind a pooler nothing may rely on a session: no statement is prepared, and settings are made anew
in each transaction. A direct connection is spared both costs.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psycopg
from sqlalchemy import URL, Connection, Engine, Pool, create_engine, event, func, select
from sqlalchemy.pool import ConnectionPoolEntry

from retcert.errors import StartupError
from retcert.store.backend import LOCK_WAIT_SECONDS, MOST_ROWS_DELETED
from retcert.store.watchdog import Watchdog

_EXCLUSIVE_LOCK = int.from_bytes(b"retcert")
_LIBRARY_LOCK = _EXCLUSIVE_LOCK + 1
_CONNECTION_DEFAULTS = {
    # A standby would serve stale states.
    "target_session_attrs": "primary",
    "client_encoding": "UTF8",
    "connect_timeout": "2",
    # A lost machine closes no connection, and the other end would wait for it for two hours.
    "keepalives_idle": "10",
    "keepalives_interval": "5",
    "keepalives_count": "3",
    "tcp_user_timeout": "30000",
}
_SERVER_KEEPALIVES = """
    SET tcp_keepalives_idle = 10;
    SET tcp_keepalives_interval = 5;
    SET tcp_keepalives_count = 3;
    SET tcp_user_timeout = 30000;
"""
_PREPARE_AFTER_USES = 5


class Postgresql:
    writes_overlap = True

    def __init__(self, url: URL, pool_size: int, idle_seconds: float | None) -> None:
        self.url = url.set(drivername="postgresql", query={**_CONNECTION_DEFAULTS, **url.query})
        self._idle_seconds = idle_seconds
        self._watchdog = Watchdog()
        self.reader = self._engine("REPEATABLE READ", pool_size)
        self.writer = self.library_engine = self._engine("READ COMMITTED", pool_size)
        event.listen(self.writer, "begin", _apply_local_settings)

    def begin_read(self, connection: Connection) -> None:
        """Do nothing, as the driver begins the transaction."""

    def begin_write(self, connection: Connection, *, use_reserve: bool) -> None:
        """Do nothing. The server's disk is its operator's to watch."""

    def lock_exclusively(self, connection: Connection) -> None:
        connection.execute(select(func.pg_advisory_xact_lock(_EXCLUSIVE_LOCK)))

    @contextmanager
    def library_migration(self) -> Iterator[None]:
        """Poll for a lock: DBOS's own is a session's, which a pooler may lend to two clients.

        A statement that waited for the lock would hold a snapshot, and CREATE INDEX CONCURRENTLY
        would wait for that in turn.
        """
        while True:
            with self.writer.begin() as connection:
                if connection.scalar(select(func.pg_try_advisory_xact_lock(_LIBRARY_LOCK))):
                    # This also ends the last statement's snapshot.
                    connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
                    yield
                    return
            time.sleep(0.1)

    def deletion_batch(self) -> int:
        return MOST_ROWS_DELETED

    def shrink(self) -> None:
        """Do nothing, as autovacuum reclaims the space."""

    def copy_to(self, path: Path) -> None:
        raise StartupError("The database is PostgreSQL: back it up with pg_dump")

    def _engine(self, isolation_level: str, pool_size: int) -> Engine:
        engine = create_engine(
            self.url,
            isolation_level=isolation_level,
            pool_pre_ping=True,
            pool_size=pool_size,
            max_overflow=0,
            pool_timeout=LOCK_WAIT_SECONDS,
            hide_parameters=True,
        )
        event.listen(engine, "do_connect", lambda _, __, a, kw: self._watchdog.connect(*a, **kw))
        event.listen(engine, "connect", self._configure)
        return engine

    def _configure(self, connection: psycopg.Connection[Any], record: ConnectionPoolEntry) -> None:
        if (encoding := connection.info.parameter_status("server_encoding")) != "UTF8":
            raise StartupError(
                f"The database's encoding is {encoding}, which cannot hold every name. Make one by"
                " CREATE DATABASE ... ENCODING 'UTF8' TEMPLATE template0, and move any data to it"
                " with pg_dump."
            )
        query = "SELECT pg_backend_pid(), current_setting('synchronous_commit')"
        [(server_pid, synchronous_commit)] = connection.execute(query)
        settings = [f"lock_timeout = '{LOCK_WAIT_SECONDS}s'"]
        # Every setting but "off" waits for the disk, and may be the operator's stronger choice.
        if synchronous_commit == "off":
            settings.append("synchronous_commit = on")
        if self._idle_seconds is not None:
            settings.append(f"idle_in_transaction_session_timeout = '{self._idle_seconds}s'")
        # A pooler announces a process id of its own making, so that it can route cancellations.
        if server_pid == connection.info.backend_pid:
            connection.execute(_SERVER_KEEPALIVES + "".join(f"SET {each};" for each in settings))
            connection.prepare_threshold = _PREPARE_AFTER_USES
        else:
            record.info["local_settings"] = "".join(f"SET LOCAL {each};" for each in settings)
        connection.commit()


def _apply_local_settings(connection: Connection) -> None:
    if settings := connection.info.get("local_settings"):
        connection.exec_driver_sql(settings)


# On every pool, as DBOS migrates its tables with an engine of its own.
@event.listens_for(Pool, "connect")
def _prepare_nothing_by_default(connection: object, _: object) -> None:
    if isinstance(connection, psycopg.Connection):
        connection.prepare_threshold = None
