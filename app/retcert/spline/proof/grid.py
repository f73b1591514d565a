"""The cells and the cubic B-spline basis of a curve, and the one rule that places x in a cell.

Evaluation and protection both settle that by comparing x with `Grid.edges`. Were either to trust
a rounded quotient, a point within an ulp of a knot could move although its interval is protected.
"""

from abc import ABC, abstractmethod
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import ClassVar, NamedTuple, Self, TypeAlias

import numpy as np

from retcert.arrays import Floats, Indices, Mask
from retcert.errors import InvalidInputError, Place, require_all

Interval: TypeAlias = tuple[float, float]
"""A closed interval [a, b] of x."""

ORDER = 4
"""How many coefficients reach one cell: cell i is reached by i, ..., i + 3."""
BLOCK = 8192
"""How many x are evaluated at once, so that the temporaries stay in the cache."""


class CellCubics(NamedTuple):
    """The cubic on each of n cells, as a function of the place in the cell, from 0 to 1.

    `coefficients` [4, n] are its B-spline coefficients on even knots, the form that `cubics.py`
    takes. `error` [n] bounds its distance from the exact spline, anywhere in the cell.
    """

    coefficients: Floats
    error: Floats


class Grid(ABC):
    """Cells that cover the closed domain [lo, hi], and may reach past it.

    `knots` [cells + 7] are as SciPy's `BSpline` takes them, and `edges` [cells + 1] are the ends
    of the cells. `domains` has every domain that the curve has had, the present one last.
    """

    refining: ClassVar[bool]
    """Whether a fit may insert knots."""

    def __init__(self, domains: tuple[Interval, ...], knots: Floats, edges: Floats) -> None:
        self.domains, self.knots, self.edges = domains, knots, edges
        self.lo, self.hi = domains[-1]
        self.cells = edges.size - 1
        self.size = self.cells + ORDER - 1

    def __repr__(self) -> str:
        return f"{type(self).__name__}([{self.lo}, {self.hi}], cells={self.cells})"

    @abstractmethod
    def basis(self, x: Floats, derivative: bool | Mask = False) -> tuple[Indices, Floats]:
        """Return each x's cell [n], and the weights [4, n] of coefficients cell, ..., cell + 3."""

    @abstractmethod
    def cubics(self, coefficients: Floats, cell: Indices) -> CellCubics:
        """Return the cubics that `coefficients` [4, n] give on the cells [n] that they reach."""

    @abstractmethod
    def slope_runs(self, cell: Indices) -> Floats:
        """Return the runs [3, n] that turn a cell's coefficient differences into slopes.

        The spline's slope on the cell is a convex combination of the three quotients. Each run is
        good to two roundings.
        """

    @abstractmethod
    def exact_knots(self, cell: int) -> list[Fraction]:
        """Return the six knots that define a cell's cubic. The middle two are its edges."""

    @abstractmethod
    def widened(self, domain: Interval) -> tuple[Self, int]:
        """Return the grid with cells appended to cover `domain`, and how many lie below these."""

    def peak_as_others_read(
        self, coefficients: Floats, cell: Indices, x: Floats, is_end: Mask
    ) -> Floats:
        """Return what a bound on pieces of cells must also cover, for SciPy's reading of them.

        `x` [2, n] has the ends of the pieces, and `is_end` marks those that end an interval.
        """
        return np.zeros(cell.size)

    def carrier_ranges(self, cell: Indices, x: Floats) -> Floats:
        """Return ranges [2, n] around the pieces `x` [2, n], on which to bound the carrier."""
        return x

    @cached_property
    def upper_ends(self) -> Floats:
        """The present and every earlier `hi`. Each belongs to the cell on its left for good."""
        return np.array([hi for _, hi in self.domains])

    @cached_property
    def centres(self) -> Floats:
        """The Greville abscissae: as coefficients, they give the spline f(x) = x."""
        thirds = self.knots / 3
        return thirds[1:-3] + thirds[2:-2] + thirds[3:-1]

    def require_inside(self, x: Floats, argument: Place) -> None:
        inside = (x >= self.lo) & (x <= self.hi)
        require_all(inside, x, argument, f"a value in the domain [{self.lo}, {self.hi}]")

    def require_interval(self, interval: Interval, argument: Place) -> None:
        a, b = interval
        if not self.lo <= a <= b <= self.hi:
            raise InvalidInputError.at(
                argument,
                f"found [{a}, {b}], expected [a, b] with a <= b inside the domain"
                f" [{self.lo}, {self.hi}]",
            )

    def cell_of(self, x: Floats) -> Indices:
        """Return the cell of each x. An x on an edge is in the next, unless it is an upper end."""
        cell = self._guess_cell(x)
        # The guess may round across a knot, so the knots themselves have the last word.
        astray = np.flatnonzero((x < self.starts[cell]) | (x >= self.starts[1:][cell]))
        if astray.size:
            cell[astray] = np.searchsorted(self.starts, x[astray], "right") - 1
        return cell

    def locate(self, x: Floats) -> tuple[Indices, Floats]:
        """Return the cell of each x, and its place there: exactly 0 or 1 on an edge."""
        cell = self.cell_of(x)
        left, right = self.edges[cell], self.edges[1:][cell]
        return cell, (x - left) / (right - left)

    def evaluate(self, coefficients: Floats, x: Floats, derivative: bool | Mask = False) -> Floats:
        """Return the spline's values, or its slopes where `derivative` says so."""
        result = np.empty(x.shape)
        for start in range(0, x.size, BLOCK):
            rows = slice(start, start + BLOCK)
            slopes = np.asarray(derivative)[rows] if np.ndim(derivative) else derivative
            result[rows] = combine(coefficients, *self.basis(x[rows], slopes))
        return result

    def support(self, a: float, b: float) -> slice:
        """Return the coefficients whose open support meets the closed interval [a, b]."""
        first, stop = self.supports(np.array([a]), np.array([b]))
        return slice(int(first[0]), int(stop[0]))

    def supports(self, a: Floats, b: Floats) -> tuple[Indices, Indices]:
        """Return the start and the stop of `support` for many intervals."""
        first = np.searchsorted(self.edges, a, "right") - 1
        return first, np.searchsorted(self.edges, b, "left") + ORDER - 1

    @abstractmethod
    def _guess_cell(self, x: Floats) -> Indices:
        """Return some cell for each x: the right one for most, and quickly."""

    @cached_property
    def starts(self) -> Floats:
        """The least x of each cell, and the least above the last."""
        starts = self.edges.copy()
        at = np.searchsorted(starts, self.upper_ends)
        at = at[starts[at] == self.upper_ends]
        starts[at] = np.nextafter(starts[at], np.inf)
        return starts


def require_nested(domains: tuple[Interval, ...]) -> None:
    """Refuse a domain that does not hold the one before it."""
    for (a, b), (lo, hi) in pairwise(domains):
        if not (lo <= a < b <= hi):
            raise InvalidInputError.at(
                "domain", f"found [{lo}, {hi}], expected one that holds the domain [{a}, {b}]"
            )


def combine(coefficients: Floats, cell: Indices, weights: Floats) -> Floats:
    """Return the weighted sums, in one order, so that no batch of x rounds differently."""
    # Starting from +0 also keeps a zero weight from passing on its coefficient's sign.
    total = np.zeros(cell.shape)
    for offset in range(ORDER):
        total += weights[offset] * coefficients[offset:][cell]
    return total


def reached_cells(coefficients: Mask) -> Mask:
    """Return which cells [size - 3] the marked `coefficients` [size] reach."""
    return coefficients[:-3] | coefficients[1:-2] | coefficients[2:-1] | coefficients[3:]
