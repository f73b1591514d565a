"""One round of the constrained fit: cross-entropy, a ridge and the barrier, by L-BFGS."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from retcert.arrays import Floats, Mask, Singles
from retcert.classifier.fitting.barrier import Barrier
from retcert.classifier.fitting.entropy import softmax
from retcert.classifier.fitting.lbfgs import minimise
from retcert.classifier.fitting.rows import Rows
from retcert.classifier.proof.examples import ExampleSet
from retcert.classifier.proof.head import Dtype, Head
from retcert.classifier.proof.screen import screen

_CUSHION = 0.15
"""How far above its floor a lead is aimed, in calibrated logits."""
_BALANCE = 0.5
"""The share of each class's log frequency that an offset accounts for, and the head does not learn.
How many rows a batch has of a class says little about how common it will be."""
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
    leads: Floats
    """[r]: of each example on its ball, from below."""
    calibration: float = 1.0
    """The factor that makes the scores log-probabilities."""
    least_gain: float = 0.0
    """The factor that the floors call for."""
    is_settled: bool = False
    """Whether the round converged, and every example that it saw is at its floor."""
    entropy: _Entropy | None = None

    @property
    def gain(self) -> float:
        """The factor on the head that ships."""
        return max(self.calibration, self.least_gain)


class Objective:
    """A class that has no rows takes no part in the cross-entropy, and stays at the prior."""

    def __init__(self, rows: Rows, examples: ExampleSet, classes: int, dtype: Dtype) -> None:
        self.rows, self._examples, self._dtype = rows, examples, dtype
        self._barrier = Barrier(rows, examples)
        counts = np.bincount(rows.labels, rows.weights, classes)
        self.taught: Mask = counts > 0
        self.offsets = (_BALANCE * np.log(counts / counts.max())).astype(np.float32)[:, None]
        self._penalised = np.ones((classes, rows.x.shape[1] + 1), np.float32)
        self._penalised[self.taught, -1] = 0

    def start(self, ridge: float) -> Iterate:
        zero = np.zeros_like(self._penalised)
        multipliers = np.zeros((len(zero), len(self._examples)), np.float32)
        return Iterate(zero, zero, ridge, multipliers, np.full(len(self._examples), np.inf))

    def head(self, matrix: Singles, gain: float) -> Head:
        """Return the head outside the frame, not yet rounded."""
        outside = self.rows.frame.leave_head(matrix) * gain
        return Head(outside[:, :-1], outside[:, -1], self._dtype)

    def improve(self, iterate: Iterate, seen: Mask) -> Iterate:
        """Return the iterate after one round of the augmented Lagrangian on the rows `seen`."""
        held = self._examples.retained & seen[self.rows.examples]
        slack = self._slack(iterate, held)
        targets = self._examples.floors / iterate.gain + _CUSHION / iterate.calibration
        self._barrier.watch(slack < _NEAR, slack, targets, iterate.multipliers)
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
        matrix, done = minimise(
            objective, iterate.matrix, solve, steps=_STEPS, tolerance=_TOLERANCE
        )
        multipliers = self._barrier.multipliers_after(matrix)
        moved = replace(iterate, matrix=matrix, multipliers=multipliers, entropy=latest)
        moved = self._with_leads(moved, held)
        return replace(moved, is_settled=done and bool((self._slack(moved, held) > 0).all()))

    def _entropy(self, matrix: Singles, seen: Mask, shares: Singles) -> _Entropy:
        x, labels = self.rows.x, self.rows.labels
        scores = score(matrix, x)
        scores += self.offsets
        errors, losses = softmax(scores, labels)
        spread = 1 - float(np.einsum("kn,kn->n", errors, errors) @ shares)
        errors[labels, np.arange(len(labels))] -= 1
        errors *= shares
        gradient = np.column_stack([errors @ x, errors.sum(axis=1)])
        curvature = max(spread, 1 / len(labels)) / len(matrix)
        return _Entropy(matrix, seen, float(losses @ shares), gradient, curvature)

    def _with_leads(self, iterate: Iterate, held: Mask) -> Iterate:
        """Return the iterate with the examples' leads under it, and the gain that they call for."""
        floors = self._examples.floors
        leads = screen(self.head(iterate.matrix, 1.0), self._examples).low
        # Floors come from a head of any scale. A typical one should be at most half a typical lead.
        ahead = held & (leads > 0) & (floors > 0)
        needed = 2 * float(np.median(floors[ahead] / leads[ahead])) if ahead.any() else 0.0
        return replace(iterate, leads=leads, least_gain=needed)

    def _slack(self, iterate: Iterate, held: Mask) -> Floats:
        """Return how far each lead is above its floor, in calibrated logits."""
        slack = (iterate.leads - self._examples.floors / iterate.gain) * iterate.calibration
        return np.where(held, slack, np.inf)
