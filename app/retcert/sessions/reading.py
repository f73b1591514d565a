"""A read-only view of one session's versions and history, inside one transaction."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Generic

from sqlalchemy import Connection

from retcert.sessions.kind import State, StoredKind
from retcert.sessions.states import States
from retcert.store import history
from retcert.store.records import Record, pack, unpack
from retcert.store.sessions import SessionRow


@dataclass(frozen=True)
class SessionReader(Generic[State]):
    kind: StoredKind[State]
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
        restore = self.kind.restorer(self)
        for number, record in history.following(self.connection, self.row.number, after, limit):
            entry = restore(stored := unpack(record))
            yield entry | {"number": number}
            if (most_bytes := most_bytes - len(record if entry is stored else pack(entry))) < 0:
                return

    def entries_that_made(self, versions: list[int]) -> Iterator[Record]:
        for entry in history.makers(self.connection, self.row.number, versions):
            yield self.kind.restorer(self)(entry)

    def stored_changes(self, first: int, last: int) -> Iterator[Record]:
        """Yield the entries that made versions `first` to `last`, as stored. A fork made 0."""
        if first == 0:
            for _, record in history.following(self.connection, self.row.number, 0, 1):
                if (entry := unpack(record))["origin"]:
                    yield entry
        yield from history.changes(self.connection, self.row.number, first - 1, last)
