"""Writes a session as one self-contained file. docs/storage.md describes the format."""

from tempfile import TemporaryFile
from typing import IO, TYPE_CHECKING
from zipfile import ZipFile

from numpy.lib import format as npy

from retcert.arrays import without_bfloat16
from retcert.sessions.kind import State
from retcert.sessions.limits import Quota
from retcert.sessions.service import Sessions
from retcert.store.records import Record, without_arrays
from retcert.verify.export import FORMAT_VERSION, HISTORY, MANIFEST
from retcert.verify.signatures import EXPORT, SIGNATURE, member_digests
from retcert.wire.formats import json
from retcert.wire.models import attributes

if TYPE_CHECKING:
    from retcert.signing import Signer


def export_session(
    sessions: Sessions[State], session_id: str, signer: "Signer | None", quota: Quota
) -> IO[bytes]:
    """Return a temporary file, positioned at its end, that the caller must close."""
    kind = sessions.kind
    quota.reserve(kind.footprint(sessions.state(session_id)))
    with sessions.reading(session_id) as session:
        head, start, state = session.row, session.state(0), session.state()
        statistics = kind.statistics(state)
        parts: Record = {
            "definition": kind.definition(state),
            "start": kind.snapshot(start),
            "present": kind.snapshot(state),
            "statistics": {} if statistics is None else attributes(statistics),
        }
        if attachments := kind.attachments(state):
            parts["attachments"] = list(attachments)
        fields, arrays = without_arrays(parts)
        manifest = {
            "format": "retcert-session",
            "format_version": FORMAT_VERSION,
            "kind": kind.name,
            "name": head.name,
            "version": head.version,
        }
        file = TemporaryFile()  # noqa: SIM115
        with ZipFile(file, "w") as archive:
            for path, array in arrays.items():
                with archive.open(f"{path}.npy", "w", force_zip64=True) as member:
                    npy.write_array(member, without_bfloat16(array), allow_pickle=False)
            with archive.open(MANIFEST, "w") as member:
                member.write(json.encode(manifest | fields))
            with archive.open(HISTORY, "w", force_zip64=True) as member:
                for entry in session.entries():
                    member.write(json.encode(entry) + b"\n")
            if signer is not None:
                signed = {"kind": kind.name, "session": session_id, "version": state.version}
                archive.writestr(SIGNATURE, signer.sign(member_digests(archive), EXPORT, signed))
    return file
