"""A primal-dual interior-point method for the nearest point under one robust constraint.

With N holding the responses A_l u + c_l as rows, the worst case over the unit ball is within
bounds exactly when, for some mu, the slack diag(room - spill ||u||^2 - mu, mu I) - N N' is positive
semidefinite (the S-lemma). The slack and its multiplier Z are (m + 1) x (m + 1) however many rows
and outputs there are, so a step costs one Cholesky factorisation of
diag(weights) + sum Z_ij A_i'A_j, which all outputs share.
"""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.linalg import qr
from scipy.linalg.blas import dsyrk
from scipy.linalg.lapack import dgetrf, dgetrs, dpotrf, dsygv, dtrtri, dtrtrs

from retcert.arrays import Floats
from retcert.linear.magnitude import column_lengths

TOLERANCE = 4e-9
"""On the duality gap, measured as the relative change of tau that would close it."""

OVERSHOOT = 1e-9
"""By how much the answer may break the constraint."""

MAX_STEPS = 50


@dataclass(frozen=True, eq=False)
class Problem:
    """Minimise sum_j weights_j ||u_j - target_j||^2 over u [q, k], such that for ||theta|| <= 1

        ||(A_0 u + c_0) + sum theta_l (A_l u + c_l)||^2 + spill ||u||^2 <= room.

    `operators` A is [m + 1, r, q], `offsets` c is [m + 1, r, k] and `weights` is [q, 1].
    `start` [q, k] should not be far outside the constraint.
    """

    operators: Floats
    offsets: Floats
    weights: Floats
    target: Floats
    start: Floats
    spill: float = 0.0
    room: float = 1.0


class _Iterate(NamedTuple):
    """The unknowns, or a direction in which to move them."""

    point: Floats
    mu: float
    multiplier: Floats
    slack: Floats

    def along(self, move: "_Iterate", stride: float) -> "_Iterate":
        return _Iterate(
            self.point + stride * move.point,
            self.mu + stride * move.mu,
            self.multiplier + stride * move.multiplier,
            self.slack + stride * move.slack,
        )


def solve(problem: Problem) -> Floats:
    """The minimiser or, should rounding stop the method early, the last point that it reached."""
    count = len(problem.operators)
    multiplier = np.diag([1.0] + [1 / max(count - 1, 1)] * (count - 1))
    at = _Iterate(problem.start, 0.5, multiplier, np.eye(count))
    problem = replace(problem, weights=problem.weights / _multiplier_guess(problem))
    with (
        np.errstate(all="raise", under="ignore"),
        suppress(FloatingPointError, np.linalg.LinAlgError),
    ):
        newton = _Newton(problem, at)
        # The method soon recovers from a multiplier that starts too large, but not too small.
        if newton.decrement > 10:
            problem = replace(problem, weights=problem.weights / newton.decrement)
            newton = _Newton(problem, at)
        for _ in range(MAX_STEPS):
            if newton.converged():
                break
            at = newton.step()
            newton = _Newton(problem, at)
    return at.point


def _multiplier_guess(problem: Problem) -> float:
    """About the most that Z_00 could be, were the coordinates independent."""
    reach = np.sqrt((problem.operators**2).sum(axis=(0, 1)) + problem.spill)
    sizes = column_lengths((problem.target - problem.start).T)
    return float(problem.weights[:, 0] @ (sizes / (1 + reach * sizes) * sizes)) or 1.0


@lru_cache(maxsize=2)
def _coordinates(count: int) -> tuple[Floats, Floats]:
    """A basis of the symmetric matrices, each flattened, and what mu adds to the slack."""
    rows, columns = np.triu_indices(count)
    basis = np.zeros((len(rows), count, count))
    basis[np.arange(len(rows)), rows, columns] = basis[np.arange(len(rows)), columns, rows] = 1.0
    tilt = np.diag([-1.0 if count > 1 else 0.0] + [1.0] * (count - 1))
    return basis.reshape(len(rows), -1), tilt


def _lower_root(rows: Floats, diagonal: Floats) -> Floats:
    """L with L L' = rows' rows + diag(`diagonal`). Only its lower triangle is meaningful."""
    hessian = dsyrk(1.0, rows.T, lower=1)
    hessian.flat[:: len(hessian) + 1] += diagonal
    least_pivots = 1e-12 * hessian.diagonal()
    root, failed = dpotrf(hessian, lower=1, clean=0, overwrite_a=1)
    if failed or (root.diagonal() ** 2 < least_pivots).any():
        # The product has rounded the diagonal away. QR is slower, but never forms it.
        stacked = np.vstack([rows, np.diag(np.sqrt(diagonal))])
        return np.asarray(qr(stacked, mode="raw", check_finite=False)[1].T, dtype=float)
    return np.asarray(root)


class _Newton:
    """The optimality conditions at one iterate, linearised, with the point's step eliminated.

    On small problems calls cost more than arithmetic, hence `dot` and bare LAPACK.
    """

    def __init__(self, problem: Problem, at: _Iterate) -> None:
        self.problem, self.at = problem, at
        self.count, _, size = problem.operators.shape
        self.stack = problem.operators.reshape(-1, size)
        self.basis, self.tilt = _coordinates(self.count)
        self.gap = np.vdot(at.multiplier, at.slack)

        self.responses = self._responses(at.point) + problem.offsets.reshape(self.count, -1)
        self.violation = self._gram(self.responses, at.point) + at.slack - at.mu * self.tilt
        self.violation[0, 0] -= problem.room

        self.multiplier_root = _succeeded(*dpotrf(at.multiplier))
        mixed = self.multiplier_root.dot(problem.operators.reshape(self.count, -1))
        weights = problem.weights + problem.spill * at.multiplier[0, 0]
        self.root = _lower_root(mixed.reshape(self.stack.shape), weights[:, 0])
        forces = at.multiplier.dot(self.responses).reshape(len(self.stack), -1)
        gradient = weights * at.point - problem.weights * problem.target + self.stack.T.dot(forces)
        self.gradient = self._half_solve(gradient).ravel()
        self.decrement = self.gradient.dot(self.gradient)

    def converged(self) -> bool:
        enough = TOLERANCE * max(self.at.multiplier[0, 0], TOLERANCE)
        return bool(
            self.gap < enough
            and self.decrement < enough
            and np.abs(self.violation).max() < OVERSHOOT
        )

    def step(self) -> _Iterate:
        """Mehrotra's predictor and corrector, in the direction of Helmberg, Kojima and Monteiro."""
        at = self.at
        inverse_root = _succeeded(*dtrtri(self.multiplier_root))
        inverse = inverse_root.dot(inverse_root.T)
        slopes = self._slopes()
        factors, pivots, _ = dgetrf(self._schur_complement(slopes, inverse), overwrite_a=1)
        pull = 2 * slopes.dot(self.gradient)
        wanted = np.empty(len(factors))
        wanted[-1] = -np.vdot(self.tilt, at.multiplier)

        def direction(violation: Floats, aim: Floats) -> _Iterate:
            wanted[:-1] = self.basis.dot((violation + aim).ravel()) - pull
            solution = dgetrs(factors, pivots, wanted)[0]
            force = -self.gradient - solution[:-1].dot(slopes)
            point = self._half_solve(force.reshape(at.point.shape), transposed=True)
            multiplier = solution[:-1].dot(self.basis).reshape(aim.shape)
            lopsided = aim - at.slack.dot(multiplier).dot(inverse)
            return _Iterate(point, solution[-1], multiplier, (lopsided + lopsided.T) / 2)

        guess = direction(self.violation, -at.slack)
        reach = self._longest(guess, 1.0)
        centre = (1 - reach) ** 1.5 * self.gap / self.count * inverse
        # The constraint and complementarity are both quadratic, and the guess shows by how much.
        move = direction(
            self.violation + reach * self._gram(self._responses(guess.point), guess.point),
            centre - at.slack - reach * guess.slack.dot(guess.multiplier).dot(inverse),
        )
        return at.along(move, self._longest(move, 0.9 + 0.099 * reach))

    def _responses(self, point: Floats) -> Floats:
        responses: Floats = self.stack.dot(point)
        return responses.reshape(self.count, -1)

    def _gram(self, responses: Floats, point: Floats) -> Floats:
        gram: Floats = responses.dot(responses.T)
        if self.problem.spill:
            gram[0, 0] += self.problem.spill * np.vdot(point, point)
        return gram

    def _slopes(self) -> Floats:
        """Half the gradient of each coordinate of the Gram matrix, with the Hessian whitened."""
        problem, (size, outputs) = self.problem, self.at.point.shape
        products = problem.operators.mT[:, None] @ self.responses.reshape(problem.offsets.shape)
        slopes = self.basis.dot(products.reshape(-1, size * outputs))
        if problem.spill:
            slopes[0] += problem.spill * self.at.point.ravel()
        columns = slopes.reshape(-1, size, outputs).swapaxes(0, 1).reshape(size, -1)
        whitened = self._half_solve(columns).reshape(size, -1, outputs)
        return whitened.swapaxes(0, 1).reshape(slopes.shape)

    def _schur_complement(self, slopes: Floats, inverse: Floats) -> Floats:
        """The system for the steps of Z and mu. With m = 0 there is no mu, and its row says so."""
        size = len(self.basis)
        barrier = (self.at.slack @ self.basis.reshape(size, *inverse.shape) @ inverse).reshape(
            size, -1
        )
        system = np.empty((size + 1, size + 1), order="F")
        system[:-1, :-1] = 2 * slopes.dot(slopes.T) + self.basis.dot(barrier.T)
        system[-1, :-1] = system[:-1, -1] = self.basis.dot(self.tilt.ravel())
        system[-1, -1] = self.count == 1
        return system

    def _longest(self, move: _Iterate, share: float) -> float:
        """A stride of at most 1 that goes at most this `share` of the way to either cone's edge."""
        return share / max(
            share,
            _fastest_fall(self.at.multiplier, move.multiplier),
            _fastest_fall(self.at.slack, move.slack),
        )

    def _half_solve(self, columns: Floats, *, transposed: bool = False) -> Floats:
        return _succeeded(*dtrtrs(self.root, columns, lower=1, trans=int(transposed)))


def _fastest_fall(matrix: Floats, change: Floats) -> float:
    """The reciprocal of the stride along `change` at which `matrix` stops being definite."""
    eigenvalues, _, info = dsygv(change, matrix, jobz="N")
    return -float(_succeeded(eigenvalues, info)[0])


def _succeeded(result: Floats, info: int) -> Floats:
    if info:
        raise np.linalg.LinAlgError
    return result
