"""Bounds the change of the curve on parts of cells, including the rounding of predictions."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from retcert.arrays import Floats, Indices, Mask
from retcert.rounding import SMALLEST, UNIT
from retcert.spline.proof import cubics
from retcert.spline.proof.grid import Grid

UNDERFLOW = 64 * SMALLEST
"""Covers the few dozen roundings that may each lose half of the smallest subnormal."""
BLOCK = 4096


class Change(NamedTuple):
    """The change on each piece: its computed `peak`, the `place` of that, and a proved `bound`."""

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
    """A bound on the size of the carrier's computed values on the piece."""

    def __getitem__(self, chosen: Indices | Mask | slice) -> Self:
        return type(self)(*(column[..., chosen] for column in vars(self).values()))

    def blocks(self) -> list[Self]:
        """Return the pieces in one or more blocks whose temporaries stay in the cache."""
        return [self[i : i + BLOCK] for i in range(0, max(self.tolerance.size, 1), BLOCK)]

    @property
    def length(self) -> Floats:
        length: Floats = self.x[1] - self.x[0]
        return length

    def x_at(self, place: Floats) -> Floats:
        """Return the x of a place on each piece: exactly an end, if the place is one."""
        (left, right), (start, end) = self.x, self.place
        share = np.divide(place - start, end - start, out=np.ones(place.size), where=place < end)
        x: Floats = np.where(share < 1, np.minimum(left + share * self.length, right), right)
        return x

    def change_to(self, after: Floats, grid: Grid) -> Change:
        """Bound the distance of the curve `after` [4, n] from the reference, exact and as served.

        docs/spline-certificates.md derives the constants.
        """
        with np.errstate(over="ignore", invalid="ignore"):
            difference = after - self.reference
            cubic = grid.cubics(difference, self.cell)
            peak, place = cubics.peak(cubic.coefficients, self.place)
            others = grid.peak_as_others_read(difference, self.cell, self.x, self.is_end)
            bound = np.maximum(peak, others)

            largest = np.abs(difference).max(axis=0)
            size = np.maximum(largest, np.abs(cubic.coefficients).max(axis=0))
            bound += 80 * UNIT * size + UNDERFLOW + cubic.error
            bound += self._serving_error(after) + self._serving_error(self.reference)
            bound = np.where(np.isnan(bound), np.inf, bound * (1 + 8 * UNIT))
        # Equal coefficients give equal predictions, however those round.
        return Change(peak, place, np.where(largest == 0, 0.0, bound))

    def squared_change_to(self, after: Floats, grid: Grid) -> Floats:
        """Return the integral of the squared distance from the reference, on each piece."""
        cubic = grid.cubics(after - self.reference, self.cell)
        return cubics.squared_integral(cubic.coefficients, self.place, self.length)

    def _serving_error(self, coefficients: Floats) -> Floats:
        """Bound the rounding in one prediction: of the four-term sum, and of adding the carrier."""
        size = np.abs(coefficients).max(axis=0) * (1 + 32 * UNIT)
        # The carrier's value is itself a float, so adding to it errs by no more than is added.
        addition = np.minimum(UNIT * self.carrier_size + UNIT * size, size)
        error: Floats = 4 * UNIT * size + addition
        return error
