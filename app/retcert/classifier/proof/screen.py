"""Brackets all margins with one product in the features' own precision.

Only the few examples whose bracket holds their floor then need `margins`, which takes two products
in float64.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from retcert.arrays import Floats, Indices
from retcert.classifier.proof.examples import Examples, ExampleSet, without_float16
from retcert.classifier.proof.head import LIMITS, Head
from retcert.classifier.proof.margins import clears, gamma, margins
from retcert.rounding import require_standard_thread

_CHUNK_NUMBERS = 2**21


@dataclass(frozen=True, eq=False)
class Brackets:
    """Each example's margin lies between `low` and `high`, both [r], also with spare roundings."""

    low: Floats
    high: Floats


def screen(head: Head, examples: ExampleSet, indices: Indices | None = None) -> Brackets:
    """Return the brackets of every example, or of those with these ascending numbers."""
    require_standard_thread()
    chunks = examples.chunks(head.classes, indices, _CHUNK_NUMBERS)
    low, high = np.hstack([np.empty((2, 0)), *(_bracket(head.by_class, chunk) for chunk in chunks)])
    return Brackets(low, high)


def failing(head: Head, examples: ExampleSet) -> tuple[Indices, Brackets]:
    """Return the numbers of the retained examples that miss their floors, and all the brackets."""
    found, floors = screen(head, examples), examples.floors
    suspect = examples.retained & ~clears(found.low, floors)
    close = np.flatnonzero(suspect & clears(found.high, floors))
    found.low[close] = found.high[close] = margins(head, examples, close)
    return np.flatnonzero(suspect & ~clears(found.low, floors)), found


@np.errstate(all="ignore")
def _bracket(head: Head, examples: Examples) -> Floats:
    """Return [2, n]: the least lead less and plus its doubt, or infinities where it is unknown."""
    narrow = head.arithmetic == "float32" and examples.features.itemsize <= 4
    working: Any = np.float32 if narrow and examples.views.itemsize <= 4 else np.float64
    weight = head.weight.astype(working)
    # Dead features leave subnormal weights, which would slow the product eightfold.
    weight[np.abs(weight) < np.finfo(working).smallest_normal] = 0
    own = examples.labels, np.arange(len(examples))

    # Classes lie along the first axis, where NumPy reduces a short axis fastest.
    scores = weight @ without_float16(examples.features).astype(working, copy=False).T
    rivals = scores + head.bias.astype(working)[:, None]
    labelled = rivals[own]
    if len(examples.views):
        squares = np.zeros_like(scores)
        for view in examples.views:
            response = weight @ without_float16(view).astype(working, copy=False).T - scores
            squares += np.square(response - response[own])
        rivals = rivals + examples.radius * np.sqrt(squares)
    if examples.etas.any():
        rivals = rivals + examples.etas * head.row_distances[:, examples.labels]
    rivals[own] = -np.inf
    lead, doubt = labelled - rivals.max(axis=0).astype(np.float64), _doubt(head, examples)
    known = np.isfinite(lead) & np.isfinite(doubt)
    return np.where(known, [lead - doubt, lead + doubt], [[-np.inf], [np.inf]])


def _doubt(head: Head, examples: Examples) -> Floats:
    """Return more than the screen's own error and the allowance of `margins` together, [n]."""
    limits, views = LIMITS[head.arithmetic], len(examples.views)
    reach = examples.feature_norms + examples.radius * examples.view_norms + examples.etas
    largest_row = head.row_norms.max()
    size = reach * largest_row + np.abs(head.bias).max()
    terms = head.width + views + 10
    # Where a square underflows, its root loses up to the root of the smallest normal number.
    grain = np.sqrt(limits.smallest_normal) * (views + 1 + examples.radius + examples.etas)
    doubt = 8 * gamma(terms, head.arithmetic) * size + 8 * terms * grain * (1 + largest_row)
    doubt += 8 * terms * limits.smallest_normal * reach
    return np.where(np.maximum(size, reach) <= limits.max / 4, doubt, np.inf)
