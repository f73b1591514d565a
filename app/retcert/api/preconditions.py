"""Reads If-Match, Idempotency-Key and dry_run into the options of a write."""

import hashlib
from dataclasses import replace
from typing import Annotated

from fastapi import Depends, Header, Path, Query, Request

from retcert.api.access import Caller
from retcert.api.etags import tags_in
from retcert.errors import ForbiddenError
from retcert.sessions.service import WriteOptions
from retcert.store.idempotency import IdempotencyKey
from retcert.wire.formats import json

SessionId = Annotated[
    str,
    Path(alias="id", description="The session's `id`.", examples=["3f2a9c41d07b5e68a1c4f90d"]),
]
# These two are parameters for the document's sake. etags.py reads all their lines.
IfMatch = Annotated[
    str | None,
    Header(alias="If-Match", description="Write only if the session's `ETag` is still this."),
]
IfNoneMatch = Annotated[
    str | None,
    Header(alias="If-None-Match", description="Answer 304 if the `ETag` would be this."),
]
KeyHeader = Annotated[
    str | None,
    Header(
        alias="Idempotency-Key",
        min_length=1,
        max_length=255,
        description="A repeat of the request with this key gets the first answer again.",
    ),
]
DryRun = Annotated[bool, Query(description="Decide, but store nothing.")]


def writer(request: Request) -> str | None:
    """Refuse a read-only caller, and return the fingerprint of any other."""
    caller: Caller = request.state.caller
    if not caller.may_write:
        raise ForbiddenError("This API key is read-only: it may read, certify and make dry runs.")
    return caller.fingerprint


def _idempotency_key(request: Request, key: str | None) -> IdempotencyKey | None:
    """Return the key, tied to this caller, path, query and body.

    It needs the body's digest, so an endpoint must list its body before its options.
    """
    if key is None:
        return None
    return IdempotencyKey(
        key=_digest(request.state.caller.fingerprint, request.url.path, key),
        request=_digest(sorted(request.query_params.multi_items()), request.state.body_digest),
        lifetime_seconds=request.app.state.settings.idempotency_hours * 3600,
    )


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.encode(parts)).hexdigest()


def _conditional(options: WriteOptions, request: Request) -> WriteOptions:
    wanted, unwanted = tags_in(request, "if-match"), tags_in(request, "if-none-match")
    versions = wanted if wanted and "*" not in wanted else None
    return replace(options, versions=versions, unwanted_versions=unwanted)


async def _to_create(request: Request, key: KeyHeader = None) -> WriteOptions:
    return WriteOptions(writer(request), idempotency_key=_idempotency_key(request, key))


async def _to_delete(request: Request, if_match: IfMatch = None) -> WriteOptions:
    return _conditional(WriteOptions(writer(request)), request)


async def _to_fork(
    request: Request, if_match: IfMatch = None, key: KeyHeader = None
) -> WriteOptions:
    return _conditional(await _to_create(request, key), request)


async def _to_decide(
    request: Request, dry_run: DryRun = False, if_match: IfMatch = None, key: KeyHeader = None
) -> WriteOptions:
    if dry_run:
        return _conditional(WriteOptions(dry_run=True), request)
    return await _to_fork(request, if_match, key)


ToCreate = Annotated[WriteOptions, Depends(_to_create)]
ToDelete = Annotated[WriteOptions, Depends(_to_delete)]
ToFork = Annotated[WriteOptions, Depends(_to_fork)]
ToDecide = Annotated[WriteOptions, Depends(_to_decide)]
