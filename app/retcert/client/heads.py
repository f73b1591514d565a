"""Takes a classifier head out of a fitted model, a layer, a mapping or an array."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from retcert.client.bodies import given
from retcert.errors import RetcertError
from retcert.wire.class_names import names_of

WEIGHT_NAMES = ("weight", "coef_", "coef")
BIAS_NAMES = ("bias", "intercept_", "intercept")
CLASSES_NAMES = ("classes", "classes_")


def head_fields(model: Any, bias: Any, classes: Any, prefix: str = "") -> dict[str, Any]:
    """Return a request's `weight`, `bias` and `classes`. Those given overrule the model's own."""

    def part(names: tuple[str, ...]) -> Any:
        found = (
            model.get(n) if isinstance(model, Mapping) else getattr(model, n, None) for n in names
        )
        return next((value for value in found if value is not None), None)

    classes = part(CLASSES_NAMES) if classes is None else classes
    if hasattr(model, "n_support_") and len(model.n_support_) > 2:
        raise RetcertError(
            "This model has a row for each pair of classes, so it is no argmax head."
        )
    if (weight := part(WEIGHT_NAMES)) is None:
        if isinstance(model, Mapping) or hasattr(model, "predict") or callable(model):
            raise RetcertError(f"Found a {type(model).__name__} with no `weight` or `coef_`.")
        weight = as_array(model)
    else:
        # scikit-learn has a bare vector for some two-class models, and a bare 0 for no intercept.
        weight = np.atleast_2d(as_array(weight))
        if bias is None and (bias := part(BIAS_NAMES)) is not None and not np.ndim(as_array(bias)):
            bias = np.full(len(weight), bias)
    fields = given(weight=weight, bias=as_array(bias), classes=as_names(classes))
    return {prefix + name: value for name, value in fields.items()}


def as_array(value: Any) -> Any:
    """Return a PyTorch tensor or a sparse matrix as an array, and anything else as it is."""
    if hasattr(value, "detach"):
        tensor = value.detach().cpu()
        return (tensor.float() if "bfloat16" in str(tensor.dtype) else tensor).numpy()
    return value.toarray() if hasattr(value, "toarray") else value


def as_names(labels: Any) -> list[str] | None:
    """Return labels as text, which the service matches to the names of the classes."""
    return None if labels is None else names_of(as_array(labels))
