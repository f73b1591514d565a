"""A grid of equal cells that is never refined, and the uniform B-spline basis on it.

Stored sessions were protected with this arithmetic, so no step of it may change.
"""

import math
from bisect import bisect_left
from fractions import Fraction
from functools import cached_property
from typing import Self

import numpy as np

from retcert.arrays import Floats, Indices, Mask
from retcert.errors import InvalidInputError
from retcert.rounding import EPSILON, SMALLEST_NORMAL
from retcert.spline.proof import cubics, knot_rounding
from retcert.spline.proof.grid import CellCubics, Grid, Interval, require_nested

CARRIER_RUNS = 4096
"""The carrier is bounded on at most this many runs of cells, however fine the grid."""


class EvenGrid(Grid):
    """`cells` equal cells on [lo, hi], and as many more of that width as `widenings` need.

    `first_cells` are those of the first domain. A bound on them is the same after a widening, so
    that a tolerance which is all but used up still holds in the fork.
    """

    refining = False

    def __init__(
        self, lo: float, hi: float, cells: int, widenings: tuple[Interval, ...] = ()
    ) -> None:
        domains = ((lo, hi), *widenings)
        require_nested(domains)
        self.step = (hi - lo) / cells
        below, above = cells_beyond((lo, hi), cells, domains[-1])
        self.first_cells = range(below, below + cells)
        with np.errstate(over="ignore", invalid="ignore"):
            knots = lo + self.step * np.arange(-3.0 - below, cells + above + 4)
            edges = knots[3:-3].copy()
            edges[self.first_cells.stop] = hi
            usable = (
                self.step >= SMALLEST_NORMAL
                and np.isfinite(knots).all()
                and (np.diff(knots) > self.step / 2).all()
                and (np.diff(edges) > self.step / 2).all()
                and edges[0] <= domains[-1][0]
                and domains[-1][1] <= edges[-1]
            )
        if not usable:
            raise _no_room(domains[-1], edges.size - 1)
        super().__init__(domains, knots, edges)

    @property
    def place_error(self) -> float:
        """What rounding can do to (x - lo)/h on the first domain, in cells."""
        return 2 * EPSILON * (len(self.first_cells) + 3)

    @cached_property
    def skew(self) -> float:
        """How far, in cells, rounding may have put a knot of the first domain from its place."""
        ideal = np.arange(-3.0, len(self.first_cells) + 4)
        knots = self.knots[self.first_cells.start : self.first_cells.stop + 7]
        seen = np.abs((knots / 2 - self.domains[0][0] / 2) / self.step * 2 - ideal).max()
        return float(seen + self.place_error)

    @property
    def is_skewed(self) -> bool:
        """Whether the knots are further off than they would be near the origin, and visibly so."""
        return self.skew > 2 * self.place_error + 2.0**-40

    def basis(self, x: Floats, derivative: bool | Mask = False) -> tuple[Indices, Floats]:
        cell, place = self.locate(x)
        if not np.any(derivative):
            return cell, cubics.value_weights(place)
        slopes = cubics.slope_weights(place) / self.step
        if np.all(derivative):
            return cell, slopes
        return cell, np.where(derivative, slopes, cubics.value_weights(place))

    def cubics(self, coefficients: Floats, cell: Indices) -> CellCubics:
        return CellCubics(coefficients, np.zeros(cell.size))

    def slope_runs(self, cell: Indices) -> Floats:
        return np.broadcast_to(self.edges[cell + 1] - self.edges[cell], (3, cell.size))

    def exact_knots(self, cell: int) -> list[Fraction]:
        left, right = map(Fraction, self.edges[cell : cell + 2].tolist())
        return [left + (right - left) * k for k in range(-2, 4)]

    def widened(self, domain: Interval) -> tuple[Self, int]:
        (lo, hi), *widenings = self.domains
        wider = type(self)(lo, hi, len(self.first_cells), (*widenings, domain))
        return wider, wider.first_cells.start - self.first_cells.start

    def peak_as_others_read(
        self, coefficients: Floats, cell: Indices, x: Floats, is_end: Mask
    ) -> Floats:
        origin, is_first = self.domains[0][0], self._is_first(cell)
        side, outer = np.nonzero(is_end)
        left, right = self.edges[cell[outer]], self.edges[cell[outer] + 1]
        # A knot outside the first domain is origin + step * i, rounded twice.
        further = 4 * EPSILON * (np.maximum(-left, right) / self.step + abs(origin) / self.step + 3)
        skew = np.where(is_first[outer], self.skew, further)
        place = (x[side, outer] - left) / (right - left)
        sizes = np.zeros(cell.size)
        np.maximum.at(sizes, outer, cubics.size_near(coefficients[:, outer], place, skew))
        if self.is_skewed:
            cell, x = cell[is_first], x[:, is_first]
            sizes[is_first] = knot_rounding.peak(
                coefficients[:, is_first],
                self.knots[cell + np.arange(1, 7)[:, None]],
                x,
                is_end[:, is_first],
                ideal_place=(x - origin) / self.step - (cell - self.first_cells.start),
                place_error=self.place_error,
                skew=self.skew,
            )
        return sizes

    def carrier_ranges(self, cell: Indices, x: Floats) -> Floats:
        first = self.first_cells
        run = -(-len(first) // CARRIER_RUNS)
        start = cell - (cell - first.start) % run
        runs = self.edges.take([start, np.minimum(start + run, first.stop)], mode="clip")
        return np.where(self._is_first(cell), runs, x)

    def _is_first(self, cell: Indices) -> Mask:
        return (cell >= self.first_cells.start) & (cell < self.first_cells.stop)

    def _guess_cell(self, x: Floats) -> Indices:
        quotient = x / self.step - self.edges[0] / self.step
        cell: Indices = np.minimum(quotient.astype(np.intp), self.cells - 1)
        return cell


def cells_beyond(first: Interval, cells: int, domain: Interval) -> tuple[int, int]:
    """Return how many more cells `domain` needs below and above the `cells` of `first`."""
    (lo, hi), step = first, (first[1] - first[0]) / cells
    if domain == first:
        return 0, 0
    gaps = lo - domain[0], domain[1] - hi
    if not (step > 0 and math.isfinite(sum(gaps) / step)):
        raise _no_room(domain, cells)
    # The rounded knots have the last word.
    counts = range(min(math.ceil(max(*gaps, 0) / step) + 2, 2**53))
    below = bisect_left(counts, True, key=lambda n: lo + step * -n <= domain[0])
    above = bisect_left(
        counts, True, key=lambda n: (lo + step * (cells + n) if n else hi) >= domain[1]
    )
    return below, above


def _no_room(domain: Interval, cells: int) -> InvalidInputError:
    return InvalidInputError.at(
        "domain",
        f"found [{domain[0]}, {domain[1]}], expected lo < hi with room in float64"
        f" for {cells} distinct cells between them",
    )
