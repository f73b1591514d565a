"""Authenticates a request by its API key or, when there are none, as coming from loopback."""

import base64
import hashlib
import hmac
from contextlib import suppress
from dataclasses import dataclass

from starlette.datastructures import Headers

from retcert.errors import ForbiddenError, UnauthorizedError
from retcert.settings import Settings
from retcert.wire.loopback import is_loopback

OPEN_PATHS = ("/healthz", "/readyz", "/openapi.json", "/docs")


@dataclass(frozen=True, slots=True)
class Caller:
    fingerprint: str | None
    may_write: bool


def fingerprint(key: str) -> str:
    """Return a key's name in history. The hash is slow, so that a weak key cannot be guessed."""
    return hashlib.scrypt(key.encode(), salt=b"retcert", n=2**14, r=8, p=1, dklen=6).hex()


class Authenticator:
    def __init__(self, settings: Settings) -> None:
        # A key that is in both lists only reads.
        may_write = {key.get_secret_value(): True for key in settings.api_keys}
        may_write |= {key.get_secret_value(): False for key in settings.read_only_api_keys}
        self._callers = [
            (hashlib.sha256(key.encode()).digest(), Caller(fingerprint(key), allowed))
            for key, allowed in may_write.items()
        ]

    def admit(self, path: str, headers: Headers) -> Caller:
        host = headers.get("host", "localhost")
        if not self._callers:
            # A page elsewhere can point a browser at loopback, or rebind its own name to it.
            if not is_loopback(host.rpartition(":")[0] if ":" in host.split("]")[-1] else host):
                raise ForbiddenError(
                    f"Found Host {host}. Without RETCERT_API_KEYS only loopback names are served."
                )
            _require_own_origin(headers, host)
            return Caller(None, may_write=True)
        if path in OPEN_PATHS or path.startswith("/docs/"):
            return Caller(None, may_write=False)
        scheme, _, credential = headers.get("authorization", "").partition(" ")
        caller = self._holder(_key_in(scheme.lower(), credential.strip()))
        if scheme.lower() == "basic":
            # A browser sends a remembered password along, whichever page makes the request.
            _require_own_origin(headers, host)
        return caller

    def _holder(self, key: bytes) -> Caller:
        offered = hashlib.sha256(key).digest()
        matches = [caller for known, caller in self._callers if hmac.compare_digest(known, offered)]
        if not matches:
            raise UnauthorizedError(
                "Send a valid API key as `Authorization: Bearer KEY`, or as the Basic password."
            )
        return matches[0]


def _key_in(scheme: str, credential: str) -> bytes:
    if scheme == "basic":
        with suppress(ValueError):
            return base64.b64decode(credential).partition(b":")[2]
    return credential.encode("latin-1") if scheme == "bearer" else b""


def _require_own_origin(headers: Headers, host: str) -> None:
    origin = headers.get("origin")
    if origin is not None and origin.partition("://")[2].lower() != host.lower():
        raise ForbiddenError(f"Found Origin {origin}. Pages of other origins are not served.")
