"""Reads JSON, zip, npy and safetensors, and refuses a file in which a name has two values."""

import errno
import io
import json
import math
import tokenize
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

import jiter
import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray
from safetensors import SafetensorError, deserialize

from retcert.verify.refutation import DamagedError, MalformedError

ZIP_START = b"PK\x03\x04"
C_START = b"/*"

_LONGEST_HEADER = 4096

# What jiter, zipfile and NumPy's header parser raise between them on damaged bytes.
_DAMAGE = (
    *(ArithmeticError, BadZipFile, EOFError, LookupError, OSError, RuntimeError, Warning),
    *(SafetensorError, SyntaxError, TypeError, ValueError, tokenize.TokenError, zlib.error),
)


@contextmanager
def decoding(what: str) -> Iterator[None]:
    """Report a library's failure to decode `what`. Around other code it would hide our faults."""
    try:
        yield
    except _DAMAGE as error:
        # A damaged offset makes a seek invalid. Any other failure of the disk is not the file's.
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise
        raise DamagedError(f"{what} is damaged, or in another format: {error}") from None


def read_object(text: bytes, what: str) -> dict[str, Any]:
    """Return the JSON object in `text`. `what` names it in an error."""
    with decoding(what):
        utf8 = text.decode(json.detect_encoding(text)).encode()
        fields = jiter.from_json(utf8, catch_duplicate_keys=True)
    if not isinstance(fields, dict):
        raise MalformedError(f"{what} is not a JSON object")
    return fields


def open_archive(file: IO[bytes]) -> ZipFile:
    """Return the zip archive that is the whole of `file`, whose members have distinct names."""
    with decoding("the zip archive"):
        archive = ZipFile(file)
    members = archive.infolist()
    if min((member.header_offset for member in members), default=0) != 0:
        raise DamagedError("the zip archive does not begin with its first member")
    for name, count in Counter(archive.namelist()).most_common(1):
        if count > 1:
            raise MalformedError("found a duplicate member", name)
    for member in members:
        # zipfile inflates bzip2 and LZMA blocks whole, however little is asked for.
        if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise DamagedError("expected this member to be stored or deflated", member.filename)
    return archive


def read_array(archive: ZipFile, name: str, reserve: Callable[[int], None]) -> NDArray[Any]:
    """Return the npy member `name`. `reserve` is first told how many bytes that will take."""
    if not name.endswith(".npy"):
        raise MalformedError("found an unknown member", name)
    with decoding(name), archive.open(name) as stream:
        head = io.BytesIO(stream.read(_LONGEST_HEADER))
        is_first_format = npy.read_magic(head) == (1, 0)
        read_header = npy.read_array_header_1_0 if is_first_format else npy.read_array_header_2_0
        shape, _, dtype = read_header(head)
    # NumPy allocates what a header claims, and passes over bytes beyond that.
    size = archive.getinfo(name).file_size - head.tell()
    if math.prod(shape) * dtype.itemsize != size or not dtype.itemsize:
        raise DamagedError(f"claims shape {list(shape)} of {dtype}, but holds {size} bytes", name)
    reserve(size)
    with decoding(name), archive.open(name) as stream:
        return npy.read_array(stream, allow_pickle=False)


def is_safetensors(start: bytes) -> bool:
    return start[4:9] == b"\0\0\0\0{"


def read_tensors(content: bytes, what: str) -> tuple[dict[str, NDArray[Any]], dict[str, str]]:
    """Return the tensors and the metadata of a safetensors file, bfloat16 as float32."""
    tensors = {}
    with decoding(what):
        for name, entry in deserialize(content):  # type: ignore[no-untyped-call]
            code, data = entry["dtype"], entry["data"]
            if code == "BF16":
                array = (np.frombuffer(data, "<u2").astype(np.uint32) << 16).view(np.float32)
            else:
                dtype = "?" if code == "BOOL" else f"<{code[0].lower()}{int(code[1:]) // 8}"
                array = np.frombuffer(data, dtype)
            tensors[name] = array.reshape(entry["shape"])
    header = read_object(content[8 : 8 + int.from_bytes(content[:8], "little")], what)
    return tensors, header.get("__metadata__") or {}
