"""SQLite: durable commits, safe checkpoints, and room to delete on a full disk.

Up to version 3.51.2, SQLite can lose commits if one connection restarts the write-ahead log just as
another begins a checkpoint (the "WAL-reset bug" of its documentation). Its automatic checkpoints
run without the write lock. So they are turned off, and ours run while that lock is held.
"""

import shutil
import sqlite3
import sys
import time
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, Pool, create_engine, event

from retcert.errors import StartupError
from retcert.settings import MIB
from retcert.store.backend import LOCK_WAIT_SECONDS, MOST_ROWS_DELETED

_LOG_BYTES = 2 * MIB
"""A log that outgrows this is checkpointed, and is cut back to it when it restarts."""
_LOG_BYTES_PER_ROW = 32 * 1024
"""Twice the most that deleting a row logs: a page of its table, and one of each index."""
_LEAST_RESERVE, _MOST_RESERVE = 2 * _LOG_BYTES, 64 * MIB


class Sqlite:
    writes_overlap = False

    def __init__(self, url: URL) -> None:
        if not url.database or ":memory:" in url.database:
            raise StartupError("RETCERT_DATABASE_URL must name a file: memory would lose commits")
        self.url = url
        # SQLite keeps the log beside the file that a link points to.
        self._file = Path(url.database).resolve()
        self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._log = Path(f"{self._file}-wal")
        self.reader = _engine(url, None, pool_size=8, max_overflow=-1)
        # A pool of one queues this process's writers, which would otherwise poll for the lock.
        self.writer = _engine(url, None, pool_size=1, max_overflow=0)
        self.library_engine = _engine(url, "IMMEDIATE", pool_size=8, max_overflow=-1)

    def begin_read(self, connection: Connection) -> None:
        # Left to itself, the driver begins no transaction for reads or for DDL.
        _driver(connection).execute("BEGIN")

    def begin_write(self, connection: Connection, *, use_reserve: bool) -> None:
        driver = _driver(connection)
        if _size(self._log) > _LOG_BYTES:
            self._checkpoint(driver)
        driver.execute("BEGIN IMMEDIATE")
        (page_bytes,) = driver.execute("PRAGMA page_size").fetchone()
        # SQLite takes a limit below the present size as that size, and 0 as no change.
        most_pages = max(self._most_bytes(use_reserve) // page_bytes, 1)
        driver.execute(f"PRAGMA max_page_count = {most_pages}").fetchall()

    def lock_exclusively(self, connection: Connection) -> None:
        """Do nothing, as no two writes overlap."""

    def library_migration(self) -> AbstractContextManager[None]:
        return nullcontext()

    def deletion_batch(self) -> int:
        room = min(shutil.disk_usage(self._file.parent).free, _file_size_limit())
        return min(max(room // _LOG_BYTES_PER_ROW, 1), MOST_ROWS_DELETED)

    def shrink(self) -> None:
        """Cut the free pages off the file. One that 0.1.0 made keeps them, to use them again."""
        while True:
            with self.writer.begin() as connection:
                self.begin_write(connection, use_reserve=True)
                driver = _driver(connection)
                query = "SELECT freelist_count FROM pragma_freelist_count, pragma_auto_vacuum"
                (free,) = driver.execute(f"{query} WHERE auto_vacuum").fetchone() or (0,)
                for _ in range(pages := min(free, self.deletion_batch())):
                    driver.execute("PRAGMA incremental_vacuum(1)")
            if pages == free:
                break
        with self.writer.connect() as connection:
            self._checkpoint(_driver(connection))

    def copy_to(self, path: Path) -> None:
        if not self._file.exists():
            raise StartupError(f"There is no database at {self.url.database}")
        with self.reader.connect() as connection:
            _driver(connection).execute("VACUUM INTO ?", [str(path)])

    def _checkpoint(self, writer: sqlite3.Connection) -> None:
        """Copy the log into the file on one connection, while another holds the write lock.

        A FULL checkpoint would not do: if it cannot get the lock, it goes on without it.
        """
        writer.execute("BEGIN IMMEDIATE")
        try:
            # As with SQLite's own checkpoints, a failure leaves the commits safe in the log.
            with suppress(sqlite3.OperationalError), self.reader.connect() as other:
                _driver(other).execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
        finally:
            writer.rollback()

    def _most_bytes(self, use_reserve: bool) -> int:
        """Return how large the file may grow. A new page needs room in the log, and then here.

        If the log held more than the file can take, it could never restart, and then not even a
        deletion could be written.
        """
        total, _, free = shutil.disk_usage(self._file.parent)
        reserve = 0 if use_reserve else min(max(total // 16, _LEAST_RESERVE), _MOST_RESERVE)
        limit = _file_size_limit() - (0 if use_reserve else _LOG_BYTES_PER_ROW)
        return min(_size(self._file) + (free - reserve) // 2, limit)


def adapt_column_defaults(connection: Connection) -> None:
    """Replace a default that this SQLite cannot compute, in a file that a later one made.

    DBOS stores `unixepoch('subsec')`, which is NULL before version 3.42. This follows the procedure
    for changing a default in SQLite's documentation of ALTER TABLE.
    """
    if connection.dialect.name != "sqlite" or sqlite3.sqlite_version_info >= (3, 42):
        return
    driver, late, early = _driver(connection), "unixepoch('subsec')", "strftime('%s','now')"
    if driver.execute("SELECT 1 FROM sqlite_master WHERE instr(sql, ?)", [late]).fetchall():
        (version,) = driver.execute("PRAGMA schema_version").fetchone()
        driver.execute("PRAGMA writable_schema = ON")
        driver.execute("UPDATE sqlite_master SET sql = replace(sql, ?, ?)", [late, early])
        driver.execute(f"PRAGMA schema_version = {version + 1}")
        driver.execute("PRAGMA writable_schema = RESET")


def _engine(url: URL, isolation_level: str | None, **pool: int) -> Engine:
    engine = create_engine(
        url,
        connect_args={"isolation_level": isolation_level, "timeout": LOCK_WAIT_SECONDS},
        pool_timeout=LOCK_WAIT_SECONDS,
        hide_parameters=True,
        **pool,
    )
    event.listen(engine, "connect", _configure)
    return engine


def _configure(connection: sqlite3.Connection, _: object) -> None:
    deadline = time.monotonic() + LOCK_WAIT_SECONDS
    while True:
        try:
            if connection.execute("PRAGMA page_count").fetchone() == (0,):
                connection.execute("PRAGMA auto_vacuum = INCREMENTAL")
            connection.execute("PRAGMA journal_mode = WAL")
            break
        except sqlite3.OperationalError as error:
            # Of two processes that turn a new file to WAL, SQLite fails one without waiting.
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
    connection.executescript(
        f"""
        PRAGMA synchronous = FULL;
        PRAGMA fullfsync = ON;  -- on macOS a plain fsync stops at the drive's cache
        PRAGMA foreign_keys = ON;
        PRAGMA secure_delete = FAST;  -- Debian's default logs a page of zeros for each page freed
        PRAGMA journal_size_limit = {_LOG_BYTES};
        """
    )


# On every pool, as DBOS migrates its tables with an engine of its own.
@event.listens_for(Pool, "connect")
def _turn_off_automatic_checkpoints(connection: object, _: object) -> None:
    if isinstance(connection, sqlite3.Connection):
        connection.execute("PRAGMA wal_autocheckpoint = 0")


def _driver(connection: Connection) -> Any:
    return connection.connection.driver_connection


def _size(file: Path) -> int:
    try:
        return file.stat().st_size
    except FileNotFoundError:
        return 0


def _file_size_limit() -> int:
    """Return the limit of `ulimit -f`, which fills a disk as far as this process can tell."""
    if sys.platform != "win32":
        import resource

        if (limit := resource.getrlimit(resource.RLIMIT_FSIZE)[0]) != resource.RLIM_INFINITY:
            return limit
    return sys.maxsize
