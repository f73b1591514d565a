"""safetensors bodies and files: a tensor for each array, and other fields in the metadata."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, deserialize, safe_open
from safetensors.numpy import save

from retcert.arrays import bfloat16
from retcert.errors import InvalidInputError, RetcertError, UnreadableError
from retcert.wire.arrays import decoded_itemsize
from retcert.wire.formats import json
from retcert.wire.models import Request

MEDIA_TYPE = "application/x-safetensors"
OTHER_MEDIA_TYPES = (
    "application/safetensors",
    "application/vnd.safetensors",
    "application/octet-stream",
)
"""The format has no registered type, so these stand for it when the bytes agree."""

_LONGEST_BODY_HEADER = 2**20
_DTYPES = {
    "F64": "<f8",
    "F32": "<f4",
    "F16": "<f2",
    "BF16": "bfloat16",
    "BOOL": "?",
    **{f"{kind.upper()}{8 * size}": f"<{kind}{size}" for kind in "iu" for size in (1, 2, 4, 8)},
}


def is_safetensors(start: bytes | memoryview) -> bool:
    """Return whether a file begins with a length that a header can have, and then a brace."""
    return start[4:9] == b"\0\0\0\0{"


def decode(body: bytes, admit: Callable[[int], None], model: type[Request]) -> dict[str, Any]:
    """Return the fields of a request, 0-d tensors as Python scalars.

    `admit` is told how many bytes the arrays will take, and raises if that is too many.
    """
    if not is_safetensors(body) or _header_length(body) > _LONGEST_BODY_HEADER:
        raise UnreadableError("The body is not a safetensors file with a header of at most 1 MiB")
    fields, metadata = read(body)
    kept = model.fields_keeping_dtype()
    arrays = {name: value for name, value in fields.items() if isinstance(value, np.ndarray)}
    admit(sum(a.size * decoded_itemsize(a.dtype, name in kept) for name, a in arrays.items()))
    return with_metadata(fields, metadata, model)


def with_metadata(
    fields: dict[str, Any], metadata: Mapping[str, str], model: type[Request]
) -> dict[str, Any]:
    """Add the model's fields that the metadata gives. Writers put keys of their own there too.

    A field of text is taken as it is, and any other as JSON.
    """
    given: dict[str, Any] = {k: text for k, text in metadata.items() if k in model.model_fields}
    for name in given.keys() & fields.keys():
        raise InvalidInputError.at(name, "found it as a tensor and in the metadata, expected one")
    for name in given.keys() - model.fields_of_text():
        with suppress(UnreadableError):
            given[name] = json.decode(given[name].encode())
    return fields | given


def read(content: bytes) -> tuple[dict[str, Any], dict[str, str]]:
    """Return the tensors, 0-d ones as Python scalars, and the metadata."""
    with _damage_reported():
        entries = dict(deserialize(content))  # type: ignore[no-untyped-call]
        arrays = {
            name: np.frombuffer(entry["data"], _dtype(name, entry["dtype"])).reshape(entry["shape"])
            for name, entry in sorted(entries.items())
        }
    # Unlike the library, this reading of the header refuses a name that is given twice.
    header = json.decode(content[8 : 8 + _header_length(content)])
    tensors = {name: array if array.ndim else array.item() for name, array in arrays.items()}
    return tensors, header.get("__metadata__") or {}


def read_header(path: Path) -> tuple[dict[str, list[int]], dict[str, str]]:
    """Return each tensor's shape and the metadata, without reading any tensor."""
    with _damage_reported(str(path)), safe_open(path, "numpy") as file:
        names = file.keys()
        return {name: file.get_slice(name).get_shape() for name in names}, file.metadata() or {}


def read_tensor(path: Path, name: str) -> NDArray[Any]:
    """Return one tensor of a file, without reading the others."""
    with _damage_reported(str(path)), safe_open(path, "numpy") as file:
        # This also makes bfloat16 known to NumPy, which the library asks for it by name.
        dtype = _dtype(name, file.get_slice(name).get_dtype())
        return np.asarray(file.get_tensor(name), dtype)


def encode(tensors: Mapping[str, NDArray[Any]], metadata: Mapping[str, str] | None = None) -> bytes:
    # The library writes an array's memory as it lies, whatever its strides.
    dense = {name: np.asarray(array, order="C") for name, array in tensors.items()}
    return save(dense, dict(metadata) if metadata else None)


def _header_length(start: bytes) -> int:
    return int.from_bytes(start[:8], "little")


def _dtype(name: str, code: str) -> np.dtype[Any]:
    if code not in _DTYPES:
        raise InvalidInputError.at(
            name, f"found dtype {code}, expected one of: {', '.join(_DTYPES)}"
        )
    return bfloat16() if code == "BF16" else np.dtype(_DTYPES[code])


@contextmanager
def _damage_reported(what: str = "The body") -> Iterator[None]:
    try:
        yield
    except RetcertError:
        raise
    except (SafetensorError, ValueError) as error:
        raise UnreadableError(f"{what} is not a safetensors file, or is damaged: {error}") from None
