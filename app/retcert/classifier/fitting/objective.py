"""One round of the constrained fit: cross-entropy, a ridge and the barrier, by L-BFGS."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from retcert.arrays import Mask, Singles
from retcert.classifier.fitting.barrier import Barrier
from retcert.classifier.fitting.entropy import softmax
from retcert.classifier.fitting.lbfgs import minimise
from retcert.classifier.fitting.rows import Rows
from retcert.classifier.proof.examples import ExampleSet
from retcert.classifier.proof.head import Dtype, Head
from retcert.classifier.proof.screen import screen

_CUSHION = 0.05
"""How far above its floor a lead is aimed, in calibrated logits."""
_NEAR = 1.0
"""An example whose lead is this close to its floor joins the barrier."""
_STEPS = 8
_TOLERANCE = 1e-3
"""In nats a row."""


def score(matrix: Singles, x: Singles) -> Singles:
    """Return the scores [k, n] that a head [k, p + 1] gives to rows [n, p]."""
    scores: Singles = matrix[:, :-1] @ x.T
    scores += matrix[:, -1:]
    return scores


class _Entropy(NamedTuple):
    """The mean cross-entropy at `matrix` over the rows `seen`."""

    matrix: Singles
    seen: Mask
    value: float
    gradient: Singles
    curvature: float
    """The mean second derivative in one score."""


@dataclass(frozen=True, eq=False)
class Iterate:
    """A head [k, p + 1] in the frame, with all that the next round starts from."""

    matrix: Singles
    prior: Singles
    """What the ridge pulls towards."""
    ridge: float
    """Against the sum of the rows' losses: 1 / C in scikit-learn's terms."""
    multipliers: Singles
    calibration: float = 1.0
    """The factor that makes the scores log-probabilities."""
    gain: float = 1.0
    """The factor on the head that ships: `calibration`, or more if the floors call for it."""
    entropy: _Entropy | None = None


class Objective:
    """A class that has no rows takes no part in the cross-entropy, and stays at the prior."""

    def __init__(self, rows: Rows, examples: ExampleSet, classes: int, dtype: Dtype) -> None:
        self.rows, self._examples, self._dtype = rows, examples, dtype
        self._barrier = Barrier(rows, examples)
        self.taught: Mask = np.bincount(rows.labels, minlength=classes) > 0
        self._penalised = np.ones((classes, rows.x.shape[1] + 1), np.float32)
        self._penalised[self.taught, -1] = 0

    def start(self, ridge: float) -> Iterate:
        zero = np.zeros_like(self._penalised)
        return Iterate(zero, zero, ridge, np.zeros((len(zero), len(self._examples)), np.float32))

    def head(self, iterate: Iterate) -> Head:
        """Return the head outside the frame, not yet rounded."""
        matrix = self.rows.frame.leave_head(iterate.matrix) * iterate.gain
        return Head(matrix[:, :-1], matrix[:, -1], self._dtype)

    def improve(self, iterate: Iterate, seen: Mask) -> Iterate:
        """Return the iterate after one round of the augmented Lagrangian on the rows `seen`."""
        iterate = self._watch(iterate, seen[self.rows.examples])
        total = float(self.rows.weights[seen].sum())
        shares, ridge = (self.rows.weights * seen / total).astype(np.float32), iterate.ridge / total
        latest = iterate.entropy

        def entropy_at(matrix: Singles) -> _Entropy:
            nonlocal latest
            if latest is None or latest.matrix is not matrix or latest.seen is not seen:
                latest = self._entropy(matrix, seen, shares)
            return latest

        def objective(matrix: Singles) -> tuple[float, Singles]:
            entropy, offset = entropy_at(matrix), (matrix - iterate.prior) * self._penalised
            gradient = entropy.gradient + ridge * offset
            penalty = ridge * float(np.vdot(offset, offset)) / 2
            return entropy.value + penalty + self._barrier(matrix, gradient, 1 / total), gradient

        solve = self.rows.frame.solver(entropy_at(iterate.matrix).curvature, ridge)
        matrix = minimise(objective, iterate.matrix, solve, steps=_STEPS, tolerance=_TOLERANCE)
        multipliers = self._barrier.multipliers_after(matrix)
        return replace(iterate, matrix=matrix, multipliers=multipliers, entropy=latest)

    def _entropy(self, matrix: Singles, seen: Mask, shares: Singles) -> _Entropy:
        x, labels = self.rows.x, self.rows.labels
        scores = score(matrix, x)
        scores[~self.taught] = -np.inf
        errors, losses = softmax(scores, labels)
        spread = 1 - float(np.einsum("kn,kn->n", errors, errors) @ shares)
        errors[labels, np.arange(len(labels))] -= 1
        errors *= shares
        gradient = np.column_stack([errors @ x, errors.sum(axis=1)])
        curvature = max(spread, 1 / len(labels)) / len(matrix)
        return _Entropy(matrix, seen, float(losses @ shares), gradient, curvature)

    def _watch(self, iterate: Iterate, seen: Mask) -> Iterate:
        """Point the barrier at the examples that are near their floors, and set the gain."""
        floors, held = self._examples.floors, self._examples.retained & seen
        leads = np.full(len(floors), np.inf)
        if iterate.matrix.any():
            leads = screen(self.head(replace(iterate, gain=1.0)), self._examples).low
        # Floors come from a head of any scale. A typical one should be at most half a typical lead.
        ahead = held & (leads > 0)
        needed = 2 * float(np.median(floors[ahead] / leads[ahead])) if ahead.any() else 0.0
        gain = max(iterate.calibration, needed)
        slack = np.where(held, leads - floors / gain, np.inf) * iterate.calibration
        targets = floors / gain + _CUSHION / iterate.calibration
        self._barrier.watch(slack < _NEAR, slack, targets, iterate.multipliers)
        return replace(iterate, gain=gain)
