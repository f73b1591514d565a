"""Chords through points of a curve, with proved bounds on how far the exact curve is from them.

docs/lookup-tables.md has the error analysis.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.polynomial.polynomial import polyder, polyval

from retcert.arrays import Floats, Indices
from retcert.rounding import SMALLEST_NORMAL, UNIT, above, require_standard_thread, roundoff
from retcert.spline.proof.carrier import Carrier, Formula, Polynomial, Table
from retcert.spline.proof.formula_sag import formula_sag, value_spread
from retcert.spline.proof.grid import ORDER, Grid, Interval


class Curve(NamedTuple):
    """The function carrier(x) + sum_j coefficients[j] B_j(x)."""

    grid: Grid
    coefficients: Floats
    carrier: Carrier | None

    def corners(self, a: float, b: float) -> Floats:
        """Return a, b, and the knots and the carrier's breakpoints between them, in order."""
        x = self.grid.edges
        if isinstance(self.carrier, Table):
            x = np.append(x, self.carrier.x)
        return np.union1d(x[(x > a) & (x < b)], [a, b])

    def at(self, x: Floats, derivative: bool = False) -> Floats:
        """Return values or slopes as a prediction has them, but also if they are not finite."""
        with np.errstate(over="ignore", invalid="ignore"):
            y = self.grid.evaluate(self.coefficients, x, derivative)
            if self.carrier is not None:
                y += self.carrier.evaluate(x, derivative, hi=self.grid.upper_ends)
        return y

    def rounding(self, x: Floats, y: Floats) -> Floats:
        """Return a bound on the distance of `y`, which is `at(x)`, from the exact values."""
        largest = np.abs(self._reaching(self.grid.cell_of(x))).max(axis=0)
        with np.errstate(over="ignore", invalid="ignore"):
            error = 32 * UNIT * largest + UNIT * np.abs(y) + _carrier_rounding(self.carrier, x)
            return _raised(error)

    def sag(self, left: Floats, right: Floats) -> Floats:
        """Return a bound on the distance from the exact chord, on ranges that hold no corner."""
        edges = self.grid.edges
        cell = np.searchsorted(edges, left, "right") - 1
        start, width = edges[cell], edges[cell + 1] - edges[cell]
        with np.errstate(over="ignore", invalid="ignore"):
            cubic, error = self.grid.cubics(self._reaching(cell), cell)
            # The second derivative by the place is a straight line between these two.
            first, last = np.diff(cubic, 2, axis=0)
            bends = (first + (x - start) / width * (last - first) for x in (left, right))
            bend = np.maximum(*map(np.abs, bends)) + 80 * UNIT * np.abs(cubic).max(axis=0)
            share = (right - left) / width
            spline = bend * share * share / 8 + 2 * error
            return _raised(spline + _carrier_sag(self.carrier, left, right))

    def _reaching(self, cell: Indices) -> Floats:
        return self.coefficients.take(cell + np.arange(ORDER)[:, None])


@dataclass(frozen=True, eq=False)
class Chords:
    """Points `x`, `y` [n] of a curve, among them all its corners.

    Each y is within `rounding` [n] of the exact value. Between two points the exact curve is
    within `sag` [n - 1] of its exact chord. Where no bound is found, these are infinite.
    """

    curve: Curve
    x: Floats
    y: Floats
    rounding: Floats
    sag: Floats

    @classmethod
    def between_corners(cls, curve: Curve, interval: Interval) -> Self:
        require_standard_thread()
        x = curve.corners(*interval)
        y = curve.at(x)
        return cls(curve, x, y, curve.rounding(x, y), curve.sag(x[:-1], x[1:]))

    def split_at(self, points: Floats) -> Self:
        """Return the chords that also end at `points`, which lie between the two outer ends."""
        curve, x = self.curve, np.union1d(self.x, points)
        old = np.searchsorted(x, self.x)
        new = np.ones(x.size, np.bool_)
        new[old] = False
        y, rounding, sag = np.empty(x.size), np.empty(x.size), np.empty(x.size - 1)
        y[old], rounding[old], sag[old[:-1]] = self.y, self.rounding, self.sag
        y[new] = curve.at(x[new])
        rounding[new] = curve.rounding(x[new], y[new])
        cut = new[:-1] | new[1:]
        sag[cut] = curve.sag(x[:-1][cut], x[1:][cut])
        return type(self)(curve, x, y, rounding, sag)

    @property
    def radius(self) -> Floats:
        """The exact curve lies between the straight lines through y - radius and y + radius."""
        with np.errstate(over="ignore"):
            return _raised(self.rounding + larger_neighbour(self.sag))


def larger_neighbour(between: Floats) -> Floats:
    """Return, for each of n points, the larger of the values [n - 1] on its two sides."""
    padded = np.concatenate([[0.0], between, [0.0]])
    larger: Floats = np.maximum(padded[:-1], padded[1:])
    return larger


def _raised(bound: Floats) -> Floats:
    """Cover a bound's own roundings and underflow. NaN means that none was found."""
    return np.where(np.isnan(bound), np.inf, above(bound, 12) + SMALLEST_NORMAL)


def _carrier_rounding(carrier: Carrier | None, x: Floats) -> Floats | float:
    match carrier:
        case Polynomial(coefficients=powers):
            return roundoff(2 * powers.size) * _derivative(_sizes(powers), 0, np.abs(x))
        case Table():
            return 12 * UNIT * carrier.magnitude(x, x)
        case Formula():
            return value_spread(carrier, x)
    return 0.0


def _carrier_sag(carrier: Carrier | None, left: Floats, right: Floats) -> Floats | float:
    match carrier:
        case Polynomial(coefficients=powers):
            # p'' is bounded as p is: by its ends, and by its own sag.
            length, far, sizes = right - left, np.maximum(-left, right), _sizes(powers)
            bend: Floats = np.abs(_derivative(powers, 2, np.array([left, right]))).max(axis=0)
            bend += roundoff(2 * powers.size) * _derivative(sizes, 2, far)
            fourth = above(_derivative(sizes, 4, far), 2 * powers.size)
            return (bend + fourth * length * length / 8) * length * length / 8
        case Formula():
            return formula_sag(carrier, left, right)
    return 0.0


def _derivative(powers: Floats, order: int, x: Floats) -> Floats:
    return np.asarray(polyval(x, polyder(powers, order)), np.float64)


def _sizes(powers: Floats) -> Floats:
    """Raising every term covers what underflow can take from any step of Horner's rule."""
    return np.abs(powers) + SMALLEST_NORMAL
