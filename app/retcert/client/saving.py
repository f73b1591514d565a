"""Writes files atomically, and replaces an existing one only when told to."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TypeAlias

from retcert.errors import OccupiedError, RetcertError

File: TypeAlias = str | os.PathLike[str]


def require_room(file: File, overwrite: bool) -> None:
    path = Path(file)
    if not path.parent.is_dir() or (path.exists() and not path.is_file()):
        raise RetcertError(f"Cannot write {path}: expected a file in a folder that exists.")
    if path.exists() and not overwrite:
        raise OccupiedError(path)


@contextmanager
def saving(file: File, overwrite: bool) -> Iterator[BinaryIO]:
    require_room(file, overwrite)
    target = Path(file).resolve()
    partial = target.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with partial.open("xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        # Another program may have taken the name meanwhile.
        require_room(file, overwrite)
        partial.replace(target)
    except OSError as error:
        error.filename = os.fspath(file)
        raise
    finally:
        partial.unlink(missing_ok=True)
