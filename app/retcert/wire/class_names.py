"""Names of classes, and how labels and the rows of a head are matched to them.

A class without a name is called by its row number.
"""

from collections.abc import Sequence
from functools import partial
from typing import Annotated, Any, TypeAlias

import numpy as np
from pydantic import PlainValidator, WithJsonSchema

from retcert.arrays import Floats, Indices
from retcert.errors import InvalidInputError, require_all
from retcert.wire.arrays import describe, outline, to_indices

Names: TypeAlias = tuple[str, ...]

_LONGEST_NAME = 500
_MOST_DIGITS = 15


def names_of(values: Any) -> list[str]:
    """Return labels of any type as names. 3, 3.0 and "3" are one class, as are True and 1."""

    def name(value: Any) -> str:
        if isinstance(value, bytes):
            return value.decode(errors="replace")
        is_whole = isinstance(value, bool) or (isinstance(value, float) and value.is_integer())
        return str(int(value) if is_whole else value)

    array = np.asarray(values)
    if array.ndim != 1:
        raise InvalidInputError.at("labels", f"found {describe(array)}, expected shape [n]")
    # A missing label must not become a class called nan.
    present = np.array([value is not None and value == value for value in array.tolist()], bool)
    require_all(present, array, "labels", "a class", describe)
    return [name(value) for value in array.tolist()]


def checked_names(names: Names | None, classes: int, place: str) -> Names | None:
    """Return the names of so many classes, or None if they are only the row numbers."""
    if names is not None and len(names) != classes:
        raise InvalidInputError.at(place, f"found {len(names)} names, expected {classes}")
    return None if names == _numbers(0, classes) else names


def extended(names: Names | None, classes: int) -> Names | None:
    """Return the names with any further classes called by their row numbers."""
    if names is None:
        return None
    if taken := set(names) & set(more := _numbers(len(names), classes)):
        raise InvalidInputError.at(
            (), f"expected a name for the new row {min(taken)}, as that is taken"
        )
    return names + more


def rows_of(
    labels: Indices | Names, names: Names | None, *, may_add: bool = False
) -> tuple[Indices, Names | None]:
    """Return the labels as row numbers, and the names with any that `may_add` let in, sorted.

    Numbers as text are row numbers, unless some class is called by a number.
    """
    if isinstance(labels, np.ndarray):
        return labels, names
    known, distinct = {name: row for row, name in enumerate(names or ())}, sorted(set(labels))
    if not any(map(_is_number, known)) and (names is None or all(map(_is_number, distinct))):
        known = {label: int(label) for label in distinct if _is_number(label)}
    elif may_add:
        names = (*known, *(label for label in distinct if label not in known))
        known = {name: row for row, name in enumerate(names)}
    rows = np.fromiter((known.get(label, -1) for label in labels), np.intp, len(labels))
    expected = "one of the `classes`" if names else "a row number, as no `classes` were given"
    require_all(rows >= 0, np.array(labels, object), "labels", expected, describe)
    return rows, names


def reordered(
    weight: Floats, bias: Floats, given: Names, present: Names | None, classes: int, place: str
) -> tuple[Floats, Floats, Names | None]:
    """Return a head whose rows are called `given` with the `present` classes first, in their order.

    scikit-learn sorts its classes, so a new one can come anywhere.
    """
    checked_names(given, max(len(weight), 2), place)
    present = present or _numbers(0, classes)
    row_of = {name: row for row, name in enumerate(given)}
    for name in present:
        if name not in row_of:
            raise InvalidInputError.at(
                place, f"found no class {name!r}, expected every present one"
            )
    names = tuple(dict.fromkeys(present + given))
    if len(weight) > 1:
        order = [row_of[name] for name in names]
        weight, bias = weight[order], bias[order]
    elif names != given:
        weight, bias = -weight, -bias
    return weight, bias, checked_names(names, len(names), place)


def _numbers(start: int, stop: int) -> Names:
    return tuple(map(str, range(start, stop)))


def _is_number(name: str) -> bool:
    return name.isascii() and name.isdecimal() and len(name) <= _MOST_DIGITS


def _to_names(value: Any, *, distinct: bool) -> Names:
    if len(outline(value)) != 1 or not len(value):
        raise InvalidInputError.at((), f"found {describe(value)}, expected a list of names")
    names: Sequence[Any] = value.tolist() if isinstance(value, np.ndarray) else value
    good = [isinstance(n, str) and len(n) <= _LONGEST_NAME and n.isprintable() for n in names]
    expected = f"printable text of at most {_LONGEST_NAME} characters"
    require_all(np.array(good), np.fromiter(names, object), (), expected, describe)
    if distinct and len(set(names)) < len(names):
        raise InvalidInputError.at((), "found a name twice, expected each once")
    return tuple(names)


def _to_labels(value: Any) -> Indices | Names:
    is_text = len(outline(value)) == 1 and len(value) and isinstance(value[0], str)
    return _to_names(value, distinct=False) if is_text else to_indices(value)


_TEXTS = {"type": "array", "items": {"type": "string"}, "minItems": 1}
_ROWS = {"type": "array", "items": {"type": "integer", "minimum": 0}, "minItems": 1}

Classes = Annotated[
    Names, PlainValidator(partial(_to_names, distinct=True)), WithJsonSchema(_TEXTS)
]
Labels = Annotated[
    Indices | Names, PlainValidator(_to_labels), WithJsonSchema({"anyOf": [_ROWS, _TEXTS]})
]
