"""The client's calls for classifier certificates and sessions.

A `weight` is an array [k, p], a fitted scikit-learn model, a PyTorch `Linear` or its `state_dict`.
`labels` are a model's own `classes_` where it has those, and otherwise row numbers.
"""

from typing import Any, Unpack

from numpy.typing import ArrayLike

from retcert.client.bodies import flat
from retcert.client.heads import as_array, as_names, head_fields
from retcert.client.sessions import SessionHandle, Sessions, WriteOptions
from retcert.decision import OnExcess
from retcert.wire import classifier as wire


class ClassifierHandle(
    SessionHandle[wire.ClassifierSession, wire.ClassifierDecision, wire.ClassifierEntry]
):
    schemas = wire.SCHEMAS

    def update(
        self,
        weight: Any,
        bias: ArrayLike | None = None,
        *,
        classes: ArrayLike | None = None,
        on_excess: OnExcess | None = None,
        **options: Unpack[WriteOptions],
    ) -> wire.ClassifierDecision:
        """Replace the head, if no retained label can flip under the new one."""
        head = head_fields(weight, bias, classes)
        return self._decide("updates", options, **head, on_excess=on_excess)

    def observe(
        self,
        x: ArrayLike,
        labels: ArrayLike,
        *,
        validation: ArrayLike | None = None,
        **options: Unpack[WriteOptions],
    ) -> wire.ClassifierDecision:
        """Fit a head to rows `x` [n, p] that keeps every retained label. New labels add classes."""
        rows = {"x": as_array(x), "labels": as_names(labels), "validation": as_array(validation)}
        return self._decide("observations", options, **rows)

    def protect(
        self,
        features: ArrayLike,
        labels: ArrayLike | None = None,
        *,
        views: ArrayLike | None = None,
        **options: Unpack[WriteOptions],
    ) -> wire.Protection:
        """Retain more examples, each held as the present head allows."""
        examples = _examples(features, labels, views)
        return self._write("protection", wire.Protection, options, **examples)


class Classifier(Sessions[ClassifierHandle]):
    _handle = ClassifierHandle

    def certify(
        self,
        weight: Any,
        new_weight: Any,
        features: ArrayLike,
        labels: ArrayLike | None = None,
        *,
        bias: ArrayLike | None = None,
        new_bias: ArrayLike | None = None,
        classes: ArrayLike | None = None,
        new_classes: ArrayLike | None = None,
        views: ArrayLike | None = None,
        rho: float | None = None,
        eta: float | None = None,
        margin: float | None = None,
        dtype: wire.Dtype | None = None,
        name: str | None = None,
    ) -> wire.ScaledClassifierCertificate:
        """Say whether the new head keeps every label that the old holds on `features` [r, p]."""
        heads = head_fields(weight, bias, classes)
        heads |= head_fields(new_weight, new_bias, new_classes, "new_")
        examples = _examples(features, labels, views)
        body = flat(**heads, **examples, rho=rho, eta=eta, margin=margin, dtype=dtype, name=name)
        return self._connection.ask(f"{self._path}/certify", wire.ScaledClassifierCertificate, body)

    def create(
        self,
        weight: Any,
        features: ArrayLike,
        labels: ArrayLike | None = None,
        *,
        bias: ArrayLike | None = None,
        classes: ArrayLike | None = None,
        views: ArrayLike | None = None,
        rho: float | None = None,
        eta: float | None = None,
        margin: float | None = None,
        dtype: wire.Dtype | None = None,
        name: str | None = None,
        idempotency_key: str | None = None,
    ) -> ClassifierHandle:
        """Start from this head, and retain the labels that it gets right on `features` [r, p]."""
        fields = head_fields(weight, bias, classes) | _examples(features, labels, views)
        body = flat(**fields, rho=rho, eta=eta, margin=margin, dtype=dtype, name=name)
        return self._create(body, idempotency_key)


def _examples(
    features: ArrayLike, labels: ArrayLike | None, views: ArrayLike | None
) -> dict[str, Any]:
    return {"features": as_array(features), "labels": as_names(labels), "views": as_array(views)}
