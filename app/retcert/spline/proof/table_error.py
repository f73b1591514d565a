"""Bounds the error of a lookup table, of a curve or of its inverse, at every input.

The function is enclosed between two polylines, and the table is a third. Their differences are
straight between vertices, so the vertices decide. docs/lookup-tables.md has the error analysis.
"""

from typing import Literal, NamedTuple, Self, TypeAlias

import numpy as np

from retcert.arrays import Floats
from retcert.rounding import SMALLEST_NORMAL, UNIT, above
from retcert.spline.proof.chords import Chords, larger_neighbour
from retcert.spline.proof.uneven_grid import interpolate

Dtype: TypeAlias = Literal["float64", "float32"]

LINE_ERROR = 12 * UNIT
"""Of a line's larger end: 9u for `interpolate`, and more for adding the allowance itself."""


class Enclosure(NamedTuple):
    """A function lies between the straight lines through `low` and `high` at the rising `x`.

    Beyond the ends of `x`, all three are held.
    """

    x: Floats
    low: Floats
    high: Floats

    @classmethod
    def of(cls, chords: Chords) -> Self:
        radius = above(chords.radius, 2) + 2 * UNIT * np.abs(chords.y)
        return cls(chords.x, chords.y - radius, chords.y + radius)

    def at(self, x: Floats) -> Self:
        """Return bounds on the function at each of `x`. Lines between them need not enclose it."""
        return type(self)(x, polyline(self.x, self.low, x, -1), polyline(self.x, self.high, x, 1))

    def inverted(self) -> Self:
        """Return the enclosure of every x at which the function takes each value.

        It need not be monotone. Beyond its range, the nearer end stands for the solution.
        """
        x, low, high = self
        if low[-1] < low[0]:
            y, first, last = type(self)(x, -high, -low)._inverted_as_rising()
            return type(self)(0.0 - y[::-1], first[::-1], last[::-1])
        return self._inverted_as_rising()

    def _inverted_as_rising(self) -> Self:
        x, low, high = self
        y = np.union1d(low, high)
        return type(self)(y, -_last_below(-x[::-1], -high[::-1], -y), _last_below(x, low, y))


def table_error(function: Enclosure, x: Floats, y: Floats, dtype: Dtype) -> float:
    """Return a bound on the distance from the function of the table `x`, `y`, held at its ends.

    It covers the exact straight lines, and also `evaluation_error`. Return infinity for a table
    whose numbers are not of the dtype, or on which arithmetic in it might overflow.
    """
    limits, numbers = np.finfo(dtype), np.array([x, y])
    usable = (
        (np.abs(numbers) <= float(limits.max) / 4).all()
        and (numbers == representable(numbers, dtype)).all()
        and (np.diff(x) >= float(limits.tiny)).all()
    )
    if not usable:
        return np.inf
    vertices, low, high = function.at(np.union1d(function.x, x))
    with np.errstate(over="ignore", invalid="ignore"):
        miss = np.maximum(high - polyline(x, y, vertices, -1), polyline(x, y, vertices, 1) - low)
        error = miss + polyline(x, evaluation_error(x, y, dtype), vertices, 1)
        bound = float(above(error.max(), 2))
    return np.inf if np.isnan(bound) else bound


def evaluation_error(x: Floats, y: Floats, dtype: Dtype) -> Floats:
    """Bound the rounding of y0 + (x - x0) / (x1 - x0) * (y1 - y0) on both sides of each point.

    That holds in the dtype or a wider one, with or without a fused multiply-add, and with gradual
    underflow or with flushing to zero.
    """
    limits = np.finfo(dtype)
    unit, tiny = float(limits.eps) / 2, float(limits.tiny)
    run, rise, size = np.diff(x), np.abs(np.diff(y)), np.maximum(np.abs(y[:-1]), np.abs(y[1:]))
    flushed = 4 * (tiny + (tiny + tiny / run) * rise)
    return above(larger_neighbour(unit * (1 + 1 / 64) * size + 6 * unit * rise + flushed), 8)


def representable(values: Floats, dtype: Dtype) -> Floats:
    """Return the nearest numbers of the dtype, with 0 for subnormal ones, which some CPUs flush."""
    with np.errstate(over="ignore", under="ignore"):
        rounded = values.astype(dtype).astype(np.float64)
    return np.where(np.abs(rounded) < float(np.finfo(dtype).tiny), 0.0, rounded)


def polyline(xs: Floats, ys: Floats, x: Floats, side: int = 0) -> Floats:
    """Return the lines through `xs`, `ys` at `x`: at least that for `side` 1, at most for -1."""
    k = np.searchsorted(xs[1:-1], x, "right")
    return _rounded_away(ys[k], ys[k + 1], xs[k], xs[k + 1], x, side)


def _last_below(xs: Floats, ys: Floats, y: Floats) -> Floats:
    """Return at least the last x at which the polyline is at most `y`, or else its first x."""
    least_ahead = np.minimum.accumulate(ys[::-1])[::-1]
    k = np.searchsorted(least_ahead, y, "right") - 1
    last = xs[np.maximum(k, 0)]
    crosses = (k >= 0) & (k < xs.size - 1)
    k = k[crosses]
    last[crosses] = _rounded_away(xs[k], xs[k + 1], ys[k], ys[k + 1], y[crosses], 1)
    return last


def _rounded_away(
    first: Floats, last: Floats, start: Floats, end: Floats, x: Floats, side: int
) -> Floats:
    error = LINE_ERROR * np.maximum(np.abs(first), np.abs(last)) + SMALLEST_NORMAL
    moved: Floats = interpolate(first, last, start, end, x) + side * error
    return moved
