"""A session's model as one safetensors file, and the signed statement of what it retains."""

import hashlib
import json
from typing import TYPE_CHECKING

import numpy as np
import safetensors.numpy

from retcert.arrays import Floats
from retcert.errors import ConflictError
from retcert.sessions.kind import State, StoredKind
from retcert.sessions.limits import Quota
from retcert.sessions.service import Sessions
from retcert.verify.signatures import ATTESTATION, MODEL_FILE
from retcert.wire.formats.json import decode, encode

if TYPE_CHECKING:
    from retcert.signing import Signer


def model_file(kind: StoredKind[State], state: State) -> bytes:
    """Return the same bytes for the same model, in any process and under any session's id."""
    tensors, settings = kind.model(state)
    # The library orders the keys of its metadata at random, so there is only one.
    text = json.dumps(decode(encode({"kind": kind.name} | settings)), sort_keys=True)
    arrays = {name: np.ascontiguousarray(tensor) for name, tensor in tensors.items()}
    return safetensors.numpy.save(arrays, {"retcert": text})


def attest(
    sessions: Sessions[State],
    session_id: str,
    version: int | None,
    signer: "Signer | None",
    quota: Quota,
) -> bytes:
    """Return a DSSE envelope that ties the version's model file to its certificate."""
    kind = sessions.kind
    with sessions.reading(session_id) as session:
        state = session.state(version)
        forks = [entry for entry in session.entries(0, 1) if entry["origin"]]
        entries = [*session.entries_that_made([state.version])] or forks
    if signer is None:
        raise ConflictError("The service has no key to sign with: set RETCERT_SIGNING_KEY_FILE.")
    quota.charge(kind.state_cost(state))
    # No entry made version 0 of a new session, so that is certified as a fork of it would be.
    entry = (
        entries[0] if entries else sessions.record(kind.branch(state, kind.schemas.fork())[1], 0)
    )
    predicate = {
        "kind": kind.name,
        "session": session.row.id,
        "name": session.row.name,
        "version": state.version,
        "retained": kind.retained(state),
        "certificate": entry["certificate"],
    }
    subject = {MODEL_FILE: hashlib.sha256(model_file(kind, state)).hexdigest()}
    return signer.sign(subject, ATTESTATION, decode(encode(predicate)))


def digest(array: Floats) -> str:
    """Return the SHA-256 of the entries as little-endian float64 in row order, as `verify` does."""
    return hashlib.sha256(np.ascontiguousarray(array, "<f8").data).hexdigest()
