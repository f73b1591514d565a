"""The one boundary at which errors become problem documents."""

from collections.abc import Mapping, Sequence
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.routing import Match

from retcert import errors
from retcert.wire import json, problem
from retcert.wire.models import invalid_input

MOST_BYTES = 4000

_STATUS: dict[type[Exception], int] = {
    errors.UnreadableError: 400,
    errors.UnauthorizedError: 401,
    errors.ForbiddenError: 403,
    errors.NotFoundError: 404,
    errors.StalledError: 408,
    errors.NotReadyError: 409,
    errors.StaleVersionError: 412,
    errors.TooLargeError: 413,
    errors.UnsupportedMediaError: 415,
    errors.InvalidInputError: 422,
    errors.QueueFullError: 429,
    errors.UnavailableError: 503,
}
_HEADERS = {
    401: {"WWW-Authenticate": 'Basic realm="retcert", Bearer realm="retcert"'},
    408: {"Connection": "close"},
    429: {"Retry-After": "5"},
    503: {"Retry-After": "1"},
}


def install(app: FastAPI) -> None:
    async def handle(request: Request, error: Exception) -> Response:
        if isinstance(error, HTTPException):
            detail = f"{error.detail}: {request.method} {request.url.path}. See /docs."
            headers = _allowed(request) if error.status_code == 405 else error.headers
            return _document(error.status_code, detail, headers=headers)
        return translate(error)

    for kind in (errors.RetcertError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, handle)


def translate(error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        error = invalid_input(error.errors())
    if errors.is_full_disk(error):
        error = errors.UnavailableError("The service has no room for a temporary file.")
    if isinstance(error, errors.InvalidInputError):
        return _document(422, str(error), error.faults, error.count)
    for kind, status in _STATUS.items():
        if isinstance(error, kind):
            return _document(status, str(error), headers=_HEADERS.get(status))
    return _document(500, "The service failed. Its log has the cause, under this X-Request-ID.")


def _allowed(request: Request) -> dict[str, str]:
    """The router names the methods of only the first route with this path."""
    routes = (r for r in request.app.routes if r.matches(request.scope)[0] is Match.PARTIAL)
    return {"Allow": ", ".join(sorted({method for route in routes for method in route.methods}))}


def _document(
    status: int,
    detail: str,
    faults: Sequence[errors.Fault] = (),
    count: int = 0,
    headers: Mapping[str, str] | None = None,
) -> Response:
    document = problem.Problem(
        title=HTTPStatus(status).phrase,
        status=status,
        detail=_clipped(detail, 700),
        errors=[
            problem.Fault(pointer=_clipped(fault.pointer, 100), detail=_clipped(fault.detail, 600))
            for fault in faults
        ],
        error_count=count,
    ).model_dump()
    while len(body := json.encode(document)) > MOST_BYTES:
        document["errors"].pop()
    return Response(body, status, headers, problem.MEDIA_TYPE)


def _clipped(text: str, most_bytes: int) -> str:
    """Messages quote the request, which may be of any length and hold any character."""
    printable = "".join(c if c.isprintable() else "?" for c in text[: most_bytes + 1]).encode()
    return printable[:most_bytes].decode(errors="ignore") + "..." * (len(printable) > most_bytes)
