"""The handlers of the requests under `/v1/classifier`, each declared with its path and cost."""

from dataclasses import replace
from typing import Any

import numpy as np

from retcert.arrays import Floats, Indices
from retcert.classifier import inputs
from retcert.classifier.decision import decide_protection, decide_update
from retcert.classifier.gate import Outcome
from retcert.classifier.learning import decide_observations
from retcert.classifier.proof.examples import ExampleSet
from retcert.classifier.proof.head import Head
from retcert.classifier.proof.holding import Retention
from retcert.classifier.proof.margins import margins
from retcert.classifier.state import ClassifierState
from retcert.decision import Decision
from retcert.kinds.base import Calculation, Change, Operations
from retcert.kinds.classifier import costs
from retcert.store.records import Record
from retcert.wire import class_names
from retcert.wire import classifier as wire
from retcert.wire.class_names import Names

operations = Operations()


def new_state(request: wire.Retention) -> ClassifierState:
    head = inputs.head_of(request.weight, request.bias, request.dtype)
    inputs.require_rows(head, request.features, None, "features")
    names = class_names.checked_names(request.classes, head.classes, "classes")
    retention = Retention(request.rho, request.eta, request.margin)
    labels = _rows(request.labels, names)
    first = inputs.examples_of(head, retention, request.features, labels, request.views)
    return ClassifierState(retention, head, head, (first,), classes=names)


def holding(examples: ExampleSet) -> Record:
    """Return the fields that say how each example is held."""
    return {
        "labels": examples.labels,
        "retained": examples.retained,
        "radius": examples.gather(lambda block: block.radius),
        "etas": examples.gather(lambda block: block.etas),
        "floors": examples.floors,
    }


@operations.add(Calculation("certify", "Certify a head", costs.certify))
def certify(request: wire.Certify) -> wire.ScaledClassifierCertificate:
    """Says whether the new head keeps every label that the baseline holds, with each margin."""
    state = new_state(request)
    state, head = _successor(
        state, request.new_weight, request.new_bias, request.new_classes, "new_"
    )
    decision, _ = decide_update(state, head, on_excess="reject")
    return wire.ScaledClassifierCertificate.of(
        decision.certificate,
        **holding(state.examples),
        held=decision.held,
        margins=margins(head, state.examples),
        scale=decision.scale,
        new_class_start=decision.new_class_start,
    )


@operations.add(Change("updates", "Submit a head", costs.update, "update"))
def submit_update(state: ClassifierState, request: wire.Update) -> Outcome:
    """Commits the head, as its dtype rounds it, if no retained label can flip under it."""
    state, head = _successor(state, request.weight, request.bias, request.classes)
    return decide_update(state, head, on_excess=request.on_excess)


@operations.add(Change("observations", "Learn from labelled rows", costs.fit, "observations"))
def submit_observations(state: ClassifierState, request: wire.Observe) -> Outcome:
    """Fits a head that keeps every retained label, and commits it if it has learnt something."""
    labels, names = class_names.rows_of(request.labels, state.classes, may_add=True)
    classes = inputs.classes_after(state.head, request.x, labels, request.validation)
    state = replace(state, classes=class_names.extended(names, classes))
    return decide_observations(state, request.x, labels, request.validation)


def _protection_report(state: ClassifierState, decision: Decision[Any, Any]) -> wire.Protection:
    added = ExampleSet(state.examples.blocks[-1:])
    fields = dict(wire.ClassifierDecision.of_decision(decision, state.version))
    return wire.Protection.of(**fields, **holding(added), added=state.retention.count(added))


@operations.add(
    Change("protection", "Retain more examples", costs.protect, "protection", _protection_report)
)
def protect(state: ClassifierState, request: wire.AddExamples) -> Outcome:
    """Adds examples for good, each held as the present head allows."""
    labels = _rows(request.labels, state.classes)
    return decide_protection(state, request.features, labels, request.views)


def _rows(labels: Indices | Names | None, names: Names | None) -> Indices | None:
    return None if labels is None else class_names.rows_of(labels, names)[0]


def _successor(
    state: ClassifierState,
    weight: Floats,
    bias: Floats | None,
    names: Names | None,
    prefix: str = "",
) -> tuple[ClassifierState, Head]:
    """Return the state with the head's names, and the head with its rows in the session's order."""
    head = inputs.successor_of(state.head, weight, bias, prefix)
    if names is None:
        names = class_names.extended(state.classes, head.classes)
    else:
        weight, bias, names = class_names.reordered(
            head.weight, head.bias, names, state.classes, state.head.classes, f"{prefix}classes"
        )
        head = Head(np.ascontiguousarray(weight), bias, head.dtype)
    return state if names == state.classes else replace(state, classes=names), head
