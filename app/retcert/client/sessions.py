"""The client's calls that every kind of session has."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Generic, Literal, Self, TypeAlias, TypedDict, TypeVar

import numpy as np

from retcert.client.bodies import Body, flat, given, nested
from retcert.client.connection import Connection, Model
from retcert.client.saving import File
from retcert.client.urls import path_segment
from retcert.errors import NotFoundError
from retcert.wire import sessions as wire
from retcert.wire.formats import table, workbook
from retcert.wire.sessions import DecisionModel, EntryModel, SessionModel

Handle = TypeVar("Handle", bound="SessionHandle[Any, Any, Any]")

Delimiter: TypeAlias = Literal["comma", "semicolon", "tab", "bar", "space"]
DecimalMark: TypeAlias = Literal["point", "comma"]


class WriteOptions(TypedDict, total=False):
    """What any call that makes a decision takes."""

    note: str | None
    """A short text for history to keep."""
    dry_run: bool
    """Decide, but store nothing."""
    if_match: int | None
    """Raise `ConflictError` unless the session is still at this version."""
    idempotency_key: str | None
    """By default new for each call. Give one to make a repeat of the call itself harmless."""


class SessionHandle(Generic[SessionModel, DecisionModel, EntryModel]):
    """Stands for one session. It holds no state, so it is never out of date."""

    schemas: wire.KindSchemas[SessionModel, DecisionModel, EntryModel]

    def __init__(self, connection: Connection, session_id: str) -> None:
        self.id = session_id
        self.kind = self.schemas.name
        self._connection = connection
        self._path = f"/v1/{self.kind}/sessions/{path_segment(session_id)}"

    def __repr__(self) -> str:
        return f"<{self.kind} session {self.id}>"

    def exists(self) -> bool:
        try:
            # Unlike the state, one entry of history takes no computing.
            self._connection.send("GET", f"{self._path}/history", query={"limit": 1})
        except NotFoundError:
            return False
        return True

    def state(self, *, version: int | None = None) -> SessionModel:
        """Return the state as it is now, or as it was at `version`."""
        return self._connection.get(self._path, self.schemas.session, version=version)

    def history(self) -> Iterator[EntryModel]:
        """Yield every decision, rejected ones too, oldest first."""
        return self._connection.pages(f"{self._path}/history", self.schemas.history)

    def export(self, file: File, *, overwrite: bool = False) -> Path:
        """Save the state, the history and the certificates as one zip file."""
        return self._connection.download(f"{self._path}/export", file, overwrite)

    def save_model(
        self, file: File, *, version: int | None = None, overwrite: bool = False
    ) -> Path:
        """Save the model alone, as safetensors: the file that an attestation is about."""
        path = f"{self._path}/model.safetensors"
        return self._connection.download(path, file, overwrite, version=version)

    def save_attestation(
        self, file: File, *, version: int | None = None, overwrite: bool = False
    ) -> Path:
        """Save the signed statement of what the model retains. The service needs a signing key."""
        path = f"{self._path}/attestation"
        return self._connection.download(path, file, overwrite, version=version)

    def save_report(
        self, file: File, *, version: int | None = None, overwrite: bool = False
    ) -> Path:
        """Save the session's record, as one self-contained HTML page that prints well."""
        return self._connection.download(f"{self._path}/report", file, overwrite, version=version)

    def delete(self, *, if_match: int | None = None) -> None:
        self._connection.delete(self._path, if_match)

    def fork(
        self,
        *,
        version: int | None = None,
        forget: bool = False,
        name: str | None = None,
        note: str | None = None,
        if_match: int | None = None,
        idempotency_key: str | None = None,
    ) -> Self:
        """Start a new session from any version. It retains what this one does, on its terms."""
        return self._fork(
            if_match, idempotency_key, version=version, forget=forget, name=name, note=note
        )

    def _fork(self, if_match: int | None, idempotency_key: str | None, **fields: Any) -> Self:
        fork = self._connection.write(
            f"{self._path}/fork",
            wire.SessionSummary,
            nested(**fields),
            if_match=if_match,
            idempotency_key=idempotency_key,
        )
        return type(self)(self._connection, fork.id)

    def _decide(self, route: str, options: WriteOptions, **fields: Any) -> DecisionModel:
        return self._write(route, self.schemas.decision, options, **fields)

    def _write(self, route: str, model: type[Model], options: WriteOptions, **fields: Any) -> Model:
        conditions: dict[str, Any] = {**options}
        body = flat(**fields, note=conditions.pop("note", None))
        return self._connection.write(f"{self._path}/{route}", model, body, **conditions)

    def _observe_csv(
        self, file: File, columns: Mapping[str, str] | None, options: WriteOptions, **fields: Any
    ) -> DecisionModel:
        conditions: dict[str, Any] = {**options}
        body, query = table_request(file, columns, note=conditions.pop("note", None), **fields)
        path = f"{self._path}/observations"
        return self._connection.write(path, self.schemas.decision, body, query, **conditions)


class Sessions(Generic[Handle]):
    """The sessions of one kind."""

    _handle: type[Handle]

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self.schemas = self._handle.schemas
        self._path = f"/v1/{self.schemas.name}"

    def session(self, session_id: str) -> Handle:
        """Return a handle, made without asking the service."""
        return self._handle(self._connection, session_id)

    def sessions(self) -> Iterator[wire.SessionSummary]:
        """Yield a summary of each session, oldest first."""
        return self._connection.pages(f"{self._path}/sessions", wire.SessionPage)

    def import_session(self, file: File, *, idempotency_key: str | None = None) -> Handle:
        """Store an exported session under a new id, once the service has replayed it."""
        body = Body(Path(file), "application/octet-stream")
        return self._create(body, idempotency_key, "sessions/import")

    def _create(self, body: Body, idempotency_key: str | None, route: str = "sessions") -> Handle:
        created = self._connection.write(
            f"{self._path}/{route}", wire.SessionSummary, body, idempotency_key=idempotency_key
        )
        return self.session(created.id)


def table_request(
    file: File, columns: Mapping[str, str] | None, **fields: Any
) -> tuple[Body, dict[str, str]]:
    """Return the body and the query that send a CSV file or a workbook as it is."""
    fields |= {f"column.{field}": name for field, name in (columns or {}).items()}
    query = {name: _listed(value) for name, value in given(**fields).items()}
    content = Path(file).read_bytes()
    media_type = workbook.MEDIA_TYPE if workbook.is_workbook(content) else table.MEDIA_TYPE
    return Body(content, media_type), query


def _listed(value: Any) -> str:
    """Return the values with commas between them, as a query string gives several."""
    return ",".join(map(str, np.ravel(value).tolist()))
