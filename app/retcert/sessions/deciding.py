"""The one path by which a session is changed.

    load the state -> propose and decide -> commit state and history in one transaction -> answer

Deciding holds no lock in the database, so a slow fit holds up no other session. The commit goes
through only if the state is still the one that was judged; if not, the write starts again.
"""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar

from anyio import to_thread
from sqlalchemy import Connection

from retcert import metrics
from retcert.decision import Decision
from retcert.errors import ConflictError, InvalidRequestError, UnavailableError
from retcert.sessions.contention import WriteTurn
from retcert.sessions.kind import State
from retcert.sessions.service import Sessions, WriteOptions, history_entry
from retcert.store import history, idempotency
from retcert.store.database import WriteRaceError
from retcert.store.group_commit import Write
from retcert.store.records import Record
from retcert.store.sessions import SessionRow, claim_entry
from retcert.wire.models import Answer
from retcert.wire.sessions import Action

Result = TypeVar("Result")

_ENTRY_NUMBER = "history_entry"
"""The one field of a receipt for a shortened entry, whose answer would be as long as it was."""


@dataclass(frozen=True)
class Proposal(Generic[State]):
    action: Action
    propose: Callable[[State], tuple[Decision[Any, Any], State]]
    """Returns the decision and the next state. It may be called again, with a later state."""
    report: Callable[[State, Any], Answer] | None = None
    """Makes the answer from the next state and the decision. By default it is the decision."""
    annotate: Callable[[Record], Record] = lambda record: record
    """Adds to the record what only the transport knows, such as lines of a file."""
    is_quick: Callable[[State], bool] = lambda state: False
    """Says whether `propose` takes less time than a trip to a thread and the database."""


class _Outcome(NamedTuple):
    answer: Record
    write: Write | None = None
    """What must be committed before the answer is given."""
    reason: str | None = None


async def decide(
    sessions: Sessions[State], session_id: str, proposal: Proposal[State], options: WriteOptions
) -> Record:
    """Record what the proposal decides, and return the answer."""
    deciding = _Deciding(sessions, session_id, proposal, options)
    if options.dry_run:
        return await deciding.on_stored_state()
    # The commit alone keeps writes in order. Queueing them spares it the wasted attempts.
    async with sessions.queue(session_id):
        answer = await deciding.on_cached_state()
        return answer or await deciding.turn.retry(deciding.on_stored_state)


class _Deciding(Generic[State]):
    def __init__(
        self,
        sessions: Sessions[State],
        session_id: str,
        proposal: Proposal[State],
        options: WriteOptions,
    ) -> None:
        self.turn = WriteTurn(sessions.database, session_id)
        self._sessions = sessions
        self._session_id = session_id
        self._proposal = proposal
        self._options = options

    async def on_cached_state(self) -> Record | None:
        """Make a quick decision without reading the database, or return None.

        Its commit fails if the cache is out of date or the request is a repeat. A refusal has no
        commit to show that, so it is left to the stored state.
        """
        if (cached := self._sessions.states.last_seen(self._session_id)) is None:
            return None
        row, state = cached
        try:
            if row.turn is None and self._proposal.is_quick(state):
                self._options.require_fresh(row)
                made = await _in_step(partial(self._proposal.propose, state))
                return await self._commit(self._outcome(row, state, *made))
        except (WriteRaceError, InvalidRequestError, ConflictError):
            pass
        except UnavailableError:
            # A repeat needs no write. Nothing else is tried again, as its commit may be on disk.
            if await to_thread.run_sync(self._sessions.earlier_answer, self._options) is None:
                raise
        return None

    async def on_stored_state(self) -> Record:
        return await self._commit(await to_thread.run_sync(self._load_and_decide))

    def _load_and_decide(self) -> _Outcome:
        sessions, options = self._sessions, self._options
        with sessions.database.reading() as connection:
            if (receipt := idempotency.find(connection, options.idempotency_key)) is not None:
                return _Outcome(self._answer_again(connection, receipt))
            session = sessions.reader(connection, self._session_id)
            options.require_fresh(session.row)
            if not options.dry_run:
                self.turn.yield_to_others(session.row)
            state = session.state()
        return self._outcome(session.row, state, *self._proposal.propose(state))

    def _outcome(
        self, seen: SessionRow, before: State, decision: Decision[Any, Any], after: State
    ) -> _Outcome:
        sessions, proposal, options = self._sessions, self._proposal, self._options
        record = proposal.annotate(sessions.record(decision, after.version))
        answer = proposal.report(after, decision).model_dump() if proposal.report else record
        if options.dry_run:
            return _Outcome(answer | {"version": before.version})

        stored = sessions.kind.shorten(record, before)
        replayed = sessions.kind.history_fields(before, after)
        entry = history_entry(stored | replayed, proposal.action, options)

        def write(connection: Connection) -> None:
            if decision.accepted:
                row = sessions.states.advance(connection, seen, before, after, len(entry))
            else:
                row = claim_entry(connection, seen)
            made_version = row.version if decision.accepted else None
            history.append(connection, row.number, [(row.entries, made_version, entry)])
            receipt = answer if stored is record else {_ENTRY_NUMBER: row.entries}
            idempotency.keep(connection, options.idempotency_key, row.id, receipt)

        return _Outcome(answer, write, decision.reason)

    async def _commit(self, outcome: _Outcome) -> Record:
        if outcome.write is not None:
            await self._sessions.database.commit(outcome.write)
            kind, action = self._sessions.kind.name, self._proposal.action
            metrics.DECISIONS.labels(kind, action, outcome.reason).inc()
        return outcome.answer

    def _answer_again(self, connection: Connection, receipt: Record) -> Record:
        """Return the answer that a receipt holds, or make it again from the entry that it names."""
        if _ENTRY_NUMBER not in receipt:
            return receipt
        session, report = self._sessions.reader(connection, self._session_id), self._proposal.report
        (entry,) = session.entries(receipt[_ENTRY_NUMBER] - 1, 1)
        decision: Answer = session.kind.schemas.decision.model_validate(entry)
        answer = report(session.state(entry["version"]), decision) if report else decision
        return answer.model_dump()


async def _in_step(work: Callable[[], Result]) -> Result:
    """Run the work in a turn of the event loop to itself.

    The requests in flight then do it back to back, while its code is in the CPU's cache.
    """
    await asyncio.sleep(0)
    result = work()
    await asyncio.sleep(0)
    return result
