"""Builds the OpenAPI document: what FastAPI derives, plus the bodies and errors it cannot see."""

import json
import shlex
from typing import Any

import yaml
from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi
from fastapi.routing import APIRoute, iter_route_contexts
from pydantic import TypeAdapter

from retcert.api.access import OPEN_PATHS
from retcert.api.bodies import Decoder
from retcert.api.problems import MEDIA_TYPE as PROBLEM
from retcert.api.responses import BINARY
from retcert.api.routing import decoder_of
from retcert.errors import ERROR_BY_STATUS, Problem
from retcert.wire.formats import npz, table, workbook
from retcert.wire.formats.table.origin import LINES_HEADER

_REFERENCE = "#/components/schemas/{model}"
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
_SECURITY = {
    "bearer": {"type": "http", "scheme": "bearer", "description": "One of RETCERT_API_KEYS."},
    "basic": {"type": "http", "scheme": "basic", "description": "The same, as the password."},
}


def describe(app: FastAPI) -> dict[str, Any]:
    document = get_openapi(
        title=app.title, version=app.version, description=app.description, routes=app.routes
    )
    decoders = {
        route.unique_id: decoder_of(route.original_route.endpoint)
        for route in iter_route_contexts(app.routes)
        if isinstance(route.original_route, APIRoute)
    }
    models: list[type] = [Problem, *(d.model for d in decoders.values() if d)]
    references, schemas = TypeAdapter.json_schemas(
        [(model, "validation", TypeAdapter(model)) for model in models], ref_template=_REFERENCE
    )
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            if (decoder := decoders.get(operation["operationId"])) is not None:
                operation["requestBody"] = _body(decoder, references[decoder.model, "validation"])
                if decoder.csv_form:
                    _add_csv_parameters(operation, decoder)
            responses = operation["responses"] | _errors(path, operation)
            operation["responses"] = dict(sorted(responses.items()))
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
    if decoder.csv_form:
        example = _as_table(described["examples"][0], described["required"])
        forms[table.MEDIA_TYPE] = {"schema": _CSV, "example": example}
        forms[workbook.MEDIA_TYPE] = BINARY
    return {"required": "required" in described, "content": forms}


def _as_table(example: dict[str, Any], fields: list[str]) -> str:
    columns: dict[str, Any] = {}
    for name in fields:
        if isinstance(example[name][0], list):
            parts = enumerate(zip(*example[name], strict=True), start=1)
            columns |= {f"{name}{number}": column for number, column in parts}
        else:
            columns[name] = example[name]
    rows = [columns, *zip(*columns.values(), strict=True)]
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def _add_csv_parameters(operation: dict[str, Any], decoder: Decoder) -> None:
    operation["parameters"] += [
        {
            "name": name,
            "in": "query",
            "description": f"With a table only. {schema['description']}".strip(),
            "schema": {key: value for key, value in schema.items() if key != "description"},
            "explode": False,
        }
        for name, schema in decoder.csv_parameters.items()
    ]
    operation["responses"]["200"]["headers"] = {LINES_HEADER: _CSV_LINES}


def _errors(path: str, operation: dict[str, Any]) -> dict[str, Any]:
    statuses = {403, 422, 503} if path in OPEN_PATHS else {401, 403, 422, 503}
    if "requestBody" in operation:
        statuses |= {400, 408, 413, 415}
    if "{id}" in path:
        statuses.add(404)
    if any(parameter["name"] == "If-Match" for parameter in operation.get("parameters", ())):
        statuses.add(412)
    content = {PROBLEM: {"schema": {"$ref": _REFERENCE.format(model="Problem")}}}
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
