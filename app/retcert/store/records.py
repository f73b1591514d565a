"""The stored form of a record: MessagePack, with arrays as an extension type.

An array is its dtype's letter, its number of axes, their lengths as little-endian int64, and then
its entries in row order, little-endian too.
"""

import struct
from typing import Any, TypeAlias

import msgspec
import numpy as np
from numpy.typing import NDArray

from retcert.arrays import bfloat16

Record: TypeAlias = dict[str, Any]

_ARRAY = 1
_DTYPES = {b"f": "<f8", b"i": "<i8", b"b": "?", b"s": "<f4", b"h": "<f2"}
_NARROW = {"float32": b"s", "float16": b"h", "bfloat16": b"g"}


def _dtype(letter: bytes) -> np.dtype[Any]:
    return bfloat16() if letter == b"g" else np.dtype(_DTYPES[letter])


def _pack_array(array: NDArray[Any]) -> msgspec.msgpack.Ext:
    letter = _NARROW.get(array.dtype.type.__name__, array.dtype.kind.encode())
    header = struct.pack(f"<cB{array.ndim}q", letter, array.ndim, *array.shape)
    entries = np.ascontiguousarray(array, _dtype(letter)).reshape(-1)
    return msgspec.msgpack.Ext(_ARRAY, header + entries.view(np.uint8).data)


def _unpack_array(_code: int, data: memoryview) -> NDArray[Any]:
    letter, axes = struct.unpack_from("<cB", data)
    shape = struct.unpack_from(f"<{axes}q", data, 2)
    # The copy aligns the entries, without which BLAS would not take them.
    return np.frombuffer(data, _dtype(letter), offset=2 + 8 * axes).reshape(shape).copy()


def pack(record: Record) -> bytes:
    return msgspec.msgpack.encode(record, enc_hook=_pack_array)


def unpack(data: bytes | bytearray) -> Record:
    record: Record = msgspec.msgpack.decode(data, ext_hook=_unpack_array)
    return record


def without_arrays(record: Record) -> tuple[Record, dict[str, NDArray[Any]]]:
    """Return the record with None for each array, and the arrays by paths such as `a/0/b`."""
    arrays = {}

    def strip(value: Any, path: str) -> Any:
        if isinstance(value, dict):
            return {name: strip(part, f"{path}/{name}") for name, part in value.items()}
        if isinstance(value, list):
            return [strip(part, f"{path}/{place}") for place, part in enumerate(value)]
        if isinstance(value, np.ndarray):
            arrays[path[1:]] = value
            return None
        return value

    return strip(record, ""), arrays
