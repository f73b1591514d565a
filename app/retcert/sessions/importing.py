"""An export back into a session. Nothing in the file is believed until it has been replayed."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from io import BufferedReader
from tempfile import TemporaryFile
from typing import IO, Any, cast
from zipfile import ZipFile

from pydantic import ValidationError
from sqlalchemy import Connection

from retcert.errors import InvalidInputError, TooLargeError
from retcert.sessions.exporting import FORMAT_VERSION, PARTS, Manifest
from retcert.sessions.kind import State, StoredKind
from retcert.sessions.limits import Quota
from retcert.sessions.service import Sessions, WriteOptions
from retcert.sessions.states import checkpoint_due
from retcert.store import history
from retcert.store.records import Record, pack
from retcert.store.sessions import SessionRow
from retcert.verify.refutation import RefutedError
from retcert.verify.session import SessionAudit
from retcert.wire.formats import json, npz
from retcert.wire.models import invalid_input

# An update that came as float64 in a body of the largest size is this much longer as text.
_GROWTH = 4
_BYTES_PER_OPEN_MEMBER = 2**16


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
        try:
            with npz.damage_reported("an exported session"), ZipFile(file) as archive:
                manifest = _read_manifest(archive, sessions.kind, quota)
                lines = _lines(archive, quota)
                state = _replay(sessions.kind, manifest, lines, entries, checkpoints)
        except RefutedError as error:
            raise InvalidInputError.at((), f"The export is inconsistent. {error}") from None

        def insert(connection: Connection) -> SessionRow:
            head = sessions.states.create(connection, state, manifest.name, len(entries.places))
            numbered = ((number, *entry) for number, entry in enumerate(entries, 1))
            history.append(connection, head.number, numbered)
            for version, snapshot in checkpoints:
                if version < head.version:
                    history.add_checkpoint(connection, head.number, version, snapshot)
            return head

        return sessions.store_new(state, options, insert)


def _read_manifest(archive: ZipFile, kind: StoredKind[Any], quota: Quota) -> Manifest:
    """With each part's arrays put back among its fields."""
    members = archive.infolist()
    for member in members:
        npz.require_bounded_inflation(member)
    if sum(member.file_size for member in members) > (most := quota.limits.max_import_bytes):
        raise TooLargeError(f"The export unpacks to more than the limit of {most:d} bytes")
    size = archive.getinfo("manifest.json").file_size
    quota.reserve(size)
    with archive.open("manifest.json") as stream:
        text = stream.read(size)
    quota.reserve(json.decoded_bytes(text))
    fields = json.decode(text)
    if fields["format_version"] > FORMAT_VERSION:
        raise InvalidInputError.at(
            "format_version",
            f"found {fields['format_version']}, expected at most {FORMAT_VERSION}:"
            " a newer release of retcert wrote this file",
        )
    manifest = Manifest.parse(fields)
    if manifest.kind != kind.name:
        raise InvalidInputError.at(
            "kind",
            f"found a {manifest.kind} session; send it to /v1/{manifest.kind}/sessions/import",
        )
    stored = [member for member in members if member.filename.partition("/")[0] in PARTS]
    quota.reserve(_BYTES_PER_OPEN_MEMBER * len(stored))
    for path, array in npz.read_arrays(archive, stored, quota.reserve).items():
        *steps, name = path.split("/")
        place: Any = dict(manifest)
        for step in steps:
            place = place[int(step) if isinstance(place, list) else step]
        place[name] = array
    quota.charge(kind.creation_cost(manifest.definition))
    return manifest


def _lines(archive: ZipFile, quota: Quota) -> Iterator[Record]:
    longest, reserved = _GROWTH * quota.limits.max_body_bytes, 0
    with BufferedReader(cast(Any, archive.open("history.jsonl"))) as stream:
        for line in iter(partial(stream.readline, longest), b""):
            if (needed := 2 * json.decoded_bytes(line)) > reserved:
                quota.reserve(needed - reserved)
                reserved = needed
            yield json.decode(line)


def _replay(
    kind: StoredKind[State],
    manifest: Manifest,
    lines: Iterator[Record],
    entries: _Spool,
    checkpoints: _Spool,
) -> State:
    """The present state, as both the service and the independent checker derive it."""
    state = kind.restore(kind.define(manifest.definition), manifest.start, 0)
    checkpoints.add(0, pack(kind.snapshot(state)))
    audit = SessionAudit(
        kind.name, kind.definition(state), kind.snapshot(state), partial(kind.reissues, state)
    )
    changes: list[Record] = []
    backlog = 0
    for line in lines:
        entry = _validated(kind, line, audit.entries)
        version = audit.version
        audit.confirm(json.decode(json.encode(entry)))
        del entry["number"]
        record = pack(entry)
        entries.add(audit.version if audit.version > version else None, record)
        if audit.version > version:
            changes.append(entry)
            backlog += len(record)
        if checkpoint_due(backlog, kind, state):
            state, changes, backlog = kind.replay(state, changes), [], 0
            checkpoints.add(state.version, pack(kind.snapshot(state)))
    state = kind.replay(state, changes)

    claimed = kind.snapshot(kind.restore(state, manifest.present, state.version))
    audit.conclude(claimed, manifest.version)
    if pack(claimed) != pack(kind.snapshot(state)):
        raise RefutedError("The history does not lead to the present state.")
    if manifest.statistics:
        state = kind.with_statistics(state, manifest.statistics)
        kind.check_statistics(state)
    return state


def _validated(kind: StoredKind[Any], line: Record, position: int) -> Record:
    try:
        entry: Record = kind.schemas.entry.model_validate(line).model_dump()
        return entry
    except ValidationError as error:
        faults = ({**e, "loc": ("history", position, *e["loc"])} for e in error.errors())
        raise invalid_input(faults) from None
