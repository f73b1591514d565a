"""A grid whose knots may lie anywhere, so that it can be refined, and the B-spline basis on it.

All that is computed on a cell depends on its four coefficients and its six nearest knots alone.
That is why a protected cell keeps its bits while knots are inserted and appended elsewhere.
docs/spline-certificates.md has the error analysis.
"""

import math
from fractions import Fraction
from functools import cached_property
from typing import Self

import numpy as np

from retcert.arrays import Floats, Indices, Mask
from retcert.errors import InvalidInputError, require_all
from retcert.rounding import SMALLEST, SMALLEST_NORMAL, UNIT
from retcert.spline.proof.even_grid import EvenGrid
from retcert.spline.proof.grid import CellCubics, Grid, Interval, require_nested

STARTING_CELLS = 1024
BUCKETS = 8 * STARTING_CELLS
"""The domain is cut into so many equal parts, each of which remembers its cell."""


class UnevenGrid(Grid):
    """The cells between any rising `knots`, of which three lie beyond each end of the domain."""

    refining = True

    def __init__(self, domains: tuple[Interval, ...], knots: Floats) -> None:
        require_nested(domains)
        lo, hi = domains[-1]
        if knots.size < 8 or not knots[3] <= lo < hi <= knots[-4]:
            raise InvalidInputError.at(
                "knots",
                f"found {knots.size} knots, expected cells that cover [{lo}, {hi}] and three more"
                " knots beyond each end",
            )
        with np.errstate(over="ignore", invalid="ignore"):
            rising = np.append(True, np.diff(knots) >= SMALLEST_NORMAL)
            rising[3:] &= np.isfinite(knots[3:] - knots[:-3])
        require_all(rising, knots, "knots", "a knot above the one before, by a normal float64")
        super().__init__(domains, knots, knots[3:-3])

    @classmethod
    def starting(cls, lo: float, hi: float) -> Self:
        """Return the equal cells with which a self-refining curve starts."""
        even = EvenGrid(lo, hi, STARTING_CELLS)
        return cls(even.domains, np.concatenate([even.knots[:3], even.edges, even.knots[-3:]]))

    @property
    def is_as_started(self) -> bool:
        """Whether no knot has been inserted or appended."""
        return self.cells == STARTING_CELLS and len(self.domains) == 1

    def knots_around(self, cell: Indices) -> Floats:
        """Return the six knots [6, n] that define each cell's cubic, its edges in the middle."""
        return self.knots.take(cell + np.arange(1, 7)[:, None], mode="clip")

    def basis(self, x: Floats, derivative: bool | Mask = False) -> tuple[Indices, Floats]:
        """Use the recurrence of Cox and de Boor, in which nothing cancels.

        On a cell's left edge the last weight is exactly 0, and on its right edge the first.
        """
        cell = self.cell_of(x)
        t1, t2, t3, t4, t5, t6 = (self.knots[k:][cell] for k in range(1, 7))
        past2, past3, to4, to5 = x - t2, x - t3, t4 - x, t5 - x
        width, left, right = t4 - t3, t4 - t2, t5 - t3
        falling, rising = to4 / width, past3 / width
        first, last = falling * (to4 / left), rising * (past3 / right)
        middle = falling * (past2 / left) + rising * (to5 / right)
        early, centred, late = t4 - t1, t5 - t2, t6 - t3
        weights = np.empty((4, x.size))
        if not np.all(derivative):
            weights[0] = first * (to4 / early)
            weights[1] = first * ((x - t1) / early) + middle * (to5 / centred)
            weights[2] = middle * (past2 / centred) + last * ((t6 - x) / late)
            weights[3] = last * (past3 / late)
        if np.any(derivative):
            first, middle, last = 3 * first / early, 3 * middle / centred, 3 * last / late
            np.copyto(weights, [-first, first - middle, middle - last, last], where=derivative)
        return cell, weights

    def cubics(self, coefficients: Floats, cell: Indices) -> CellCubics:
        """Go through the Bezier points, which are convex combinations however uneven the knots."""
        c0, c1, c2, c3 = coefficients
        t1, t2, t3, t4, t5, t6 = self.knots_around(cell)
        b1, b2 = interpolate(c1, c2, t2, t5, t3), interpolate(c1, c2, t2, t5, t4)
        b0 = interpolate(interpolate(c0, c1, t1, t4, t3), b1, t2, t4, t3)
        b3 = interpolate(b2, interpolate(c2, c3, t3, t6, t4), t3, t5, t4)
        e1, e2 = 2 * b1 - b2, 2 * b2 - b1
        largest = np.abs(coefficients).max(axis=0)
        error = 40 * UNIT * largest + np.where(largest > 0, 256 * SMALLEST, 0.0)
        return CellCubics(np.array([6 * b0 - 4 * e1 - e2, e1, e2, 6 * b3 - 4 * e2 - e1]), error)

    def slope_runs(self, cell: Indices) -> Floats:
        knots = self.knots_around(cell)
        return (knots[3:] - knots[:3]) / 3

    def exact_knots(self, cell: int) -> list[Fraction]:
        return [Fraction(knot) for knot in self.knots[cell + 1 : cell + 7].tolist()]

    def widened(self, domain: Interval) -> tuple[Self, int]:
        """Append cells to cover `domain`, about as wide as those of a new curve on it."""
        require_nested((*self.domains, domain))
        lo, hi = domain
        step = EvenGrid(lo, hi, STARTING_CELLS).step
        below = -_knots_up_to(-lo, -self.knots[3::-1], step)[::-1]
        knots = np.concatenate([below, self.knots, _knots_up_to(hi, self.knots[-4:], step)])
        return type(self)((*self.domains, domain), knots), below.size

    def with_knots(self, inserted: Floats) -> Self:
        """Return the grid that also has these knots, which are in rising order."""
        at = np.searchsorted(self.knots, inserted)
        return type(self)(self.domains, np.insert(self.knots, at, inserted))

    def _guess_cell(self, x: Floats) -> Indices:
        share = (x - self.lo) / (self.hi - self.lo)
        return self._cell_of_bucket.take((share * BUCKETS).astype(np.intp), mode="clip")

    @cached_property
    def _cell_of_bucket(self) -> Indices:
        middles = self.lo + (np.arange(BUCKETS) + 0.5) / BUCKETS * (self.hi - self.lo)
        return np.searchsorted(self.edges[1:-1], middles)


def interpolate(first: Floats, last: Floats, start: Floats, end: Floats, x: Floats) -> Floats:
    """Return the value at x of the line from (start, first) to (end, last), held beyond its ends.

    The result lies between the two values, and errs by at most 9u times the larger of their sizes.
    """
    with np.errstate(over="ignore"):
        share = (np.minimum(np.maximum(x, start), end) - start) / (end - start)
        value = (1 - share) * first + share * last
    between: Floats = value.clip(np.minimum(first, last), np.maximum(first, last))
    return between


def _knots_up_to(hi: float, last: Floats, step: float) -> Floats:
    """Return the knots to put after the `last` four, so that three lie beyond a cell with `hi`."""
    if hi < last[-1] + step / 2:
        # Whatever lies between the last knot and `hi` is too little for a cell of its own.
        return float(last[-1]) + step * np.arange(1.0, np.count_nonzero(last < hi) + 1)
    edges = np.linspace(last[-1], hi, math.ceil((hi - last[-1]) / step) + 1)
    return np.append(edges[1:], hi + step * np.arange(1.0, 4))
