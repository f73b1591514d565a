"""The bases of all request and answer models, and the one way in which a request is validated."""

from collections.abc import Iterable, Mapping
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from retcert.errors import FAULTS_SHOWN, Fault, InvalidInputError
from retcert.wire.arrays import describe

_MOST_FIELDS = 100


class Request(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)

    @model_validator(mode="before")
    @classmethod
    def _require_few_fields(cls, fields: Any) -> Any:
        """Pydantic would spend a kilobyte on each unknown one."""
        if isinstance(fields, dict) and len(fields) > _MOST_FIELDS:
            expected = ", ".join(cls.model_fields)
            raise InvalidInputError.at((), f"found {len(fields)} fields, expected only: {expected}")
        return fields

    @classmethod
    def parse(cls, fields: Any) -> Self:
        """Validate what any of the codecs decoded."""
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            raise invalid_input(error.errors(include_url=False), cls.model_fields) from None


class Answer(BaseModel):
    """Built from the attributes of a result, or from its JSON. Unknown fields are passed over."""

    model_config = ConfigDict(
        from_attributes=True,
        allow_inf_nan=False,
        frozen=True,
        use_attribute_docstrings=True,
        use_enum_values=True,
        json_schema_serialization_defaults_required=True,
    )


def example(**fields: Any) -> ConfigDict:
    return ConfigDict(json_schema_extra={"examples": [fields]})


def left_out_if_none() -> Any:
    return Field(default=None, exclude_if=lambda value: value is None)


def invalid_input(
    errors: Iterable[Mapping[str, Any]], known_fields: Iterable[str] = ()
) -> InvalidInputError:
    """Pydantic's errors, said in terms of what was found where and what was expected."""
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
