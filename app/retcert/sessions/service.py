"""Creates, forks, reads and deletes the sessions of one kind. deciding.py changes them."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any, Generic
from weakref import WeakValueDictionary

from sqlalchemy import Connection

from retcert.decision import Decision, Reason
from retcert.errors import NotFoundError, StaleVersionError
from retcert.sessions.kind import State, StoredKind
from retcert.sessions.limits import Quota
from retcert.sessions.reading import SessionReader
from retcert.sessions.states import StateCache, States
from retcert.store import history, idempotency, sessions
from retcert.store.database import Database, WriteRaceError
from retcert.store.idempotency import IdempotencyKey
from retcert.store.purging import purge
from retcert.store.records import Record, pack
from retcert.store.sessions import SessionRow
from retcert.wire import sessions as wire
from retcert.wire.models import Answer

_PAGE_BYTES = 8 * 2**20


@dataclass(frozen=True, slots=True)
class WriteOptions:
    """Who writes, and on what conditions."""

    caller: str | None = None
    dry_run: bool = False
    versions: frozenset[str] | None = None
    """The versions that the caller is content to write against; None for any."""
    unwanted_versions: frozenset[str] = frozenset()
    idempotency_key: IdempotencyKey | None = None
    note: str | None = None
    sha256: str | None = None
    """The digest of the request's body. History keeps it, and the note."""

    def require_fresh(self, row: SessionRow) -> None:
        if self.versions is not None and str(row.version) not in self.versions:
            raise StaleVersionError(
                f"The session is at version {row.version}, which If-Match does not name."
                " Read it again before writing."
            )
        if self.unwanted_versions & {"*", str(row.version)}:
            raise StaleVersionError(f"If-None-Match rules out the present version, {row.version}.")


class Sessions(Generic[State]):
    """The sessions of one kind. Answers are records, ready to be encoded or kept for a retry."""

    def __init__(self, kind: StoredKind[State], database: Database, cache: StateCache) -> None:
        self.kind = kind
        self.database = database
        self.states = States(kind, cache)
        self._queues = WeakValueDictionary[str, asyncio.Lock]()

    @contextmanager
    def reading(self, session_id: str) -> Iterator[SessionReader[State]]:
        with self.database.reading() as connection:
            yield self.reader(connection, session_id)

    def state(self, session_id: str, version: int | None = None) -> State:
        with self.reading(session_id) as session:
            return session.state(version)

    def read(self, session_id: str, version: int | None, quota: Quota) -> Record:
        with self.reading(session_id) as session:
            state = session.state(version)
        quota.charge(self.kind.reading_cost(state))
        return self._answer(session.row, state, self.kind.describe(state))

    def listing(self, after: int, limit: int) -> Record:
        with self.database.reading() as connection:
            rows = sessions.following(connection, self.kind.name, after, limit + 1)
        items = [wire.SessionSummary.model_validate(row).model_dump() for row in rows[:limit]]
        return {"items": items, "next": str(rows[-2].number) if len(rows) > limit else None}

    def history(self, session_id: str, after: int, limit: int) -> Record:
        with self.reading(session_id) as session:
            items = list(session.entries(after, limit, _PAGE_BYTES))
        last = items[-1]["number"] if items else after
        return {"items": items, "next": str(last) if last < session.row.entries else None}

    def queue(self, session_id: str) -> asyncio.Lock:
        """Return the lock on which this process's writes to a session wait for one another."""
        return self._queues.setdefault(session_id, asyncio.Lock())

    def delete(self, session_id: str, options: WriteOptions) -> None:
        with self.database.writing(use_reserve=True) as connection:
            sessions.lock(connection, session_id)
            row = self._row(connection, session_id)
            options.require_fresh(row)
            self.states.remove(connection, row)
        purge(self.database)

    def create(self, definition: Record, options: WriteOptions, quota: Quota) -> Record:
        quota.charge(self.kind.creation_cost(definition))
        state, name = self.kind.create(definition), definition["name"]
        quota.require_upkeep(self.kind.upkeep(state))
        return self.store_new(
            state, options, lambda connection: self.states.create(connection, state, name, 0)
        )

    def fork(
        self, session_id: str, request: wire.Fork, options: WriteOptions, quota: Quota
    ) -> Record:
        if (earlier := self.earlier_answer(options)) is not None:
            return earlier
        with self.reading(session_id) as session:
            source = session.row
            state = self.kind.inherit(session.state(request.version), session.state)
        options.require_fresh(source)
        quota.charge(self.kind.fork_cost(state, request))
        start, decision = self.kind.branch(state, request)
        quota.require_upkeep(self.kind.upkeep(start), self.kind.upkeep(state))
        origin = request.origin(source.id, state.version, latest=state.version == source.version)
        decision = replace(decision, reason=Reason.FORKED, finding=origin.in_words())
        entry = history_entry(
            self.record(decision, 0), "fork", replace(options, note=request.note), origin
        )

        def insert(connection: Connection) -> SessionRow:
            name = source.name if request.name is None else request.name
            row = self.states.create(connection, start, name, entries=1)
            history.append(connection, row.number, [(1, None, entry)])
            return row

        return self.store_new(start, options, insert)

    def store_new(
        self, state: State, options: WriteOptions, insert: Callable[[Connection], SessionRow]
    ) -> Record:
        """Store a new session with `insert`, once for each idempotency key."""
        description = self.kind.describe(state)
        while (answer := self.earlier_answer(options)) is None:
            with suppress(WriteRaceError), self.database.writing() as connection:
                row = insert(connection)
                answer = self._answer(row, state, description)
                idempotency.keep(connection, options.idempotency_key, row.id, answer)
                return answer
        return answer

    def earlier_answer(self, options: WriteOptions) -> Record | None:
        """Return what an earlier request with the same idempotency key was answered, if any."""
        if options.idempotency_key is None:
            return None
        with self.database.reading() as connection:
            return idempotency.find(connection, options.idempotency_key)

    def reader(self, connection: Connection, session_id: str) -> SessionReader[State]:
        return SessionReader(self.kind, connection, self.states, self._row(connection, session_id))

    def _row(self, connection: Connection, session_id: str) -> SessionRow:
        row = sessions.find(connection, self.kind.name, session_id)
        if row is None:
            raise NotFoundError(f"There is no {self.kind.name} session {session_id!r:.80}")
        return row

    def _answer(self, row: SessionRow, state: State, description: Record) -> Record:
        summary = dict(wire.SessionSummary.model_validate(row)) | {"version": state.version}
        answer: Answer = self.kind.schemas.session.of(**summary, **description)
        return answer.model_dump()

    def record(self, decision: Decision[Any, Any], version: int) -> Record:
        """Return the decision as history keeps it. Nothing is committed without such a record."""
        if decision.accepted and decision.certificate.certified is not True:
            raise AssertionError(f"A {self.kind.name} change was accepted without a certificate")
        answer: Answer = self.kind.schemas.decision.of_decision(decision, version)
        return answer.model_dump()


def history_entry(
    decision: Record, action: wire.Action, options: WriteOptions, origin: wire.Origin | None = None
) -> bytes:
    circumstances = {
        "action": action,
        "at": datetime.now(UTC),
        "caller": options.caller,
        "origin": origin and origin.model_dump(),
    }
    given = {"note": options.note, "sha256": options.sha256}
    return pack(decision | circumstances | {k: v for k, v in given.items() if v is not None})
