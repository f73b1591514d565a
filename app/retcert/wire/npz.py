"""npz bodies: what `numpy.savez` writes, with one entry for each field.

`numpy.load` believes the sizes that a file claims, so they are checked here before it allocates.
"""

import io
import math
import tokenize
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from retcert.errors import InvalidInputError, RetcertError, UnreadableError
from retcert.wire.models import pointer_to

MEDIA_TYPE = "application/x-npz"
MOST_ENTRIES = 64

# What zipfile and NumPy's header parser raise between them on damaged bytes.
_DAMAGE = (
    ArithmeticError,
    BadZipFile,
    EOFError,
    LookupError,
    OSError,
    RuntimeError,
    SyntaxError,
    TypeError,
    ValueError,
    Warning,
    tokenize.TokenError,
    zlib.error,
)


def decode(body: bytes, admit: Callable[[int], None]) -> dict[str, Any]:
    """The entries by name, 0-d arrays as Python scalars.

    `admit` is told how many bytes they will take as float64, and raises if that is too many.
    """
    with damage_reported("an npz file"), ZipFile(io.BytesIO(body)) as archive:
        arrays = read_arrays(archive, archive.infolist(), admit)
    return {name: array if array.ndim else _scalar(array) for name, array in arrays.items()}


def encode(fields: Mapping[str, Any]) -> bytes:
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **fields)
    return buffer.getvalue()


@contextmanager
def damage_reported(expected: str) -> Iterator[None]:
    try:
        yield
    except RetcertError:
        raise
    except _DAMAGE as error:
        raise UnreadableError(f"The body is not {expected}, or is damaged: {error}") from None


def read_arrays(
    archive: ZipFile, members: list[ZipInfo], admit: Callable[[int], None]
) -> dict[str, NDArray[Any]]:
    names = [member.filename.removesuffix(".npy") for member in members]
    if len(names) > MOST_ENTRIES or len(set(names)) < len(names):
        raise UnreadableError(f"Expected at most {MOST_ENTRIES} entries, each with its own name")
    admit(sum(_bytes_needed(archive, member) for member in members))
    arrays = {}
    for name, member in zip(names, members, strict=True):
        with archive.open(member) as stream:
            arrays[name] = npy.read_array(stream, allow_pickle=False)
    return arrays


def require_bounded_inflation(member: ZipInfo) -> None:
    """zipfile inflates bzip2 and LZMA blocks whole, however little is asked for."""
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise UnreadableError(f"Expected {member.filename!r} to be stored or deflated")


def _bytes_needed(archive: ZipFile, member: ZipInfo) -> int:
    require_bounded_inflation(member)
    with archive.open(member) as stream:
        start = io.BytesIO(stream.read(1024))
    first_format = npy.read_magic(start) == (1, 0)
    read_header = npy.read_array_header_1_0 if first_format else npy.read_array_header_2_0
    shape, _, dtype = read_header(start)
    if dtype.kind not in "biufUS":
        raise InvalidInputError.at(
            pointer_to(member.filename.removesuffix(".npy")),
            f"found dtype {dtype}, expected real numbers, bools or text (pickles are never read)",
        )
    count, held = math.prod(shape), member.file_size - start.tell()
    if count * dtype.itemsize != held:
        raise UnreadableError(
            f"{member.filename!r} claims shape {list(shape)} of {dtype} but holds {held} bytes"
        )
    return int(count * max(dtype.itemsize, 8))


def _scalar(array: NDArray[Any]) -> Any:
    # `item` leaves a long double as it is.
    return float(array) if array.dtype.kind == "f" else array.item()
