"""A read-only view of one session's versions and history, inside one transaction."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Generic

from sqlalchemy import Connection

from retcert.sessions.kind import State
from retcert.sessions.states import States
from retcert.store import history
from retcert.store.records import Record, unpack
from retcert.store.sessions import SessionRow


@dataclass(frozen=True)
class SessionReader(Generic[State]):
    connection: Connection
    states: States[State]
    row: SessionRow

    def state(self, version: int | None = None) -> State:
        """Return the present state, or an earlier one, which has no statistics."""
        return self.states.load(self.connection, self.row, version)

    def entries(
        self, after: int = 0, limit: int | None = None, most_bytes: float = float("inf")
    ) -> Iterator[Record]:
        """Yield the history past entry number `after`, until `most_bytes` of it have been read."""
        for number, record in history.following(self.connection, self.row.number, after, limit):
            yield unpack(record) | {"number": number}
            if (most_bytes := most_bytes - len(record)) < 0:
                return

    def entries_that_made(self, versions: list[int]) -> Iterator[Record]:
        return history.makers(self.connection, self.row.number, versions)
