"""A bound on the change over parts of cells that survives every rounding on the way to a caller."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from retcert.arrays import Floats, Indices, Mask
from retcert.rounding import SMALLEST
from retcert.spline.proof import cubics, knot_rounding
from retcert.spline.proof.grid import Grid

UNIT = 2.0**-53
"""The largest relative error of one rounding."""
UNDERFLOW = 64 * SMALLEST
"""Covers the few dozen roundings that may each lose half of the smallest subnormal."""
BLOCK = 4096


class Change(NamedTuple):
    """For each piece: the computed `peak` at its `place`, and the `bound` that is certain."""

    peak: Floats
    place: Floats
    bound: Floats


@dataclass(frozen=True, eq=False)
class Pieces:
    """Parts of cells. The last axis of every array runs over them."""

    cell: Indices
    index: Indices
    """The four coefficients [4, n] that reach each piece."""
    reference: Floats
    """What change is measured from [4, n]."""
    x: Floats
    """The two ends [2, n]."""
    place: Floats
    """The same, as places in the cell."""
    is_end: Mask
    """Which of those [2, n] are ends of the protected interval."""
    tolerance: Floats
    """The smallest among the intervals that share the piece."""
    carrier_size: Floats

    def __getitem__(self, chosen: Indices | Mask | slice) -> Self:
        return type(self)(*(column[..., chosen] for column in vars(self).values()))

    def blocks(self) -> list[Self]:
        """At least one, and each small enough for its temporaries to stay in the cache."""
        return [self[i : i + BLOCK] for i in range(0, max(self.tolerance.size, 1), BLOCK)]

    @property
    def length(self) -> Floats:
        length: Floats = self.x[1] - self.x[0]
        return length

    def x_at(self, place: Floats) -> Floats:
        """The x of a place on each piece: exactly an end, if the place is one."""
        (left, right), (start, end) = self.x, self.place
        share = np.divide(place - start, end - start, out=np.ones(place.size), where=place < end)
        x: Floats = np.where(share < 1, np.minimum(left + share * self.length, right), right)
        return x

    def change_to(self, after: Floats, grid: Grid) -> Change:
        """How far coefficients `after` [4, n] are from the reference, exactly and as served.

        docs/spline-certificates.md derives the constants.
        """
        with np.errstate(over="ignore", invalid="ignore"):
            difference = after - self.reference
            peak, place = cubics.peak(difference, self.place)
            bound = np.maximum(peak, self._read_otherwise(difference, grid))

            largest = np.abs(difference).max(axis=0)
            bound += 80 * UNIT * largest + UNDERFLOW
            bound += self._serving_error(after) + self._serving_error(self.reference)
            bound = np.where(np.isnan(bound), np.inf, bound * (1 + 8 * UNIT))
        # Equal coefficients give equal predictions, however those round.
        return Change(peak, place, np.where(largest == 0, 0.0, bound))

    def squared_change_to(self, after: Floats) -> Floats:
        return cubics.squared_integral(after - self.reference, self.place, self.length)

    def _read_otherwise(self, difference: Floats, grid: Grid) -> Floats:
        """What the ideal formula and SciPy may make of the change."""
        if grid.is_uneven:
            return knot_rounding.peak(grid, difference, self.cell, self.x, self.is_end)
        sizes = np.zeros(self.cell.size)
        side, outer = np.nonzero(self.is_end)
        at_ends = cubics.size_near(difference[:, outer], self.place[side, outer], grid.skew)
        np.maximum.at(sizes, outer, at_ends)
        return sizes

    def _serving_error(self, coefficients: Floats) -> Floats:
        """The rounding in one prediction: of the four-term sum, then of adding the carrier."""
        size = np.abs(coefficients).max(axis=0) * (1 + 32 * UNIT)
        # The carrier's value is itself a float, so adding to it errs by no more than is added.
        addition = np.minimum(UNIT * self.carrier_size + UNIT * size, size)
        error: Floats = 4 * UNIT * size + addition
        return error
