"""The interface for all that differs between SQLite and PostgreSQL."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import Protocol

from sqlalchemy import URL, Connection, Engine

LOCK_WAIT_SECONDS = 30
MOST_ROWS_DELETED = 10_000


class Backend(Protocol):
    url: URL
    reader: Engine
    writer: Engine
    library_engine: Engine
    """For a library that runs its own transactions, and expects the driver's defaults."""
    writes_overlap: bool
    """Whether transactions can write at once. They then share flushes of the disk by themselves."""

    def begin_read(self, connection: Connection) -> None:
        """Do what must come first in a transaction of the `reader`."""

    def begin_write(self, connection: Connection, *, use_reserve: bool) -> None:
        """Do what must come first in a transaction of the `writer`."""

    def lock_exclusively(self, connection: Connection) -> None:
        """Keep other exclusive writes waiting until this one ends."""

    def library_migration(self) -> AbstractContextManager[None]:
        """Let one process at a time run a library's migrations, on the library's connections."""

    def deletion_batch(self) -> int:
        """Return how many rows one transaction has room to delete."""

    def shrink(self) -> None:
        """Give the space of deleted rows back to the file system, where that is cheap."""

    def copy_to(self, path: Path) -> None:
        """Write a consistent copy of the database, which may be in use meanwhile."""
