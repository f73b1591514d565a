"""From the arguments of a call to the body of a request. The service does the validating."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from pydantic import BaseModel

from retcert.wire import npz
from retcert.wire.json import MEDIA_TYPE as JSON


class Body(NamedTuple):
    content: bytes | Path
    """A path is streamed, afresh for each attempt."""
    media_type: str


def flat(**fields: Any) -> Body:
    """As npz, where each field is an array or a scalar."""
    with suppress(ValueError):
        return Body(npz.encode(given(**fields)), npz.MEDIA_TYPE)
    # NumPy refuses dicts and ragged lists. Given JSON, the service can say which row is wrong.
    return nested(**fields)


def nested(**fields: Any) -> Body:
    return Body(json.dumps(given(**fields), default=_plain).encode(), JSON)


def given(**fields: Any) -> dict[str, Any]:
    """None leaves a field to the service's default."""
    return {name: value for name, value in fields.items() if value is not None}


def _plain(value: Any) -> Any:
    if isinstance(value, BaseModel):
        return value.model_dump(exclude_none=True)
    array = np.asarray(value)
    if array.dtype.kind == "f":
        return array.astype(np.float64).tolist()
    if array.dtype.kind in "biuU" or (array.dtype.kind == "O" and array.ndim):
        return array.tolist()
    raise TypeError(f"Cannot send {value!r:.60}: expected real numbers, bools or text")
