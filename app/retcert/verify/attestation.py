"""Confirms a signed attestation, and ties it or a model file to a version of an export."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from retcert.verify.kind import Facts, Kind, Replay
from retcert.verify.refutation import MalformedError, require
from retcert.verify.registry import KINDS
from retcert.verify.schema import Closed, Fields, Name, Whole
from retcert.verify.signatures import ATTESTATION, MODEL_FILE, open_envelope


class Predicate(Closed):
    kind: str
    session: str
    name: Name | None
    version: Whole
    retained: dict[str, Any]
    certificate: dict[str, Any]


class Attestation:
    """An attestation whose signature holds, and whose certificate keeps to its own terms."""

    def __init__(self, envelope: Fields, key_file: Path | None) -> None:
        if key_file is None:
            raise MalformedError("an attestation needs the signer's public key")
        statement = open_envelope(envelope, ATTESTATION, key_file)
        if [name for name, _ in statement.digests] != [MODEL_FILE]:
            raise MalformedError(f"expected {MODEL_FILE} alone", "statement", "subject")
        self.model_digest = statement.digests[0][1]
        self.claims = claims = Predicate.read(statement.predicate, "predicate")
        if claims.kind not in KINDS:
            raise MalformedError(f"expected one of: {', '.join(KINDS)}", "predicate", "kind")
        self._facts = KINDS[claims.kind].confirm_terms(claims.retained, claims.certificate)

    def facts(self) -> Facts:
        claims = self.claims
        facts = {"kind": claims.kind, "session": claims.session, "version": claims.version}
        return with_model(facts | {"certified": True} | self._facts, self.model_digest)

    def require_about(self, kind: Kind, replay: Replay, certificate: Fields | None) -> None:
        """Refuse unless this is about the state that `replay` has reached, and `certificate`."""
        require(model_digest(kind, replay) == self.model_digest, "It attests another model.")
        require(
            _is_part_of(self.claims.retained, replay.describe()),
            "It attests other terms than the export has.",
        )
        require(
            certificate in (None, self.claims.certificate),
            "It attests another certificate than the export has.",
        )


def model_digest(kind: Kind, replay: Replay) -> str:
    """Return the SHA-256 of the model file of the state that `replay` has reached."""
    tensors, settings = replay.model()
    text = json.dumps({"kind": kind.name} | settings, sort_keys=True, default=np.ndarray.tolist)
    arrays = {name: np.ascontiguousarray(tensor) for name, tensor in tensors.items()}
    return hashlib.sha256(safetensors.numpy.save(arrays, {"retcert": text})).hexdigest()


def with_model(facts: Facts, digest: str) -> Facts:
    return facts | {"sha256": facts.get("sha256", {}) | {MODEL_FILE: digest}}


def _is_part_of(claim: Any, fact: Any) -> bool:
    """Say whether `fact` has all that `claim` has. Its objects may have more fields."""
    if isinstance(claim, Mapping) and isinstance(fact, Mapping):
        return all(name in fact and _is_part_of(part, fact[name]) for name, part in claim.items())
    if isinstance(claim, list) and isinstance(fact, list):
        return len(claim) == len(fact) and all(map(_is_part_of, claim, fact))
    return bool(claim == fact)
