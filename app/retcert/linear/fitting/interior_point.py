"""A primal-dual interior-point method for the nearest point under one robust constraint.

The worst case over the unit ball is within bounds exactly when, for some mu, the slack
diag(1 - mu, mu I) - gram is positive semidefinite (the S-lemma). The slack and its multiplier Z are
(m + 1) x (m + 1) however many rows and outputs there are.
"""

from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.linalg.lapack import dsyev, dsygv

from retcert.arrays import Floats, Indices
from retcert.linear.fitting.expansion import Expansion, SplitExpansion
from retcert.linear.fitting.factors import WoodburySolver, lapack_result
from retcert.linear.fitting.problem import Objective, ProjectionProblem

TOLERANCE = 4e-8
"""On the duality gap, measured as the relative change of tau that would close it."""

RELATIVE_GAP = 1e-7
"""On the gap as a share of the objective, which matters for a target only just outside."""

OVERSHOOT = 1e-10
"""By how much the answer may break the constraint."""

MAX_STEPS = 50


class _Iterate(NamedTuple):
    """The unknowns, or a direction in which to move them."""

    point: Floats
    share: float
    mu: float
    multiplier: Floats
    slack: Floats


def solve(problem: ProjectionProblem) -> Floats:
    """Return the minimiser, or the best point reached if rounding stops the method early."""
    count = problem.operators.shape[1]
    multiplier = np.diag([1.0] + [1 / max(count - 1, 1)] * (count - 1))
    at = _Iterate(problem.start, 0.5, 0.5, multiplier, np.eye(count))
    objective, best, least = Objective(problem), None, np.inf
    with (
        np.errstate(all="raise", under="ignore"),
        suppress(FloatingPointError, np.linalg.LinAlgError),
    ):
        for steps in range(MAX_STEPS):
            newton = _Newton(objective, at)
            # The method soon recovers from a multiplier that starts too large, but not too small.
            if steps == 0 and newton.decrement > 10:
                objective.unit *= newton.decrement
            elif newton.converged():
                return at.point * (1 - newton.overshoot * problem.is_centred)
            else:
                # Once the gap has closed, rounding can throw later points far outside the budget.
                if newton.has_closed_gap and (value := newton.value_within_budget()) < least:
                    best, least = at.point, value
                at = newton.step()
            del newton  # Its factors are as large as the next one's.
    return at.point if best is None else best


@lru_cache(maxsize=2)
def _pairs(count: int) -> tuple[tuple[Indices, Indices], Indices, Floats, Floats, Floats]:
    """Return a triangle's indices, those flat, their counts in T + T', I, and d slack / d mu."""
    rows, columns = np.triu_indices(count)
    tilt = np.diag([-1.0 if count > 1 else 0.0] + [1.0] * (count - 1))
    return (rows, columns), rows * count + columns, 1.0 + (rows == columns), np.eye(count), tilt


class _Newton:
    """The optimality conditions at one iterate, linearised, with the point's step eliminated.

    Directions of Z and the slack are in `axes` T, with Z = T T' and T' slack T = diag(`levels`),
    where the barrier's part of the system is diagonal. On small problems calls cost more than
    arithmetic, hence `dot` and bare LAPACK.
    """

    def __init__(self, objective: Objective, at: _Iterate) -> None:
        self.objective, problem = objective, objective.problem
        self.at, self.count = at, problem.operators.shape[1]
        self.pairs, self.entries, self.repeats, self.identity, self.tilt = _pairs(self.count)
        levels, self.axes, info = dsygv(at.slack, at.multiplier, itype=3)
        self.levels = lapack_result(levels, info)
        self.roots = np.sqrt(self.levels * self.levels[:, None])
        self.gap, self.price = np.vdot(at.multiplier, at.slack), max(at.multiplier[0, 0], TOLERANCE)
        self.has_closed_gap = self.gap <= TOLERANCE * self.price
        self.local = (
            SplitExpansion(objective, at.point, self.axes, at.share, self.gap / self.count)
            if problem.eta
            else Expansion(objective, at.point, self.axes)
        )
        self.violation = self.local.gram + at.slack - at.mu * self.tilt
        self.violation[0, 0] -= 1
        self.decrement = self.local.gradient.dot(self.local.gradient)

    @property
    def overshoot(self) -> float:
        """An upper bound on how far the point breaks the constraint, as the slack is definite."""
        return float(np.sqrt(np.vdot(self.violation, self.violation)))

    def value_within_budget(self) -> float:
        """Return the objective of the point, shrunk by as much as it may break the constraint."""
        return self.objective.value(self.at.point / (1 + self.overshoot))

    def converged(self) -> bool:
        if not self.has_closed_gap:
            return False
        price, problem = self.price, self.local.problem
        relative = 2 * RELATIVE_GAP * self.objective.value(self.at.point)
        enough = min(TOLERANCE * price, max(relative, OVERSHOOT * price))
        return bool(
            max(self.gap, self.decrement, price * self.overshoot) < enough
            and (problem.is_centred or self.overshoot < OVERSHOOT)
        )

    def step(self) -> _Iterate:
        """Take Mehrotra's predictor-corrector step, in the Helmberg-Kojima-Monteiro direction."""
        at, local, axes, entries = self.at, self.local, self.axes, self.entries
        halves = self.levels / 2
        means = halves + halves[:, None]
        # In these units of Z's entries the system is I + slopes slopes', bordered for mu.
        units = (means.take(entries) * self.repeats) ** -0.5
        slopes = local.slopes(*self.pairs)
        slopes *= units[:, None]
        system, pull = WoodburySolver(slopes), slopes.dot(local.gradient)
        tilt = axes.T.dot(self.tilt).dot(axes).take(entries) * units
        per_mu = system.solve(tilt)
        # With m = 0 there is no mu, and its row says so.
        stiffness = tilt.dot(per_mu) + (self.count == 1)
        imbalance = np.vdot(self.tilt, at.multiplier) / 2

        def direction(violation: Floats, aim: Floats) -> _Iterate:
            wanted = (axes.T.dot(violation).dot(axes) + aim).take(entries) * units
            solution = system.solve(wanted - pull)
            mu = (tilt.dot(solution) + imbalance) / stiffness
            solution -= mu * per_mu
            point, share = local.unwhiten(-solution.dot(slopes) - local.gradient)
            half = np.zeros(aim.shape)
            half.put(entries, solution * units)
            multiplier = half + half.T
            return _Iterate(point, share, mu, multiplier, aim - means * multiplier)

        slack = self.levels * self.identity
        guess = direction(self.violation, -slack)
        reach = self._longest(guess, 1.0)
        # A gap that closes before the point has settled leaves no room to move in.
        gap = max((1 - reach) ** 1.2 * self.gap, min(self.decrement / 50, self.gap))
        centre = gap / self.count * self.identity
        # The constraint and complementarity are both quadratic, and the guess shows by how much.
        violation = self.violation + reach * local.second_order(guess.point, guess.share)
        cross = guess.slack.dot(guess.multiplier)
        move = direction(violation, centre - slack - reach / 2 * (cross + cross.T))
        stride = self._longest(move, 0.9 + 0.099 * reach)
        # The slack's step comes from the constraint: leaving the axes would magnify its rounding.
        freed = move.mu * self.tilt - violation - local.first_order(move.point, move.share)
        return _Iterate(
            at.point + stride * move.point,
            at.share + stride * move.share,
            at.mu + stride * move.mu,
            at.multiplier + stride * axes.dot(move.multiplier).dot(axes.T),
            at.slack + stride * freed,
        )

    def _longest(self, move: _Iterate, part: float) -> float:
        """Return the longest stride up to 1 that goes at most `part` of the way to a boundary."""
        share = self.at.share
        return part / max(
            part,
            _inverse_stride(move.multiplier),
            _inverse_stride(move.slack / self.roots),
            1.1 * max(-move.share / share, move.share / (1 - share)),
        )


def _inverse_stride(change: Floats) -> float:
    """Return 1 / t for the t at which I + t `change` stops being positive definite."""
    eigenvalues, _, info = dsyev(change, compute_v=0)
    return -float(lapack_result(eigenvalues, info)[0])
