"""The API's description: what FastAPI derives, and the bodies and errors that it cannot see."""

import json
import shlex
from collections.abc import Iterable
from typing import Any

import yaml
from fastapi import APIRouter, FastAPI
from fastapi.openapi.utils import get_openapi
from fastapi.routing import APIRoute
from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from retcert.api.access import OPEN_PATHS
from retcert.api.answers import BINARY
from retcert.api.bodies import Decoder
from retcert.api.routing import parts_of
from retcert.wire import npz, problem

_REFERENCE = "#/components/schemas/{model}"
_ERRORS = {
    400: "The body is not what its Content-Type says.",
    401: "The service has API keys, and the request bears none of them.",
    403: "The key is read-only, or the Host or Origin is foreign.",
    404: "There is no such thing, or no such version of it.",
    408: "The body stopped arriving.",
    412: "If-Match does not name the present version.",
    413: "The body is past a limit.",
    415: "The route does not take this Content-Type.",
    422: "A field or a parameter is wrong; `errors` says which and why.",
    503: "The service is overloaded or its database is away. Retry after `Retry-After` seconds.",
}
_SECURITY = {
    "bearer": {"type": "http", "scheme": "bearer", "description": "One of RETCERT_API_KEYS."},
    "basic": {"type": "http", "scheme": "basic", "description": "The same, as the password."},
}


def describe(app: FastAPI, routers: Iterable[APIRouter]) -> dict[str, Any]:
    document = get_openapi(
        title=app.title, version=app.version, description=app.description, routes=app.routes
    )
    decoders = {
        route.unique_id: part.call
        for router in routers
        for route in router.routes
        if isinstance(route, APIRoute)
        for part in parts_of(route.dependant)
        if isinstance(part.call, Decoder)
    }
    models: list[type[BaseModel]] = [problem.Problem, *(d.model for d in decoders.values())]
    references, schemas = models_json_schema(
        [(model, "validation") for model in models], ref_template=_REFERENCE
    )
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            if (decoder := decoders.get(operation["operationId"])) is not None:
                operation["requestBody"] = _body(decoder, references[decoder.model, "validation"])
            operation["responses"] |= _errors(path, operation)
            operation["x-codeSamples"] = [
                {"lang": "shell", "source": _curl(method, path, operation)}
            ]
            if path in OPEN_PATHS:
                operation["security"] = []

    components = document["components"]
    for fastapi_error in ("HTTPValidationError", "ValidationError"):
        del components["schemas"][fastapi_error]
    components["schemas"] = dict(sorted((components["schemas"] | schemas["$defs"]).items()))
    components["securitySchemes"] = _SECURITY
    document["security"] = [{}, *({name: []} for name in _SECURITY)]
    return document


def to_yaml(document: dict[str, Any]) -> str:
    # Through JSON, as YAML would write shared objects as anchors.
    return yaml.safe_dump(json.loads(json.dumps(document)), sort_keys=False, width=100)


def _body(decoder: Decoder, schema: dict[str, Any]) -> dict[str, Any]:
    described = decoder.model.model_json_schema()
    forms = {
        "application/json": {"schema": schema, "example": described["examples"][0]},
        npz.MEDIA_TYPE: BINARY,
    }
    content = {media_type: forms[media_type] for media_type in decoder.media_types}
    return {"required": "required" in described, "content": content}


def _errors(path: str, operation: dict[str, Any]) -> dict[str, Any]:
    statuses = {403, 422, 503} if path in OPEN_PATHS else {401, 403, 422, 503}
    if "requestBody" in operation:
        statuses |= {400, 408, 413, 415}
    if "{id}" in path:
        statuses.add(404)
    if any(parameter["name"] == "If-Match" for parameter in operation.get("parameters", ())):
        statuses.add(412)
    content = {problem.MEDIA_TYPE: {"schema": {"$ref": _REFERENCE.format(model="Problem")}}}
    return {
        str(code): {"description": _ERRORS[code], "content": content} for code in sorted(statuses)
    }


def _curl(method: str, path: str, operation: dict[str, Any]) -> str:
    command = f'curl -X {method.upper()} "$RETCERT_URL{path.replace("{id}", "$ID")}"'
    content = operation.get("requestBody", {}).get("content", {})
    if "application/json" in content:
        example = shlex.quote(json.dumps(content["application/json"]["example"]))
        return f"{command} -H 'Content-Type: application/json' -d {example}"
    if content:
        return f"{command} -H 'Content-Type: {next(iter(content))}' --data-binary @session.zip"
    return f"{command} -o session.zip" if path.endswith("/export") else command
