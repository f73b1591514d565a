"""The one path by which sessions are written, and the reads beside it.

    load the state -> propose and decide -> commit state and history in one transaction -> answer

Deciding holds no lock, so a slow fit holds up nobody. The commit goes through only if the state is
still the one that was judged; if not, the write starts again from the new state.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any, Generic, TypeAlias

from sqlalchemy import Connection

from retcert import metrics
from retcert.decision import Decision, Reason
from retcert.errors import NotFoundError, StaleVersionError
from retcert.sessions.contention import WriteTurn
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

Report: TypeAlias = Callable[[State, Any], Answer]
"""Makes an answer from the next state and the decision."""

_PAGE_BYTES = 8 * 2**20
_ENTRY_NUMBER = "history_entry"
"""The one field of a receipt for a shortened entry, whose answer would be as long as it was."""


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

    @contextmanager
    def reading(self, session_id: str) -> Iterator[SessionReader[State]]:
        with self.database.reading() as connection:
            yield self._reader(connection, session_id)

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

    def decide(
        self,
        session_id: str,
        action: wire.Action,
        propose: Callable[[State], tuple[Decision[Any, Any], State]],
        options: WriteOptions,
        report: Report[State] | None = None,
        annotate: Callable[[Record], Record] = lambda record: record,
    ) -> Record:
        """Record what `propose` decides. Answer with that decision, or with the `report` on it.

        `annotate` may add to the record what only the transport knows, such as lines of a file.
        """
        turn = WriteTurn(self.database, session_id)

        def attempt() -> Record:
            with self.database.reading() as connection:
                if (earlier := idempotency.find(connection, options.idempotency_key)) is not None:
                    return self._answer_again(connection, session_id, earlier, report)
                seen = self._row(connection, session_id)
                options.require_fresh(seen)
                if not options.dry_run:
                    turn.yield_to_others(seen)
                before = self.states.load(connection, seen)

            decision, after = propose(before)
            record = annotate(self.record(decision, after.version))
            answer = record if report is None else report(after, decision).model_dump()
            if options.dry_run:
                return answer | {"version": before.version}

            stored = self.kind.shorten(record, before)
            entry = _entry(stored | self.kind.history_fields(before, after), action, options)

            def write(connection: Connection) -> None:
                if decision.accepted:
                    row = self.states.advance(connection, seen, before, after, len(entry))
                else:
                    row = sessions.claim_entry(connection, seen)
                made_version = row.version if decision.accepted else None
                history.append(connection, row.number, [(row.entries, made_version, entry)])
                receipt = answer if stored is record else {_ENTRY_NUMBER: row.entries}
                idempotency.keep(connection, options.idempotency_key, row.id, receipt)

            self.database.commit(write)
            metrics.DECISIONS.labels(self.kind.name, action, decision.reason).inc()
            return answer

        return turn.retry(attempt)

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
        entry = _entry(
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

    def _answer_again(
        self, connection: Connection, session_id: str, receipt: Record, report: Report[State] | None
    ) -> Record:
        """Return the answer that a receipt holds, or make it again from the entry that it names."""
        if _ENTRY_NUMBER not in receipt:
            return receipt
        session = self._reader(connection, session_id)
        (entry,) = session.entries(receipt[_ENTRY_NUMBER] - 1, 1)
        decision: Answer = self.kind.schemas.decision.model_validate(entry)
        answer = decision if report is None else report(session.state(entry["version"]), decision)
        return answer.model_dump()

    def _reader(self, connection: Connection, session_id: str) -> SessionReader[State]:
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


def _entry(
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
