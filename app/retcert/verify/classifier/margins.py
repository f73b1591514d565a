"""Compares margins with thresholds, to the verdict that exact arithmetic gives.

A float64 estimate settles the comparisons that are thousands of times clearer than its own error
can be. The others are made on exact leads.
"""

from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from retcert.verify.classifier.model import FORMATS, Examples, Head
from retcert.verify.linear.dyadic import LIMB_BITS, Dyadic, root_bounds
from retcert.verify.schema import Floats

LOWEST = float(np.finfo(np.float64).min)
TINIEST = float(np.finfo(np.float64).smallest_subnormal)

Mask = NDArray[np.bool_]


class Lead(NamedTuple):
    """One example's lead over one rival: `at_point` + theta . `slopes` - eta `distance`."""

    at_point: Fraction
    slopes: list[Fraction]
    distance: Fraction
    """||w_label - w_rival||, from above and to 128 bits."""


class Margins:
    """The margins of a few examples under a head.

    `needed` [n, k] is at least what rounding can cost an inference: a margin is proved by a lead
    less that. `ample` is the most that the service may subtract: a margin below a lead less that
    is too low to be its answer.
    """

    @np.errstate(all="ignore")
    def __init__(self, head: Head, examples: Examples) -> None:
        self._head, self._examples = head, examples
        weight, bias = head.rows[:, :-1], head.rows[:, -1]
        self._own = own = np.arange(len(examples)), examples.labels
        x, etas = examples.features.astype(np.float64), examples.etas[:, None]
        shifts = examples.radius[:, None] * (examples.views - x)

        scores, responses = x @ weight.T + bias, shifts @ weight.T
        self._estimate = scores[own][:, None] - scores
        self._estimate -= np.hypot.reduce(responses[:, *own, None] - responses, axis=0, initial=0)
        envelope = np.abs(x) + np.hypot.reduce(shifts, axis=0, initial=0)
        sizes = envelope @ np.abs(weight).T + np.abs(bias)
        if etas.any():
            self._estimate -= etas * head.distances[examples.labels]
            sizes += etas * np.hypot.reduce(weight, axis=1, initial=0)

        bits, lowest, too_large = FORMATS[head.arithmetic]
        width, terms = weight.shape[1], weight.shape[1] + len(shifts) + 10
        peaks = np.maximum(sizes, envelope.max(axis=1, keepdims=True) + etas)
        peaks = np.ldexp(peaks, -too_large)
        grain, counts = float(np.ldexp(1.0, lowest)), np.abs(weight).sum(axis=1) + width
        specks = TINIEST * (len(shifts) + 2 + etas) * (counts + 8)

        gamma = (width + 2) / (2**bits - width - 2)
        needed = gamma * (1 + terms * 2.0**-51) * sizes + 0.75 * counts * grain + TINIEST
        ample = (width + 4) / (2**bits - width - 4) + terms * 2.0**-52
        ample = 2 * (ample * sizes + (counts + 8) * grain + specks)
        self.needed = self._for_pairs(np.where(peaks < 0.7, needed, np.inf))
        self.ample = self._for_pairs(np.where(peaks < 0.25, ample, np.inf))
        self._doubt = self._for_pairs(terms * 2.0**-40 * sizes + 2**12 * specks)

    def at_least(self, thresholds: Floats) -> Mask:
        """Return whether each example's margin is proved to reach its threshold."""
        return self._clear(self.needed, thresholds) | (thresholds <= LOWEST)

    def may_be_at_most(self, thresholds: Floats) -> Mask:
        """Return whether, within the tolerance, each example's margin is at most its threshold."""
        return ~self._clear(self.ample, np.nextafter(thresholds, np.inf))

    def may_lead(self) -> Mask:
        """Return whether each label has the highest score, or too nearly so for float64 to say."""
        with np.errstate(all="ignore"):
            return np.asarray(~(self._estimate < -self._doubt).any(axis=1))

    def leads(self, rows: NDArray[np.intp], rivals: NDArray[np.intp]) -> list[Lead]:
        """Return the exact lead of each of these examples over the rival beside it."""
        distinct, places = np.unique(rows, return_inverse=True)
        examples, labels = self._examples[distinct], self._examples.labels[rows]
        points = np.concatenate([examples.features[None], examples.views], dtype=np.float64)
        points = np.pad(points, ((0, 0), (0, 0), (0, 1)), constant_values=1)
        scores = Dyadic.of(points.reshape(-1, points.shape[2])) @ self._head.columns
        limbs = scores.reshape(*points.shape[:2], scores.shape[1]).limbs
        own, other = (Dyadic(scores.places, limbs[:, :, places, c]) for c in (labels, rivals))
        exact = own - other
        unit = 1 << -LIMB_BITS * exact.lowest

        distances: dict[tuple[int, int], Fraction] = {}
        found = []
        for row, label, rival, (at_point, *at_views) in zip(
            rows, labels, rivals, exact.integers(exact.lowest).T.tolist(), strict=True
        ):
            if self._examples.etas[row] and (label, rival) not in distances:
                ours, theirs = (Dyadic.of(self._head.rows[c, :-1]) for c in (label, rival))
                distances[label, rival] = root_bounds((ours - theirs).squared_norm)[1]
            slopes = [Fraction(at_view - at_point, unit) for at_view in at_views]
            distance = distances.get((label, rival), Fraction(0))
            found.append(Lead(Fraction(at_point, unit), slopes, distance))
        return found

    def _for_pairs(self, per_class: Floats) -> Floats:
        return np.asarray(per_class[self._own][:, None] + per_class)

    @np.errstate(all="ignore")
    def _clear(self, allowance: Floats, thresholds: Floats) -> Mask:
        """Return whether each example's least lead, less the allowance, reaches its threshold."""
        slack = self._estimate - allowance - thresholds[:, None]
        doubt = self._doubt + 2.0**-40 * np.abs(thresholds)[:, None]
        doubt[~np.isfinite(self._estimate)] = np.inf
        clear, short = slack > doubt, (slack < -doubt) | ~np.isfinite(allowance)
        clear[self._own], short[self._own] = True, False
        verdicts: Mask = ~short.any(axis=1) & np.isfinite(thresholds)
        rows, rivals = np.nonzero(~clear & verdicts[:, None])
        if rows.size:
            for row, rival, lead in zip(rows, rivals, self.leads(rows, rivals), strict=True):
                bar = Fraction(allowance[row, rival]) + Fraction(thresholds[row])
                verdicts[row] &= self._least(row, lead) >= bar
        return verdicts

    def _least(self, row: Any, lead: Lead) -> Fraction:
        radius, eta = Fraction(self._examples.radius[row]), Fraction(self._examples.etas[row])
        steepest = root_bounds(sum((slope**2 for slope in lead.slopes), Fraction(0)))[1]
        return lead.at_point - radius * steepest - eta * lead.distance
