"""What each classifier request needs in memory and arithmetic, told from shapes before it starts.

The factors are rounded up from measured peaks, and tests/kinds/test_costs.py holds them to that.
"""

from typing import Any, NamedTuple, Self

import numpy as np

from retcert.classifier.fitting.cuts import MOST_DENSE
from retcert.classifier.fitting.projection import MOST_CUT_NUMBERS
from retcert.classifier.state import ClassifierState
from retcert.sessions.limits import Cost
from retcert.wire import classifier as wire


class _Size(NamedTuple):
    examples: int
    points: int
    """The examples and their views."""
    views: int
    """The most that any example has."""
    width: int
    classes: int
    has_eta: bool

    @classmethod
    def of_state(cls, state: ClassifierState, classes: int = 0) -> Self:
        shapes = [block.views.shape for block in state.examples.blocks]
        points, views = sum((v + 1) * r for v, r, _ in shapes), max(v for v, _, _ in shapes)
        classes, has_eta = max(classes, state.head.classes), state.retention.eta > 0
        return cls(len(state.examples), points, views, state.head.width, classes, has_eta)

    @classmethod
    def of_examples(cls, features: Any, views: Any, classes: int, eta: float) -> Self:
        (rows, width), count = features.shape, 0 if views is None else len(views)
        return cls(rows, (count + 1) * rows, count, width, max(classes, 2), eta > 0)


def _passes(size: _Size, count: int) -> Cost:
    """Return the cost of bounding every margin `count` times."""
    longer, head = max(size.width, size.classes), size.classes * (size.width + 1)
    chunk = min(size.points * longer, max(2**21, (size.views + 1) * longer))
    pairs = size.classes**2 * size.has_eta
    # A head goes through JSON and the store as well.
    floats = 12 * chunk + 40 * size.examples + 30 * head + 6 * pairs + 2**14
    products = 4 * size.points * head + 100 * size.points * (size.width + size.classes)
    return Cost(floats, count * (products + 10 * pairs * size.width + 200 * head))


def _projection(size: _Size) -> Cost:
    cuts = min(4 * size.examples * size.classes, 2 * MOST_CUT_NUMBERS // (size.width + 1))
    dense = min(cuts, MOST_DENSE)
    solving = Cost(5 * cuts * size.width + 4 * dense**2 + dense * size.classes, 30 * dense**3)
    return _passes(size, 60).plus(solving)


def _storing(*arrays: Any) -> Cost:
    return Cost(sum(array.nbytes for array in arrays if array is not None) * 3 / 8)


def create(definition: dict[str, Any]) -> Cost:
    features, views = definition["features"], definition["views"]
    size = _Size.of_examples(features, views, len(definition["weight"]), definition["eta"])
    return _passes(size, 4).plus(_storing(features, views))


def certify(request: wire.Certify) -> Cost:
    classes = max(len(request.weight), len(request.new_weight))
    return _passes(_Size.of_examples(request.features, request.views, classes, request.eta), 10)


def standing(state: ClassifierState) -> Cost:
    """Return the cost of finding every margin, or of storing a copy."""
    largest = max(block.nbytes for block in state.examples.blocks)
    remembered = 0 if state.memory is None else state.memory.nbytes
    return _passes(_Size.of_state(state), 3).plus(Cost(max(largest, remembered) * 3 / 8))


def update(state: ClassifierState, request: wire.Update) -> Cost:
    size = _Size.of_state(state, len(request.weight))
    return _projection(size) if request.on_excess == "project" else _passes(size, 4)


def protect(state: ClassifierState, request: wire.AddExamples) -> Cost:
    added = _Size.of_examples(
        request.features, request.views, state.head.classes, state.retention.eta
    )
    storing = _storing(request.features, request.views)
    return _passes(_Size.of_state(state), 1).plus(_passes(added, 4)).plus(storing)


def fit(state: ClassifierState, request: wire.Observe) -> Cost:
    # Whichever of the labels are new, there are no more classes than this.
    labels = request.labels
    if isinstance(labels, np.ndarray):
        new = len(np.unique(labels[labels >= state.head.classes]))
    else:
        new = len(set(labels) - set(state.classes or map(str, range(state.head.classes))))
    size = _Size.of_state(state, state.head.classes + new)
    kept = len(request.x) + (0 if state.memory is None else len(state.memory.x))
    rows, head = kept + size.examples * (2 if size.views else 1), size.classes * (size.width + 1)
    barrier = min((size.views + 1) * size.examples * max(size.width, size.classes), 2**23)
    floats = rows * (size.width + 3 * size.classes + 20) + 4 * kept * size.width
    fitting = Cost(floats + 4 * barrier + 20 * head + 2**10 * size.width, 400 * rows * head)
    return _projection(size).plus(fitting)


def footprint(state: ClassifierState) -> int:
    remembered = 0 if state.memory is None else state.memory.nbytes
    heads = state.head.weight.nbytes + state.baseline.weight.nbytes
    return sum(block.nbytes + 20 * len(block) for block in state.blocks) + remembered + 2 * heads
