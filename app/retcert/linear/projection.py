"""The point of the budget set nearest to a target. It is a proposal, and proves nothing."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from scipy.linalg import qr
from scipy.optimize import brentq
from scipy.special import expit

from retcert.arrays import Floats, Mask
from retcert.errors import InvalidInputError
from retcert.linear.budget import Budget
from retcert.linear.certificate import certify
from retcert.linear.interior import OVERSHOOT, Problem, solve
from retcert.linear.magnitude import finite, length
from retcert.linear.metric import Metric
from retcert.rounding import EPSILON, SMALLEST_NORMAL

MAX_SHIFTS = 64
"""The solver has (m + 1)(m + 2) / 2 unknowns, so its memory grows as m^4 and its time as m^6."""

WIDEST_SPLIT = 19.0
"""The log of the most lopsided split of tau that is tried: the lesser part is then 6e-9 of it."""


@dataclass(frozen=True, eq=False)
class Nearest:
    """The point is `spared` + `charged`. Shrinking `charged` alone is what relieves the budget."""

    spared: Floats
    charged: Floats


@dataclass(frozen=True, eq=False)
class _Frame:
    """Coordinates u in which the metric is diagonal, and the drift is `spared` + `axes`(u)."""

    operators: Floats
    weights: Floats
    target: Floats
    spared: Floats
    axes: Callable[[Floats], Floats]
    locate: Callable[[Floats], Floats]


def unread(budget: Budget) -> Mask:
    """The features whose coefficients may change at no cost at all."""
    return np.logical_not(_reachable(budget).any(axis=(0, 1)) | (budget.eta > 0))


def _reachable(budget: Budget) -> Floats:
    return budget.operators if budget.rho > 0 else budget.operators[:1]


def nearest(
    budget: Budget, drift: Floats, update: Floats, movable: Mask, metric: Metric | None
) -> Nearest:
    """The point nearest to `drift` + `update` [p, k] that differs from it in `movable` rows only.

    Distance is in `metric`, over the movable rows, or else Euclidean. Needs tau > 0.
    """
    operators, gain = _over_the_unit_ball(budget)
    # In these units tau and the largest gain are 1, less what the solver may overshoot by.
    unit = budget.tau / gain * (1 - OVERSHOOT)
    if metric is None:
        movable = movable & ~unread(budget)
    target = drift + update
    held = np.where(movable[:, None], 0.0, target)

    if budget.eta > 0 and metric is not None:
        frame = _principal_frame(operators[..., movable], target[movable], metric)
    else:
        frame = _row_space_frame(operators[..., movable], target[movable], metric)
        if budget.eta > 0:
            frame = _charging_spared(frame)
    offsets = operators @ held / unit
    # Zero is the middle of the budget set, unless the other rows have to offset those held.
    start = frame.locate(drift[movable]) / unit if offsets.any() else np.zeros_like(frame.target)
    problem = Problem(frame.operators, offsets, frame.weights, frame.target / unit, start)
    spared = held.copy()
    spared[movable] = frame.spared

    def charged(problem: Problem) -> Floats:
        part = np.zeros_like(target)
        if problem.target.size:
            part[movable] = finite(frame.axes(solve(problem)) * unit)
        return part

    if budget.eta == 0:
        return Nearest(spared, charged(problem))

    @cache
    def with_split(split: float) -> Floats:
        return charged(_split_problem(problem, split, budget.eta / gain, length(held) / unit))

    best = _best_split(budget, lambda split: spared + with_split(split))
    return Nearest(spared, with_split(best))


def _over_the_unit_ball(budget: Budget) -> tuple[Floats, float]:
    """B0, rho B1, ... divided by the largest of their entries and eta, and that divisor."""
    operators = _reachable(budget).copy()
    if len(operators) - 1 > MAX_SHIFTS:
        raise InvalidInputError.at(
            "",
            f"found {len(operators) - 1} shift operators, expected at most {MAX_SHIFTS} for a"
            " projection: use on_excess 'scale' or method 'scalar_budget'",
        )
    operators[1:] *= budget.rho
    gain = max(np.abs(operators).max(), budget.eta)
    return operators / gain, gain


def _row_space_frame(operators: Floats, target: Floats, metric: Metric | None) -> _Frame:
    """Only the operators' row space is constrained, so the rest of the target is kept whole."""
    stack = operators.reshape(-1, operators.shape[2])
    whiten: Callable[[Floats], Floats] = np.asarray
    unwhiten = whiten
    if metric is not None:
        stack, whiten, unwhiten = metric.whiten_rows(stack), metric.whiten, metric.unwhiten
    # Pivoting sorts the axes by gain, and Cholesky loses nothing to a matrix that is only graded.
    basis, triangle, order = qr(finite(stack).T, mode="economic", pivoting=True, check_finite=False)
    noise = 4 * np.sqrt(len(basis)) * EPSILON * np.abs(triangle).max(axis=0)
    used = (np.abs(triangle) > noise).any(axis=1)
    basis = basis[:, used]
    reduced = np.empty((len(stack), basis.shape[1]))
    reduced[order] = triangle[used].T

    target = whiten(target)
    inside = basis.T @ target
    outside = np.zeros_like(target)
    if basis.shape[1] < len(basis):
        outside = target - basis @ inside
        # Once more, so that what is left in the row space is rounding of this part, not the target.
        outside -= basis @ (basis.T @ outside)
    return _Frame(
        operators=reduced.reshape(*operators.shape[:2], -1),
        weights=np.ones((len(inside), 1)),
        target=inside,
        spared=unwhiten(outside),
        axes=lambda point: unwhiten(basis @ point),
        locate=lambda drift: basis.T @ whiten(drift),
    )


def _charging_spared(frame: _Frame) -> _Frame:
    """Eta charges for length in any direction, so the spared part gets axes of its own."""
    basis, outside = np.linalg.qr(frame.spared)
    known = len(frame.target)
    return _Frame(
        operators=np.pad(frame.operators, [(0, 0), (0, 0), (0, len(outside))]),
        weights=np.ones((known + len(outside), 1)),
        target=np.vstack([frame.target, outside]),
        spared=np.zeros_like(frame.spared),
        axes=lambda point: frame.axes(point[:known]) + basis @ point[known:],
        locate=lambda drift: np.vstack([frame.locate(drift), basis.T @ drift]),
    )


def _principal_frame(operators: Floats, target: Floats, metric: Metric) -> _Frame:
    """The metric's own axes: the only ones in which Euclidean length, for eta, is diagonal too."""
    _, lengths, axes = np.linalg.svd(metric.whiten(np.eye(len(target))))
    return _Frame(
        operators=operators @ axes.T,
        weights=(lengths[:, None] / lengths[0]) ** 2,
        target=axes @ target,
        spared=np.zeros_like(target),
        axes=lambda point: axes.T @ point,
        locate=lambda drift: axes @ drift,
    )


def _split_problem(problem: Problem, split: float, eta: float, held: float) -> Problem:
    """a + b <= 1 exactly when a^2 / share + b^2 / (1 - share) <= 1 for some share in (0, 1).

    Here a is the worst case over the ball, b is eta ||d||, and `split` is the share's log odds.
    """
    root, spill = np.sqrt(expit(split)), eta**2 / expit(-split)
    return replace(
        problem,
        operators=problem.operators / root,
        offsets=problem.offsets / root,
        spill=spill,
        room=1 - spill * held * held,
    )


def _best_split(budget: Budget, drift_at: Callable[[float], Floats]) -> float:
    """The distance is convex in the share, and least where the drift spends tau as it was split."""

    def underestimate(split: float) -> float:
        certificate = certify(budget, drift_at(split))
        spent = certificate.bound - certificate.residual, certificate.residual
        on_ball, on_eta = np.log(np.maximum(spent, SMALLEST_NORMAL))
        return float(on_ball - on_eta - split)

    pull = underestimate(0.0)
    near, stride = 0.0, np.copysign(max(2 * abs(pull), 1.0), pull)
    while abs(near) < WIDEST_SPLIT:
        far = float(np.clip(near + stride, -WIDEST_SPLIT, WIDEST_SPLIT))
        if underestimate(far) * pull <= 0:
            return float(brentq(underestimate, near, far, xtol=1e-4, disp=False))
        near, stride = far, 3 * stride
    return near
