"""Reads the requests, arrays and tables that commands are given, and saves their results."""

import sys
from pathlib import Path
from typing import Any

import numpy as np

from retcert.arrays import without_bfloat16
from retcert.cli.array_files import METADATA, Entries, read
from retcert.cli.options import pairs
from retcert.client.bodies import given
from retcert.client.saving import saving
from retcert.errors import RetcertError, UnreadableError
from retcert.store.records import Record, without_arrays
from retcert.wire.formats import json, safetensors
from retcert.wire.models import Request

# What `numpy.savez` calls an array that is given no name.
_UNNAMED = "arr_0"


def request(
    model: type[Request], file: Path | None, array_as: str | None = None, /, **options: Any
) -> dict[str, Any]:
    return checked(model, fields(file, array_as, **options))


def fields(file: Path | None, array_as: str | None = None, /, **options: Any) -> dict[str, Any]:
    """Return the file's fields, overruled by the options. A path stands for the array in it.

    With `array_as`, the file may also hold that one array and nothing else.
    """
    found = {} if file is None else read(file)
    if isinstance(found, dict) and found.keys() - {METADATA} == {_UNNAMED}:
        found = found[_UNNAMED]
    if array_as is not None and not isinstance(found, dict):
        found = {array_as: found}
    if not isinstance(found, dict):
        raise UnreadableError(f"{file}: found a bare array, expected named fields such as npz has")
    return found | {
        name: Entries(value).only(name) if isinstance(value, Path) else value
        for name, value in given(**options).items()
    }


def checked(model: type[Request], found: dict[str, Any]) -> dict[str, Any]:
    """Validate the fields, which are about to become keyword arguments, and return them."""
    metadata = {k: text for k, text in found.get(METADATA, {}).items() if k not in found}
    found = {name: value for name, value in found.items() if name != METADATA}
    found = safetensors.with_metadata(found, metadata, model)
    required = [name for name, field in model.model_fields.items() if field.is_required()]
    if missing := [name for name in required if name not in found]:
        raise RetcertError(
            f"Found {', '.join(found) or 'nothing'} in the file and the options,"
            f" expected {'also ' * bool(found)}{', '.join(missing)}. See --help."
        )
    parsed = dict(model.parse(found))
    # Lists have become arrays, and need not do so twice. An array travels in its own dtype.
    return found | {
        name: array
        for name, array in parsed.items()
        if isinstance(found.get(name), list) and getattr(array, "dtype", None) == np.float64
    }


def csv_reading(
    file: Path | None,
    column: list[str] | None,
    delimiter: str | None,
    decimal: str | None,
    **headings: str | list[str] | None,
) -> dict[str, Any] | None:
    """Return the options for reading the file as a table, or None if it is not one.

    Any suffix but those of arrays means a table, as instruments write .txt, .dat, .tsv and more.
    """
    columns = given(**headings) | pairs("--column", column)
    if file is not None and file.suffix.lower() not in (".json", ".npy", ".npz", ".safetensors"):
        return {"columns": columns, "delimiter": delimiter, "decimal": decimal}
    if columns or delimiter or decimal:
        raise RetcertError("Headings, --delimiter and --decimal apply only to a CSV file.")
    return None


def table(
    model: type[Request], file: Path, columns: dict[str, str], **dialect: str | None
) -> dict[str, Any]:
    """Read a table here, with the service's own reader, for a route that takes none."""
    from retcert.wire.formats.table import reader
    from retcert.wire.formats.table.form import Form
    from retcert.wire.formats.table.origin import ranges

    query = given(**dialect) | {f"column.{field}": name for field, name in columns.items()}
    found, origin = reader.decode(file.read_bytes(), Form(model).read(query), lambda size: None)
    if len(skipped := origin.skipped_lines):
        print(f"Skipped lines of {file.name}: {ranges(skipped, len(skipped))}", file=sys.stderr)
    return found


def save_array(file: Path, array: Any, overwrite: bool) -> None:
    with saving(file, overwrite) as stream:
        np.save(stream, array)


def save_certificate(
    file: Path, sent: Record, request: Record, certificate: Record, overwrite: bool
) -> None:
    """Write a validated request and its certificate, in the form that docs/verify.md describes."""
    saved = {"request": request, "certificate": certificate}
    with saving(file, overwrite) as stream:
        if file.suffix.lower() == ".json":
            stream.write(json.encode(saved))
            return
        manifest, arrays = without_arrays(saved)
        # Validation widens an array, and the one that was sent has the same numbers.
        for name, value in sent.items():
            if (path := f"request/{name}") in arrays and isinstance(value, np.ndarray):
                arrays[path] = without_bfloat16(value)
        np.savez(stream, allow_pickle=False, manifest=json.encode(manifest), **arrays)
