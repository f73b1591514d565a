"""Signs in-toto statements, as DSSE envelopes, with the operator's ECDSA P-256 key."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import load_pem_private_key
from securesystemslib.dsse import Envelope
from securesystemslib.signer import CryptoSigner


class Signer:
    def __init__(self, key_file: Path) -> None:
        """Raise `ValueError`, with a message for the operator, unless the file holds such a key."""
        try:
            key = load_pem_private_key(key_file.read_bytes(), password=None)
        except OSError as error:
            raise ValueError(f"cannot read it: {error.strerror}") from None
        except (TypeError, UnsupportedAlgorithm, ValueError):
            key = None
        if not (isinstance(key, ec.EllipticCurvePrivateKey) and key.curve.name == "secp256r1"):
            raise ValueError("expected an ECDSA P-256 private key in PEM, with no password")
        self._signer = CryptoSigner(key)
        # Tools derive a key's id in different ways, and cosign passes over one that is not its own.
        self._signer.public_key.keyid = ""

    def sign(self, subjects: Mapping[str, str], predicate_type: str, predicate: Any) -> bytes:
        """Return the envelope, as JSON, for files given by name and SHA-256."""
        statement = {
            "_type": "https://in-toto.io/Statement/v1",
            "subject": [{"name": name, "digest": {"sha256": d}} for name, d in subjects.items()],
            "predicateType": predicate_type,
            "predicate": predicate,
        }
        envelope = Envelope(json.dumps(statement).encode(), "application/vnd.in-toto+json", {})
        envelope.sign(self._signer)
        return json.dumps(envelope.to_dict()).encode()
