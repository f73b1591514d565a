"""Makes a drawn change monotone, by keeping each coefficient far enough above the one before."""

import math

import numpy as np
import scipy
from scipy.ndimage import maximum_filter1d

from retcert.arrays import Floats, Mask
from retcert.rounding import EPSILON
from retcert.spline.fitting import banded
from retcert.spline.fitting.samples import PLACES
from retcert.spline.proof.carrier import Table
from retcert.spline.proof.grid import ORDER
from retcert.spline.state import SplineState

STEPS = 30
"""Of projected gradient descent. The first is already good where the target is monotone."""
NEGLIGIBLE = 1e-24
"""The weight of a coefficient that no sample reaches, as a share of the least other weight."""


def least_rises(state: SplineState, sign: int) -> Floats:
    """Return by how much `sign` times each coefficient must exceed the one before [size - 1].

    The spline's slope is a quadratic spline, whose coefficients are difference quotients of these.
    It is enough that each makes up for that of a quadratic spline below the carrier's slope.
    """
    grid = state.grid
    if state.carrier is None:
        return np.zeros(grid.size - 1)
    if isinstance(state.carrier, Table):
        edges = np.clip(grid.edges, grid.lo, grid.hi)
        floor = -_largest_nearby(-state.carrier.least_slope(edges[:-1], edges[1:], sign))
    else:
        floor = _smooth_floor(state, sign)
    runs = (grid.knots[4:-1] - grid.knots[1:-4]) / 3
    rounding = 1e-12 + 8 * EPSILON * np.abs(grid.centres[1:]) / runs
    least: Floats = (rounding * maximum_filter1d(np.abs(floor), 3) - floor) * runs
    return least


def _smooth_floor(state: SplineState, sign: int) -> Floats:
    """Return the coefficients [size - 1] of a quadratic spline just below the carrier's slope."""
    grid, knots = state.grid, state.grid.knots[1:-1]

    def slope(x: Floats) -> Floats:
        return np.nan_to_num(sign * state.carrier_at(x, derivative=True), posinf=0, neginf=0)

    # This reproduces a quadratic. What it misses of another slope is measured, and taken off.
    left, right = knots[1:-2], knots[2:-1]
    near = 2 * slope(left / 2 + right / 2) - (slope(left) + slope(right)) / 2
    x = (grid.edges[:-1] + np.diff(grid.edges) * PLACES[:, None]).clip(grid.lo, grid.hi).ravel()
    excess = (
        np.abs(scipy.interpolate.BSpline(knots, near, 2)(x) - slope(x))
        .reshape(PLACES.size, -1)
        .max(axis=0)
    )
    return near - 2 * _largest_nearby(excess)


def _largest_nearby(by_cell: Floats) -> Floats:
    """Return for each pair of adjacent coefficients the largest of the three cells they share."""
    largest: Floats = maximum_filter1d(np.pad(by_cell, 1, "edge"), 3)
    return largest


def ordered(
    present: Floats, change: Floats, bounds: Floats, band: Floats, rises: Floats, redrawn: Mask
) -> Floats:
    """Return the change nearest to `change`, in the norm of `band`, whose sums rise by `rises`.

    It stays within `bounds` [2, size]. Between coefficients that are not `redrawn`, or cannot
    move, the present rise is enough. Where the bounds leave no room, `change` stays as it is.
    """
    is_free = bounds[0] < bounds[1]
    is_settled = ~((redrawn & is_free)[:-1] | (redrawn & is_free)[1:])
    rises = np.where(is_settled, np.minimum(rises, np.diff(present)), rises)
    if (np.diff(present + change) >= rises).all():
        return change

    # Less these offsets, the coefficients only have to be in order.
    base = present - np.append(0, np.cumsum(rises))
    lowest = np.maximum.accumulate(base + bounds[0])
    highest = np.minimum.accumulate((base + bounds[1])[::-1])[::-1]
    is_free &= lowest <= highest
    # The entries of the band are not negative, so its row sums bound it from above.
    sums = banded.multiply(band, np.ones(present.size))
    weights = np.maximum(sums, NEGLIGIBLE * sums[sums > 0].min(initial=1.0))
    weights[~is_free] = weights.max() / NEGLIGIBLE

    result = change
    for _ in range(STEPS):
        step = result - banded.multiply(band, result - change) / weights
        level = np.minimum(np.maximum(_isotonic(base + step, weights), lowest), highest)
        is_kept = level == base + step
        previous, result = result, np.where(is_free, np.where(is_kept, step, level - base), change)
        if (sums * (result - previous) ** 2).max() < 1e-2:
            break
    # Next to nothing pulls at these, so they differ from `change` only if the order demands it.
    is_rounding = np.abs(result - change) <= 4 * EPSILON * np.abs(base)
    result = _repair_rounding(present, np.where(is_rounding, change, result), rises, is_free)
    return -_repair_rounding(-present[::-1], -result[::-1], rises[::-1], is_free[::-1])[::-1]


def _isotonic(values: Floats, weights: Floats) -> Floats:
    fitted: Floats = scipy.optimize.isotonic_regression(values, weights=weights).x
    return fitted


def _repair_rounding(present: Floats, change: Floats, rises: Floats, is_free: Mask) -> Floats:
    """Raise the change wherever its float64 sum would rise too little from the one before."""
    change = change.copy()
    for start in np.flatnonzero(np.diff(present + change) < rises).tolist():
        before = present.item(start) + change.item(start)
        for j in range(start + 1, present.size):
            old, step, rise = present.item(j), change.item(j), rises.item(j - 1)
            if not (is_free[j] and old + step - before < rise):
                break
            step = before + rise - old
            for _ in range(ORDER):
                if old + step - before < rise:
                    step += math.ulp(max(abs(step), abs(old), abs(before)))
            change[j], before = step, old + step
    return change
