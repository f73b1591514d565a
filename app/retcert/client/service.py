"""`Client`, through which every call is made."""

import os
from contextlib import suppress
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Self
from zipfile import BadZipFile, ZipFile

import httpx

from retcert.client.connection import Connection
from retcert.client.registry import KIND_NAMES, AnyHandle, AnyKind, Kinds
from retcert.client.saving import File
from retcert.errors import BusyError, NotFoundError, RetcertError, UnreachableError
from retcert.wire.formats import json
from retcert.wire.sessions import SessionPage, SessionSummary

if TYPE_CHECKING:
    from retcert.client.jobs import Studies

DEFAULT_URL = "http://127.0.0.1:8000"
DEFAULT_TIMEOUT_SECONDS = 900
"""A large fit or import may take minutes."""
# A socket cannot wait for infinity.
_LONGEST_TIMEOUT_SECONDS = 2e6


class Client(Kinds):
    """A retcert service. Threads may share one client; close it, or use it in a `with`.

    `url`, `api_key` and `timeout` default to RETCERT_URL, RETCERT_API_KEY and RETCERT_TIMEOUT.
    `timeout` bounds the wait for an answer, in seconds. A broken connection and a busy service are
    tried again up to `retries` times.
    """

    def __init__(
        self,
        url: str | None = None,
        *,
        api_key: str | None = None,
        timeout: float | None = None,
        retries: int = 5,
        transport: httpx.BaseTransport | None = None,
    ) -> None:
        if url is None:
            url = os.environ.get("RETCERT_URL") or DEFAULT_URL
        if api_key is None:
            api_key = os.environ.get("RETCERT_API_KEY", "")
        self._connection = Connection(
            url.strip(), api_key.strip(), _seconds(timeout), retries, transport
        )
        self.url = self._connection.url

    @cached_property
    def studies(self) -> "Studies":
        from retcert.client.jobs import Studies

        return Studies(self._connection)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.close()

    def alive(self) -> bool:
        """Say whether the service answers at all, now or before the retries run out."""
        return self._passes("/healthz")

    def ready(self) -> bool:
        """Say whether the service answers and can reach its database."""
        return self._passes("/readyz")

    def metrics(self) -> str:
        """Return the service's metrics, in Prometheus's text format."""
        return self._connection.send("GET", "/metrics").text

    def sessions(self) -> list[SessionSummary]:
        """List a summary of each session of every kind, oldest first."""
        pages = (self._connection.pages(f"/v1/{name}/sessions", SessionPage) for name in KIND_NAMES)
        return sorted(chain(*pages), key=lambda session: session.created_at)

    def session(self, session_id: str) -> AnyHandle:
        """Return a handle for the session with this id, whichever its kind."""
        for name in KIND_NAMES:
            kind: AnyKind = getattr(self, name)
            if (handle := kind.session(session_id)).exists():
                return handle
        raise NotFoundError(f"There is no session {session_id!r:.80} at {self.url}")

    def import_session(self, file: File, *, idempotency_key: str | None = None) -> AnyHandle:
        """Store an exported session of any kind under a new id."""
        try:
            with ZipFile(file) as archive:
                kind = self.kinds[json.decode(archive.read("manifest.json"))["kind"]]
        except (BadZipFile, LookupError, RetcertError, TypeError):
            raise RetcertError(f"{file} is not an exported session, or is damaged.") from None
        return kind.import_session(file, idempotency_key=idempotency_key)

    def _passes(self, probe: str) -> bool:
        try:
            self._connection.send("GET", probe)
        except (UnreachableError, BusyError):
            return False
        return True


def _seconds(timeout: float | None) -> float:
    default = os.environ.get("RETCERT_TIMEOUT") or DEFAULT_TIMEOUT_SECONDS
    found = default if timeout is None else timeout
    with suppress(ValueError):
        if float(found) > 0:
            return min(float(found), _LONGEST_TIMEOUT_SECONDS)
    raise RetcertError(f"Found a timeout of {found!r}, expected a positive number of seconds.")
