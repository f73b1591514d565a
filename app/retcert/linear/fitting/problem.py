"""States the projection problem, and factorises the Hessians of its Lagrangian."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.linalg.lapack import dsygv

from retcert.arrays import Floats
from retcert.linear.fitting.factors import BAND, Cholesky, upper_gram
from retcert.linear.fitting.pair_grams import PairGrams
from retcert.rounding import NEGLIGIBLE

DRIFT = 1 / 3
"""A Hessian's factor serves for later ones that differ from it by about this share at most.

Gradients are always exact, so an old factor can cost a step, but does not change the answer.
"""


@dataclass(frozen=True, eq=False)
class ProjectionProblem:
    """Minimise sum_j weights_j ||e_j||^2 + ||rows e||^2, for e = u - target and u [q, k], such that

        ||(A_0 u + c_0) + sum theta_l (A_l u + c_l)|| + eta sqrt(||u||^2 + held^2) <= 1

    for all ||theta|| <= 1. `operators` A is [r, m + 1, q], `offsets` c is [m + 1, k r] and
    `weights` is [q, 1]. `start` [q, k] should not be far outside the constraint.
    """

    operators: Floats
    offsets: Floats
    weights: Floats
    rows: Floats
    target: Floats
    start: Floats
    eta: float
    held: float
    pair_grams: PairGrams | None = None

    @property
    def is_centred(self) -> bool:
        """Whether the worst case shrinks in proportion with u."""
        return not (self.held or self.offsets.any())


class _Factorised(NamedTuple):
    """A Hessian's factor, and the two quantities on which the Hessian depends."""

    factor: Cholesky
    multiplier: Floats
    least_weight: float

    def serves(self, multiplier: Floats, least_weight: float, faint: Floats) -> bool:
        """Return whether both differ from the factor's own by a share of at most `DRIFT`.

        `faint` is a multiplier too small to matter. It is added to the one that is compared with.
        """
        changes, _, failed = dsygv(multiplier - self.multiplier, self.multiplier + faint, jobz="N")
        drift = max(-changes[0], changes[-1], abs(least_weight / self.least_weight - 1))
        return not failed and bool(drift <= DRIFT)


class Objective:
    """Half the squared distance, in a `unit` that should bring the multiplier to about 1."""

    def __init__(self, problem: ProjectionProblem) -> None:
        self.problem, operators, rows = problem, problem.operators, problem.rows
        self._rows_gram = rows.T.dot(rows) if len(rows) else None
        self._kept: _Factorised | None = None
        weights, squares = problem.weights[:, 0], np.einsum("rlq,rlq->q", operators, operators)
        self._least_weight = weights.min()
        # A multiplier below this adds less to the Hessian than the weights do.
        self._faint = np.eye(operators.shape[1]) * (weights / (squares + NEGLIGIBLE)).min()

        # The largest that the multiplier could be, if the coordinates were independent.
        sizes = np.hypot.reduce(problem.target - problem.start, axis=1, initial=0.0)
        pulls = (weights + np.vecdot(rows.T, rows.T)) * sizes
        self.unit = float(pulls @ (sizes / (1 + np.sqrt(squares + problem.eta**2) * sizes))) or 1.0

    def value(self, point: Floats) -> float:
        return float(np.vdot(point - self.problem.target, self.gradient(point))) / 2

    def gradient(self, point: Floats) -> Floats:
        problem = self.problem
        miss = (point - problem.target) / self.unit
        gradient: Floats = problem.weights * miss
        if len(problem.rows):
            gradient += problem.rows.T.dot(problem.rows.dot(miss))
        return gradient

    def hessian(self, mixing: Floats, extra: float) -> Cholesky:
        """Return a factor of its Hessian + `extra` I + the Gram matrix of `mixing` @ operators."""
        multiplier, least = mixing.T.dot(mixing), self._least_weight / self.unit + extra
        if not (self._kept and self._kept.serves(multiplier, least, self._faint / self.unit)):
            self._kept = None  # Its factor is as large as the next one.
            self._kept = _Factorised(self._factorise(mixing, multiplier, extra), multiplier, least)
        return self._kept.factor

    def _factorise(self, mixing: Floats, multiplier: Floats, extra: float) -> Cholesky:
        problem, pairs = self.problem, self.problem.pair_grams
        diagonal = problem.weights[:, 0] / self.unit + extra

        def mixed() -> Floats:
            # Mixing within each retained row keeps the staircase of zeros that the frame leaves.
            return (mixing @ problem.operators).reshape(-1, len(diagonal))

        gram = upper_gram(mixed()) if pairs is None else pairs.weighted(multiplier)
        if self._rows_gram is not None:
            gram += self._rows_gram / self.unit
        return Cholesky.of_gram(gram, diagonal, rough=len(gram) > BAND) or Cholesky.by_qr(
            np.vstack([mixed(), problem.rows / self.unit**0.5]), diagonal
        )
