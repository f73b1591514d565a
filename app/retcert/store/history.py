"""A session's decisions in order, and the checkpoints from which they are replayed."""

from collections.abc import Iterable, Iterator
from itertools import islice

from sqlalchemy import Connection, Select, insert, select

from retcert.store.records import Record, unpack
from retcert.store.tables import checkpoints, history

_BATCH = 16
_APPEND = insert(history)


def append(
    connection: Connection, session: int, entries: Iterable[tuple[int, int | None, bytes]]
) -> None:
    """Each entry is its number, the version that it made if any, and its packed record."""
    rows = (
        {"session": session, "number": number, "made_version": version, "record": record}
        for number, version, record in entries
    )
    while batch := list(islice(rows, _BATCH)):
        connection.execute(_APPEND, batch)


def following(
    connection: Connection, session: int, number: int, limit: int | None = None
) -> Iterator[tuple[int, bytes]]:
    """The numbers and packed records of the entries after this one."""
    query = select(history.c.number, history.c.record).where(
        history.c.session == session, history.c.number > number
    )
    return _streamed(connection, query.order_by(history.c.number).limit(limit))


def changes(connection: Connection, session: int, since: int, until: int) -> Iterator[Record]:
    """The entries that lead from one version to another."""
    made = history.c.made_version
    query = select(made, history.c.record).where(
        history.c.session == session, made > since, made <= until
    )
    return (unpack(record) for _, record in _streamed(connection, query.order_by(made)))


def makers(connection: Connection, session: int, versions: list[int]) -> Iterator[Record]:
    """The entries that made these versions."""
    made = history.c.made_version
    query = select(made, history.c.record).where(history.c.session == session, made.in_(versions))
    return (unpack(record) for _, record in _streamed(connection, query.order_by(made)))


def add_checkpoint(connection: Connection, session: int, version: int, record: bytes) -> None:
    connection.execute(
        insert(checkpoints), {"session": session, "version": version, "record": record}
    )


def checkpoint_before(connection: Connection, session: int, version: int) -> tuple[int, Record]:
    """The latest checkpoint that is not past this version. Version 0 always has one."""
    query = select(checkpoints.c.version, checkpoints.c.record).where(
        checkpoints.c.session == session, checkpoints.c.version <= version
    )
    found, record = connection.execute(query.order_by(checkpoints.c.version.desc()).limit(1)).one()
    return found, unpack(record)


def _streamed(connection: Connection, query: Select[int, bytes]) -> Iterator[tuple[int, bytes]]:
    with connection.execute(query.execution_options(yield_per=_BATCH)) as rows:
        yield from rows
