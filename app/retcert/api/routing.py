"""Routes that refuse a query they do not understand: `?dryrun=true` must not commit."""

from collections.abc import Callable, Coroutine, Iterator
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.dependencies.models import Dependant
from fastapi.routing import APIRoute

from retcert.api.bodies import Decoder
from retcert.errors import InvalidInputError
from retcert.wire.formats import json
from retcert.wire.formats.table.origin import LINES_HEADER, Origin

Handler = Callable[[Request], Coroutine[Any, Any, Response]]


class StrictRoute(APIRoute):
    def get_route_handler(self) -> Handler:
        handle = super().get_route_handler()
        known = [field.alias for part in parts_of(self.dependant) for field in part.query_params]
        if (decoder := decoder_of(self)) and decoder.csv_form:
            known += decoder.csv_parameters
            handle = _pointing_to_lines(handle)

        async def handle_strictly(request: Request) -> Response:
            if request.scope["query_string"]:
                _require_known(request, known)
            return await handle(request)

        return handle_strictly


def new_router(tag: str, prefix: str = "") -> APIRouter:
    return APIRouter(
        prefix=prefix,
        tags=[tag],
        route_class=StrictRoute,
        generate_unique_id_function=lambda route: f"{tag}_{route.name}",
    )


def parts_of(dependant: Dependant) -> Iterator[Dependant]:
    """An endpoint and everything that it depends on."""
    yield dependant
    for dependency in dependant.dependencies:
        yield from parts_of(dependency)


def decoder_of(route: APIRoute) -> Decoder | None:
    calls = (part.call for part in parts_of(route.dependant))
    return next((call for call in calls if isinstance(call, Decoder)), None)


def _pointing_to_lines(handle: Handler) -> Handler:
    """Past the decoder a row has only an index, and the sender of a file needs its line."""

    async def handle_and_point(request: Request) -> Response:
        try:
            response = await handle(request)
        except InvalidInputError as error:
            if origin := getattr(request.state, "origin", None):
                raise origin.locate(error) from None
            raise
        if origin := getattr(request.state, "origin", None):
            response = _with_outlier_lines(response, origin)
            response.headers[LINES_HEADER] = origin.line_ranges()
        return response

    return handle_and_point


def _with_outlier_lines(response: Response, origin: Origin) -> Response:
    """The lines belong to this file, so they join the answer and not the stored decision."""
    if b'"outliers":[' not in (body := bytes(response.body)):
        return response
    decision = json.decode(body)
    decision["outlier_lines"] = origin.lines[decision["outliers"]]
    del response.headers["content-length"]
    return Response(json.encode(decision), response.status_code, response.headers)


def _require_known(request: Request, known: list[str]) -> None:
    for name in request.query_params:
        if name not in known:
            expected = f"one of: {', '.join(known)}" if known else "none on this route"
            problem = f"found an unknown parameter, expected {expected}"
            raise InvalidInputError.at(("query", name), problem)
        if len(request.query_params.getlist(name)) > 1:
            raise InvalidInputError.at(("query", name), "found it twice, expected once")
