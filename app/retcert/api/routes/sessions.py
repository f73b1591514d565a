"""The routes that all kinds share: create, list, read, history, fork, files, import and delete."""

from collections.abc import AsyncIterator, Iterator
from functools import partial
from inspect import getdoc
from tempfile import TemporaryFile
from typing import IO, Annotated, Any

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import StreamingResponse

from retcert.api.bodies import RequestQuota, decoded
from retcert.api.etags import etag, not_modified
from retcert.api.pages.session import render_session
from retcert.api.parameters import Cursor, Limit, Version
from retcert.api.preconditions import IfNoneMatch, SessionId, ToCreate, ToDelete, ToFork, writer
from retcert.api.responses import BINARY, attachment, created, download, respond, serving
from retcert.api.routes.operations import add_operations
from retcert.api.routing import new_router, sessions_of
from retcert.api.uploads import chunks
from retcert.kinds.base import Kind, View
from retcert.sessions import attestation, exporting, importing
from retcert.verify.signatures import MODEL_FILE
from retcert.wire import sessions as wire

_OCTETS = "application/octet-stream"
_UPLOAD = {"requestBody": {"required": True, "content": {_OCTETS: BINARY}}}


def router_for(kind: Kind[Any]) -> APIRouter:
    """Return all the routes under `/v1/{kind}`."""
    router = new_router(kind.name, prefix=f"/v1/{kind.name}")
    add_operations(router, kind)
    _add_writes(router, kind)
    _add_reads(router, kind)
    _add_downloads(router, kind)
    return router


def _add_writes(router: APIRouter, kind: Kind[Any]) -> None:
    schemas, sessions = kind.schemas, partial(sessions_of, kind=kind.name)
    creating = partial(router.post, status_code=201, response_model=schemas.session)

    @creating("/sessions", summary="Create a session", description=getdoc(schemas.create))
    def create_session(
        request: Request,
        body: Annotated[Any, decoded(schemas.create)],
        options: ToCreate,
        quota: RequestQuota,
    ) -> Response:
        return created(sessions(request).create(dict(body), options, quota), request)

    @creating("/sessions/{id}/fork", summary="Fork a session")
    def fork_session(
        request: Request,
        session_id: SessionId,
        body: Annotated[wire.Fork, decoded(schemas.fork)],
        options: ToFork,
        quota: RequestQuota,
    ) -> Response:
        """A new session from any version, held to the same promises: the way to roll back."""
        return created(sessions(request).fork(session_id, body, options, quota), request)

    @creating("/sessions/import", summary="Import a session", openapi_extra=_UPLOAD)
    def import_session(
        request: Request,
        file: Annotated[IO[bytes], Depends(_uploaded)],
        options: ToCreate,
        quota: RequestQuota,
    ) -> Response:
        """Replays an export, confirms its certificates, and stores it under a new `id`."""
        return created(importing.import_session(sessions(request), file, options, quota), request)

    @router.delete("/sessions/{id}", summary="Delete a session", status_code=204)
    def delete_session(request: Request, session_id: SessionId, options: ToDelete) -> None:
        """Its history goes with it. Its forks stay whole."""
        sessions(request).delete(session_id, options)


def _add_reads(router: APIRouter, kind: Kind[Any]) -> None:
    schemas, sessions = kind.schemas, partial(sessions_of, kind=kind.name)

    @router.get("/sessions", summary="List sessions", response_model=wire.SessionPage)
    def list_sessions(request: Request, cursor: Cursor = "0", limit: Limit = 100) -> Response:
        """Oldest first, without their arrays."""
        return respond(sessions(request).listing(int(cursor), limit))

    @router.get("/sessions/{id}", summary="Read a session", response_model=schemas.session)
    def read_session(
        request: Request,
        session_id: SessionId,
        quota: RequestQuota,
        version: Version = None,
        if_none_match: IfNoneMatch = None,
    ) -> Response:
        """The state as it is now, or as it was at an earlier version."""
        unchanged = not_modified(request, sessions(request), session_id, version)
        return unchanged or respond(sessions(request).read(session_id, version, quota))

    @router.get("/sessions/{id}/history", summary="List decisions", response_model=schemas.history)
    def read_history(
        request: Request, session_id: SessionId, cursor: Cursor = "0", limit: Limit = 100
    ) -> Response:
        """Every decision, rejected ones too, oldest first."""
        return respond(sessions(request).history(session_id, int(cursor), limit))


def _add_downloads(router: APIRouter, kind: Kind[Any]) -> None:
    sessions = partial(sessions_of, kind=kind.name)

    @router.get(
        "/sessions/{id}/model.safetensors", summary="Download the model", **serving(_OCTETS)
    )
    def read_model(
        request: Request,
        session_id: SessionId,
        quota: RequestQuota,
        version: Version = None,
        if_none_match: IfNoneMatch = None,
    ) -> Response:
        """The model alone. Its bytes depend on nothing else, so their SHA-256 names it."""
        if unchanged := not_modified(request, sessions(request), session_id, version):
            return unchanged
        state = sessions(request).state(session_id, version)
        quota.reserve(kind.footprint(state))
        response = download(attestation.model_file(kind, state), _OCTETS, MODEL_FILE)
        response.headers.update(etag(state.version))
        return response

    @router.get(
        "/sessions/{id}/attestation",
        summary="Attest a version",
        response_model=wire.Envelope,
        responses={409: {"description": "The service has no signing key."}},
    )
    def read_attestation(
        request: Request, session_id: SessionId, quota: RequestQuota, version: Version = None
    ) -> Response:
        """A signed in-toto statement that ties the model's file to its terms and certificate."""
        signer = request.app.state.signer
        envelope = attestation.attest(sessions(request), session_id, version, signer, quota)
        return Response(envelope, media_type="application/json")

    @router.get("/sessions/{id}/report", summary="Read the record", **serving("text/html"))
    def read_report(
        request: Request, session_id: SessionId, quota: RequestQuota, version: Version = None
    ) -> Response:
        """One self-contained page that prints well. For a curve, it is the calibration record."""
        view = View(version, printable=True)
        return render_session(request, sessions(request), session_id, quota, view)

    @router.get("/sessions/{id}/export", summary="Export a session", **serving("application/zip"))
    def export_session(request: Request, session_id: SessionId, quota: RequestQuota) -> Response:
        """One file with the state, the history and the certificates; signed, if there is a key."""
        signer = request.app.state.signer
        file = exporting.export_session(sessions(request), session_id, signer, quota)
        headers = attachment(f"{kind.name}-{session_id}.zip") | {"Content-Length": str(file.tell())}
        return StreamingResponse(_drained(file), headers=headers, media_type="application/zip")


async def _uploaded(request: Request) -> AsyncIterator[IO[bytes]]:
    """Receive an export into a temporary file, as its history may be of any length."""
    writer(request)
    with TemporaryFile() as file:
        async for chunk in chunks(request, request.app.state.settings.max_import_bytes):
            file.write(chunk)
        yield file


def _drained(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        yield from iter(partial(file.read, 2**20), b"")
