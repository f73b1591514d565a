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
from scipy.linalg.blas import dsyrk
from scipy.linalg.lapack import dgetrf, dgetrs, dpotrf, dtrtrs

from retcert.arrays import Floats
from retcert.linear.magnitude import column_lengths

TOLERANCE = 1e-9
"""On the constraint, and on the duality gap measured as the change of tau that would close it."""

MAX_STEPS = 50


@dataclass(frozen=True, eq=False)
class Problem:
    """Minimise sum_j weights_j ||u_j - target_j||^2 over u [q, k], such that for ||theta|| <= 1

        ||(A_0 u + c_0) + sum theta_l (A_l u + c_l)||^2 + spill ||u||^2 <= room.

    `operators` A is [m + 1, r, q], `offsets` c is [m + 1, r, k] and `weights` is [q, 1].
    """

    operators: Floats
    offsets: Floats
    weights: Floats
    target: Floats
    spill: float = 0.0
    room: float = 1.0


class _Iterate(NamedTuple):
    """The unknowns, or a direction in which to move them. `pair` stacks Z and the slack."""

    point: Floats
    mu: float
    pair: Floats


def solve(problem: Problem) -> Floats:
    """The minimiser or, should rounding stop the method early, the last point that it reached."""
    count = len(problem.operators)
    problem = _with_multiplier_near_one(problem)
    multiplier = np.diag([1.0] + [1 / max(count - 1, 1)] * (count - 1))
    at = _Iterate(np.zeros_like(problem.target), 0.5, np.array([multiplier, np.eye(count) / 2]))
    with (
        np.errstate(all="raise", under="ignore"),
        suppress(FloatingPointError, np.linalg.LinAlgError),
    ):
        for _ in range(MAX_STEPS):
            newton = _Newton(problem, at)
            if newton.converged():
                break
            at = newton.step()
    return at.point


def _with_multiplier_near_one(problem: Problem) -> Problem:
    """Rescale the objective by what Z_00 would be at most, were the coordinates independent."""
    reach = np.sqrt((problem.operators**2).sum(axis=(0, 1)) + problem.spill)
    sizes = column_lengths(problem.target.T)
    multiplier = problem.weights[:, 0] @ (sizes / (1 + reach * sizes) * sizes)
    return replace(problem, weights=problem.weights / (multiplier or 1.0))


@lru_cache(maxsize=2)
def _coordinates(count: int) -> tuple[Floats, Floats]:
    """A basis of the symmetric matrices, each flattened, and what mu adds to the slack."""
    rows, columns = np.triu_indices(count)
    basis = np.zeros((len(rows), count, count))
    basis[np.arange(len(rows)), rows, columns] = basis[np.arange(len(rows)), columns, rows] = 1.0
    tilt = np.diag([-1.0 if count > 1 else 0.0] + [1.0] * (count - 1))
    return basis.reshape(len(rows), -1), tilt


class _Newton:
    """The optimality conditions at one iterate, linearised, with the point's step eliminated."""

    def __init__(self, problem: Problem, at: _Iterate) -> None:
        self.problem, self.at = problem, at
        count, rows, size = problem.operators.shape
        self.stack = problem.operators.reshape(count * rows, size)
        self.basis, self.tilt = _coordinates(count)
        multiplier, slack = at.pair
        roots = np.linalg.cholesky(at.pair)
        self.inverse_roots = np.linalg.inv(roots)
        self.gap = np.vdot(multiplier, slack)

        self.responses = (self.stack @ at.point).reshape(problem.offsets.shape) + problem.offsets
        self.violation = self._gram(self.responses, at.point) + slack - at.mu * self.tilt
        self.violation[0, 0] -= problem.room

        mixed = (roots[0].T @ problem.operators.reshape(count, -1)).reshape(self.stack.shape)
        hessian = dsyrk(1.0, mixed.T, lower=1)
        spill = problem.spill * multiplier[0, 0]
        hessian.flat[:: size + 1] += problem.weights[:, 0] + spill
        self.root, failed = dpotrf(hessian, lower=1, clean=0, overwrite_a=1)
        if failed:
            raise np.linalg.LinAlgError
        forces = (multiplier @ self.responses.reshape(count, -1)).reshape(count * rows, -1)
        self.gradient = self._half_solve(
            problem.weights * (at.point - problem.target) + spill * at.point + self.stack.T @ forces
        )

    def converged(self) -> bool:
        enough = TOLERANCE * max(self.at.pair[0, 0, 0], TOLERANCE)
        return bool(
            self.gap < enough
            and np.vdot(self.gradient, self.gradient) < enough
            and np.abs(self.violation).max() < TOLERANCE
        )

    def step(self) -> _Iterate:
        """Mehrotra's predictor and corrector, in the direction of Helmberg, Kojima and Monteiro."""
        at, count = self.at, len(self.tilt)
        slack = at.pair[1]
        inverse = self.inverse_roots[0].T @ self.inverse_roots[0]
        slopes = self._slopes()
        factors, pivots, _ = dgetrf(self._schur_complement(slopes, inverse), overwrite_a=1)
        pull = 2 * slopes @ self.gradient.ravel()
        imbalance = [-np.vdot(self.tilt, at.pair[0])]

        def direction(violation: Floats, aim: Floats) -> _Iterate:
            wanted = np.concatenate([self.basis @ (violation + aim).ravel() - pull, imbalance])
            solution = dgetrs(factors, pivots, wanted)[0]
            force = self.gradient + (solution[:-1] @ slopes).reshape(at.point.shape)
            multiplier = (solution[:-1] @ self.basis).reshape(count, count)
            lopsided = aim - slack @ multiplier @ inverse
            pair = np.array([multiplier, (lopsided + lopsided.T) / 2])
            return _Iterate(-self._half_solve(force, transposed=True), solution[-1], pair)

        guess = direction(self.violation, -slack)
        reach = self._longest(guess, 1.0)
        centring = (np.vdot(*(at.pair + reach * guess.pair)) / self.gap) ** 2
        # Both the constraint and complementarity are quadratic; the guess shows by how much.
        bend = self._gram(self.stack @ guess.point, guess.point)
        aim = centring * self.gap / count * np.eye(count) - reach * guess.pair[1] @ guess.pair[0]
        move = direction(self.violation + reach * bend, aim @ inverse - slack)
        stride = self._longest(move, 0.9 + 0.09 * reach)
        return _Iterate(
            at.point + stride * move.point, at.mu + stride * move.mu, at.pair + stride * move.pair
        )

    def _gram(self, responses: Floats, point: Floats) -> Floats:
        rows = responses.reshape(len(self.tilt), -1)
        gram = rows @ rows.T
        gram[0, 0] += self.problem.spill * np.vdot(point, point)
        return gram

    def _slopes(self) -> Floats:
        """Half the gradient of each coordinate of the Gram matrix, with the Hessian whitened."""
        size, outputs = self.at.point.shape
        products = self.problem.operators.mT[:, None] @ self.responses
        slopes = self.basis @ products.reshape(-1, size * outputs)
        slopes[0] += self.problem.spill * self.at.point.ravel()
        columns = slopes.reshape(-1, size, outputs).swapaxes(0, 1).reshape(size, -1)
        whitened = self._half_solve(columns).reshape(size, -1, outputs)
        return whitened.swapaxes(0, 1).reshape(slopes.shape)

    def _schur_complement(self, slopes: Floats, inverse: Floats) -> Floats:
        """The system for the steps of Z and mu. With m = 0 there is no mu, and its row says so."""
        count, size = len(self.tilt), len(self.basis)
        barrier = self.at.pair[1] @ self.basis.reshape(size, count, count) @ inverse
        system = np.empty((size + 1, size + 1), order="F")
        system[:-1, :-1] = 2 * (slopes @ slopes.T) + self.basis @ barrier.reshape(size, -1).T
        system[-1, :-1] = system[:-1, -1] = self.basis @ self.tilt.ravel()
        system[-1, -1] = count == 1
        return system

    def _longest(self, move: _Iterate, share: float) -> float:
        """A stride of at most 1 that goes at most this `share` of the way to the cone's edge."""
        relative = self.inverse_roots @ move.pair @ self.inverse_roots.mT
        return share / max(-float(np.linalg.eigvalsh(relative).min()), share)

    def _half_solve(self, columns: Floats, *, transposed: bool = False) -> Floats:
        solution: Floats = dtrtrs(self.root, columns, lower=1, trans=int(transposed))[0]
        return solution
