"""Requests from files, and arrays to them."""

import io
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from retcert.client.bodies import given
from retcert.errors import RetcertError, UnreadableError
from retcert.wire import json, npz
from retcert.wire.models import Request

_NPY_START = b"\x93NUMPY"
_ZIP_START = b"PK"


def request(
    model: type[Request], file: Path | None, array_as: str | None = None, /, **options: Any
) -> dict[str, Any]:
    """As `fields`, once the model has passed them: they are about to become keyword arguments."""
    found = fields(file, array_as, **options)
    model.parse(found)
    return found


def fields(file: Path | None, array_as: str | None = None, /, **options: Any) -> dict[str, Any]:
    """Those of the file, overruled by the options given. A path stands for the array in it.

    With `array_as`, the file may also hold that one field and nothing else.
    """
    found = {} if file is None else _read(file)
    if not isinstance(found, dict):
        if array_as is None:
            raise UnreadableError(f"{file}: found a bare array or value, expected named fields")
        found = {array_as: found}
    return found | {
        name: _read(value) if isinstance(value, Path) else value
        for name, value in given(**options).items()
    }


def _read(path: Path) -> Any:
    """Goes by the content, so that pipes and odd names work."""
    content = path.read_bytes()
    try:
        if content.startswith(_NPY_START):
            with npz.damage_reported("an npy file"):
                return np.load(io.BytesIO(content), allow_pickle=False)
        if content.startswith(_ZIP_START):
            return npz.decode(content, admit=lambda size: None)
        return json.decode(content)
    except RetcertError as error:
        raise UnreadableError(f"{path}: {str(error).replace('The body', 'this')}") from None


def save_array(path: Path, array: NDArray[Any]) -> None:
    # Given a name, NumPy would add its own suffix.
    with path.open("wb") as stream:
        np.save(stream, array)
