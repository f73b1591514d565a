"""How a request is spread over a table and a query string, as its own schema implies."""

import csv
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from retcert.errors import InvalidInputError
from retcert.wire.arrays import describe
from retcert.wire.models import Request

Schema = dict[str, Any]

DELIMITERS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}
DECIMAL_MARKS = {"point": ".", "comma": ","}


@dataclass(frozen=True)
class ColumnField:
    """A field with an entry for each row."""

    name: str
    required: bool
    holds_flags: bool
    axes: frozenset[int]

    @property
    def parameter(self) -> str:
        return f"column.{self.name}"

    @property
    def takes_the_rest(self) -> bool:
        """A matrix has no one column to be named after."""
        return self.axes == {2}


@dataclass(frozen=True)
class Query:
    """What a request says of the table that comes with it."""

    values: dict[str, Any]
    headings: dict[ColumnField, list[str] | None]
    """The columns that are asked for by name; None leaves the field to its default."""
    delimiter: str | None
    decimal_mark: str | None
    charset: str


class Form:
    def __init__(self, model: type[Request]) -> None:
        described = model.model_json_schema()
        self._columns: list[ColumnField] = []
        self._values: dict[str, Schema] = {}
        for name, field in described["properties"].items():
            options = [one for one in field.get("anyOf", [field]) if one["type"] != "null"]
            if arrays := [one for one in options if _has_rows(one)]:
                flags = arrays[0]["items"]["type"] == "boolean"
                axes = frozenset(1 + _has_rows(array["items"]) for array in arrays)
                self._columns.append(ColumnField(name, name in described["required"], flags, axes))
            if single := next((one for one in options if one not in arrays), None):
                self._values[name] = single | {"description": field.get("description", "")}
        self.parameters: dict[str, Schema] = {
            **self._values,
            **{field.parameter: _column_schema(field) for field in self._columns},
            "delimiter": _choice_schema(DELIMITERS, "What stands between the cells."),
            "decimal": _choice_schema(DECIMAL_MARKS, "The decimal mark, which settles 1,234."),
        }

    def read(self, query: Mapping[str, str], charset: str = "") -> Query:
        return Query(
            values={
                name: _value(query[name], schema)
                for name, schema in self._values.items()
                if name in query
            },
            headings={field: _headings(field, query) for field in self._columns},
            delimiter=_choice(query, "delimiter", DELIMITERS),
            decimal_mark=_choice(query, "decimal", DECIMAL_MARKS),
            charset=charset,
        )


def _has_rows(schema: Schema) -> bool:
    return schema["type"] == "array" and "maxItems" not in schema


def _column_schema(field: ColumnField) -> Schema:
    what = "columns, separated by commas," if 2 in field.axes else "column"
    default = "all others with numbers" if field.takes_the_rest else f"`{field.name}`"
    none = "" if field.required else " Empty for none."
    description = f"The {what} to read `{field.name}` from; by default {default}.{none}"
    return {"type": "string", "description": description}


def _choice_schema(choices: Mapping[str, str], description: str) -> Schema:
    description += " By default it is found from the file."
    return {"type": "string", "enum": list(choices), "description": description}


def _choice(
    query: Mapping[str, str], name: Literal["delimiter", "decimal"], choices: Mapping[str, str]
) -> str | None:
    if name not in query:
        return None
    if query[name] not in choices:
        problem = f"found {describe(query[name])}, expected one of: {', '.join(choices)}"
        raise InvalidInputError.at(("query", name), problem)
    return choices[query[name]]


def _value(text: str, schema: Schema) -> Any:
    """What is not a number stays text, for validation to refuse in its own words."""
    if schema["type"] == "array":
        return [_value(part, schema["items"]) for part in text.strip("[]").split(",")]
    try:
        return text if schema["type"] == "string" else float(text)
    except ValueError:
        return text


def _headings(field: ColumnField, query: Mapping[str, str]) -> list[str] | None:
    if (text := query.get(field.parameter)) is None:
        return None
    text = " ".join(text.split())
    names = next(csv.reader([text], skipinitialspace=True)) if 2 in field.axes else [text]
    names = [name.strip() for name in names if name.strip()]
    if field.required and not names:
        raise InvalidInputError.at(
            ("query", field.parameter), "found nothing, expected the name of a column"
        )
    return names
