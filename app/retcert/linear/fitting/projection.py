"""Projects an update onto the budget set. The result is a proposal, and proves nothing."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from retcert.arrays import Floats, Mask
from retcert.linear.fitting.expansion import ProjectionProblem
from retcert.linear.fitting.factors import QR
from retcert.linear.fitting.interior_point import OVERSHOOT, solve
from retcert.linear.fitting.memo import remembered
from retcert.linear.fitting.metric import Metric
from retcert.linear.fitting.overflow import finite, length
from retcert.linear.fitting.pair_grams import PairGrams, pair_numbers
from retcert.linear.proof.budget import Budget
from retcert.rounding import EPSILON

MAX_SHIFTS = 512
"""Each step of the solver decomposes several matrices of order m + 1."""

MAX_SLOPES = 2**26
"""It holds a gradient for each pair of operators: at most so many numbers in all."""

MAX_ORDER = 2**12
"""And it factorises their smaller Gram matrix."""


@dataclass(frozen=True, eq=False)
class Nearest:
    """The nearest point, `spared` + `charged`. To use less budget, shrink only `charged`."""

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


def costless_features(budget: Budget) -> Mask:
    """Return the features whose coefficients may change without using any budget."""
    return np.logical_not(_active_operators(budget).any(axis=(0, 1)) | (budget.eta > 0))


def is_tractable(budget: Budget, outputs: int) -> bool:
    """Return whether the problem's shapes are small enough for `nearest`."""
    count, retained, features = _active_operators(budget).shape
    width = outputs * (features if budget.eta else min(count * retained, features))
    pairs = count * (count + 1) // 2
    return bool(
        count - 1 <= MAX_SHIFTS and pairs * width <= MAX_SLOPES and min(pairs, width) <= MAX_ORDER
    )


def _active_operators(budget: Budget) -> Floats:
    return budget.operators if budget.rho > 0 else budget.operators[:1]


def nearest(
    budget: Budget, tau: float, drift: Floats, update: Floats, movable: Mask, metric: Metric | None
) -> Nearest:
    """Return the point nearest to `drift` + `update` [p, k] whose worst case is at most `tau` > 0.

    Only `movable` rows may differ. Distance is in `metric`, or else Euclidean.
    """
    make = partial(_Geometry, budget, movable, metric)
    geometry = remembered(budget, "row space", make) if metric is None and movable.all() else make()
    gain, movable = geometry.gain, geometry.movable
    # In these units tau and the largest gain are 1, less what the solver may overshoot by.
    unit = tau / gain * (1 - OVERSHOOT)
    target = drift + update
    held = np.where(movable[:, None], 0.0, target)
    offsets = geometry.held_operators @ target[~movable] / unit
    frame = geometry.frame(target[movable])
    # Zero is the middle of the budget set, unless the other rows have to offset those held.
    start = frame.locate(drift[movable]) / unit if offsets.any() else np.zeros_like(frame.target)
    spared, charged = held.copy(), np.zeros_like(target)
    spared[movable] = frame.spared
    if frame.target.size:
        eta, held_length = budget.eta / gain, length(held) / unit if budget.eta else 0.0
        problem = ProjectionProblem(
            frame.operators,
            offsets,
            frame.weights,
            frame.target / unit,
            start,
            eta,
            held_length,
            geometry.pair_grams,
        )
        charged[movable] = finite(frame.axes(solve(problem)) * unit)
    return Nearest(spared, charged)


class _Geometry:
    """What a projection needs of the operators, whatever its target.

    They are B0, rho B1, ... as [r, m + 1, p], divided by `gain`: their largest entry, or eta.
    """

    def __init__(self, budget: Budget, movable: Mask, metric: Metric | None) -> None:
        self.movable = movable & ~costless_features(budget) if metric is None else movable
        operators = _active_operators(budget).swapaxes(0, 1).copy()
        operators[:, 1:] *= budget.rho
        self.gain: float = max(operators.max(), -operators.min(), budget.eta)
        operators /= self.gain
        self.held_operators = operators.compress(~self.movable, axis=2)
        operators = operators.compress(self.movable, axis=2)

        self.frame: Callable[[Floats], _Frame]
        self.pair_grams: PairGrams | None = None
        if budget.eta == 0:
            row_space = _RowSpace(operators, metric)
            self.frame = row_space.frame
            if pair_numbers(budget) and row_space.operators.size:
                self.pair_grams = PairGrams.of(row_space.operators)
        elif metric is None:
            row_space = _RowSpace(operators, None)
            self.frame = lambda target: _charging_spared(row_space.frame(target))
        else:
            self.frame = lambda target: _principal_frame(operators, target, metric)


class _RowSpace:
    """An orthonormal basis of the operators' rows, in the metric."""

    def __init__(self, operators: Floats, metric: Metric | None) -> None:
        features = operators.shape[2]
        stack = operators.reshape(-1, features)
        self.whiten: Callable[[Floats], Floats] = np.asarray
        self.unwhiten: Callable[[Floats], Floats] = np.asarray
        if metric is not None:
            stack = metric.whiten_rows(stack)
            self.whiten, self.unwhiten = metric.whiten, metric.unwhiten
        # Pivoting sorts the axes by gain, and Cholesky loses nothing to a merely graded matrix.
        self.factors = factors = QR.revealing(finite(stack).T)
        triangle = factors.triangle
        sizes = np.abs(triangle)
        rounding = 4 * np.sqrt(features) * EPSILON * sizes.max(axis=0)
        self.used = np.flatnonzero((sizes > rounding).any(axis=1))
        reduced = np.empty((len(stack), len(self.used)))
        reduced[factors.order] = triangle.T.take(self.used, axis=1)
        self.operators = reduced.reshape(*operators.shape[:2], -1)

    def frame(self, target: Floats) -> _Frame:
        """Return a frame of the row space. The rest of the `target` is unconstrained."""
        outside = self.factors.rotate(self.whiten(target))
        inside = outside[self.used]
        outside[self.used] = 0.0

        def axes(point: Floats) -> Floats:
            padded = np.zeros((len(target), point.shape[1]))
            padded[self.used] = point
            return self.unwhiten(self.factors.restore(padded))

        return _Frame(
            operators=self.operators,
            weights=np.ones((len(inside), 1)),
            target=inside,
            spared=self.unwhiten(self.factors.restore(outside)),
            axes=axes,
            locate=lambda drift: self.factors.rotate(self.whiten(drift))[self.used],
        )


def _charging_spared(frame: _Frame) -> _Frame:
    """Add axes for the spared part to `frame`, because eta charges for every direction."""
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
    """Return a frame of the metric's principal axes, in which eta's norm is diagonal too."""
    axes, lengths = metric.principal_axes(np.hstack([operators.reshape(-1, len(target)).T, target]))
    return _Frame(
        operators=np.tensordot(operators, axes, (2, 1)),
        weights=(lengths[:, None] / lengths[0]) ** 2,
        target=axes @ target,
        spared=np.zeros_like(target),
        axes=lambda point: axes.T @ point,
        locate=lambda drift: axes @ drift,
    )
