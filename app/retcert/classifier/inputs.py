"""Turns a caller's arrays into a head and examples, or says what is wrong with them."""

import numpy as np

from retcert.arrays import AnyFloats, Floats, Indices, Mask
from retcert.classifier.proof.examples import CHUNK_NUMBERS, Examples, doubles
from retcert.classifier.proof.head import LIMITS, Dtype, Head, round_to
from retcert.classifier.proof.holding import Retention
from retcert.classifier.proof.margins import MOST_TERMS
from retcert.errors import InvalidInputError, require_all


def head_of(weight: Floats, bias: Floats | None, dtype: Dtype, prefix: str = "") -> Head:
    """Return the head as `dtype` rounds it. `prefix` goes before the arguments' names in errors."""
    rows, width = weight.shape
    if bias is None:
        bias = np.zeros(rows)
    if len(bias) != rows:
        hint = f"; transpose {prefix}weight, which has a row for each class" * (len(bias) == width)
        raise InvalidInputError.at(
            f"{prefix}bias",
            f"found shape [{len(bias)}], expected {rows} for weight of shape {[rows, width]}"
            + hint,
        )
    head = Head(round_to(weight, dtype), round_to(bias, dtype), dtype)
    expected = f"at most {LIMITS[dtype].max:.6g} in size, the range of {dtype}"
    require_all(np.isfinite(head.weight), weight, f"{prefix}weight", expected)
    require_all(np.isfinite(head.bias), bias, f"{prefix}bias", expected)
    return head


def successor_of(present: Head, weight: Floats, bias: Floats | None, prefix: str = "") -> Head:
    """Return a head that may take the place of `present`: as wide, and with no fewer rows."""
    rows = len(present.weight)

    def fits(shape: tuple[int, ...]) -> bool:
        return shape[0] >= rows and shape[1] == present.width

    if not fits(weight.shape):
        raise InvalidInputError.at(
            f"{prefix}weight",
            f"found shape {list(weight.shape)}, expected [k, {present.width}] with k >= {rows}"
            + "; transpose it" * fits(weight.shape[::-1]),
        )
    return head_of(weight, bias, present.dtype, prefix)


def examples_of(
    head: Head,
    retention: Retention,
    features: AnyFloats,
    labels: Indices | None,
    views: AnyFloats | None,
) -> Examples:
    """Return the examples as `head` holds them. Without `labels`, they have the head's own."""
    require_rows(head, features, labels, "features")
    if views is None:
        views = np.empty((0, *features.shape), features.dtype)
    if views.shape[1:] != features.shape:
        swapped = (views.shape[0], views.shape[2]) == features.shape
        raise InvalidInputError.at(
            "views",
            f"found shape {list(views.shape)}, expected [v, {len(features)}, {head.width}]"
            + "; transpose its first two axes" * swapped,
        )
    if head.width + len(views) > MOST_TERMS:
        raise InvalidInputError.at("features", f"expected at most {MOST_TERMS} with the views")
    if labels is None:
        labels = predict(head, features)
    require_all(labels < head.classes, labels, "labels", f"a class from 0 to {head.classes - 1}")
    examples = retention.hold(head, features, views, labels)
    if not examples.retained.any():
        raise InvalidInputError.at(
            "features",
            f"found no example that the head labels right by more than {head.arithmetic} can"
            " lose to rounding or overflow, expected at least one to retain",
        )
    return examples


def classes_after(head: Head, x: AnyFloats, labels: Indices, validation: Mask | None) -> int:
    """Return the number of classes after a batch. New ones must follow on, and have rows."""
    require_rows(head, x, labels, "x")
    if validation is not None and len(validation) != len(x):
        problem = f"found {len(validation)} flags, expected {len(x)}: one for each row of x"
        raise InvalidInputError.at("validation", problem)
    if validation is not None and validation.all():
        raise InvalidInputError.at("validation", "found only true, expected some rows to fit")
    fitted = labels if validation is None else labels[~validation]
    new = np.unique(fitted[fitted >= head.classes])
    total = head.classes + int((new == head.classes + np.arange(len(new))).sum())
    expected = f"a class from 0 to {total - 1}, as class {total} has no rows to fit"
    require_all(labels < total, labels, "labels", expected)
    return total


def require_rows(head: Head, x: AnyFloats, labels: Indices | None, name: str) -> None:
    """Refuse rows that the head cannot score, or that do not have one label each."""
    if x.shape[1] != head.width:
        hint = "; transpose it" * (len(x) == head.width)
        hint = hint or "; transpose the weight" * (x.shape[1] == len(head.weight))
        raise InvalidInputError.at(
            name,
            f"found shape {list(x.shape)}, expected [n, {head.width}] for a weight of shape"
            f" {list(head.weight.shape)}{hint}",
        )
    if labels is not None and len(labels) != len(x):
        raise InvalidInputError.at(
            "labels", f"found {len(labels)} labels, expected {len(x)}: one for each row of {name}"
        )


def predict(head: Head, x: AnyFloats) -> Indices:
    """Return the class that the head gives to each row, computed in float64."""
    head = head.by_class
    step = max(CHUNK_NUMBERS // max(head.weight.shape), 1)
    chunks = (doubles(x[start : start + step]) for start in range(0, len(x), step))
    with np.errstate(all="ignore"):
        return np.concatenate([(c @ head.weight.T + head.bias).argmax(axis=1) for c in chunks])
