"""Derives the OpenAPI document's schemas from the models, in a form that suits code generators."""

import json
import re
from collections.abc import Iterable
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import JsonSchemaMode, JsonSchemaValue
from pydantic_core import core_schema

from retcert.kinds.registry import KINDS
from retcert.wire.models import Request, SchemaGenerator

Schema = dict[str, Any]

_REFERENCE = "#/components/schemas/"


class _Generator(SchemaGenerator):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def model_schema(self, schema: core_schema.ModelSchema) -> JsonSchemaValue:
        described = super().model_schema(schema)
        fields = described["properties"].items()
        properties = {name: without_default(field) for name, field in fields}
        return described | {"title": published_name(schema["cls"]), "properties": properties}


def published_name(model: type) -> str:
    """Return the model's name in the document: `SplineCreate` for `Create` in wire/spline/."""
    kinds = (part.title() for part in model.__module__.split(".") if part in KINDS)
    prefix, name = next(kinds, ""), re.sub(r"\W", "", model.__name__)
    return name if prefix in name else prefix + name


def reference(model: type) -> Schema:
    return {"$ref": _REFERENCE + published_name(model)}


def without_default(schema: Schema) -> Schema:
    """Return the schema with its default in words.

    Tools take `default` as a value to fill in. Swagger and generated clients send it where the
    caller gave nothing, and openapi-typescript makes the field required.
    """
    described = {key: value for key, value in schema.items() if key != "default"}
    if schema.get("default") is not None:
        sentence = f"By default `{json.dumps(schema['default'])}`."
        described["description"] = f"{schema.get('description', '')} {sentence}".strip()
    return described


def components(models: Iterable[type]) -> dict[str, Schema]:
    """Return the schemas of these models and of all that they hold, each under its title."""
    inputs = [(model, _mode(model), TypeAdapter[Any](model)) for model in dict.fromkeys(models)]
    _, found = TypeAdapter.json_schemas(inputs, ref_template="{model}", schema_generator=_Generator)
    # Pydantic's own keys change whenever two classes come to share a name.
    titles = {key: schema["title"] for key, schema in found["$defs"].items()}
    text = re.sub(
        r'(?<="\$ref": ")[^"]+', lambda key: _REFERENCE + titles[key[0]], json.dumps(found["$defs"])
    )
    schemas: dict[str, Schema] = {}
    for schema in json.loads(text).values():
        if schemas.setdefault(schema["title"], schema) != schema:
            raise TypeError(f"Two different schemas would be published as {schema['title']}")
    return dict(sorted(schemas.items()))


def _mode(model: type) -> JsonSchemaMode:
    return "validation" if issubclass(model, Request) else "serialization"
