"""Which fields of a request come from a table's columns, and which from the query string."""

import csv
from collections.abc import Mapping
from typing import Any, NamedTuple

from retcert.errors import InvalidInputError
from retcert.wire.models import Request

Schema = dict[str, Any]

DELIMITERS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}
_CHOICES = {"delimiter": DELIMITERS, "decimal": {"point": ".", "comma": ","}}


class ColumnField(NamedTuple):
    name: str
    required: bool
    holds_flags: bool
    axes: set[int]  # 1 if it may be a vector, 2 if it may be a matrix


class Query(NamedTuple):
    fields: list[ColumnField]
    asked: dict[str, list[str]]  # the headings given as `column.FIELD`
    values: dict[str, Any]  # the fields given in the query itself
    charset: str
    delimiter: str | None = None
    decimal: str | None = None


class Form:
    """The query parameters that go with a table, as the schema of the request implies."""

    def __init__(self, model: type[Request]) -> None:
        schema = model.model_json_schema()
        self._fields: list[ColumnField] = []
        self._values: dict[str, Schema] = {}
        for name, field in schema["properties"].items():
            options = [one for one in field.get("anyOf", [field]) if one["type"] != "null"]
            if arrays := [one for one in options if "items" in one and "maxItems" not in one]:
                flags = arrays[0]["items"]["type"] == "boolean"
                axes = {1 + ("items" in array["items"]) for array in arrays}
                self._fields.append(ColumnField(name, name in schema["required"], flags, axes))
            if single := next((one for one in options if one not in arrays), None):
                self._values[name] = single | {"description": field.get("description", "")}
        column = {"type": "string", "description": "A heading, or a position such as `column2`."}
        self.parameters = self._values | {f"column.{one.name}": column for one in self._fields}
        for name, choices in _CHOICES.items():
            about = "By default it is found from the file."
            self.parameters[name] = {"type": "string", "enum": [*choices], "description": about}

    def read(self, query: Mapping[str, str], charset: str = "") -> Query:
        asked, dialect = {}, {}
        for field in (one for one in self._fields if f"column.{one.name}" in query):
            text = " ".join(query[f"column.{field.name}"].split())
            names = next(csv.reader([text], skipinitialspace=True)) if 2 in field.axes else [text]
            asked[field.name] = [name.strip() for name in names if name]
        for name in _CHOICES.keys() & query.keys():
            if query[name] not in _CHOICES[name]:
                problem = f"expected one of: {', '.join(_CHOICES[name])}"
                raise InvalidInputError.at(("query", name), problem)
            dialect[name] = _CHOICES[name][query[name]]
        values = {key: _value(query[key], one) for key, one in self._values.items() if key in query}
        return Query(self._fields, asked, values, charset, **dialect)


def _value(text: str, schema: Schema) -> Any:
    """Return the text as its schema's type, or else unchanged, for validation to refuse."""
    if schema["type"] == "array":
        return [_value(part, schema["items"]) for part in text.strip("[]").split(",")]
    try:
        return text if schema["type"] == "string" else float(text)
    except ValueError:
        return {"true": True, "false": False}.get(text.lower(), text)
