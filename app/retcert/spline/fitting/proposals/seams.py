"""Bends a fit, as gently as its rows allow, to meet the coefficients that it may not move.

Fitting first and bending after keeps one awkward seam from roughening the whole fit.
"""

import numpy as np
from scipy.ndimage import uniform_filter1d

from retcert.arrays import Floats, Mask
from retcert.spline.fitting import banded
from retcert.spline.state import SplineState

STIFFNESSES = 8.0 ** np.arange(-1, 8)
"""In units of one row's weight. Even the least keeps a coefficient that rows barely see in hand."""
ALLOWANCE = 1.0
"""What a gentler bend may add to the sum of squares, in noise variances for each seam."""
USABLE_TOLERANCE = 0.999


def room(state: SplineState, window: slice) -> tuple[Floats, Floats]:
    """How far down and up each coefficient may go while every interval is retained.

    B-splines are positive and sum to 1, so a curve moves no further than its coefficients do.
    """
    protection = state.protection
    up = np.where(protection.mask, 0, np.inf)
    down = -up
    near = (protection.first < window.stop) & (protection.stop > window.start)
    for position in np.flatnonzero(near):
        entry = protection.intervals[position]
        if entry.reference is None:
            continue
        support = slice(protection.first[position], protection.stop[position])
        drift = state.coefficients[support] - entry.reference
        # A caller's update can stay within the tolerance while its coefficients do not.
        usable = USABLE_TOLERANCE * entry.tolerance
        is_boxed = np.abs(drift).max() <= entry.tolerance
        up[support] = np.minimum(up[support], np.maximum(usable - drift, 0) * is_boxed)
        down[support] = np.maximum(down[support], np.minimum(-usable - drift, 0) * is_boxed)
    return down[window], up[window]


def blurred(gram: Floats, spacing: float) -> Floats:
    """As if each row could lie two `spacing`s either way: the curve matters between rows too."""
    shifted = uniform_filter1d(gram, 2 * int(2 * spacing) + 1, mode="constant")
    return banded.block(shifted, slice(None))


def bend(held: Mask, offsets: Floats, gram: Floats, rows: int, variance: float) -> Floats:
    """A correction that is `offsets` where `held`, and costs the rows behind `gram` little."""
    offsets = np.where(held, offsets, 0)
    if not offsets.any():
        return offsets
    # A penalty on curvature would carry a mismatch of slope on as an overshoot.
    penalty = banded.roughness(held.size, (-1, 1)) * (gram[0].sum() / rows)
    allowance = ALLOWANCE * variance * np.count_nonzero(np.diff(held))
    gentlest, least = offsets, None
    for stiffness in STIFFNESSES:
        bent = _solve_holding(gram + stiffness * penalty, held, offsets)
        if bent is None:
            continue
        cost = bent @ banded.multiply(gram, bent)
        least = cost if least is None else least
        if cost > least + allowance:
            break
        gentlest = bent
    return gentlest


def _solve_holding(band: Floats, held: Mask, values: Floats) -> Floats | None:
    """The minimiser of v'Av among the v that equal `values` where `held`."""
    rhs = np.where(held, values, -banded.multiply(band, values))
    band = np.where(held, 0, band)
    band[0, held] = 1
    for offset in range(1, len(band)):
        band[offset, :-offset][held[offset:]] = 0
    solved = banded.solve(band, rhs)
    return None if solved is None else solved[1]
