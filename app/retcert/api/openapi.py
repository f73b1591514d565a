"""Builds the OpenAPI document: what FastAPI derives, plus the bodies and errors it cannot see."""

import json
import shlex
from typing import Any

import yaml
from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi
from fastapi.routing import APIRoute, iter_route_contexts

from retcert.api import problems, schemas
from retcert.api.access import OPEN_PATHS
from retcert.api.bodies import Decoder
from retcert.api.responses import BINARY
from retcert.api.routing import decoder_of
from retcert.errors import ERROR_BY_STATUS, Problem
from retcert.wire.formats import npz, safetensors, table, workbook
from retcert.wire.formats.table.origin import LINES_HEADER

_CSV = {
    "type": "string",
    "description": "A header that names the columns, then a row for each observation. The other"
    " fields go in the query string.",
}
_CSV_LINES = {
    "description": "With a table: the lines of the file that were read as rows 0, 1, ...,"
    " such as `3-10,12-240`.",
    "schema": {"type": "string"},
}
_HEADERS = {
    "ETag": "The session's `version` in quotes, for `If-Match` and `If-None-Match`.",
    "Location": "The path of what was created.",
    "Retry-After": "The seconds to wait before the request is sent again.",
    "X-Request-ID": "Finds the request in the log. It is the caller's own, if one was sent.",
}
_SECURITY = {
    "bearer": {"type": "http", "scheme": "bearer", "description": "One of RETCERT_API_KEYS."},
    "basic": {"type": "http", "scheme": "basic", "description": "The same, as the password."},
}


def describe(app: FastAPI) -> dict[str, Any]:
    document = get_openapi(
        title=app.title, version=app.version, description=app.description, routes=app.routes
    )
    routes = {
        route.unique_id: route.original_route
        for route in iter_route_contexts(app.routes)
        if isinstance(route.original_route, APIRoute)
    }
    models: list[type] = [Problem]
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            route = routes[operation["operationId"]]
            if decoder := decoder_of(route.endpoint):
                models.append(decoder.model)
                _add_body(operation, decoder)
            if route.response_model:
                models.append(route.response_model)
                _add_answer(operation, route)
            _add_common_responses(operation, path)
            operation["x-codeSamples"] = [
                {"lang": "shell", "source": _curl(method, path, operation)}
            ]
            if path in OPEN_PATHS:
                operation["security"] = []

    document["components"] = {
        "schemas": schemas.components(models),
        "headers": {
            name: {"description": description, "required": True, "schema": {"type": "string"}}
            for name, description in _HEADERS.items()
        },
        "securitySchemes": _SECURITY,
    }
    document["security"] = [{}, *({name: []} for name in _SECURITY)]
    return document


def to_yaml(document: dict[str, Any]) -> str:
    # Through JSON, as YAML would write shared objects as anchors.
    return yaml.safe_dump(json.loads(json.dumps(document)), sort_keys=False, width=100)


def _add_body(operation: dict[str, Any], decoder: Decoder) -> None:
    described, schema = decoder.model.model_json_schema(), schemas.reference(decoder.model)
    forms: dict[str, dict[str, Any]] = {
        "application/json": {"schema": schema, "example": described["examples"][0]},
        npz.MEDIA_TYPE: BINARY,
        safetensors.MEDIA_TYPE: BINARY,
    }
    if decoder.csv_form:
        forms[table.MEDIA_TYPE] = {"schema": _CSV}
        required = {name: described["examples"][0][name] for name in described["required"]}
        # A single value goes in the query, and an example there would be sent with JSON too.
        if all(isinstance(column, list) for column in required.values()):
            forms[table.MEDIA_TYPE]["example"] = _as_table(required)
        forms[workbook.MEDIA_TYPE] = BINARY
        _add_csv_parameters(operation, decoder)
    operation["requestBody"] = {"required": "required" in described, "content": forms}


def _as_table(example: dict[str, list[Any]]) -> str:
    columns: dict[str, Any] = {}
    for name, values in example.items():
        if isinstance(values[0], list):
            parts = enumerate(zip(*values, strict=True), start=1)
            columns |= {f"{name}{number}": column for number, column in parts}
        else:
            columns[name] = values
    rows = [columns, *zip(*columns.values(), strict=True)]
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def _add_csv_parameters(operation: dict[str, Any], decoder: Decoder) -> None:
    for name, field in decoder.csv_parameters.items():
        schema = schemas.without_default(field)
        description = f"With a table only. {schema.pop('description')}".strip()
        parameter = {"name": name, "in": "query", "description": description, "schema": schema}
        operation["parameters"].append(parameter | {"explode": False})
    operation["responses"]["200"]["headers"] = {LINES_HEADER: _CSV_LINES}


def _add_answer(operation: dict[str, Any], route: APIRoute) -> None:
    success = operation["responses"][str(route.status_code or 200)]
    success["content"]["application/json"]["schema"] = schemas.reference(route.response_model)
    if "version" in route.response_model.model_fields:
        _declare(success, "ETag")
    if route.status_code in (201, 202):
        _declare(success, "Location")


def _add_common_responses(operation: dict[str, Any], path: str) -> None:
    responses = operation["responses"] | _errors(path, operation)
    if _takes(operation, "If-None-Match"):
        responses["304"] = {"description": "The caller has this version already."}
        _declare(responses["200"], "ETag")
        _declare(responses["304"], "ETag")
    for status, response in responses.items():
        _declare(response, *problems.HEADERS.get(int(status), ()), "X-Request-ID")
    operation["responses"] = dict(sorted(responses.items()))


def _declare(response: dict[str, Any], *headers: str) -> None:
    known = {name: {"$ref": f"#/components/headers/{name}"} for name in headers if name in _HEADERS}
    response["headers"] = response.get("headers", {}) | known


def _takes(operation: dict[str, Any], name: str) -> bool:
    return any(parameter["name"] == name for parameter in operation.get("parameters", ()))


def _errors(path: str, operation: dict[str, Any]) -> dict[str, Any]:
    statuses = {403, 422, 503} if path in OPEN_PATHS else {401, 403, 422, 503}
    if "requestBody" in operation:
        statuses |= {400, 408, 413, 415}
    if "{id}" in path:
        statuses.add(404)
    if _takes(operation, "If-Match"):
        statuses.add(412)
    content = {problems.MEDIA_TYPE: {"schema": schemas.reference(Problem)}}
    # A route lists the errors that are its own, and their descriptions, in `responses=`.
    own = {code: answer for code, answer in operation["responses"].items() if code >= "400"}
    common = {str(code): {"description": ERROR_BY_STATUS[code].__doc__} for code in statuses}
    return {code: answer | {"content": content} for code, answer in (own | common).items()}


def _curl(method: str, path: str, operation: dict[str, Any]) -> str:
    command = f'curl -X {method.upper()} "$RETCERT_URL{path.replace("{id}", "$ID")}"'
    content = operation.get("requestBody", {}).get("content", {})
    if "application/json" in content:
        example = shlex.quote(json.dumps(content["application/json"]["example"]))
        return f"{command} -H 'Content-Type: application/json' -d {example}"
    if content:
        return f"{command} -H 'Content-Type: {next(iter(content))}' --data-binary @session.zip"
    return f"{command} -o session.zip" if path.endswith("/export") else command
