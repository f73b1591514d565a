"""Proved lower bounds on how far each label's score exceeds the others, rounding included.

With d = w_label - w_rival and D = views - x, the least lead is

    x.d + b_label - b_rival - radius ||D d|| - eta ||d||
"""

from dataclasses import dataclass

import numpy as np

from retcert.arrays import Floats, Indices, Mask
from retcert.classifier.proof.examples import Examples, ExampleSet, doubles, without_float16
from retcert.classifier.proof.head import LIMITS, Arithmetic, Head, norms
from retcert.rounding import EPSILON, SMALLEST, above, require_standard_thread

LOWEST = float(np.finfo(np.float64).min)
"""The margin of an example whose inference may overflow."""

MOST_TERMS = 2**21
"""Of features and views together. The analysis needs the errors' first order to dominate."""

SPARE_ROUNDINGS = 2
"""Left unused by a verdict that must come out the same when it is computed in another order."""


def gamma(roundings: int, arithmetic: Arithmetic) -> float:
    """Return n u / (1 - n u), which bounds the relative error of n roundings."""
    first_order = roundings * LIMITS[arithmetic].eps / 2
    return first_order / (1 - first_order)


def clears(margins: Floats, floors: Floats | float) -> Mask:
    return (margins > 0) & (margins >= floors)


@dataclass(frozen=True, eq=False)
class Leads:
    """Of n examples over each of k rivals. The column of an example's own label is infinite."""

    least: Floats
    """[n, k]: the least lead on the ball, as float64 computes it."""
    allowance: Floats
    """[n, k]: what rounding can cost, in the inference and in computing `least`."""
    slopes: Floats
    """[v, n, k]: radius D d, the lead's gradient in theta / radius."""

    @property
    def margins(self) -> Floats:
        """[n, k]: never above the true margin over each rival."""
        with np.errstate(all="ignore"):
            return np.fmax(self.least - self.allowance, LOWEST)

    def worst_directions(self, rows: Indices, rivals: Indices) -> Floats:
        """Return the theta / radius [m, v] that lowers each of m leads most, of norm below 1."""
        slopes = np.nan_to_num(self.slopes[:, rows, rivals].T)
        slopes /= np.abs(slopes).max(axis=1, keepdims=True, initial=SMALLEST)
        lengths = above(np.maximum(norms(slopes, axis=1), 1), slopes.shape[1] + 4)
        return -slopes / lengths[:, None]


@np.errstate(all="ignore")
def leads(head: Head, examples: Examples, spare_roundings: int = 0) -> Leads:
    """Return the leads of a chunk of examples, allowing for `spare_roundings` more than needed."""
    require_standard_thread()
    head = head.by_class
    own = np.arange(len(examples)), examples.labels
    x = doubles(examples.features)
    shifts = (without_float16(examples.views) - x) * examples.radius[:, None]

    scores = x @ head.weight.T + head.bias
    least = scores[own][:, None] - scores
    responses = shifts @ head.weight.T
    slopes = responses[:, *own][:, :, None] - responses
    envelope = np.abs(x, out=x)
    if len(shifts):
        least -= norms(slopes, axis=0)
        envelope += norms(shifts, axis=0)
    if examples.etas.any():
        least -= examples.etas[:, None] * head.row_distances[examples.labels]

    errors = _score_errors(head, envelope, examples.etas, len(shifts), spare_roundings)
    allowance = errors[own][:, None] + errors
    least[own], allowance[own] = np.inf, 0
    return Leads(least, allowance, slopes)


def margins(
    head: Head, examples: ExampleSet, indices: Indices | None = None, spare_roundings: int = 0
) -> Floats:
    """Return the margin of every example, or of those with these ascending numbers."""
    chunks = examples.chunks(head.classes, indices)
    found = [leads(head, chunk, spare_roundings).margins.min(axis=1) for chunk in chunks]
    return np.concatenate([np.empty(0), *found])


def _score_errors(head: Head, envelope: Floats, etas: Floats, views: int, spare: int) -> Floats:
    """Return [n, k] bounds on the error of each score, and infinity where it may overflow.

    `envelope` [n, p] bounds the features' magnitudes on the ball, before eta is added.
    """
    limits, width = LIMITS[head.arithmetic], head.width
    sizes = envelope @ head.magnitudes.T + np.abs(head.bias)
    if etas.any():
        sizes += etas[:, None] * head.row_norms
    ours = width + views + 10
    relative = gamma(width + 2 + spare, head.arithmetic) + gamma(ours, "float64")
    grain = limits.smallest_subnormal + SMALLEST * (views + 2 + etas)
    underflow = grain[:, None] * (head.row_sums + width + 8)
    errors: Floats = (relative * sizes + underflow) * (1 + (ours + 10) * EPSILON)

    half = limits.max / 2
    errors[~(sizes <= half)] = np.inf
    errors[~(envelope.max(axis=1) + etas <= half)] = np.inf
    return errors
