"""Field types that turn JSON lists and npz entries alike into checked NumPy arrays."""

import json
import math
import struct
from collections.abc import Callable, Iterator
from functools import partial, reduce
from itertools import compress
from operator import iadd
from typing import Annotated, Any

import numpy as np
from annotated_types import GroupedMetadata
from numpy.typing import NDArray
from pydantic import BeforeValidator, Field, PlainSerializer, PlainValidator, WithJsonSchema

from retcert.arrays import AnyFloats, Floats, Indices, Mask, is_bfloat16
from retcert.errors import InvalidInputError, require_all

LARGEST_INDEX = 2**53


def describe(value: Any) -> str:
    """Return a short description of `value`, as its sender would recognise it."""
    if isinstance(value, list | tuple | np.ndarray):
        return f"an array of shape {outline(value)}"
    if isinstance(value, dict):
        return "an object"
    plain = value.item() if isinstance(value, np.generic) else value
    text = json.dumps(plain, default=str, ensure_ascii=False)
    return text if len(text) <= 40 else f"{text[:40]}..."


def outline(value: Any) -> list[int]:
    """Return the shape that nested lists would have if all were like the first."""
    shape = []
    while isinstance(value, list | tuple):
        shape.append(len(value))
        value = value[0] if value else None
    return [*shape, *getattr(value, "shape", ())]


def _require_each(
    entries: list[Any], shape: list[int], is_good: Callable[[Any], bool], expected: str
) -> None:
    good = np.fromiter(map(is_good, entries), bool, len(entries)).reshape(shape)
    require_all(good, np.fromiter(entries, object, len(entries)), (), expected, describe)


def _flatten(value: Any, shape: list[int]) -> list[Any]:
    """Return the entries of nested lists in row order, or refuse lists of another shape."""
    level = [value]
    for depth, length in enumerate(shape):
        if not (set(map(type, level)) <= {list, tuple} and set(map(len, level)) <= {length}):

            def fits(row: Any, length: int = length) -> bool:
                return isinstance(row, list | tuple) and len(row) == length

            _require_each(level, shape[:depth], fits, f"shape {shape[depth:]}, like the first")
        level = level[0] if depth == 0 else reduce(iadd, level, [])
    return level


def _axes(form: str) -> int:
    """Count the axes of a form such as "[n, p]"; "" stands for a scalar."""
    return form.count(",") + 1 if form else 0


def _checked_shape(value: Any, forms: tuple[str, ...], may_be_empty: bool) -> list[int]:
    shape = outline(value)
    if len(shape) not in map(_axes, forms):
        wanted = " or ".join(f"shape {form}" if form else "a single value" for form in forms)
        raise InvalidInputError.at((), f"found {describe(value)}, expected {wanted}")
    if 0 in shape and not may_be_empty:
        raise InvalidInputError.at((), f"found {describe(value)}, expected at least one entry")
    return shape


def _is_finite_number(entry: Any) -> bool:
    try:
        return type(entry) in (int, float) and math.isfinite(entry)
    except OverflowError:
        return False


def _pack(entries: list[Any], shape: list[int]) -> Floats:
    """Return numbers as an array. NumPy would be slower, and take "2" for 2 and true for 1."""
    array = np.empty(shape)
    try:
        struct.pack_into(f"{len(entries)}d", array.data, 0, *entries)
        # Of what JSON can hold besides numbers, struct lets only true and false through.
        suspects = ((array == 0) | (array == 1)).tobytes()
        all_numbers = 1 not in suspects or bool not in set(map(type, compress(entries, suspects)))
    except (struct.error, OverflowError):
        all_numbers = False
    if not all_numbers:
        _require_each(entries, shape, _is_finite_number, "a finite number")
    return array


def _float_dtype(dtype: np.dtype[Any], keep_dtype: bool) -> np.dtype[Any]:
    """Return float64 or, with `keep_dtype`, the narrowest float type that holds such numbers."""
    if not keep_dtype or dtype.itemsize >= 8:
        return np.dtype(np.float64)
    return dtype if is_bfloat16(dtype) else np.promote_types(dtype, np.float16)


def decoded_itemsize(dtype: np.dtype[Any], keep_dtype: bool) -> int:
    """Return how many bytes an entry of this type takes once its field has been validated."""
    return max(dtype.itemsize, _float_dtype(dtype, keep_dtype and dtype.kind not in "US").itemsize)


def to_floats(
    value: Any, forms: tuple[str, ...], *, may_be_empty: bool = False, keep_dtype: bool = False
) -> AnyFloats:
    shape = _checked_shape(value, forms, may_be_empty)
    if isinstance(value, np.ndarray):
        if value.dtype.kind not in "fiu" and not is_bfloat16(value.dtype):
            raise InvalidInputError.at((), f"found dtype {value.dtype}, expected real numbers")
        with np.errstate(over="ignore", invalid="ignore"):
            array = np.asarray(value, _float_dtype(value.dtype, keep_dtype), order="C")
    else:
        array = _pack(_flatten(value, shape), shape)
    require_all(np.isfinite(array), array, (), "a finite number", describe)
    return array


def to_indices(value: Any) -> Indices:
    array = to_floats(value, ("[n]",), may_be_empty=True)
    whole = (array == np.floor(array)) & (array >= 0) & (array < LARGEST_INDEX)
    require_all(whole, array, (), "a whole number from 0 up", "{:.17g}".format)
    return array.astype(np.intp)


def _to_mask(value: Any) -> Mask:
    shape = _checked_shape(value, ("[n]",), may_be_empty=False)
    if not isinstance(value, np.ndarray):
        _require_each(value, shape, lambda entry: isinstance(entry, bool), "true or false")
    elif value.dtype.kind != "b":
        require_all(np.zeros(shape, np.bool_), value, (), "true or false", describe)
    return np.ascontiguousarray(value, np.uint8).astype(np.bool_)


def _unwrapped(array: NDArray[Any]) -> Any:
    return array if array.ndim else array.item()


def _to_column(value: Any) -> Any:
    return _unwrapped(to_floats(value, ("[n]", "")))


def _to_derivative(value: Any) -> Any:
    order = to_floats(value, ("[n]", ""))
    require_all((order == 0) | (order == 1), order, (), "0 or 1", "{:.17g}".format)
    return _unwrapped(order == 1)


def _to_interval(value: Any) -> tuple[float, float]:
    ends = to_floats(value, ("[2]",)).tolist()
    if len(ends) != 2:
        raise InvalidInputError.at((), f"found {len(ends)} numbers, expected two: [a, b]")
    if ends[0] > ends[1]:
        raise InvalidInputError.at((), f"found {ends}, expected the lower end first")
    return ends[0], ends[1]


def _to_gapped(value: Any) -> Floats:
    """Return the numbers with NaN for each null, which is how JSON gives a missing one."""
    return np.asarray(value, np.float64)


def _whole(value: Any) -> Any:
    """Return a whole float as an int, because JSON does not tell 8.0 from 8."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _schema(entry: dict[str, Any], *depths: int, **bounds: int) -> WithJsonSchema:
    def nested(depth: int) -> dict[str, Any]:
        return {"type": "array", "items": nested(depth - 1), **bounds} if depth else entry

    forms = [nested(depth) for depth in depths]
    return WithJsonSchema(forms[0] if len(forms) == 1 else {"anyOf": forms})


class Shaped(GroupedMetadata):
    """Marks a `Floats` field as having one of these shapes, such as "[m + 1, r, p]"."""

    def __init__(self, *forms: str, may_be_empty: bool = False) -> None:
        self.forms = forms
        self.may_be_empty = may_be_empty

    def __iter__(self) -> Iterator[object]:
        yield PlainValidator(partial(to_floats, forms=self.forms, may_be_empty=self.may_be_empty))
        yield _schema(_NUMBER, *map(_axes, self.forms), minItems=int(not self.may_be_empty))


class KeepingDtype(Shaped):
    """As `Shaped`, for an `AnyFloats` field: float32 and narrower are not widened to float64."""

    def __iter__(self) -> Iterator[object]:
        yield PlainValidator(partial(to_floats, forms=self.forms, keep_dtype=True))
        # In JSON, the shortest digits of a float32 would be read back as another number.
        yield PlainSerializer(lambda array: array.astype(np.float64, copy=False), Any)
        yield _schema(_NUMBER, *map(_axes, self.forms), minItems=1)


_NUMBER = {"type": "number"}

Number = Annotated[float, Field(strict=True, allow_inf_nan=False)]
NonNegative = Annotated[Number, Field(ge=0)]
Whole = Annotated[int, Field(strict=True, ge=0, le=LARGEST_INDEX), BeforeValidator(_whole)]
Flag = Annotated[bool, Field(strict=True)]

Vector = Annotated[Floats, Shaped("[n]")]
AnyVector = Annotated[Floats, Shaped("[n]", may_be_empty=True)]
GappedVector = Annotated[
    Floats, PlainValidator(_to_gapped), _schema({"type": ["number", "null"]}, 1, minItems=1)
]
Column = Annotated[Floats | float, PlainValidator(_to_column), _schema(_NUMBER, 0, 1, minItems=1)]
IndexVector = Annotated[
    Indices, PlainValidator(to_indices), _schema({"type": "integer", "minimum": 0}, 1)
]
Flags = Annotated[Mask, PlainValidator(_to_mask), _schema({"type": "boolean"}, 1, minItems=1)]
Derivative = Annotated[
    Mask | bool,
    PlainValidator(_to_derivative),
    _schema({"type": "integer", "enum": [0, 1]}, 0, 1, minItems=1),
]
Interval = Annotated[
    tuple[float, float], PlainValidator(_to_interval), _schema(_NUMBER, 1, minItems=2, maxItems=2)
]
