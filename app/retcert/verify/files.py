"""Confirms what is in files: a request with its answer, an exported session, an attestation."""

import hashlib
import io
import json
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias
from zipfile import ZipFile

from retcert.verify.arithmetic import require_standard_floats
from retcert.verify.attestation import Attestation, model_digest, with_model
from retcert.verify.export import MANIFEST, Export, Limits, Progress, place_array
from retcert.verify.formats import (
    C_START,
    ZIP_START,
    is_safetensors,
    open_archive,
    read_array,
    read_object,
    read_tensors,
)
from retcert.verify.history import HistoryAudit
from retcert.verify.kind import Confirmation, Kind, Replay
from retcert.verify.refutation import MalformedError, require
from retcert.verify.registry import KINDS
from retcert.verify.schema import Closed, Fields
from retcert.verify.signatures import MODEL_FILE

Inspector: TypeAlias = Callable[[Replay, Fields | None], object]
"""Takes a replay that has reached some version, and the certificate that made it, if one did."""
_C_SOURCE = "C source"
"""The one field of the document that stands for a file of C."""

_FREE_TEXT = ("name", "note")
_SAVED_MANIFEST = "manifest.npy"


class Saved(Closed):
    """A request and its answer in one file."""

    request: dict[str, Any]
    certificate: dict[str, Any]


def confirm(
    path: Path,
    second: Path | None = None,
    key: Path | None = None,
    model: Path | None = None,
    progress: Progress | None = None,
) -> Confirmation:
    """Return what was confirmed, or raise `RefutedError`.

    The files are an export, an attestation, or both; a lookup table and its export; or a request
    and its answer. `key` is a public key that must have signed them, and `model` a file that must
    be the certified one.
    """
    require_standard_floats()
    with ExitStack() as stack:
        contents = [stack.enter_context(_opened(file)) for file in (path, second) if file]
        archives = [c for c in contents if isinstance(c, ZipFile) and MANIFEST in c.namelist()]
        documents = [_fields(content) for content in contents if content not in archives]
        exports = [Export(archive, Limits(), key, progress) for archive in archives]
        if any(map(_is_table, documents)):
            if not exports or model:
                raise MalformedError("a lookup table goes with its session's export, and no model")
            return _confirm_table(documents[0], exports[0], key)
        if len(documents) == 1 and "payloadType" in documents[0]:
            found = _confirm_attestation(Attestation(documents[0], key), exports)
        elif len(contents) == len(exports) == 1:
            found = _confirm_lone_export(exports[0], key, model)
        elif exports:
            raise MalformedError("an export stands alone, or goes with an attestation")
        elif key or model:
            raise MalformedError("a key or a model goes with an export or an attestation")
        else:
            return confirm_answer(*documents) if second else _confirm_saved(*documents)
    return found if model is None else _confirm_model(found, model)


def confirm_export(
    export: Export, version: int | None = None, inspect: Inspector | None = None
) -> Confirmation:
    """Confirm the whole history, and `inspect` it at `version`, by default the last one."""
    version = export.manifest.version if version is None else version
    require(version <= export.manifest.version, f"The export has no version {version}.")
    audit, certificate = HistoryAudit(export), None
    for entry in export.history():
        if inspect and audit.version == version and _makes_version(entry):
            inspect(audit.replay, certificate)
        audit.confirm(entry)
        certificate = entry["certificate"] if entry["accepted"] else certificate
    confirmation = _of_kind(export.kind, audit.conclude())
    if inspect and audit.version == version:
        inspect(audit.replay, certificate)
    return confirmation


def _makes_version(entry: Fields) -> bool:
    return entry.get("accepted") is True and entry.get("origin") is None


def _confirm_lone_export(export: Export, key: Path | None, model: Path | None) -> Confirmation:
    digests: list[str] = []

    def hash_model(replay: Replay, _certificate: object) -> None:
        digests.append(model_digest(export.kind, replay))

    found = confirm_export(export, inspect=hash_model if model else None)
    facts = found.facts | _signature_fact(export, key)
    return Confirmation(found.summary, with_model(facts, *digests) if digests else facts)


def _signature_fact(export: Export, key: Path | None) -> dict[str, str | None]:
    signature = "holds" if key else "not checked, for lack of a key" if export.is_signed else None
    return {"signature": signature}


def _is_table(document: Fields) -> bool:
    return _C_SOURCE in document or document.keys() >= {"x", "y", "bound"}


def _confirm_table(document: Fields, export: Export, key: Path | None) -> Confirmation:
    # Its interval arithmetic takes as long to load as most other checks take to run.
    from retcert.verify.spline.table_claim import TableClaim

    source = document.get(_C_SOURCE)
    claim, found = TableClaim(source if isinstance(source, bytes) else document), []
    version = export.manifest.version if claim.version is None else claim.version
    confirm_export(export, version, lambda replay, _: found.append(claim.confirm(replay, version)))
    facts = found[0].facts | _signature_fact(export, key)
    return _of_kind(export.kind, Confirmation(found[0].summary, facts))


def _confirm_attestation(attestation: Attestation, exports: list[Export]) -> Confirmation:
    facts = attestation.facts() | {"signature": "holds", "proof_checked": bool(exports)}
    summary = "this key signed the attestation, whose certificate keeps to its terms"
    if not exports:
        return Confirmation(f"{summary}. Add the session's export to check the proof itself", facts)
    export = exports[0]
    confirm_export(
        export, attestation.claims.version, partial(attestation.require_about, export.kind)
    )
    return Confirmation(f"{summary} and is proved by the export", facts)


def _confirm_model(found: Confirmation, model: Path) -> Confirmation:
    with model.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    version = found.facts["version"]
    require(
        digest == found.facts["sha256"][MODEL_FILE],
        f"{model.name} is not the model file of version {version}.",
    )
    return Confirmation(f"{found.summary}. {model.name} is the model of that version", found.facts)


def _confirm_saved(request: dict[str, Any]) -> Confirmation:
    """Confirm a lone file, which has `request` and `certificate`, or their fields side by side."""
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
    """Yield the file's archive or its fields, as its first bytes say. It may be a pipe."""
    with path.open("rb") as file:
        if is_safetensors(file.peek()):
            yield _tensor_fields(file.read(), path.name)
            return
        if file.peek().startswith(C_START):
            yield {_C_SOURCE: file.read()}
            return
        if not file.peek().startswith(ZIP_START):
            yield read_object(file.read(), path.name)
            return
        with open_archive(file if file.seekable() else io.BytesIO(file.read())) as archive:
            yield archive


def _fields(content: ZipFile | dict[str, Any]) -> dict[str, Any]:
    """Return the fields of a JSON object, or of an npz file with one member for each."""
    if isinstance(content, dict):
        return content
    if _SAVED_MANIFEST in content.namelist():
        return _saved_fields(content)
    arrays = {name: read_array(content, name, Limits().reserve) for name in content.namelist()}
    return {name.removesuffix(".npy"): a if a.ndim else a.item() for name, a in arrays.items()}


def _saved_fields(archive: ZipFile) -> dict[str, Any]:
    """Return the JSON of an npz file's manifest, with each other entry in the place of a null."""
    text = read_array(archive, _SAVED_MANIFEST, Limits().reserve)
    if text.ndim or text.dtype.kind != "S":
        raise MalformedError("expected JSON, as one string of bytes", _SAVED_MANIFEST)
    fields = read_object(text.item(), _SAVED_MANIFEST)
    for member in archive.namelist():
        if member != _SAVED_MANIFEST:
            place_array(fields, archive, member, Limits())
    return fields


def _tensor_fields(content: bytes, what: str) -> dict[str, Any]:
    """Return a request's tensors, and those of its fields that the metadata gives."""
    tensors, metadata = read_tensors(content, what)
    fields: dict[str, Any] = {name: a if a.ndim else a.item() for name, a in tensors.items()}
    for name in metadata.keys() & _kind_of(fields | metadata).request.model_fields.keys():
        if name in fields:
            raise MalformedError("found it as a tensor and in the metadata", name)
        fields[name] = metadata[name]
        if name not in _FREE_TEXT:
            with suppress(ValueError):
                fields[name] = json.loads(metadata[name])
    return fields
