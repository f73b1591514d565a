"""A session's version as an entity tag, and the If-Match and If-None-Match headers that name it."""

from typing import Any

from fastapi import Request, Response

from retcert.sessions.service import Sessions


def etag(version: int) -> dict[str, str]:
    return {"ETag": f'"{version}"'}


def tags_in(request: Request, header: str) -> frozenset[str]:
    """Return the versions, or `*`, that any line of the header names."""
    tags = (tag for line in request.headers.getlist(header) for tag in line.split(","))
    # A proxy that compresses an answer marks its tag as weak.
    return frozenset(tag.strip().removeprefix("W/").strip('"') for tag in tags)


def not_modified(
    request: Request, sessions: Sessions[Any], session_id: str, version: int | None = None
) -> Response | None:
    """Return a 304 if the caller of a GET has this version, by default the present one.

    This is only for answers that the state determines. History grows without a new version.
    """
    if request.method != "GET" or not (tags := tags_in(request, "if-none-match")):
        return None
    with sessions.reading(session_id) as session:
        present = session.row.version
    asked = present if version is None else version
    if asked <= present and tags & {"*", str(asked)}:
        return Response(status_code=304, headers=etag(asked))
    return None
