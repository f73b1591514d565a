"""JSON bodies."""

import json
from typing import Any

import jiter
import numpy as np
import orjson

from retcert.errors import UnreadableError

MEDIA_TYPE = "application/json"


def decode(body: bytes) -> Any:
    try:
        # Windows PowerShell writes UTF-16, and Notepad a byte-order mark.
        text = body.decode(json.detect_encoding(body)).encode()
        # NaN and 1e999 are let through, for validation to name the field and the position.
        return jiter.from_json(text, catch_duplicate_keys=True)
    except ValueError as error:
        raise UnreadableError(f"The body is not valid JSON: {error}") from None


def decoded_bytes(body: bytes) -> int:
    """The most that the Python objects of a body take on their way to arrays."""
    if len(body) < 2**17:
        return 100 * len(body)
    return 6 * len(body) + 72 * body.count(b",") + 200 * (body.count(b"[") + body.count(b":"))


def encode(value: Any) -> bytes:
    """Floats are written in the shortest form that reads back bit for bit."""
    return orjson.dumps(
        value, default=np.ndarray.tolist, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_UTC_Z
    )
