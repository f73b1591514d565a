"""Reads DSSE envelopes around in-toto statements, and checks their signatures and subjects."""

import base64
import hashlib
from pathlib import Path
from typing import Any, Literal, cast
from zipfile import ZipFile

from pydantic import Field

from retcert.verify.formats import decoding, read_object
from retcert.verify.refutation import MalformedError, require
from retcert.verify.schema import Closed, Fields, ListOf

ATTESTATION = "urn:retcert:attestation:v1"
EXPORT = "urn:retcert:export:v1"
MODEL_FILE = "model.safetensors"
SIGNATURE = "signature.json"
"""The member of an export that signs all the others."""


class Signature(Closed):
    keyid: str = ""
    sig: str


class Envelope(Closed):
    payload: str
    payload_type: Literal["application/vnd.in-toto+json"] = Field(alias="payloadType")
    signatures: ListOf[Signature]


class Digest(Closed):
    sha256: str


class Subject(Closed):
    name: str
    digest: Digest


class Statement(Closed):
    type: Literal["https://in-toto.io/Statement/v1"] = Field(alias="_type")
    subject: ListOf[Subject]
    predicate_type: str = Field(alias="predicateType")
    predicate: dict[str, Any]

    @property
    def digests(self) -> list[tuple[str, str]]:
        return sorted((subject.name, subject.digest.sha256) for subject in self.subject)


def open_envelope(fields: Fields, predicate_type: str, key_file: Path | None) -> Statement:
    """Return the envelope's statement. With a key, one of its signatures must be that key's."""
    envelope = Envelope.read(fields, "envelope")
    payload = _from_base64(envelope.payload)
    if key_file is not None:
        _require_signed(envelope, payload, key_file)
    statement = Statement.read(read_object(payload, "the payload"), "statement")
    if statement.predicate_type != predicate_type:
        raise MalformedError(f"expected {predicate_type}", "statement", "predicateType")
    return statement


def member_digests(archive: ZipFile) -> dict[str, str]:
    """Return the SHA-256 of each member but the signature."""
    digests = {}
    for name in archive.namelist():
        if name != SIGNATURE:
            with decoding(name), archive.open(name) as member:
                digests[name] = hashlib.file_digest(cast(Any, member), "sha256").hexdigest()
    return digests


def _require_signed(envelope: Envelope, payload: bytes, key_file: Path) -> None:
    # These take longer to load than a small certificate takes to check.
    from cryptography.hazmat.primitives.serialization import load_pem_public_key
    from securesystemslib import dsse, exceptions, signer

    with decoding(f"the public key {key_file.name}"):
        key = signer.SSlibKey.from_crypto(load_pem_public_key(key_file.read_bytes()))
    signed = dsse.Envelope(payload, envelope.payload_type, {}).pae()

    def holds(signature: Signature) -> bool:
        # A signature's `keyid` is only a hint, which nothing signs.
        try:
            key.verify_signature(
                signer.Signature(key.keyid, _from_base64(signature.sig).hex()), signed
            )
        except exceptions.UnverifiedSignatureError:
            return False
        return True

    require(any(map(holds, envelope.signatures)), "It is not signed by this key, or was changed.")


def _from_base64(text: str) -> bytes:
    """Decode the text, and refuse any second spelling of the same bytes."""
    with decoding("the envelope"):
        content = base64.b64decode(text, validate=True)
    require(base64.b64encode(content).decode() == text, "The envelope's base64 was changed.")
    return content
