"""The checker's strict base model, which refuses unknown fields, and the types of its fields."""

from collections.abc import Mapping
from datetime import datetime
from functools import partial
from math import isfinite
from numbers import Real
from typing import Annotated, Any, Self, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray
from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    PlainValidator,
    ValidationError,
    model_validator,
)

from retcert.verify.refutation import MalformedError

Fields: TypeAlias = Mapping[str, Any]
Floats: TypeAlias = NDArray[np.float64]
Item = TypeVar("Item")

_LARGEST_WHOLE = 2**53
_MOST_FIELDS = 100
_WORDING = {
    "missing": "found nothing, expected this field",
    "extra_forbidden": "found an unknown field",
    "model_type": "expected an object",
}


class Closed(BaseModel):
    """An object that has the declared fields, of the declared types, and no others."""

    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _require_few_fields(cls, fields: Any) -> Any:
        """Refuse very many fields at once: pydantic spends a kilobyte on each unknown one."""
        if isinstance(fields, Mapping) and len(fields := dict(fields)) > _MOST_FIELDS:
            raise ValueError(f"found {len(fields)} fields, most of them unknown")
        return fields

    @classmethod
    def read(cls, fields: Any, *place: str | int) -> Self:
        """Return the model of `fields`, or raise `MalformedError` for a fault under `place`."""
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            fault = error.errors(include_url=False, include_input=False)[0]
        detail = fault["msg"].removeprefix("Value error, ").replace("Input should be", "expected")
        raise MalformedError(_WORDING.get(fault["type"], detail), *place, *fault["loc"])


def read_floats(value: Any, axes: tuple[int, ...]) -> Floats:
    """Return `value` as a finite float64 array with one of the given numbers of axes."""
    array = value if isinstance(value, np.ndarray) else np.array(value, dtype=object)
    if array.ndim not in axes:
        expected = " or ".join(map(str, axes))
        raise ValueError(f"found shape {list(array.shape)}, expected {expected} axes")
    # NumPy alone would take true for 1 and "2" for 2.
    types = set(map(type, array.flat)) if array.dtype == object else {array.dtype.type}
    if not all(issubclass(found, Real) and found not in (bool, np.timedelta64) for found in types):
        raise ValueError(f"expected {'a regular array of numbers' if array.ndim else 'a number'}")
    try:
        with np.errstate(over="ignore", invalid="ignore"):
            floats = np.asarray(array, np.float64)
    except OverflowError:
        floats = np.array(np.inf)
    if not np.isfinite(floats).all():
        raise ValueError("found a number that is not finite")
    return floats


def _number(value: Any) -> float:
    return value if type(value) is float and isfinite(value) else float(read_floats(value, (0,)))


def _not_negative(number: float) -> float:
    if number < 0:
        raise ValueError("found a negative number")
    return number


def _whole(value: Any) -> int:
    """Return a whole number from 0 up as an int. As in the service, 8.0 counts as 8."""
    number = value if type(value) is int else _number(value)
    if not (0 <= number < _LARGEST_WHOLE and number == int(number)):
        raise ValueError("expected whole numbers from 0 up")
    return int(number)


def _wholes(value: Any) -> list[int]:
    return list(map(_whole, value if type(value) is list else read_floats(value, (1,)).tolist()))


def _interval(value: Any) -> list[float]:
    ends: list[float] = read_floats(value, (1,)).tolist()
    if len(ends) != 2 or ends[0] > ends[1]:
        raise ValueError("expected two numbers, the lower first")
    return ends


def _stored(value: Any, dtype: type) -> NDArray[Any]:
    if not (isinstance(value, np.ndarray) and value.dtype == dtype and np.isfinite(value).all()):
        raise ValueError(f"expected null here, and an npy member of finite {np.dtype(dtype)}")
    return value


def _time(text: str) -> str:
    datetime.fromisoformat(text)
    return text


Number = Annotated[float, PlainValidator(_number)]
NonNegative = Annotated[Number, AfterValidator(_not_negative)]
Whole = Annotated[int, PlainValidator(_whole)]
Indices = Annotated[list[int], PlainValidator(_wholes)]
Interval = Annotated[list[float], PlainValidator(_interval)]
Name = Annotated[str, Field(max_length=500, pattern=r"^[^\x00]*$")]
Sha256 = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
Time = Annotated[str, Field(pattern=r"^\d{4}-\d\d-\d\dT[\d:.]{8,15}Z$"), AfterValidator(_time)]
ListOf = Annotated[list[Item], Field(fail_fast=True)]

Vector = Annotated[Floats, PlainValidator(partial(read_floats, axes=(1,)))]
Weights = Annotated[Floats, PlainValidator(partial(read_floats, axes=(1, 2)))]
Stack = Annotated[Floats, PlainValidator(partial(read_floats, axes=(3,)))]

Stored = Annotated[Floats, PlainValidator(partial(_stored, dtype=np.float64))]
"""An array of an export: null in the manifest, and a member named by its path."""
StoredVector = Annotated[Stored, AfterValidator(partial(read_floats, axes=(1,)))]
StoredCounts = Annotated[NDArray[np.int64], PlainValidator(partial(_stored, dtype=np.int64))]
StoredFlags = Annotated[NDArray[np.bool_], PlainValidator(partial(_stored, dtype=np.bool_))]

Unused: TypeAlias = Any
"""A field that a request may have, and on which nothing that is confirmed depends."""
