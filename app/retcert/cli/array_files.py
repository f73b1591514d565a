"""Reads JSON, npy, npz, safetensors and text files, telling the format by the content."""

import io
import warnings
from pathlib import Path
from typing import Any

import numpy as np

from retcert.errors import RetcertError, UnreadableError
from retcert.wire.arrays import outline
from retcert.wire.formats import json, npz, safetensors

METADATA = "__metadata__"
"""Among a safetensors file's entries, the key of its metadata."""

_NPY_START = b"\x93NUMPY"
_ZIP_START = b"PK"
_PICKLE_START = b"\x80"
_NAMES_SHOWN = 12


def read(path: Path) -> Any:
    """Return the file's entries by name, or its one unnamed array. It may be a pipe."""
    content = path.read_bytes()
    try:
        if safetensors.is_safetensors(content):
            tensors, metadata = safetensors.read(content)
            return tensors | ({METADATA: metadata} if metadata else {})
        if content.startswith(_NPY_START):
            with npz.damage_reported("an npy file of numbers"):
                return np.load(io.BytesIO(content), allow_pickle=False)
        if content.startswith(_PICKLE_START) or b"/data.pkl" in content[:256]:
            raise UnreadableError("this is a pickle, which is never read. Save it as safetensors.")
        if content.startswith(_ZIP_START):
            return npz.decode(content, admit=lambda size: None)
        return _json_or_text(content)
    except RetcertError as error:
        raise UnreadableError(f"{path}: {str(error).replace('The body', 'this')}") from None


class Entries:
    """The arrays of a file that is given as FILE, or as FILE:NAME to say which one is meant.

    Of a safetensors file, which may hold a whole model, only the tensors asked for are read.
    """

    def __init__(self, given: Path) -> None:
        file, colon, name = str(given).rpartition(":")
        is_named = colon and not given.exists()
        self.path = Path(file) if is_named else given
        self.name = name if is_named else None
        self._loaded: dict[str, Any] | None = None
        if self.path.is_file() and _starts_as_safetensors(self.path):
            self.shapes, self.metadata = safetensors.read_header(self.path)
        else:
            content = read(self.path)
            self._loaded = content if isinstance(content, dict) else {"": content}
            self.metadata = self._loaded.pop(METADATA, {})
            self.shapes = {name: outline(value) for name, value in self._loaded.items()}

    def __getitem__(self, name: str) -> Any:
        if name not in self.shapes:
            raise self.error(f"expected one named {name}")
        if self._loaded is None:
            return safetensors.read_tensor(self.path, name)
        return self._loaded[name]

    def only(self, default: str) -> Any:
        """Return the array that was named, or else the only one or the one named `default`."""
        if self.name is None and len(self.shapes) != 1 and default not in self.shapes:
            raise self.error(
                f"expected one array, or one named {default}. Name another as FILE:NAME"
            )
        return self[self.name or (next(iter(self.shapes)) if len(self.shapes) == 1 else default)]

    def error(self, expected: str, names: list[str] | None = None) -> UnreadableError:
        """Return an error that lists these entries, or all."""
        names = names or list(self.shapes)
        more = f" and {len(names) - _NAMES_SHOWN} more" * (len(names) > _NAMES_SHOWN)
        found = ", ".join(names[:_NAMES_SHOWN]) or "nothing"
        return UnreadableError(f"{self.path}: found {found}{more}, {expected}")


def _starts_as_safetensors(path: Path) -> bool:
    with path.open("rb") as file:
        return safetensors.is_safetensors(file.read(9))


def _json_or_text(content: bytes) -> Any:
    """Read JSON, or else numbers as `numpy.savetxt` writes them.

    Commas part the numbers only if the text has a point too: otherwise they may be decimal marks.
    """
    try:
        return json.decode(content)
    except UnreadableError as error:
        delimiter = "," if b"," in content and b"." in content else None
        try:
            with warnings.catch_warnings(action="error"):
                return np.loadtxt(
                    content.decode("utf-8-sig").splitlines(), delimiter=delimiter, ndmin=1
                )
        except (ValueError, Warning):
            raise UnreadableError(
                f"{error}. Nor is it npy, npz, safetensors or a table of bare numbers."
            ) from None
