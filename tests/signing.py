"""Keys and DSSE envelopes, made from the specifications and with none of the product's code."""

import base64
import json

from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

ECDSA = ec.ECDSA(hashes.SHA256())


class KeyPair:
    def __init__(self, folder, name="key", curve=ec.SECP256R1):
        self._key = ec.generate_private_key(curve())
        self.private, self.public = folder / f"{name}.pem", folder / f"{name}.pub.pem"
        pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
        self.private.write_bytes(
            self._key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
        )
        info = serialization.PublicFormat.SubjectPublicKeyInfo
        self.public.write_bytes(self._key.public_key().public_bytes(pem, info))

    def statement_in(self, envelope):
        """Raises unless this key signed it."""
        payload, (signature,) = base64.b64decode(envelope["payload"]), envelope["signatures"]
        self._key.public_key().verify(base64.b64decode(signature["sig"]), _signed(payload), ECDSA)
        return json.loads(payload)

    def envelope_of(self, statement):
        payload = json.dumps(statement).encode()
        signature = self._key.sign(_signed(payload), ECDSA)
        return {
            "payload": base64.b64encode(payload).decode(),
            "payloadType": "application/vnd.in-toto+json",
            "signatures": [{"sig": base64.b64encode(signature).decode()}],
        }


def _signed(payload):
    return b"DSSEv1 28 application/vnd.in-toto+json %d %b" % (len(payload), payload)
