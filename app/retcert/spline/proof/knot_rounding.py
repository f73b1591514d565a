"""The change as the ideal formula and SciPy's `BSpline` read the same coefficients.

Far from the origin, as with time stamps, the float knots are visibly uneven and the three curves
part. A bound holds for them all. docs/spline-certificates.md has the error analysis.
"""

import numpy as np

from retcert.arrays import Floats, Indices, Mask
from retcert.spline.proof import cubics
from retcert.spline.proof.grid import Grid

ROUNDING = 2.0**-40
"""More than the arithmetic here can lose, as a share of the largest coefficient."""


def peak(grid: Grid, coefficients: Floats, cell: Indices, x: Floats, is_end: Mask) -> Floats:
    """At least the size of each piece in either reading. `x` [2, n] has the ends of the pieces."""
    unit, exponent = cubics.normalised(coefficients)
    knots = grid.knots[cell + np.arange(1, 7)[:, None]]
    left, width = knots[2], knots[3] - knots[2]
    evened = _on_even_knots(unit, (knots - left) / width)
    sizes = cubics.peak(evened, (x - left) / width)[0]

    # The ideal formula has the served cubics, but puts the ends of an interval elsewhere on them.
    side, outer = np.nonzero(is_end)
    place = (x[side, outer] - grid.lo) / grid.step - cell[outer]
    np.maximum.at(sizes, outer, cubics.size_near(unit[:, outer], place, grid.place_error))
    return np.ldexp(sizes + ROUNDING + 16 * grid.skew**2, exponent)


def _on_even_knots(coefficients: Floats, knots: Floats) -> Floats:
    """Coefficients [4, n] that give on the knots -2, ..., 3 the cubic that these give on `knots`.

    Those [6, n] have 0 and 1 in the middle. A coefficient is the cubic's blossom at three adjacent
    knots, and a blossom is linear in each, so the knots are moved one at a time.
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
