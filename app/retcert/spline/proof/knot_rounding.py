"""Extends a bound on an even grid to SciPy's and the ideal formula's curves, where knots round.

Far from the origin, as with time stamps, the float knots are visibly uneven and the three curves
part. A bound holds for them all. docs/spline-certificates.md has the error analysis.
"""

import numpy as np

from retcert.arrays import Floats, Mask
from retcert.spline.proof import cubics

ROUNDING = 2.0**-40
"""More than the arithmetic here can lose, as a share of the largest coefficient."""


def peak(
    coefficients: Floats,
    knots: Floats,
    x: Floats,
    is_end: Mask,
    *,
    ideal_place: Floats,
    place_error: float,
    skew: float,
) -> Floats:
    """Return a bound on the size of each piece in either reading.

    `knots` [6, n] are those around its cell. `x` [2, n] has its ends, `ideal_place` has their
    places by the ideal formula, and `is_end` marks those that end an interval.
    """
    unit, exponent = cubics.normalised(coefficients)
    left, width = knots[2], knots[3] - knots[2]
    evened = _on_even_knots(unit, (knots - left) / width)
    sizes = cubics.peak(evened, (x - left) / width)[0]

    # The ideal formula has the served cubics, but puts the ends of an interval elsewhere on them.
    side, outer = np.nonzero(is_end)
    at_ends = cubics.size_near(unit[:, outer], ideal_place[side, outer], place_error)
    np.maximum.at(sizes, outer, at_ends)
    return np.ldexp(sizes + ROUNDING + 16 * skew**2, exponent)


def _on_even_knots(coefficients: Floats, knots: Floats) -> Floats:
    """Return the coefficients [4, n] that give the same cubic on the knots -2, ..., 3.

    `knots` [6, n] have 0 and 1 in the middle. A coefficient is the cubic's blossom at three
    adjacent knots, and a blossom is linear in each, so the knots are moved one at a time.
    """
    c0, c1, c2, c3 = coefficients
    far_left, left, _, _, right, far_right = knots
    inner = c1 + (c2 - c1) * (np.array([[-2], [-1], [2], [3]]) - left) / (right - left)
    first = c0 + (c1 - c0) * (-2 - far_left) / (1 - far_left)
    last = c3 + (c2 - c3) * (far_right - 3) / far_right
    inner[0] = first + (inner[0] - first) * (-1 - left) / (1 - left)
    inner[3] = last + (inner[3] - last) * (right - 2) / right
    evened: Floats = inner
    return evened
