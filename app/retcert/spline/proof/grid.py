"""The uniform cubic B-spline basis, and the one rule that places x in a cell.

Evaluation and protection both settle that by comparing x with `Grid.edges`. Were either to trust
a rounded quotient, a point within an ulp of a knot could move although its interval is protected.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np

from retcert.arrays import Floats, Indices, Mask
from retcert.errors import InvalidInputError, Place, require_all

Interval: TypeAlias = tuple[float, float]
"""A closed interval [a, b] of x."""

ORDER = 4
"""How many coefficients reach one cell: cell i is reached by i, ..., i + 3."""


@dataclass(frozen=True)
class Grid:
    """`cells` equal cells on the closed domain [lo, hi], carrying `cells + 3` coefficients."""

    lo: float
    hi: float
    cells: int

    def __post_init__(self) -> None:
        with np.errstate(over="ignore", invalid="ignore"):
            usable = (
                self.step >= np.finfo(float).tiny
                and np.isfinite(self.knots).all()
                and (np.diff(self.knots) > self.step / 2).all()
                and self.hi - self.edges[-2] > self.step / 2
            )
        if not usable:
            raise InvalidInputError.at(
                "domain",
                f"found [{self.lo}, {self.hi}], expected lo < hi with room in float64"
                f" for {self.cells} distinct cells between them",
            )

    @property
    def size(self) -> int:
        return self.cells + ORDER - 1

    @property
    def step(self) -> float:
        return (self.hi - self.lo) / self.cells

    @cached_property
    def knots(self) -> Floats:
        """The knots as SciPy's `BSpline` takes them."""
        return self.lo + self.step * np.arange(-3.0, self.cells + 4)

    @cached_property
    def edges(self) -> Floats:
        """The ends of the cells: the inner knots, the last being hi whichever way it rounded."""
        return np.append(self.knots[3:-4], self.hi)

    @property
    def place_error(self) -> float:
        """What rounding can do to (x - lo)/h, in cells."""
        return float(2 * np.finfo(float).eps * self.size)

    @cached_property
    def skew(self) -> float:
        """How far, in cells, rounding may have put a knot from its ideal place."""
        ideal = np.arange(-3.0, self.cells + 4)
        seen = np.abs((self.knots / 2 - self.lo / 2) / self.step * 2 - ideal).max()
        return float(seen + self.place_error)

    @cached_property
    def is_uneven(self) -> bool:
        """Whether the knots are further off than they would be near the origin, and visibly so."""
        return self.skew > 2 * self.place_error + 2.0**-40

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

    def locate(self, x: Floats) -> tuple[Indices, Floats]:
        """The cell of each x, and its place there from 0 to 1. Both rise with x.

        A point on a knot has place exactly 0 in the cell to its right; hi has place exactly 1.
        """
        last = self.cells - 1
        cell = np.minimum(((x - self.lo) / self.step).astype(np.intp), last)
        left, right = self.edges[cell], self.edges[1:][cell]
        # The quotient may round across a knot, so the knots themselves have the last word.
        astray = np.flatnonzero((x < left) | (x >= right))
        if astray.size:
            cell[astray] = np.minimum(np.searchsorted(self.edges, x[astray], "right") - 1, last)
            left[astray], right[astray] = self.edges[cell[astray]], self.edges[cell[astray] + 1]
        return cell, (x - left) / (right - left)

    def basis(self, x: Floats, derivative: bool | Mask = False) -> tuple[Indices, Floats]:
        """Each x's cell [n], and the weights [4, n] of coefficients cell, ..., cell + 3 there."""
        cell, place = self.locate(x)
        if not np.any(derivative):
            return cell, value_weights(place)
        slopes = slope_weights(place) / self.step
        if np.all(derivative):
            return cell, slopes
        return cell, np.where(derivative, slopes, value_weights(place))

    def evaluate(self, coefficients: Floats, x: Floats, derivative: bool | Mask = False) -> Floats:
        return combine(coefficients, *self.basis(x, derivative))

    def support(self, a: float, b: float) -> slice:
        """The coefficients whose open support meets the closed interval [a, b]."""
        first, stop = self.supports(np.array([a]), np.array([b]))
        return slice(int(first[0]), int(stop[0]))

    def supports(self, a: Floats, b: Floats) -> tuple[Indices, Indices]:
        """The start and the stop of `support` for many intervals."""
        first = np.searchsorted(self.edges, a, "right") - 1
        return first, np.searchsorted(self.edges, b, "left") + ORDER - 1


def value_weights(place: Floats) -> Floats:
    """The four cubics [4, n]. The last is exactly 0 at place 0, and the first at place 1."""
    u, v = place, 1 - place
    uu, vv = u * u, v * v
    return np.array([vv * v / 6, uu * (u / 2 - 1) + 2 / 3, vv * (v / 2 - 1) + 2 / 3, uu * u / 6])


def slope_weights(place: Floats) -> Floats:
    """The derivatives of `value_weights` with respect to the place."""
    u, v = place, 1 - place
    return np.array([-v * v / 2, u * (1.5 * u - 2), v * (2 - 1.5 * v), u * u / 2])


def combine(coefficients: Floats, cell: Indices, weights: Floats) -> Floats:
    """The weighted sums, by plain operations in one order, so that no batch rounds differently."""
    # Starting from +0 also keeps a zero weight from passing on its coefficient's sign.
    total = np.zeros(cell.shape)
    for offset in range(ORDER):
        total += weights[offset] * coefficients[offset:][cell]
    return total
