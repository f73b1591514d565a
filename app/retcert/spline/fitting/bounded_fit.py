"""Fits a change of coefficients to samples by least squares, within the bounds of protection."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import maximum_filter1d

from retcert.arrays import Floats, Indices, Mask
from retcert.rounding import EPSILON
from retcert.spline.fitting import banded
from retcert.spline.fitting.samples import Samples
from retcert.spline.proof.grid import ORDER, Grid, combine, reached_cells
from retcert.spline.state import SplineState

SHARE_OF_TOLERANCE = 0.99
"""How much of a protected interval's tolerance a fit may use. The rest is left for rounding."""
LEEWAY = 10.0
"""How many times less closely the fit follows what it cannot reach anyway, or only guesses."""
DAMPING = 1e-13
"""As a share of the diagonal: keeps the normal equations positive definite in float64."""
NEGLIGIBLE = 2.0**-12
"""A change below this share of the drawing's tolerance is not made."""
ROUNDS = 8


@dataclass(frozen=True, eq=False)
class BoundedFit:
    """A `change` [size], the `band` of its normal equations, and which entries a bound `held`.

    Sample i lies in `cell[i]`, and is missed by `error[i]`, or `miss[i]` times its tolerance. Both
    are 0 where a held coefficient reaches it.
    """

    change: Floats
    band: Floats
    held: Mask
    cell: Indices
    error: Floats
    miss: Floats


def change_bounds(state: SplineState) -> Floats:
    """Return the least and the greatest change [2, size] that protection leaves each coefficient.

    B-splines sum to 1, so a curve is within a tolerance if its coefficients are.
    """
    protection, present = state.protection, state.coefficients
    bounds = np.array([[-np.inf], [np.inf]]).repeat(present.size, axis=1)
    for position in np.flatnonzero(protection.tolerances):
        entry = protection.intervals[position]
        part = slice(protection.first[position], protection.stop[position])
        room = SHARE_OF_TOLERANCE * entry.tolerance - 8 * EPSILON * np.abs(present[part])
        back = np.asarray(entry.reference) - present[part]
        bounds[0, part] = np.maximum(bounds[0, part], np.minimum(back - room, 0))
        bounds[1, part] = np.minimum(bounds[1, part], np.maximum(back + room, 0))
    bounds[:, protection.mask] = 0
    return bounds


def fit_change(grid: Grid, samples: Samples, guess: Floats, bounds: Floats) -> BoundedFit:
    """Correct a `guess` [size] at the change, weighting each sample by 1 / tolerance^2.

    Coefficients that the samples barely reach stay near the guess, and the others at it.
    """
    cell, basis = grid.basis(samples.x)
    window = slice(int(cell[0]), int(cell[-1]) + ORDER)
    change = np.clip(guess, *bounds)
    held = (change != guess) | (bounds[0] == bounds[1])
    tolerance = samples.tolerance
    if held.any():
        # Chasing what a bound forbids would make the curve ring beside it.
        tolerance = tolerance + LEEWAY * combine(np.abs(change - guess), cell, basis)

    design = basis / tolerance
    band = np.zeros((ORDER, grid.size))
    band[:, window] = banded.gram(cell - window.start, design, window.stop - window.start)
    finest = np.interp(grid.centres[window], samples.x, samples.tolerance)
    variation = maximum_filter1d(np.abs(np.diff(guess[window], append=guess[window][-1])), 7)
    prior = (LEEWAY * (finest + variation)) ** -2.0 + DAMPING * band[0, window]
    for _ in range(ROUNDS):
        residual = (samples.change - combine(change, cell, basis)) / tolerance
        pull = banded.project(cell - window.start, design, residual, prior.size)
        pull += prior * (guess - change)[window]
        change[window] += _solve(band[:, window], prior, pull, ~held[window])
        is_beyond = (change < bounds[0]) | (change > bounds[1])
        change, held = np.clip(change, *bounds), held | is_beyond
        if not is_beyond.any():
            break
    change[window][np.abs(change[window]) < NEGLIGIBLE * np.minimum(finest, 1.0)] = 0

    error = np.abs(samples.change - combine(change, cell, basis))
    error[reached_cells(held)[cell]] = 0
    return BoundedFit(change, band, held, cell, error, error / samples.tolerance)


def _solve(band: Floats, prior: Floats, pull: Floats, is_free: Mask) -> Floats:
    system = band * is_free
    for offset in range(1, ORDER):
        system[offset, :-offset] *= is_free[offset:]
    system[0] += np.where(is_free & (prior > 0), prior, 1.0)
    solved = banded.solve(system, pull * is_free)
    return np.zeros(pull.size) if solved is None else solved[1]
