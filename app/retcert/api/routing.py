"""Routers whose routes refuse a query they do not understand: `?dryrun=true` must not commit."""

from collections.abc import Callable, Coroutine, Iterator
from inspect import signature
from typing import Any, get_args

from fastapi import APIRouter, Request, Response, params
from fastapi.routing import APIRoute

from retcert.api.bodies import Decoder
from retcert.errors import InvalidInputError
from retcert.sessions.service import Sessions

Handler = Callable[[Request], Coroutine[Any, Any, Response]]


class StrictRoute(APIRoute):
    def get_route_handler(self) -> Handler:
        handle = super().get_route_handler()
        markers = _markers(self.endpoint)
        known = [m.alias or name for name, m in markers if isinstance(m, params.Query)]
        if decoder := decoder_of(self.endpoint):
            known += decoder.csv_parameters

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


def sessions_of(request: Request, kind: str) -> Sessions[Any]:
    sessions: Sessions[Any] = request.app.state.sessions[kind]
    return sessions


def decoder_of(endpoint: Callable[..., Any]) -> Decoder | None:
    calls = (getattr(marker, "dependency", None) for _, marker in _markers(endpoint))
    return next((call for call in calls if isinstance(call, Decoder)), None)


def _markers(call: Callable[..., Any]) -> Iterator[tuple[str, object]]:
    """Yield each `Annotated` marker on the parameters of a call and of what it depends on."""
    for name, parameter in signature(call).parameters.items():
        for marker in get_args(parameter.annotation)[1:]:
            yield name, marker
            if isinstance(marker, params.Depends) and marker.dependency is not None:
                yield from _markers(marker.dependency)


def _require_known(request: Request, known: list[str]) -> None:
    for name in request.query_params:
        if name not in known:
            expected = f"one of: {', '.join(known)}" if known else "none on this route"
            problem = f"found an unknown parameter, expected {expected}"
            raise InvalidInputError.at(("query", name), problem)
        if len(request.query_params.getlist(name)) > 1:
            raise InvalidInputError.at(("query", name), "found it twice, expected once")
