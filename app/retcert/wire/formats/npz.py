"""npz bodies: what `numpy.savez` writes, with one entry for each field.

`numpy.load` believes the sizes that a file claims, so they are checked here before it allocates.
"""

import io
import math
import tokenize
import zlib
from collections.abc import Callable, Iterator, Mapping, Set
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from typing import IO, Any, Literal, NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from retcert.errors import InvalidInputError, RetcertError, UnreadableError, is_full_disk
from retcert.wire.arrays import decoded_itemsize

MEDIA_TYPE = "application/x-npz"
MOST_ENTRIES = 64

_BLOCK_BYTES = 2**18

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


class _Header(NamedTuple):
    shape: tuple[int, ...]
    size: int
    order: Literal["C", "F"]
    dtype: np.dtype[Any]


def decode(
    body: bytes, admit: Callable[[int], None], kept: Set[str] = frozenset()
) -> dict[str, Any]:
    """Return the entries by name, 0-d arrays as Python scalars.

    `admit` is told how many bytes they will take, and raises if that is too many. Those `kept`
    in their dtype count so, and all others as float64.
    """
    with damage_reported("an npz file"), ZipFile(io.BytesIO(body)) as archive:
        if len(members := archive.infolist()) > MOST_ENTRIES:
            raise UnreadableError(f"Expected at most {MOST_ENTRIES} entries")
        arrays = read_arrays(archive, members, admit, kept)
    return {name: array if array.ndim else _scalar(array) for name, array in arrays.items()}


def unpacked_bytes(body: bytes) -> int:
    with damage_reported("an npz file"), ZipFile(io.BytesIO(body)) as archive:
        return sum(member.file_size for member in archive.infolist())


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
        if is_full_disk(error):
            raise
        raise UnreadableError(f"The body is not {expected}, or is damaged: {error}") from None


def read_arrays(
    archive: ZipFile, members: list[ZipInfo], admit: Callable[[int], None], kept: Set[str]
) -> dict[str, NDArray[Any]]:
    names = [member.filename.removesuffix(".npy") for member in members]
    if len(set(names)) < len(names):
        raise UnreadableError("Expected each entry to have a name of its own")
    with ExitStack() as streams:
        entries = [_open(archive, member, streams) for member in members]
        headers = {name: header for name, (header, _) in zip(names, entries, strict=True)}
        admit(sum(h.size * decoded_itemsize(h.dtype, name in kept) for name, h in headers.items()))
        return {name: _read(*entry) for name, entry in zip(names, entries, strict=True)}


def require_bounded_inflation(member: ZipInfo) -> None:
    """Refuse bzip2 and LZMA, whose blocks zipfile inflates whole however little is asked for."""
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise UnreadableError(f"Expected {member.filename!r} to be stored or deflated")


def _open(archive: ZipFile, member: ZipInfo, streams: ExitStack) -> tuple[_Header, IO[bytes]]:
    """Return the member's checked header, and a stream that stands at its first entry."""
    require_bounded_inflation(member)
    stream = streams.enter_context(archive.open(member))
    # The length that precedes a header may itself hold a newline.
    start = stream.read(12) + stream.readline(1024)
    header = _parse(start)
    if header.dtype.kind not in "biufUS":
        raise InvalidInputError.at(
            member.filename.removesuffix(".npy"),
            f"found dtype {header.dtype}, expected real numbers, bools or text"
            " (pickles are never read, and bfloat16 only from safetensors)",
        )
    if header.size * header.dtype.itemsize != (held := member.file_size - len(start)):
        raise UnreadableError(
            f"{member.filename!r} claims shape {list(header.shape)} of {header.dtype}"
            f" but holds {held} bytes"
        )
    return header, stream


@lru_cache(maxsize=256)
def _parse(start: bytes) -> _Header:
    """Parse an npy header. This is cached, as it takes longer than a small certificate."""
    stream = io.BytesIO(start)
    first_format = npy.read_magic(stream) == (1, 0)
    read_header = npy.read_array_header_1_0 if first_format else npy.read_array_header_2_0
    shape, fortran_order, dtype = read_header(stream)
    if stream.read():
        raise ValueError("a header is longer than it says")
    return _Header(shape, math.prod(shape), "F" if fortran_order else "C", dtype)


def _read(header: _Header, stream: IO[bytes]) -> NDArray[Any]:
    content = np.empty(header.size * header.dtype.itemsize, np.uint8)
    for start in range(0, content.size, _BLOCK_BYTES):
        content.data[start : start + _BLOCK_BYTES] = stream.read(_BLOCK_BYTES)
    return np.ndarray(header.shape, header.dtype, content, order=header.order)


def _scalar(array: NDArray[Any]) -> Any:
    # `item` leaves a long double as it is.
    return float(array) if array.dtype.kind == "f" else array.item()
