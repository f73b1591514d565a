"""Stores the answers to requests with an `Idempotency-Key`, so that a retry gets the same."""

import time
from dataclasses import dataclass

from sqlalchemy import Connection, bindparam, delete, exc, insert, select

from retcert.errors import InvalidInputError
from retcert.store.database import WriteRaceError
from retcert.store.records import Record, pack, unpack
from retcert.store.tables import receipts

_FIND = select(receipts.c.request, receipts.c.record).where(
    receipts.c.key == bindparam("key"), receipts.c.expires_at > bindparam("now")
)
_EXPIRE = delete(receipts).where(receipts.c.expires_at <= bindparam("now"))
_KEEP = insert(receipts)


@dataclass(frozen=True, slots=True)
class IdempotencyKey:
    key: str
    """A digest of the caller, the path and the key."""
    request: str
    """A digest of the query and the body."""
    lifetime_seconds: float


def find(connection: Connection, idempotency_key: IdempotencyKey | None) -> Record | None:
    if idempotency_key is None:
        return None
    row = connection.execute(_FIND, {"key": idempotency_key.key, "now": time.time()}).first()
    if row is None:
        return None
    if row.request != idempotency_key.request:
        raise InvalidInputError.at(
            ("header", "Idempotency-Key"),
            "found a key that was used with another body or query, expected a new key",
        )
    return unpack(row.record)


def keep(
    connection: Connection, idempotency_key: IdempotencyKey | None, owner: str, answer: Record
) -> None:
    """Store the answer in the write's own transaction, so that neither exists without the other."""
    if idempotency_key is None:
        return
    now = time.time()
    connection.execute(_EXPIRE, {"now": now})
    values = {
        "key": idempotency_key.key,
        "request": idempotency_key.request,
        "owner": owner,
        "expires_at": now + idempotency_key.lifetime_seconds,
        "record": pack(answer),
    }
    try:
        connection.execute(_KEEP, values)
    except exc.IntegrityError:
        raise WriteRaceError from None


def discard(connection: Connection, owner: str) -> None:
    connection.execute(delete(receipts).where(receipts.c.owner == owner))
