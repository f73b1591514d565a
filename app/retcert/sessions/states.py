"""Saves session states, with checkpoints, and loads them at any version through a cache."""

import threading
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Generic

from cachetools import LRUCache
from sqlalchemy import Connection

from retcert.errors import NotFoundError
from retcert.sessions.kind import State, StoredKind
from retcert.store import history, paged_records, sessions
from retcert.store.records import Record, pack, without_arrays
from retcert.store.sessions import SessionRow
from retcert.wire.models import attributes

_SMALLEST_BACKLOG = 32 * 1024
_CACHE_OVERHEAD = 4096


@dataclass(slots=True)
class _Cached:
    row: SessionRow
    state: Any
    footprint: int
    is_shared: bool
    """Whether the last load found that another process had changed the session."""


class StateCache:
    """Recently used states. One is believed only while its stamp is that of the stored row."""

    def __init__(self, capacity_bytes: int) -> None:
        self._lock = threading.Lock()
        self._entries = LRUCache[str, _Cached](capacity_bytes, lambda entry: entry.footprint)

    def get(self, session_id: str) -> _Cached | None:
        with self._lock:
            return self._entries.get(session_id)

    def put(self, row: SessionRow, state: object, footprint: int) -> None:
        # A state larger than the whole cache is refused, and is simply loaded each time.
        with self._lock, suppress(ValueError):
            is_shared = row.id in self._entries and self._entries[row.id].is_shared
            self._entries[row.id] = _Cached(row, state, footprint + _CACHE_OVERHEAD, is_shared)

    def drop(self, session_id: str) -> None:
        with self._lock:
            self._entries.pop(session_id, None)


def checkpoint_due(backlog: int, kind: StoredKind[State], state: State) -> bool:
    """Say whether the history since the last checkpoint has outgrown two snapshots.

    Checkpoints then add at most half to what is stored, and a load replays a bounded amount.
    """
    if backlog <= _SMALLEST_BACKLOG:
        return False
    fields, arrays = without_arrays(kind.snapshot(state))
    return backlog > 2 * (len(pack(fields)) + sum(array.nbytes for array in arrays.values()))


class States(Generic[State]):
    def __init__(self, kind: StoredKind[State], cache: StateCache) -> None:
        self._kind = kind
        self._cache = cache
        self._cold_load = threading.Lock()

    def load(self, connection: Connection, row: SessionRow, version: int | None = None) -> State:
        """Return the present state, or an earlier one, which has no statistics."""
        if self._cache.get(row.id) is not None:
            return self._load(connection, row, version)
        # One at a time: a crowd after a restart would each load a copy before any is paid for.
        with self._cold_load:
            return self._load(connection, row, version)

    def last_seen(self, session_id: str) -> tuple[SessionRow, State] | None:
        """Return the row and the state from the cache alone, if they are likely to be current."""
        cached = self._cache.get(session_id)
        if cached is None or cached.is_shared or cached.row.kind != self._kind.name:
            return None
        return cached.row, cached.state

    def create(
        self,
        connection: Connection,
        state: State,
        name: str | None,
        entries: int,
    ) -> SessionRow:
        """Insert a new session at `state`. The caller adds its `entries` to the history."""
        kind = self._kind
        row = sessions.create(connection, kind.name, name, version=state.version, entries=entries)
        paged_records.write(connection, row.number, "definition", kind.definition(state))
        self._attach(connection, row, state, stored=0)
        self._save(connection, row, state, checkpoint=True, statistics=kind.statistics(state))
        return row

    def advance(
        self,
        connection: Connection,
        seen: SessionRow,
        before: State,
        after: State,
        entry_bytes: int,
    ) -> SessionRow:
        """Make `after` the next version. The caller adds the entry that leads there."""
        backlog = seen.backlog + entry_bytes
        checkpoint = checkpoint_due(backlog, self._kind, after)
        row = sessions.claim_version(connection, seen, backlog=0 if checkpoint else backlog)
        self._attach(connection, row, after, stored=len(self._kind.attachments(before)))
        statistics = self._kind.statistics(after)
        changed = None if statistics is self._kind.statistics(before) else statistics
        self._save(connection, row, after, checkpoint=checkpoint, statistics=changed)
        return row

    def remove(self, connection: Connection, row: SessionRow) -> None:
        sessions.remove(connection, row)
        self._cache.drop(row.id)

    def _load(self, connection: Connection, row: SessionRow, version: int | None) -> State:
        cached = self._cache.get(row.id)
        is_current = cached is not None and cached.row.stamp == row.stamp
        if cached is not None:
            cached.is_shared = not is_current
            if is_current and version in (None, row.version):
                state: State = cached.state
                return state
        if version is not None and version > row.version:
            raise NotFoundError(f"Session {row.id} has versions 0 to {row.version}, not {version}")
        # A state that is out of date still has the right definition, which may be large.
        base = self._define(connection, row) if cached is None else cached.state
        if not is_current:
            base = self._kind.with_attachments(base, self._attachments(connection, row))
        if version is not None and version < row.version:
            return self._replay(connection, row, base, version)
        state = self._replay(connection, row, base, row.version)
        if (statistics := paged_records.read(connection, row.number, "statistics")) is not None:
            state = self._kind.with_statistics(state, statistics)
        self._remember(row, state)
        return state

    def _save(
        self,
        connection: Connection,
        row: SessionRow,
        state: State,
        *,
        checkpoint: bool,
        statistics: object | None,
    ) -> None:
        if checkpoint:
            snapshot = pack(self._kind.snapshot(state))
            history.add_checkpoint(connection, row.number, row.version, snapshot)
        if statistics is not None:
            paged_records.write(connection, row.number, "statistics", attributes(statistics))
        # Safe before the commit: should it fail, no row will ever bear this stamp.
        self._remember(row, state)

    def _attach(self, connection: Connection, row: SessionRow, state: State, stored: int) -> None:
        for place, record in enumerate(self._kind.attachments(state)[stored:], stored):
            paged_records.write(connection, row.number, f"attachment/{place}", record)

    def _attachments(self, connection: Connection, row: SessionRow) -> list[Record]:
        found: list[Record] = []
        while record := paged_records.read(connection, row.number, f"attachment/{len(found)}"):
            found.append(record)
        return found

    def _remember(self, row: SessionRow, state: State) -> None:
        self._cache.put(row, state, self._kind.footprint(state))

    def _define(self, connection: Connection, row: SessionRow) -> State:
        definition: Record = paged_records.read(connection, row.number, "definition") or {}
        return self._kind.define(definition)

    def _replay(self, connection: Connection, row: SessionRow, base: State, version: int) -> State:
        since, snapshot = history.checkpoint_before(connection, row.number, version)
        changes = history.changes(connection, row.number, since, version)
        return self._kind.replay(self._kind.restore(base, snapshot, since), changes)
