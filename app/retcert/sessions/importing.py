"""Stores an export as a new session, once the exact checker has confirmed its whole history."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from tempfile import TemporaryFile
from typing import IO, Any
from zipfile import ZipFile

from pydantic import ValidationError
from sqlalchemy import Connection

from retcert.arrays import Floats
from retcert.errors import InvalidInputError, UnreadableError
from retcert.sessions.import_limits import ImportLimits
from retcert.sessions.kind import State, StoredKind
from retcert.sessions.limits import Quota
from retcert.sessions.service import Sessions, WriteOptions
from retcert.sessions.states import checkpoint_due
from retcert.store import history
from retcert.store.records import Record, pack
from retcert.store.sessions import SessionRow
from retcert.verify.export import Export
from retcert.verify.formats import open_archive
from retcert.verify.history import HistoryAudit
from retcert.verify.metering import metered
from retcert.verify.refutation import DamagedError, MalformedError, RefutedError
from retcert.wire.models import invalid_input


@dataclass
class _Spool:
    """Holds packed records on disk, so that the transaction is short and the memory bounded."""

    file: IO[bytes]
    places: list[tuple[int | None, int, int]] = field(default_factory=list)

    def add(self, version: int | None, record: bytes) -> None:
        self.places.append((version, self.file.tell(), self.file.write(record)))

    def __iter__(self) -> Iterator[tuple[Any, bytes]]:
        for version, start, length in self.places:
            self.file.seek(start)
            yield version, self.file.read(length)


def import_session(
    sessions: Sessions[State], file: IO[bytes], options: WriteOptions, quota: Quota
) -> Record:
    if (receipt := sessions.earlier_answer(options)) is not None:
        return receipt
    with TemporaryFile() as scratch:
        entries, checkpoints = _Spool(scratch), _Spool(scratch)
        limits = ImportLimits(quota)
        with _refusals_reported(), metered(limits.spend), open_archive(file) as archive:
            export = _read(archive, sessions.kind, limits)
            state = _replay(sessions.kind, export, limits, entries, checkpoints)
        quota.require_upkeep(sessions.kind.upkeep(state))
        name = export.manifest.name

        def insert(connection: Connection) -> SessionRow:
            head = sessions.states.create(connection, state, name, len(entries.places))
            numbered = ((number, *entry) for number, entry in enumerate(entries, 1))
            history.append(connection, head.number, numbered)
            for version, snapshot in checkpoints:
                if version < head.version:
                    history.add_checkpoint(connection, head.number, version, snapshot)
            return head

        return sessions.store_new(state, options, insert)


@contextmanager
def _refusals_reported() -> Iterator[None]:
    """Translate the checker's refusals. Any other exception is a fault of ours, and so a 500."""
    try:
        yield
    except DamagedError as error:
        raise UnreadableError(f"The body is not an exported session: {error}") from None
    except MalformedError as error:
        raise InvalidInputError.at(error.place, error.detail) from None
    except RefutedError as error:
        raise InvalidInputError.at((), f"The export is inconsistent. {error}") from None


def _read(archive: ZipFile, kind: StoredKind[Any], limits: ImportLimits) -> Export:
    limits.admit_archive(archive)
    export = Export(archive, limits)
    if (found := export.kind.name) != kind.name:
        raise InvalidInputError.at(
            "kind", f"found a {found} session; send it to /v1/{found}/sessions/import"
        )
    limits.quota.charge(kind.creation_cost(export.fields["definition"]))
    return export


def _replay(
    kind: StoredKind[State],
    export: Export,
    limits: ImportLimits,
    entries: _Spool,
    checkpoints: _Spool,
) -> State:
    """Return the present state, which the service and the checker must both arrive at."""
    parts = export.fields
    base = kind.with_attachments(kind.define(parts["definition"]), parts.get("attachments", ()))
    state = kind.restore(base, parts["start"], 0)
    checkpoints.add(0, pack(kind.snapshot(state)))
    audit = HistoryAudit(export, partial(_reissue, kind, state, limits))
    changes: list[Record] = []
    backlog, shorten = 0, kind.shortener()
    for position, line in enumerate(export.history()):
        version = audit.version
        audit.confirm(line)
        entry = _validated(kind, line, position)
        del entry["number"]
        record = pack(entry := shorten(entry))
        entries.add(audit.version if audit.version > version else None, record)
        if audit.version > version:
            changes.append(entry)
            backlog += len(record)
        if checkpoint_due(backlog, kind, state):
            state, changes, backlog = kind.replay(state, changes), [], 0
            checkpoints.add(state.version, pack(kind.snapshot(state)))
    state = kind.replay(state, changes)

    audit.conclude()
    claimed = kind.snapshot(kind.restore(state, parts["present"], state.version))
    if pack(claimed) != pack(kind.snapshot(state)):
        raise RefutedError("The history does not lead to the present state.")
    if len(kind.attachments(state)) != len(parts.get("attachments", ())):
        raise RefutedError("It has an attachment of a version that its history does not reach.")
    if parts["statistics"]:
        state = kind.with_statistics(state, parts["statistics"])
        kind.check_statistics(state)
    return state


def _reissue(
    kind: StoredKind[State], state: State, limits: ImportLimits, coefficients: Floats
) -> Record | None:
    limits.spend(kind.state_cost(state).operations)
    return kind.reissue(state, coefficients)


def _validated(kind: StoredKind[Any], line: Record, position: int) -> Record:
    try:
        entry: Record = kind.schemas.entry.model_validate(line).model_dump()
        return entry
    except ValidationError as error:
        faults = ({**e, "loc": ("history", position, *e["loc"])} for e in error.errors())
        raise invalid_input(faults) from None
