"""Inserts knots into a curve where no protected interval can notice it."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from retcert.arrays import Floats, Indices, Mask
from retcert.errors import InvalidInputError, require_all
from retcert.spline.proof.grid import ORDER, Grid, reached_cells
from retcert.spline.proof.protection import Protection
from retcert.spline.proof.uneven_grid import UnevenGrid, interpolate


@dataclass(frozen=True, eq=False)
class Refinement:
    """Inserted `knots`, and the `coefficients` that result at `indices` on the finer grid.

    A coefficient stands for three adjacent knots. Those with an inserted knot among their three
    are the ones listed. The others keep their values and their order.
    """

    knots: Floats
    indices: Indices
    coefficients: Floats

    @classmethod
    def of(cls, knots: Floats, protection: Protection, coefficients: Floats) -> Self:
        """Return the refinement that leaves the curve as it is, to rounding."""
        grid = _require_refining(protection.grid)
        is_new = np.append(True, np.diff(knots) > 0) & ~np.isin(knots, grid.knots)
        require_all(is_new, knots, "knots", "new knots in rising order")
        expected = "a knot in a cell none of whose B-splines reaches a protected interval"
        require_all(may_insert(knots, protection), knots, "knots", expected)
        return cls(knots, *_blossoms(grid, knots, coefficients))

    def carry(self, grid: Grid, coefficients: Floats) -> Floats:
        """Return any other spline on `grid`, as coefficients on the finer grid."""
        _, values = _blossoms(_require_refining(grid), self.knots, coefficients)
        return replace(self, coefficients=values).apply(grid, coefficients)[1]

    def apply(self, grid: Grid, coefficients: Floats) -> tuple[UnevenGrid, Floats]:
        """Return the finer grid and the coefficients on it."""
        finer = _require_refining(grid).with_knots(self.knots)
        result = np.empty(finer.size)
        result[self.indices] = self.coefficients
        kept = np.delete(np.arange(finer.size), self.indices)
        result[kept] = coefficients[kept - np.searchsorted(self.knots, finer.knots[kept + 1])]
        return finer, result


def may_insert(knots: Floats, protection: Protection) -> Mask:
    """Return which knots lie in a cell none of whose B-splines reaches a protected interval.

    The span beyond each outermost cell counts as a cell, with the three B-splines that it has.
    """
    is_open = np.pad(~reached_cells(np.pad(protection.reached, 1)), 1)
    return is_open[np.searchsorted(protection.grid.knots[2:-2], knots)]


def _blossoms(grid: UnevenGrid, knots: Floats, coefficients: Floats) -> tuple[Indices, Floats]:
    """Return which coefficients stand for an inserted knot, and their values.

    Each is the curve's blossom at its three knots. Taken on the cell of the middle one, de Boor's
    algorithm needs only convex combinations.
    """
    finer = np.sort(np.append(grid.knots, knots), kind="stable")
    indices = np.unique(np.searchsorted(finer, knots) - np.arange(1, ORDER)[:, None])
    left, middle, right = finer[indices + np.arange(1, ORDER)[:, None]]
    cell = np.searchsorted(grid.knots, middle, "right") - ORDER
    t = grid.knots_around(cell)
    # Beyond the outermost cells a coefficient is missing. It has no say in the domain.
    c = coefficients.take(cell + np.arange(ORDER)[:, None], mode="clip")
    c = interpolate(c[:-1], c[1:], t[:3], t[3:], left)
    c = interpolate(c[:-1], c[1:], t[1:3], t[3:5], middle)
    return indices, interpolate(c[0], c[1], t[2], t[3], right)


def _require_refining(grid: Grid) -> UnevenGrid:
    if not isinstance(grid, UnevenGrid):
        raise InvalidInputError.at("knots", "found some, expected none: the grid is fixed")
    return grid
