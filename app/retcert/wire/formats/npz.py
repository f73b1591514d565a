"""npz bodies: what `numpy.savez` writes, with one entry for each field.

`numpy.load` believes the sizes that a file claims, so they are checked here before it allocates.
"""

import io
import math
import tokenize
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping, Set
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from typing import IO, Any, Literal, NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray
from zlib_ng import zlib_ng

from retcert.errors import InvalidInputError, RetcertError, UnreadableError, is_full_disk
from retcert.wire.arrays import decoded_itemsize

# The same checksum ten times as fast. With zlib's own, it is a third of a large request.
zipfile.crc32 = zlib_ng.crc32  # type: ignore[attr-defined]

MEDIA_TYPE = "application/x-npz"
MOST_ENTRIES = 64

_BLOCK_BYTES = 2**18
_ALIGNMENT = 16
_LEAST_SHARE = 0.9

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


class _MemoryFile(io.RawIOBase):
    """Reads memory as a file. `io.BytesIO` would begin with a copy of it."""

    def __init__(self, content: bytes | memoryview) -> None:
        self._content, self._position = content, 0

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        self._position = max(offset + (0, self._position, len(self._content))[whence], 0)
        return self._position

    def read(self, size: int = -1) -> bytes:
        part = self._content[self._position : None if size < 0 else self._position + size]
        self._position += len(part)
        return bytes(part)


def decode(
    body: bytes | memoryview, admit: Callable[[int], None], kept: Set[str] = frozenset()
) -> dict[str, Any]:
    """Return the entries by name, 0-d arrays as Python scalars.

    `admit` is told how many bytes they will take, and raises if that is too many. Those `kept`
    in their dtype count so, and all others as float64. A writable `body` is used up.
    """
    with _opened(body) as archive, ExitStack() as streams:
        members = _members(archive)
        entries = {name: _open(archive, member, streams) for name, member in members.items()}
        admit(sum(h.size * decoded_itemsize(h.dtype, n in kept) for n, (h, _) in entries.items()))
        arrays = {name: _read(*entries[name], _room(body, members[name])) for name in members}
    return {name: array if array.ndim else _scalar(array) for name, array in arrays.items()}


def unpacked_bytes(body: bytes | memoryview) -> int:
    with _opened(body) as archive:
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


@contextmanager
def _opened(body: bytes | memoryview) -> Iterator[ZipFile]:
    with damage_reported("an npz file"), ZipFile(_MemoryFile(body)) as archive:
        yield archive


def _members(archive: ZipFile) -> dict[str, ZipInfo]:
    if len(listed := archive.infolist()) > MOST_ENTRIES:
        raise UnreadableError(f"Expected at most {MOST_ENTRIES} entries")
    members = {member.filename.removesuffix(".npy"): member for member in listed}
    if len(members) < len(listed):
        raise UnreadableError("Expected each entry to have a name of its own")
    return members


def _require_bounded_inflation(member: ZipInfo) -> None:
    """Refuse bzip2 and LZMA, whose blocks zipfile inflates whole however little is asked for."""
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise UnreadableError(f"Expected {member.filename!r} to be stored or deflated")


def _open(archive: ZipFile, member: ZipInfo, streams: ExitStack) -> tuple[_Header, IO[bytes]]:
    """Return the member's checked header, and a stream that stands at its first entry."""
    _require_bounded_inflation(member)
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


def _room(body: bytes | memoryview, member: ZipInfo) -> memoryview:
    """Return aligned memory for the member's entries: its own place, if it nearly fills the body.

    They are then moved back over its headers. The array keeps all of the body's buffer from being
    freed, and the cache of sessions counts only the array.
    """
    body, size = memoryview(body), member.file_size
    fills_buffer = size >= _LEAST_SHARE * memoryview(body.obj).nbytes
    if body.readonly or member.compress_type != ZIP_STORED or not fills_buffer:
        return np.empty(size, np.uint8).data
    return body[member.header_offset + -member.header_offset % _ALIGNMENT :]


def _read(header: _Header, stream: IO[bytes], room: memoryview) -> NDArray[Any]:
    content = room[: header.size * header.dtype.itemsize]
    for start in range(0, len(content), _BLOCK_BYTES):
        content[start : start + _BLOCK_BYTES] = stream.read(_BLOCK_BYTES)
    return np.ndarray(header.shape, header.dtype, content, order=header.order)


def _scalar(array: NDArray[Any]) -> Any:
    # `item` leaves a long double as it is.
    return float(array) if array.dtype.kind == "f" else array.item()
