"""Queries for a session's history of decisions, and the checkpoints that replays start from."""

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
    """Store entries, each as (number, the version that it made or None, packed record)."""
    rows = (
        {"session": session, "number": number, "made_version": version, "record": record}
        for number, version, record in entries
    )
    while batch := list(islice(rows, _BATCH)):
        connection.execute(_APPEND, batch)


def following(
    connection: Connection, session: int, number: int, limit: int | None = None
) -> Iterator[tuple[int, bytes]]:
    """Yield the number and the packed record of each entry after `number`."""
    query = select(history.c.number, history.c.record).where(
        history.c.session == session, history.c.number > number
    )
    return _streamed(connection, query.order_by(history.c.number).limit(limit))


def changes(connection: Connection, session: int, since: int, until: int) -> Iterator[Record]:
    """Yield the entries that lead from version `since` to version `until`."""
    made = history.c.made_version
    query = select(made, history.c.record).where(
        history.c.session == session, made > since, made <= until
    )
    return (unpack(record) for _, record in _streamed(connection, query.order_by(made)))


def makers(connection: Connection, session: int, versions: list[int]) -> Iterator[Record]:
    """Yield the entries that made these versions."""
    made = history.c.made_version
    query = select(history.c.number, history.c.record).where(
        history.c.session == session, made.in_(versions)
    )
    found = _streamed(connection, query.order_by(made))
    return (unpack(record) | {"number": number} for number, record in found)


def add_checkpoint(connection: Connection, session: int, version: int, record: bytes) -> None:
    connection.execute(
        insert(checkpoints), {"session": session, "version": version, "record": record}
    )


def checkpoint_before(connection: Connection, session: int, version: int) -> tuple[int, Record]:
    """Return the latest checkpoint up to `version`, as (version, record). Version 0 has one."""
    query = select(checkpoints.c.version, checkpoints.c.record).where(
        checkpoints.c.session == session, checkpoints.c.version <= version
    )
    found, record = connection.execute(query.order_by(checkpoints.c.version.desc()).limit(1)).one()
    return found, unpack(record)


def _streamed(connection: Connection, query: Select[int, bytes]) -> Iterator[tuple[int, bytes]]:
    with connection.execute(query.execution_options(yield_per=_BATCH)) as rows:
        yield from rows
