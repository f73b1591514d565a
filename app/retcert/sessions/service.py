"""The one write path, and the reads beside it.

    load the state -> propose and decide -> commit state and history in one transaction -> answer

Deciding holds no lock, so a slow fit holds up nobody. The commit goes through only if the state is
still the one that was judged; if not, the write starts again from the new state.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Generic, Protocol

from sqlalchemy import Connection

from retcert import metrics
from retcert.errors import NotFoundError, StaleVersionError
from retcert.sessions.contention import Turn
from retcert.sessions.kind import Kind, State, attributes
from retcert.sessions.limits import Quota
from retcert.sessions.states import StateCache, States
from retcert.store import history, idempotency, sessions
from retcert.store.database import Database, WriteRaceError
from retcert.store.idempotency import IdempotencyKey
from retcert.store.records import Record, pack, unpack
from retcert.store.sessions import SessionRow
from retcert.wire import sessions as wire
from retcert.wire.advice import advised

_PAGE_BYTES = 8 * 2**20


class Verdict(Protocol):
    @property
    def accepted(self) -> bool: ...


@dataclass(frozen=True, slots=True)
class Terms:
    """Who writes, and on what conditions."""

    caller: str | None = None
    dry_run: bool = False
    versions: frozenset[str] | None = None
    """The versions that the caller is content to write against; None for any."""
    idempotency_key: IdempotencyKey | None = None

    def require_fresh(self, head: SessionRow) -> None:
        if self.versions is not None and str(head.version) not in self.versions:
            raise StaleVersionError(
                f"The session is at version {head.version}, which If-Match does not name."
                " Read it again before writing."
            )


class Sessions(Generic[State]):
    """The sessions of one kind. Answers are records, ready to be encoded or kept as receipts."""

    def __init__(self, kind: Kind[State], database: Database, cache: StateCache) -> None:
        self.kind = kind
        self.database = database
        self.states = States(kind, cache)

    def head(self, connection: Connection, session_id: str) -> SessionRow:
        head = sessions.find(connection, self.kind.name, session_id)
        if head is None:
            raise NotFoundError(f"There is no {self.kind.name} session {session_id!r:.80}")
        return head

    def state(self, session_id: str) -> State:
        return self._load(session_id, None)[1]

    def read(self, session_id: str, version: int | None, quota: Quota) -> Record:
        head, state = self._load(session_id, version)
        quota.reserve(self.kind.footprint(state))
        return self._answer(head, state, self.kind.describe(state))

    def listing(self, after: int, limit: int) -> Record:
        with self.database.reading() as connection:
            found = sessions.following(connection, self.kind.name, after, limit + 1)
        items = [wire.SessionSummary.model_validate(head).model_dump() for head in found[:limit]]
        return {"items": items, "next": str(found[-2].number) if len(found) > limit else None}

    def history(self, session_id: str, after: int, limit: int) -> Record:
        items, size = [], 0
        with self.database.reading() as connection:
            head = self.head(connection, session_id)
            for number, record in history.following(connection, head.number, after, limit):
                items.append(unpack(record) | {"number": number})
                after, size = number, size + len(record)
                if size > _PAGE_BYTES:
                    break
        return {"items": items, "next": str(after) if after < head.entries else None}

    def decide(
        self,
        session_id: str,
        action: wire.Action,
        propose: Callable[[State], tuple[Verdict, State]],
        terms: Terms,
        report: Callable[[State], Record] | None = None,
    ) -> Record:
        """Answers with the decision, or with the `report` on the state that it leaves."""

        turn = Turn(self.database, session_id)

        def attempt() -> Record:
            with self.database.reading() as connection:
                if (receipt := idempotency.find(connection, terms.idempotency_key)) is not None:
                    return receipt
                seen = self.head(connection, session_id)
                terms.require_fresh(seen)
                if not terms.dry_run:
                    turn.respect(seen)
                before = self.states.load(connection, seen)

            verdict, after = propose(before)
            decision = self._decision(verdict, after.version)
            answer = decision if report is None else report(after)
            if terms.dry_run:
                return answer | {"version": before.version}

            entry = _entry(decision, action, terms)
            with self.database.writing() as connection:
                if verdict.accepted:
                    head = self.states.advance(connection, seen, before, after, len(entry))
                else:
                    head = sessions.claim_entry(connection, seen)
                made_version = head.version if verdict.accepted else None
                history.append(connection, head.number, [(head.entries, made_version, entry)])
                idempotency.keep(connection, terms.idempotency_key, head.id, answer)
            metrics.DECISIONS.labels(self.kind.name, action, decision["reason"]).inc()
            return answer

        return turn.take(attempt)

    def delete(self, session_id: str, terms: Terms) -> None:
        with self.database.writing() as connection:
            sessions.lock(connection, session_id)
            head = self.head(connection, session_id)
            terms.require_fresh(head)
            self.states.remove(connection, head)
            idempotency.discard(connection, head.id)

    def create(self, definition: Record, terms: Terms, quota: Quota) -> Record:
        quota.charge(self.kind.cost(definition, quota.limits))
        state, name = self.kind.define(definition), definition["name"]
        return self.found(
            state, terms, lambda connection: self.states.create(connection, state, name, entries=0)
        )

    def fork(self, session_id: str, request: wire.Fork, terms: Terms, quota: Quota) -> Record:
        if (receipt := self.receipt(terms)) is not None:
            return receipt
        source, state = self._load(session_id, request.version)
        terms.require_fresh(source)
        quota.charge(self.kind.upkeep(state))
        start, verdict = self.kind.branch(state, request)
        origin = wire.Origin(
            session=source.id,
            version=state.version,
            statistics_kept=state.version == source.version and not request.forget,
            released=getattr(request, "release", []),
        )
        decision = self._decision(verdict, 0) | {"reason": "forked", "message": _told(origin)}
        entry = _entry(decision, "fork", terms, origin)

        def insert(connection: Connection) -> SessionRow:
            name = source.name if request.name is None else request.name
            head = self.states.create(connection, start, name, entries=1)
            history.append(connection, head.number, [(1, None, entry)])
            return head

        return self.found(start, terms, insert)

    def found(
        self, state: State, terms: Terms, insert: Callable[[Connection], SessionRow]
    ) -> Record:
        """Store a new session, once for each idempotency key."""
        description = self.kind.describe(state)
        while (answer := self.receipt(terms)) is None:
            with suppress(WriteRaceError), self.database.writing() as connection:
                head = insert(connection)
                answer = self._answer(head, state, description)
                idempotency.keep(connection, terms.idempotency_key, head.id, answer)
                return answer
        return answer

    def receipt(self, terms: Terms) -> Record | None:
        if terms.idempotency_key is None:
            return None
        with self.database.reading() as connection:
            return idempotency.find(connection, terms.idempotency_key)

    def _load(self, session_id: str, version: int | None) -> tuple[SessionRow, State]:
        with self.database.reading() as connection:
            head = self.head(connection, session_id)
            return head, self.states.load(connection, head, version)

    def _answer(self, head: SessionRow, state: State, description: Record) -> Record:
        fields = head._asdict() | description | {"version": state.version}
        return self.kind.session_model.model_validate(fields).model_dump()

    def _decision(self, verdict: Any, version: int) -> Record:
        fields = attributes(verdict) | {
            "accepted": verdict.accepted,
            "message": advised(verdict.finding, verdict.remedies, "api"),
            "version": version,
        }
        if not verdict.remedies:
            del fields["finding"], fields["remedies"]
        return self.kind.decision_model.model_validate(fields).model_dump()


def _entry(
    decision: Record, action: wire.Action, terms: Terms, origin: wire.Origin | None = None
) -> bytes:
    circumstances = {
        "action": action,
        "at": datetime.now(UTC),
        "caller": terms.caller,
        "origin": origin and origin.model_dump(),
    }
    return pack(decision | circumstances)


def _told(origin: wire.Origin) -> str:
    released = ", ".join(str(list(interval)) for interval in origin.released)
    return (
        f"Forked from version {origin.version} of session {origin.session},"
        f" {'with' if origin.statistics_kept else 'without'} its statistics"
        f"{f', releasing {released}' if released else ''}."
    )
