"""The routes that both kinds of session have."""

from collections.abc import AsyncIterator, Iterator
from functools import partial
from tempfile import TemporaryFile
from typing import IO, Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import StreamingResponse

from retcert.api.bodies import RequestQuota, chunks
from retcert.api.preconditions import SessionId, ToCreate, ToDelete, writer
from retcert.api.responses import BINARY, created, respond
from retcert.api.routing import new_router
from retcert.sessions import exporting, importing
from retcert.sessions.kind import Kind
from retcert.sessions.service import Sessions
from retcert.wire import sessions as wire
from retcert.wire.arrays import LARGEST_INDEX

Cursor = Annotated[
    str, Query(pattern=r"^[0-9]{1,15}$", description="The `next` of the page before.")
]
Limit = Annotated[int, Query(ge=1, le=1000, description="The most items on a page.")]
Version = Annotated[
    int | None, Query(ge=0, le=LARGEST_INDEX, description="By default the present one.")
]


def sessions_of(kind: type[Kind[Any]]) -> Any:
    """Marks the parameter of an endpoint that is this kind's sessions."""

    async def find(request: Request) -> Sessions[Any]:
        sessions: Sessions[Any] = request.app.state.sessions[kind.name]
        return sessions

    return Depends(find)


def router_for(kind: type[Kind[Any]]) -> APIRouter:
    """A router under `/v1/{kind}` that has the shared routes already."""
    router = new_router(kind.name, prefix=f"/v1/{kind.name}")
    of_kind = sessions_of(kind)

    @router.get("/sessions", summary="List sessions", response_model=wire.SessionPage)
    def list_sessions(
        sessions: Annotated[Sessions[Any], of_kind], cursor: Cursor = "0", limit: Limit = 100
    ) -> Response:
        """Oldest first, without their arrays."""
        return respond(sessions.listing(int(cursor), limit))

    @router.get("/sessions/{id}", summary="Read a session", response_model=kind.session_model)
    def read_session(
        session_id: SessionId,
        sessions: Annotated[Sessions[Any], of_kind],
        quota: RequestQuota,
        version: Version = None,
    ) -> Response:
        """The state as it is now, or as it was at an earlier version."""
        return respond(sessions.read(session_id, version, quota))

    @router.delete("/sessions/{id}", summary="Delete a session", status_code=204)
    def delete_session(
        session_id: SessionId, sessions: Annotated[Sessions[Any], of_kind], terms: ToDelete
    ) -> None:
        """Its history goes with it. Its forks stay whole."""
        sessions.delete(session_id, terms)

    @router.get(
        "/sessions/{id}/history", summary="List decisions", response_model=kind.history_model
    )
    def read_history(
        session_id: SessionId,
        sessions: Annotated[Sessions[Any], of_kind],
        cursor: Cursor = "0",
        limit: Limit = 100,
    ) -> Response:
        """Every decision, rejected ones too, oldest first."""
        return respond(sessions.history(session_id, int(cursor), limit))

    @router.get(
        "/sessions/{id}/export",
        summary="Export a session",
        response_class=Response,
        responses={200: {"content": {exporting.MEDIA_TYPE: BINARY}}},
    )
    def export_session(
        session_id: SessionId, sessions: Annotated[Sessions[Any], of_kind], quota: RequestQuota
    ) -> Response:
        """One file with the state, the history and the certificates."""
        file = exporting.export_session(sessions, session_id, quota)
        headers = {
            "Content-Disposition": f'attachment; filename="{kind.name}-{session_id}.zip"',
            "Content-Length": str(file.tell()),
        }
        return StreamingResponse(_drained(file), headers=headers, media_type=exporting.MEDIA_TYPE)

    @router.post(
        "/sessions/import",
        summary="Import a session",
        status_code=201,
        response_model=kind.session_model,
        openapi_extra={
            "requestBody": {"required": True, "content": {"application/octet-stream": BINARY}}
        },
    )
    def import_session(
        request: Request,
        file: Annotated[IO[bytes], Depends(_uploaded)],
        sessions: Annotated[Sessions[Any], of_kind],
        terms: ToCreate,
        quota: RequestQuota,
    ) -> Response:
        """Replays an export, confirms its certificates, and stores it under a new `id`."""
        return created(importing.import_session(sessions, file, terms, quota), request)

    return router


async def _uploaded(request: Request) -> AsyncIterator[IO[bytes]]:
    """A history has no bound on its length, so an export waits on disk."""
    writer(request)
    with TemporaryFile() as file:
        async for chunk in chunks(request, request.app.state.settings.max_import_bytes):
            file.write(chunk)
        yield file


def _drained(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        yield from iter(partial(file.read, 2**20), b"")
