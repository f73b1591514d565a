"""Reads JSON with jiter, which can refuse a repeated key, and writes it with orjson."""

import json
from typing import Any

import jiter
import numpy as np
import orjson

from retcert.errors import UnreadableError

MEDIA_TYPE = "application/json"


def decode(body: bytes) -> Any:
    """Return the value that `body` holds, in UTF-8, UTF-16 or UTF-32."""
    try:
        # Windows PowerShell writes UTF-16, and Notepad a byte-order mark.
        if (encoding := json.detect_encoding(body)) != "utf-8":
            body = body.decode(encoding).encode()
        # NaN and 1e999 are let through, for validation to name the field and the position.
        return jiter.from_json(body, catch_duplicate_keys=True)
    except ValueError as error:
        raise UnreadableError(f"The body is not valid JSON: {error}") from None


def decoded_bytes(body: bytes | memoryview) -> int:
    """Return an upper bound on the memory that decoding `body` to arrays takes."""
    if len(body) < 2**17:
        return 100 * len(body)
    return 6 * len(body) + 72 * _count(body, ",") + 200 * (_count(body, "[") + _count(body, ":"))


def encode(value: Any) -> bytes:
    """Return `value` as JSON, each float in the shortest form that reads back bit for bit."""
    return orjson.dumps(
        value, default=np.ndarray.tolist, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_UTC_Z
    )


def _count(text: bytes | memoryview, character: str) -> int:
    """Count an ASCII `character`, several times quicker than `bytes.count`."""
    return int(np.count_nonzero(np.frombuffer(text, np.uint8) == ord(character)))
