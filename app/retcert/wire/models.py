"""The bases of all request and answer models, and the one way in which a request is validated."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import is_dataclass
from functools import cache
from types import UnionType
from typing import Annotated, Any, Self, Union, get_args, get_origin, get_type_hints

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from retcert.errors import FAULTS_SHOWN, Fault, InvalidInputError
from retcert.wire.arrays import KeepingDtype, describe
from retcert.wire.docstrings import field_docstrings

_MOST_FIELDS = 100


class SchemaGenerator(GenerateJsonSchema):
    def model_schema(self, schema: Any) -> JsonSchemaValue:
        """Describe each field by its docstring."""
        described = super().model_schema(schema)
        for name, docstring in field_docstrings(schema["cls"]).items():
            if docstring and name in described["properties"]:
                described["properties"][name]["description"] = docstring
        return described

    def generate_inner(self, schema: Any) -> JsonSchemaValue:
        """Write each bound as JSON Schema does. After a validator, pydantic would write `ge: 1`."""
        described = super().generate_inner(schema)
        keywords = self.ValidationsMapping.numeric
        for name in described.keys() & keywords.keys():
            described[keywords[name]] = described.pop(name)
        return described


class Request(BaseModel):
    model_config = ConfigDict(defer_build=True, extra="forbid", frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _require_few_fields(cls, fields: Any) -> Any:
        """Refuse very many fields at once: pydantic spends a kilobyte on each unknown one."""
        if isinstance(fields, dict) and len(fields) > _MOST_FIELDS:
            expected = ", ".join(cls.model_fields)
            raise InvalidInputError.at((), f"found {len(fields)} fields, expected only: {expected}")
        return fields

    @classmethod
    def model_json_schema(cls, *arguments: Any, **options: Any) -> dict[str, Any]:
        options.setdefault("schema_generator", SchemaGenerator)
        return super().model_json_schema(*arguments, **options)

    @classmethod
    def parse(cls, fields: Any) -> Self:
        """Validate what any of the codecs decoded."""
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            raise invalid_input(error.errors(include_url=False), cls.model_fields) from None

    @classmethod
    @cache
    def fields_keeping_dtype(cls) -> frozenset[str]:
        return cls._fields_with(lambda part: isinstance(part, KeepingDtype))

    @classmethod
    @cache
    def fields_of_text(cls) -> frozenset[str]:
        return cls._fields_with(lambda part: part is str)

    @classmethod
    def _fields_with(cls, is_sought: Callable[[Any], bool]) -> frozenset[str]:
        hints = get_type_hints(cls, include_extras=True)
        return frozenset(n for n in cls.model_fields if any(map(is_sought, _parts(hints[n]))))


def _parts(annotation: Any) -> Iterator[Any]:
    """Yield the alternatives of a type, and what annotates them."""
    yield annotation
    if get_origin(annotation) in (Annotated, Union, UnionType):
        for part in get_args(annotation):
            yield from _parts(part)


class Answer(BaseModel):
    """Built from a result with `of`, or from JSON, in which a newer service may add fields."""

    model_config = ConfigDict(
        defer_build=True,
        from_attributes=True,
        allow_inf_nan=False,
        frozen=True,
        use_enum_values=True,
        json_schema_serialization_defaults_required=True,
    )

    @classmethod
    def of(cls, result: object = None, /, **more: Any) -> Self:
        """Return the answer made of a dataclass's fields and `more`, which must be just its own."""
        return cls.model_validate(
            cls._matched(more if result is None else attributes(result) | more)
        )

    @model_validator(mode="before")
    @classmethod
    def _match_nested_result(cls, value: Any) -> Any:
        return cls._matched(attributes(value)) if is_dataclass(value) else value

    @classmethod
    def _matched(cls, given: dict[str, Any]) -> dict[str, Any]:
        """Fail loudly on a field that the mathematics or the wire has and the other lacks."""
        own = cls.__pydantic_fields__
        for name in given.keys() ^ own.keys():
            if name in given or own[name].exclude_if is None:
                raise TypeError(f"{cls.__name__} and its source do not both have {name}")
        return given


def attributes(result: Any) -> dict[str, Any]:
    """Return a dataclass's fields. Unlike `asdict`, this copies no array."""
    return {name: getattr(result, name) for name in result.__dataclass_fields__}


def example(**fields: Any) -> ConfigDict:
    return ConfigDict(json_schema_extra={"examples": [fields]})


def left_out_if_none() -> Any:
    return Field(default=None, exclude_if=lambda value: value is None)


def invalid_input(
    errors: Iterable[Mapping[str, Any]], known_fields: Iterable[str] = ()
) -> InvalidInputError:
    """Reword pydantic's errors in terms of what was found where and what was expected."""
    faults: list[Fault] = []
    count = 0
    for error in errors:
        place = tuple(error["loc"])
        cause = error.get("ctx", {}).get("error")
        if isinstance(cause, InvalidInputError):
            faults += cause.under(place).problem.errors
            count += cause.problem.error_count
            continue
        count += 1
        if len(faults) < FAULTS_SHOWN:
            faults.append(Fault.at(place, _detail(error, known_fields)))
    return InvalidInputError.of(faults, count)


def _detail(error: Mapping[str, Any], known_fields: Iterable[str]) -> str:
    match error["type"]:
        case "missing":
            return "found nothing, expected this field"
        case "extra_forbidden" if len(error["loc"]) == 1:
            return f"found an unknown field, expected one of: {', '.join(known_fields)}"
        case "extra_forbidden":
            return "found an unknown field"
        case "model_type":
            expected = "an object"
        case _:
            expected = error["msg"].removeprefix("Input should be ")
    return f"found {describe(error['input'])}, expected {expected}"
