"""Finds a classifier head, and examples, in files as people save them."""

from pathlib import Path
from typing import Any

from retcert.cli import files
from retcert.cli.array_files import Entries
from retcert.client.heads import BIAS_NAMES, CLASSES_NAMES, WEIGHT_NAMES, as_names, head_fields
from retcert.errors import UnreadableError
from retcert.wire.formats import json

_ALSO_CALLED = {"x": ("features", "X"), "features": ("x", "X"), "labels": ("y",)}


def head(given: Path, prefix: str = "") -> dict[str, Any]:
    """Return `weight`, `bias` and `classes` from FILE, FILE:LAYER or FILE:WEIGHT,BIAS."""
    entries = Entries(given)
    layer, comma, bias = (entries.name or "").partition(",")
    weight = _weight_name(entries, layer)
    bias = bias if comma else _bias_name(entries, weight)
    parts = {"weight": entries[weight], "bias": entries[bias] if bias else None}
    return head_fields(parts, None, _classes(entries), prefix)


def rows(file: Path, features: str) -> dict[str, Any]:
    """Return the file's fields, with its rows called `features` and its labels `labels`."""
    found = files.fields(file, features)
    for name in (features, "labels"):
        for other in _ALSO_CALLED[name]:
            if name not in found and other in found:
                found[name] = found.pop(other)
    # As text, labels such as -1 and True reach the names of the classes.
    return found | (
        {"labels": as_names(found["labels"])} if found.get("labels") is not None else {}
    )


def with_named_labels(fields: dict[str, Any]) -> dict[str, Any]:
    """Return the fields as the client sends them, so that a saved request is what was asked."""
    named: dict[str, Any] = {
        name: as_names(fields[name]) for name in ("classes", "new_classes") if name in fields
    }
    if named.get("classes") and fields.get("labels") is not None:
        named["labels"] = as_names(fields["labels"])
    return fields | named


def _weight_name(entries: Entries, layer: str) -> str:
    wanted = (layer, f"{layer}.weight") if layer else (*WEIGHT_NAMES, "")
    if found := [name for name in wanted if name in entries.shapes]:
        return found[0]
    matrices = [name for name, shape in entries.shapes.items() if len(shape) == 2]
    if len(matrices) == 1 and not layer:
        return matrices[0]
    # A head has few rows, and a whole model has hundreds of matrices.
    matrices.sort(key=lambda name: entries.shapes[name][0])
    expected = f"one named {layer}" if layer else "one matrix. Name the head's as FILE:NAME"
    raise entries.error(f"expected {expected}", matrices)


def _bias_name(entries: Entries, weight: str) -> str:
    """Return the name of the weight's bias, or nothing if it has none. A lost bias flips labels."""
    stem, dot, own = weight.rpartition(".")
    siblings = [name for name in entries.shapes if name.rpartition(".")[0] == stem]
    if found := [stem + dot + name for name in BIAS_NAMES if stem + dot + name in siblings]:
        return found[0]
    rows = entries.shapes[weight][:1]
    pool = siblings if own in WEIGHT_NAMES else entries.shapes
    if others := [
        n for n in pool if entries.shapes[n] == rows and n not in (weight, *CLASSES_NAMES)
    ]:
        expected = f"which may be the bias. Give FILE:{weight},BIAS, or FILE:{weight}, for none"
        raise entries.error(expected, others)
    return ""


def _classes(entries: Entries) -> Any:
    for name in CLASSES_NAMES:
        if name in entries.shapes:
            return entries[name]
    try:
        # The service's own model files have their settings under one key.
        if "retcert" in entries.metadata:
            return dict(json.decode(entries.metadata["retcert"].encode())).get("classes")
        return json.decode(entries.metadata.get("classes", "null").encode())
    except (UnreadableError, TypeError, ValueError):
        raise UnreadableError(f"{entries.path}: expected JSON in the metadata's classes") from None
