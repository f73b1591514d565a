"""Encodes an answer as an HTTP response, with its ETag and Location."""

from typing import Any

from fastapi import Request, Response

from retcert.api.etags import etag
from retcert.store.records import Record
from retcert.wire.formats import json, npz
from retcert.wire.models import Answer

BINARY = {"schema": {"type": "string", "format": "binary"}}
SELF_CONTAINED = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
"""The content security policy of a page that loads nothing and runs no script."""


def respond(
    answer: Record | Answer, status: int = 200, headers: dict[str, str] | None = None
) -> Response:
    record = answer.model_dump() if isinstance(answer, Answer) else answer
    return Response(json.encode(record), status, _tagged(record) | (headers or {}), json.MEDIA_TYPE)


def created(session: Record, request: Request) -> Response:
    root = request.scope.get("root_path", "")
    location = f"{root}/v1/{session['kind']}/sessions/{session['id']}"
    return respond(session, 201, {"Location": location})


def download(content: bytes, media_type: str, filename: str) -> Response:
    return Response(content, headers=attachment(filename), media_type=media_type)


def serving(media_type: str, errors: dict[int | str, Any] | None = None) -> dict[str, Any]:
    """Return the arguments that describe a route which answers with a file."""
    form = {"schema": {"type": "string"}} if media_type.startswith("text/") else BINARY
    responses = {200: {"content": {media_type: form}}, **(errors or {})}
    return {"response_class": Response, "responses": responses}


def attachment(filename: str) -> dict[str, str]:
    """Return the header that makes a browser save a file. The name must not be a user's text."""
    return {"Content-Disposition": f'attachment; filename="{filename}"'}


def respond_in_columns(answer: Answer, request: Request) -> Response:
    """Answer in npz if the caller prefers that."""
    accept = ",".join(request.headers.getlist("accept"))
    wish = _quality(accept, npz.MEDIA_TYPE)
    if not wish or wish < _quality(accept, json.MEDIA_TYPE):
        return respond(answer)
    record = answer.model_dump()
    return Response(npz.encode(record), 200, _tagged(record), npz.MEDIA_TYPE)


def _tagged(record: Record) -> dict[str, str]:
    return etag(record["version"]) if "version" in record else {}


def _quality(accept: str, media_type: str) -> float:
    for offer in accept.lower().replace(" ", "").split(","):
        if offer.partition(";")[0] == media_type:
            quality = offer.partition(";q=")[2]
            return float(quality) if quality.replace(".", "", 1).isdecimal() else 1.0
    return 0.0
