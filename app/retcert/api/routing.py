"""Routes that refuse a query they do not understand: `?dryrun=true` must not commit."""

from collections.abc import Callable, Coroutine, Iterator
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.dependencies.models import Dependant
from fastapi.routing import APIRoute

from retcert.errors import InvalidInputError
from retcert.wire.models import pointer_to


class StrictRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()
        known = [field.alias for part in parts_of(self.dependant) for field in part.query_params]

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


def _require_known(request: Request, known: list[str]) -> None:
    for name in request.query_params:
        if name not in known:
            expected = f"one of: {', '.join(known)}" if known else "none on this route"
            problem = f"found an unknown parameter, expected {expected}"
            raise InvalidInputError.at(pointer_to("query", name), problem)
        if len(request.query_params.getlist(name)) > 1:
            raise InvalidInputError.at(pointer_to("query", name), "found it twice, expected once")
