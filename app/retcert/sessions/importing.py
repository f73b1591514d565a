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

from retcert.errors import InvalidInputError, TooLargeError, UnreadableError
from retcert.sessions.kind import State, StoredKind
from retcert.sessions.limits import Quota
from retcert.sessions.service import Sessions, WriteOptions
from retcert.sessions.states import checkpoint_due
from retcert.store import history
from retcert.store.records import Record, pack
from retcert.store.sessions import SessionRow
from retcert.verify.export import Export, Limits
from retcert.verify.formats import open_archive
from retcert.verify.history import HistoryAudit
from retcert.verify.refutation import DamagedError, MalformedError, RefutedError
from retcert.wire.formats import json
from retcert.wire.models import invalid_input

# An update that came as float64 in a body of the largest size is this much longer as text.
_GROWTH = 4


class _QuotaLimits(Limits):
    """Charges the reading of an export to the request's quota."""

    def __init__(self, quota: Quota) -> None:
        self._quota, self._for_json = quota, 0
        self.longest_line = _GROWTH * quota.limits.max_body_bytes

    def reserve(self, size: int) -> None:
        self._quota.reserve(size)

    def admit_json(self, text: bytes) -> None:
        if len(text) >= self.longest_line:
            raise TooLargeError(f"The export has a line of {self.longest_line:d} bytes or more")
        # Texts are decoded one after another, so only the largest is reserved for.
        if (needed := 2 * json.decoded_bytes(text)) > self._for_json:
            self.reserve(needed - self._for_json)
            self._for_json = needed


@dataclass
class _Spool:
    """Packed records wait on disk, so that the transaction is short and the memory bounded."""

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
        with _refusals_reported(), open_archive(file) as archive:
            export = _read(archive, sessions.kind, quota)
            state = _replay(sessions.kind, export, entries, checkpoints)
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


def _read(archive: ZipFile, kind: StoredKind[Any], quota: Quota) -> Export:
    most = quota.limits.max_import_bytes
    if sum(member.file_size for member in archive.infolist()) > most:
        raise TooLargeError(f"The export unpacks to more than the limit of {most:d} bytes")
    export = Export(archive, _QuotaLimits(quota))
    if (found := export.kind.name) != kind.name:
        raise InvalidInputError.at(
            "kind", f"found a {found} session; send it to /v1/{found}/sessions/import"
        )
    quota.charge(kind.creation_cost(export.fields["definition"]))
    return export


def _replay(kind: StoredKind[State], export: Export, entries: _Spool, checkpoints: _Spool) -> State:
    """Return the present state, which the service and the checker must both arrive at."""
    parts = export.fields
    base = kind.with_attachments(kind.define(parts["definition"]), parts.get("attachments", ()))
    state = kind.restore(base, parts["start"], 0)
    checkpoints.add(0, pack(kind.snapshot(state)))
    audit = HistoryAudit(export, partial(kind.reissue, state))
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
    if parts["statistics"]:
        state = kind.with_statistics(state, parts["statistics"])
        kind.check_statistics(state)
    return state


def _validated(kind: StoredKind[Any], line: Record, position: int) -> Record:
    try:
        entry: Record = kind.schemas.entry.model_validate(line).model_dump()
        return entry
    except ValidationError as error:
        faults = ({**e, "loc": ("history", position, *e["loc"])} for e in error.errors())
        raise invalid_input(faults) from None
