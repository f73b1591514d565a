"""Encodes the arguments of a call as npz, safetensors or JSON. The service validates them."""

import io
import json
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from retcert.arrays import is_bfloat16, without_bfloat16
from retcert.errors import RetcertError
from retcert.wire.formats import npz, safetensors
from retcert.wire.formats.json import MEDIA_TYPE as JSON


class Body(NamedTuple):
    content: bytes | Path
    media_type: str

    def open(self) -> BinaryIO:
        """Return a stream. Given bytes, httpx would copy all the rest after each write."""
        content = self.content
        return content.open("rb") if isinstance(content, Path) else io.BytesIO(content)


def flat(**fields: Any) -> Body:
    """Encode the fields as npz if each is an array or a scalar, and otherwise as JSON.

    npz has no bfloat16, so a request that holds any goes as safetensors.
    """
    with suppress(ValueError):
        arrays = {name: _array(value) for name, value in given(**fields).items()}
        if any(is_bfloat16(array.dtype) for array in arrays.values()):
            return _as_safetensors(arrays)
        return Body(npz.encode(arrays), npz.MEDIA_TYPE)
    # npz has no form for dicts, objects and ragged lists. Given JSON, the service can say which
    # entry is wrong.
    return nested(**fields)


def nested(**fields: Any) -> Body:
    return Body(json.dumps(given(**fields), default=_plain).encode(), JSON)


def given(**fields: Any) -> dict[str, Any]:
    """Return the fields that are not None. The others keep the service's defaults."""
    return {name: value for name, value in fields.items() if value is not None}


def _as_safetensors(arrays: dict[str, NDArray[Any]]) -> Body:
    if any(array.dtype == object for array in arrays.values()):
        raise ValueError("safetensors has no form for objects")
    texts = {name: a.tolist() for name, a in arrays.items() if a.dtype.kind == "U"}
    metadata = {name: t if isinstance(t, str) else json.dumps(t) for name, t in texts.items()}
    tensors = {name: array for name, array in arrays.items() if name not in texts}
    return Body(safetensors.encode(tensors, metadata), safetensors.MEDIA_TYPE)


def _array(value: Any) -> NDArray[Any]:
    # NumPy would hand over whatever lies under the mask.
    if hasattr(value, "mask") and np.ma.is_masked(value):
        raise RetcertError("Cannot send masked entries: leave their rows out, or fill them.")
    return np.asarray(value)


def _plain(value: Any) -> Any:
    if isinstance(value, BaseModel):
        return value.model_dump(exclude_none=True)
    array = without_bfloat16(_array(value))
    if array.dtype.kind == "f":
        return array.astype(np.float64).tolist()
    if array.dtype.kind in "biuU" or (array.dtype.kind == "O" and array.ndim):
        return array.tolist()
    raise TypeError(f"Cannot send {value!r:.60}: expected real numbers, bools or text")
