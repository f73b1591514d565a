"""The known part of the model, which the spline corrects and no update changes.

Every carrier has two methods:

`evaluate(x, derivative, hi=...)` gives values or slopes. Each depends on its own x alone, bit for
bit. A corner has its right-hand slope, except in `hi`, the upper ends of the domain. What is not
finite is returned as it is, for the caller to refuse at its row.

`magnitude(left, right)` bounds the size of the computed values on each of some ranges, given in
rising order. A certificate needs that to bound the rounding of carrier + spline.

A polynomial and a table also have `least_slope(left, right, sign)`, which is never above `sign`
times the exact slope on each range. A proof that the curve is monotone needs that.
"""

from typing import TypeAlias

import numpy as np

from retcert.arrays import Floats, Indices, Mask
from retcert.errors import InvalidInputError, require_all
from retcert.rounding import SMALLEST_NORMAL, UNIT, roundoff
from retcert.spline.proof.formula import Ends, Formula
from retcert.spline.proof.grid import Grid

__all__ = ["Carrier", "Formula", "Polynomial", "Table", "require_finite_on"]

MAX_COEFFICIENTS = 200
PROBES = 4097
"""How many evenly spaced points of the domain a new carrier is tried at."""


class Polynomial:
    """c0 + c1 x + c2 x^2 + ..., by Horner's rule."""

    def __init__(self, coefficients: Floats) -> None:
        self.coefficients = np.array(coefficients, dtype=float)
        if not 1 <= self.coefficients.size <= MAX_COEFFICIENTS:
            raise InvalidInputError.at(
                ("carrier", "polynomial"),
                f"found {self.coefficients.size} coefficients, expected 1 to {MAX_COEFFICIENTS}",
            )

    def evaluate(self, x: Floats, derivative: bool | Mask = False, *, hi: Ends = np.inf) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):
            values = _horner(self.coefficients, x)
            if not np.any(derivative):
                return values
            return np.where(derivative, _horner(_derivative(self.coefficients), x), values)

    def magnitude(self, left: Floats, right: Floats) -> Floats:
        # Rounding is monotonic, so the same steps on the sizes bound what is computed.
        with np.errstate(over="ignore"):
            return _horner(np.abs(self.coefficients), np.maximum(-left, right))

    def least_slope(self, left: Floats, right: Floats, sign: int) -> Floats:
        """Use p'(x) >= p'(left) - |p''(left)| h - max |p'''| h^2 / 2, for h = right - left."""
        with np.errstate(over="ignore", invalid="ignore"):
            slope = _derivative(sign * self.coefficients)
            if not slope[1:].any():
                return np.full(left.shape, slope.sum())
            bend = _derivative(slope)
            width, far = right - left, np.maximum(-left, right)
            # Raising every term covers what underflow can take from any step of Horner's rule.
            sizes = np.abs(slope) + SMALLEST_NORMAL
            rest = _horner(_derivative(_derivative(sizes)), far) * width * width / 2
            scale = _horner(sizes, far) + _horner(_derivative(sizes), far) * width + rest
            floor = _horner(slope, left) - np.abs(_horner(bend, left)) * width - rest
            floor -= roundoff(2 * slope.size + 8) * scale
            return np.where(np.isfinite(floor), floor, -np.inf)


class Table:
    """Straight lines between points with distinct x, given in any order and kept sorted."""

    def __init__(self, x: Floats, y: Floats) -> None:
        x, y = np.asarray(x, dtype=float), np.asarray(y, dtype=float)
        if y.size != x.size:
            raise InvalidInputError.at(
                ("carrier", "table", "y"),
                f"found {y.size} values, expected {x.size}: one for each x",
            )
        if x.size < 2:
            raise InvalidInputError.at(
                ("carrier", "table", "x"), f"found {x.size} points, expected at least 2"
            )
        order = np.argsort(x, kind="stable")
        self.x, self.y = x[order], y[order]
        with np.errstate(over="ignore"):
            self._runs, self._rises = np.diff(self.x), np.diff(self.y)
        # Each gap is blamed on the point that ends it, at the place where the caller put that.
        rank = np.argsort(order)
        runs, rises = np.append(1.0, self._runs)[rank], np.append(0.0, self._rises)[rank]
        near = "a value whose distance from its neighbour is within the range of float64"
        require_all(runs > 0, x, ("carrier", "table", "x"), "distinct x", "{} again".format)
        require_all(np.isfinite(runs), x, ("carrier", "table", "x"), near)
        require_all(np.isfinite(rises), y, ("carrier", "table", "y"), near)

    def evaluate(self, x: Floats, derivative: bool | Mask = False, *, hi: Ends = np.inf) -> Floats:
        line = self._line(x)
        with np.errstate(over="ignore", invalid="ignore"):
            values = self.y[line] + (x - self.x[line]) / self._runs[line] * self._rises[line]
            values[x == self.x[-1]] = self.y[-1]
            if not np.any(derivative):
                return values
            line -= np.isin(x, hi) & (x == self.x[line]) & (line > 0)
            return np.where(derivative, self._rises[line] / self._runs[line], values)

    def magnitude(self, left: Floats, right: Floats) -> Floats:
        spans = np.column_stack([self._line(left), self._line(right) + 2]).ravel()
        largest: Floats = np.maximum.reduceat(np.append(np.abs(self.y), 0.0), spans)[::2]
        with np.errstate(over="ignore"):
            return largest * (1 + 4 * np.finfo(float).eps)

    def least_slope(self, left: Floats, right: Floats, sign: int) -> Floats:
        with np.errstate(over="ignore"):
            slopes = np.minimum(sign * self._rises / self._runs, np.finfo(float).max)
            lowered = slopes - 8 * UNIT * np.abs(slopes) - SMALLEST_NORMAL
        floors = np.where(sign * self._rises >= 0, np.maximum(lowered, 0.0), lowered)
        spans = np.column_stack([self._line(left), np.searchsorted(self.x, right)]).ravel()
        least: Floats = np.minimum.reduceat(np.append(floors, np.inf), spans)[::2]
        return least

    def _line(self, x: Floats) -> Indices:
        return np.clip(np.searchsorted(self.x, x, "right") - 1, 0, self.x.size - 2)


Carrier: TypeAlias = Polynomial | Table | Formula


def require_finite_on(grid: Grid, carrier: Carrier) -> None:
    """Refuse a carrier that is seen to fail on the domain. A lone pole may escape until met."""
    if isinstance(carrier, Table):
        if not carrier.x[0] <= grid.lo < grid.hi <= carrier.x[-1]:
            raise InvalidInputError.at(
                ("carrier", "table", "x"),
                f"found points from {carrier.x[0]} to {carrier.x[-1]}, expected them to cover"
                f" the domain [{grid.lo}, {grid.hi}]",
            )
        return
    x = np.clip(np.append(np.linspace(grid.lo, grid.hi, PROBES), 0.0), grid.lo, grid.hi)
    values = carrier.evaluate(x)
    if (failures := np.flatnonzero(~np.isfinite(values))).size:
        raise InvalidInputError.at(
            ("carrier", "formula") if isinstance(carrier, Formula) else ("carrier", "polynomial"),
            f"found {values[failures[0]]} at x = {x[failures[0]]}, expected finite values on the"
            f" whole domain [{grid.lo}, {grid.hi}]",
        )


def _derivative(coefficients: Floats) -> Floats:
    return np.arange(1, coefficients.size) * coefficients[1:]


def _horner(coefficients: Floats, x: Floats) -> Floats:
    total = np.zeros(x.shape)
    for coefficient in coefficients[::-1]:
        total *= x
        total += coefficient
    return total
