"""Confirms what is in files: a request with its answer, or an exported session."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from retcert.verify.arithmetic import require_standard_floats
from retcert.verify.export import MANIFEST, Export, Limits
from retcert.verify.formats import ZIP_START, open_archive, read_array, read_object
from retcert.verify.history import HistoryAudit
from retcert.verify.kind import Confirmation, Kind
from retcert.verify.refutation import MalformedError
from retcert.verify.registry import KINDS
from retcert.verify.schema import Closed, Fields


class Saved(Closed):
    """A request and its answer in one file."""

    request: dict[str, Any]
    certificate: dict[str, Any]


def confirm(path: Path, answer_path: Path | None = None) -> Confirmation:
    """Return what was confirmed, or raise `RefutedError`.

    A lone file is an export, has `request` and `certificate`, or has their fields side by side.
    """
    require_standard_floats()
    with _opened(path) as content:
        if isinstance(content, ZipFile) and MANIFEST in content.namelist():
            if answer_path is not None:
                raise MalformedError("an export stands alone, and takes no second file")
            return confirm_export(content)
        request = _fields(content)
    if answer_path is not None:
        with _opened(answer_path) as content:
            return confirm_answer(request, _fields(content))
    if "request" in request:
        saved = Saved.read(request)
        return confirm_answer(saved.request, saved.certificate)
    names = _kind_of(request).certificate.model_fields
    answer = {name: request.pop(name) for name in names if name in request}
    if not answer:
        raise MalformedError("there is no certificate to go with the request")
    return confirm_answer(request, answer)


def confirm_answer(request: Fields, answer: Fields) -> Confirmation:
    """Confirm a certificate, a decision or a state. The request says what it must show."""
    kind = _kind_of(request)
    return _of_kind(kind, kind.confirm_answer(request, answer))


def confirm_export(archive: ZipFile) -> Confirmation:
    export = Export(archive, Limits())
    audit = HistoryAudit(export)
    for entry in export.history():
        audit.confirm(entry)
    return _of_kind(export.kind, audit.conclude())


def _kind_of(request: Fields) -> Kind:
    for kind in KINDS.values():
        if kind.marker in request:
            return kind
    markers = " or ".join(f"`{kind.marker}`" for kind in KINDS.values())
    raise MalformedError(f"expected a request, with {markers}")


def _of_kind(kind: Kind, confirmation: Confirmation) -> Confirmation:
    return Confirmation(confirmation.summary, {"kind": kind.name} | confirmation.facts)


@contextmanager
def _opened(path: Path) -> Iterator[ZipFile | dict[str, Any]]:
    """Yield the file's archive or its JSON object, as its first bytes say. It may be a pipe."""
    with path.open("rb") as file:
        if not file.peek().startswith(ZIP_START):
            yield read_object(file.read(), path.name)
            return
        with open_archive(file if file.seekable() else io.BytesIO(file.read())) as archive:
            yield archive


def _fields(content: ZipFile | dict[str, Any]) -> dict[str, Any]:
    """Return the fields of a JSON object, or of an npz file with one member for each."""
    if isinstance(content, dict):
        return content
    arrays = {name: read_array(content, name, Limits().reserve) for name in content.namelist()}
    return {name.removesuffix(".npy"): a if a.ndim else a.item() for name, a in arrays.items()}
