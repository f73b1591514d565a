"""Projects an update onto the budget set. The result is a proposal, and proves nothing."""

from dataclasses import dataclass

import numpy as np

from retcert.arrays import Floats, Mask
from retcert.linear.fitting.frames import RowSpace, charging_frame, sparing_frame
from retcert.linear.fitting.interior_point import OVERSHOOT, solve
from retcert.linear.fitting.memo import remembered
from retcert.linear.fitting.metric import Metric
from retcert.linear.fitting.overflow import finite, length
from retcert.linear.fitting.pair_grams import PairGrams, pair_numbers
from retcert.linear.fitting.problem import ProjectionProblem
from retcert.linear.proof.budget import Budget
from retcert.rounding import ZERO_EXPONENT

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


def costless_features(budget: Budget) -> Mask:
    """Return the features whose coefficients may change without using any budget."""
    _, peaks = budget.equilibration
    return (peaks < ZERO_EXPONENT // 2) & (budget.eta == 0)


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
    if metric is None:
        movable = movable & ~costless_features(budget)
        metric = Metric.euclidean(int(np.count_nonzero(movable)))
    # The solver works on `scales` d. Eta's norm must stay Euclidean, so then they are all 1.
    scales = np.ones_like(metric.units) if budget.eta else metric.units
    units = metric.units / scales
    # Only features of one unit can be turned into one another without changing the metric.
    alike = units == np.sort(units)[len(units) // 2]
    key = "row space", movable.tobytes(), scales.tobytes(), alike.tobytes()
    geometry = remembered(budget, key, lambda: _Geometry(budget, movable, scales, alike))

    # In these units tau and the largest gain are 1, less what the solver may overshoot by.
    unit, scales = tau / geometry.gain * (1 - OVERSHOOT), scales[:, None]
    target = drift + update
    held = np.where(movable[:, None], 0.0, target)
    offsets = geometry.held_operators @ target[~movable] / unit
    if budget.eta:
        frame = charging_frame(geometry.space, units, metric.rows * units, target[movable])
    else:
        frame = sparing_frame(geometry.space, metric.rows, scales * target[movable])
    # Zero is the middle of the budget set, unless the other rows have to offset those held.
    start = frame.locate(scales * drift[movable]) if offsets.any() else np.zeros_like(frame.target)
    problem = ProjectionProblem(
        operators=frame.operators,
        offsets=offsets.transpose(1, 2, 0).reshape(offsets.shape[1], -1),
        weights=frame.weights,
        rows=frame.rows,
        target=frame.target / unit,
        start=start / unit,
        eta=budget.eta / geometry.gain,
        held=length(held) / unit if budget.eta else 0.0,
        pair_grams=geometry.pair_grams,
    )
    point = solve(problem) * unit if start.size else start
    parts = np.concatenate([held, np.zeros(held.shape)], axis=1)
    parts[movable] = finite(frame.parts(point) / scales)
    return Nearest(parts[:, : held.shape[1]], parts[:, held.shape[1] :])


class _Geometry:
    """What a projection needs of the operators, whatever its target and its metric's rows.

    They are B0, rho B1, ... as [r, m + 1, p], divided by `gain`: their largest entry, or eta.
    """

    def __init__(self, budget: Budget, movable: Mask, scales: Floats, alike: Mask) -> None:
        operators = _active_operators(budget).swapaxes(0, 1).copy()
        operators[:, 1:] *= budget.rho
        self.gain: float = max(operators.max(), -operators.min(), budget.eta)
        operators /= self.gain
        self.held_operators = operators.compress(~movable, axis=2)
        operators = operators.compress(movable, axis=2)
        operators /= scales
        self.space = RowSpace(operators, alike)
        has_pairs = pair_numbers(budget) and self.space.operators.size
        self.pair_grams = PairGrams.of(self.space.operators) if has_pairs else None
