"""Turns every error into an RFC 9457 problem document."""

from collections.abc import Mapping
from dataclasses import replace

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import iter_route_contexts
from starlette.exceptions import HTTPException
from starlette.routing import Match
from starlette.types import Receive, Scope, Send

from retcert import errors
from retcert.api.pages.rendering import render, wants_page
from retcert.errors import Fault, Problem
from retcert.wire.formats import json
from retcert.wire.models import invalid_input

MEDIA_TYPE = "application/problem+json"
MOST_BYTES = 4000

HEADERS = {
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
            return _response(Problem.of(error.status_code, detail), headers)
        origin = getattr(request.state, "origin", None)
        if origin is not None and isinstance(error, errors.InvalidInputError):
            # Past the decoder a row has only an index, and the sender of a table needs its line.
            return translate(origin.locate(error))
        return translate(error)

    for kind in (errors.ProblemError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, handle)


def translate(error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        error = invalid_input(error.errors())
    if errors.is_full_disk(error):
        error = errors.UnavailableError("The service has no room for a temporary file.")
    if not isinstance(error, errors.ProblemError):
        error = errors.ProblemError(
            "The service failed. Its log has the cause, under this X-Request-ID."
        )
    if isinstance(error, errors.UnsupportedEncodingError):
        return _response(error.problem, {"Accept-Encoding": "gzip"})
    return _response(error.problem, HEADERS.get(error.problem.status))


def _allowed(request: Request) -> dict[str, str]:
    """Return the `Allow` header for all routes with this path. The router names only the first."""
    methods = {
        method
        for route in iter_route_contexts(request.app.routes)
        if route.original_route.matches(request.scope)[0] is Match.PARTIAL
        for method in route.methods or ()
    }
    return {"Allow": ", ".join(sorted(methods))}


def _response(problem: Problem, headers: Mapping[str, str] | None) -> Response:
    faults = [Fault(_clipped(f.pointer, 100), _clipped(f.detail, 600)) for f in problem.errors]
    problem = replace(problem, detail=_clipped(problem.detail, 700), errors=faults)
    while len(body := json.encode(problem)) > MOST_BYTES:
        faults.pop()
    return _ProblemResponse(problem, body, headers)


class _ProblemResponse(Response):
    """A problem document or, for a browser, the same as a page."""

    def __init__(self, problem: Problem, body: bytes, headers: Mapping[str, str] | None) -> None:
        super().__init__(body, problem.status, headers, MEDIA_TYPE)
        self._problem, self._headers_given = problem, headers or {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not wants_page(request := Request(scope)):
            return await super().__call__(scope, receive, send)
        page = render(request, "problem.html", self.status_code, problem=self._problem)
        page.headers.update(self._headers_given)
        return await page(scope, receive, send)


def _clipped(text: str, most_bytes: int) -> str:
    """Shorten a message and make it printable, as it may quote any part of the request."""
    printable = "".join(c if c.isprintable() else "?" for c in text[: most_bytes + 1]).encode()
    return printable[:most_bytes].decode(errors="ignore") + "..." * (len(printable) > most_bytes)
