"""The client's front door."""

import os
from typing import Self
from zipfile import BadZipFile, ZipFile

import httpx

from retcert.client.connection import Connection, File
from retcert.client.errors import BusyError, NotFoundError, UnreachableError
from retcert.client.jobs import Studies
from retcert.client.linear import Linear, LinearHandle
from retcert.client.spline import Spline, SplineHandle
from retcert.errors import RetcertError
from retcert.wire import json
from retcert.wire.problem import Problem

DEFAULT_URL = "http://127.0.0.1:8000"


class Client:
    """A retcert service. Threads may share one client; close it, or use it in a `with`.

    `url` and `api_key` default to RETCERT_URL and RETCERT_API_KEY. `timeout` bounds the wait for
    an answer, in seconds; there is none by default, as a large fit may take minutes. A broken
    connection, a 429 and a 503 are tried again up to `retries` times.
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
        self._connection = Connection(url.strip(), api_key.strip(), timeout, retries, transport)
        self.url = self._connection.url
        self.linear = Linear(self._connection)
        self.spline = Spline(self._connection)
        self.studies = Studies(self._connection)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.close()

    def ready(self) -> bool:
        """Whether the service can serve requests, now or before the retries run out."""
        try:
            self._connection.send("GET", "/readyz")
        except (UnreachableError, BusyError):
            return False
        return True

    def session(self, session_id: str) -> LinearHandle | SplineHandle:
        """The session with this id, whichever its kind."""
        for handle in (self.linear.session(session_id), self.spline.session(session_id)):
            if handle.exists():
                return handle
        detail = f"There is no session {session_id!r:.80} at {self.url}"
        raise NotFoundError(Problem(status=404, title="Not Found", detail=detail))

    def import_session(
        self, file: File, *, idempotency_key: str | None = None
    ) -> LinearHandle | SplineHandle:
        """Store an exported session of either kind under a new id."""
        sessions = self.linear if _kind_in(file) == "linear" else self.spline
        return sessions.import_session(file, idempotency_key=idempotency_key)


def _kind_in(export: File) -> object:
    try:
        with ZipFile(export) as archive:
            return json.decode(archive.read("manifest.json"))["kind"]
    except (BadZipFile, LookupError, RetcertError, TypeError):
        raise RetcertError(f"{export} is not an exported session, or is damaged.") from None
