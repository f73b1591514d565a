"""Removes the rows of deleted sessions in batches.

A transaction logs every page that it changes, so one that removed a whole session would need as
much free disk as the session takes. A deletion only marks the session, which hides it at once.
"""

from sqlalchemy import ColumnElement, Connection, Table, delete, select, tuple_

from retcert.store.database import Database, outages_translated
from retcert.store.sessions import DELETED
from retcert.store.tables import metadata, receipts, sessions

_OWNED = [table for table in metadata.tables.values() if "session" in table.c]
_NEXT = select(sessions.c.number, sessions.c.id).filter_by(kind=DELETED).limit(1).with_for_update()


def purge(database: Database) -> None:
    """Remove every marked session, also those that a crash left, and give their space back."""
    remaining = True
    while remaining:
        with database.writing(use_reserve=True) as connection:
            remaining = _purge_some(connection, database.backend.deletion_batch())
    with outages_translated():
        database.backend.shrink()


def _purge_some(connection: Connection, most_rows: int) -> bool:
    """Return whether there was a session to work on."""
    if (session := connection.execute(_NEXT).first()) is None:
        return False
    most_rows -= _delete(connection, receipts, receipts.c.owner == session.id, most_rows)
    for table in _OWNED:
        most_rows -= _delete(connection, table, table.c.session == session.number, most_rows)
    if most_rows:
        connection.execute(delete(sessions).filter_by(number=session.number))
    return True


def _delete(connection: Connection, table: Table, which: ColumnElement[bool], most: int) -> int:
    batch = select(*table.primary_key).where(which).limit(most)
    return connection.execute(delete(table).where(tuple_(*table.primary_key).in_(batch))).rowcount
