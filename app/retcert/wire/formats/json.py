"""JSON bodies."""

import json
from contextlib import suppress
from typing import Any

import jiter
import numpy as np
import orjson
import simdjson

from retcert.errors import UnreadableError

MEDIA_TYPE = "application/json"

# simdjson finds a key by going through those before it.
_MOST_FIELDS = 64


def decode(body: bytes, *, arrays: bool = False) -> Any:
    """With `arrays`, the numeric fields of a flat object come as they would from an npz."""
    try:
        # Windows PowerShell writes UTF-16, and Notepad a byte-order mark.
        text = body.decode(json.detect_encoding(body)).encode()
        if arrays and (fields := _flat_fields(text)) is not None:
            return fields
        # NaN and 1e999 are let through, for validation to name the field and the position.
        return jiter.from_json(text, catch_duplicate_keys=True)
    except ValueError as error:
        raise UnreadableError(f"The body is not valid JSON: {error}") from None


def decoded_bytes(body: bytes) -> int:
    """The most that the Python objects of a body take on their way to arrays."""
    if len(body) < 2**17:
        return 100 * len(body)
    return 6 * len(body) + 72 * _count(body, ",") + 200 * (_count(body, "[") + _count(body, ":"))


def encode(value: Any) -> bytes:
    """Floats are written in the shortest form that reads back bit for bit."""
    return orjson.dumps(
        value, default=np.ndarray.tolist, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_UTC_Z
    )


def _flat_fields(text: bytes) -> dict[str, Any] | None:
    """None for anything but one object of scalars, lists of flags and regular blocks of numbers."""
    with suppress(LookupError, RuntimeError, TypeError, ValueError):
        document = simdjson.Parser().parse(text)
        if not isinstance(document, simdjson.Object) or len(document) > _MOST_FIELDS:
            return None
        fields: dict[str, Any] = {name: document[name] for name in document}
        lists = 0
        for name, value in fields.items():
            if isinstance(value, simdjson.Array):
                fields[name], found = _block(value)
                lists += found
        # simdjson flattens a list that stands for a number, and passes over a repeated key.
        if (len(document), _count(text, "{"), _count(text, "[")) == (len(fields), 1, lists):
            return fields
    return None


def _block(array: simdjson.Array) -> tuple[Any, int]:
    """Its entries, and how many lists they were in."""
    if not array or isinstance(array[0], bool):
        return array.as_list(), 1
    shape, lists = [len(array)], 1
    level: list[Any] = [array]
    while isinstance(level[0][0], simdjson.Array):
        level = [row for rows in level for row in rows]
        (length,) = set(map(len, level))
        shape.append(length)
        lists += len(level)
    return np.frombuffer(array.as_buffer(of_type="d")).reshape(shape), lists


def _count(text: bytes, character: str) -> int:
    """Several times quicker than `bytes.count`."""
    return int(np.count_nonzero(np.frombuffer(text, np.uint8) == ord(character)))
