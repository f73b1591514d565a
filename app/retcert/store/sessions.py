"""Queries for the `sessions` table, which holds each session's name and present version."""

import secrets
import time
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, insert, select, update

from retcert.store.database import WriteRaceError
from retcert.store.tables import sessions

DELETED = "deleted"
"""The kind of a session that is deleted, until `purging` has removed its rows."""


class SessionRow(NamedTuple):
    number: int
    """The key in the other tables, and the order of creation."""
    id: str
    kind: str
    name: str | None
    created_at: float
    updated_at: float
    version: int
    stamp: str
    """A random id of the present state. Unlike a version, it does not recur after a restore."""
    entries: int
    """The length of the history."""
    backlog: int
    """The bytes of history to replay after the last checkpoint."""
    turn: str | None
    """The token of a slow write that others should wait for, though only for `turn_seconds`."""
    turn_seconds: float | None


_FIND = select(sessions).where(
    sessions.c.id == bindparam("id"), sessions.c.kind == bindparam("kind")
)
_ADVANCE = (
    update(sessions)
    .where(sessions.c.id == bindparam("seen_id"), sessions.c.stamp == bindparam("seen_stamp"))
    .where(sessions.c.turn.is_(None) | (sessions.c.turn == bindparam("seen_turn")))
    .values(entries=sessions.c.entries + 1)
    .returning(sessions.c.entries)
)


def find(connection: Connection, kind: str, session_id: str) -> SessionRow | None:
    row = connection.execute(_FIND, {"id": session_id, "kind": kind}).first()
    return None if row is None else SessionRow._make(row)


def lock(connection: Connection, session_id: str) -> None:
    """Keep other writers of this session waiting until the transaction ends."""
    connection.execute(select(sessions.c.id).where(sessions.c.id == session_id).with_for_update())


def following(connection: Connection, kind: str, number: int, limit: int) -> list[SessionRow]:
    query = select(sessions).where(sessions.c.kind == kind, sessions.c.number > number)
    return [
        SessionRow._make(row) for row in connection.execute(query.order_by("number").limit(limit))
    ]


def search(
    connection: Connection, text: str, number: int, limit: int, newest_first: bool
) -> list[SessionRow]:
    """Return sessions of any kind, past `number`, that have `text` in their name or as their id."""
    order = sessions.c.number
    query = select(sessions).where(order < number if newest_first else order > number)
    query = query.where(sessions.c.kind != DELETED)
    if text:
        query = query.where(
            sessions.c.name.icontains(text, autoescape=True) | (sessions.c.id == text)
        )
    query = query.order_by(order.desc() if newest_first else order).limit(limit)
    return [SessionRow._make(row) for row in connection.execute(query)]


def create(
    connection: Connection, kind: str, name: str | None, *, version: int, entries: int
) -> SessionRow:
    now = time.time()
    values = {
        "id": secrets.token_hex(12),
        "kind": kind,
        "name": name,
        "created_at": now,
        "updated_at": now,
        "version": version,
        "stamp": secrets.token_hex(8),
        "entries": entries,
        "backlog": 0,
    }
    return SessionRow._make(connection.execute(insert(sessions).returning(sessions), values).one())


def claim_entry(connection: Connection, seen: SessionRow) -> SessionRow:
    """Count one more entry.

    Raise `WriteRaceError` if, since it was `seen`, the state has changed or the turn was taken.
    """
    return _advance(connection, seen, {"backlog": seen.backlog})


def claim_version(connection: Connection, seen: SessionRow, *, backlog: int) -> SessionRow:
    """Do as `claim_entry`, for an entry that makes the next version."""
    changes = {
        "version": seen.version + 1,
        "stamp": secrets.token_hex(8),
        "updated_at": time.time(),
        "backlog": backlog,
    }
    return _advance(connection, seen, changes)


def pass_turn(
    connection: Connection, session_id: str, held: str | None, token: str | None, seconds: float
) -> None:
    """Give the turn to write to `token`, if it is free or still has the token `held`."""
    turn = sessions.c.turn
    query = update(sessions).where(sessions.c.id == session_id, turn.is_(None) | (turn == held))
    connection.execute(query.values(turn=token, turn_seconds=seconds))


def remove(connection: Connection, head: SessionRow) -> None:
    """Mark the session as deleted, for `purge`. The new stamp fails any write that is under way."""
    marked = {"kind": DELETED, "stamp": secrets.token_hex(8)}
    connection.execute(update(sessions).filter_by(number=head.number).values(marked))


def _advance(connection: Connection, seen: SessionRow, changes: dict[str, Any]) -> SessionRow:
    condition = {"seen_id": seen.id, "seen_stamp": seen.stamp, "seen_turn": seen.turn}
    entries = connection.scalar(_ADVANCE, condition | changes)
    if entries is None:
        raise WriteRaceError
    return seen._replace(entries=entries, **changes)
