"""Confirms that a lookup table is within its bound of a curve, or of the curve's inverse.

Either claim says that the curve keeps to one side of each of two polylines, its walls: the table
with its outputs raised, and lowered, by the bound. On a cell the spline less a wall is a cubic,
whose least value is found in rational arithmetic. A carrier that is not made of straight lines is
enclosed around its chord, on ranges that are halved until they decide.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from retcert.verify.refutation import MalformedError, RefutedError, require
from retcert.verify.schema import Closed, Interval, NonNegative, Vector, Whole
from retcert.verify.spline.carrier import Carrier
from retcert.verify.spline.cells import Cells
from retcert.verify.spline.documents import Labels

Point: TypeAlias = tuple[Fraction, Fraction]

MOST_HALVINGS = 120
"""Of one range. The service goes no further than 2^-80 of a cell, for each of two purposes."""
MOST_RANGES = 2**22
"""That may be added by halving: eight times as many as the service may use for its own proof."""


class Table(Closed):
    """The answer of `table`. One made elsewhere needs only `x`, `y` and `bound`."""

    x: Vector
    y: Vector
    bound: NonNegative
    interval: Interval | None = None
    inverse: bool = False
    dtype: Literal["float64", "float32"] = "float64"
    supported: bool | None = None
    labels: Labels | None = None
    version: Whole | None = None


class Wall(NamedTuple):
    """One line from `start` to `end`, which the curve keeps above (`side` 1) or below (-1)."""

    start: Point
    end: Point
    side: int

    def at(self, x: Fraction) -> Fraction:
        (x0, y0), (x1, y1) = self.start, self.end
        return y0 + (y1 - y0) * (x - x0) / (x1 - x0)


class ExactCurve:
    def __init__(self, cells: Cells, coefficients: Sequence[float], carrier: Carrier) -> None:
        self.cells, self._carrier, self._spare = cells, carrier, MOST_RANGES
        self._edges = [cells.edge(i) for i in range(cells.count + 1)]
        self._corners = sorted({*self._edges, *carrier.corners})
        self._cubic = lru_cache(2**12)(
            lambda cell: cells.cubic(cell, [Fraction(c) for c in coefficients[cell : cell + 4]])
        )

    def crossing(self, wall: Wall, a: Fraction, b: Fraction) -> Fraction | None:
        """Return an x near which the curve is beyond the wall within [a, b], or None."""
        a, b = max(a, wall.start[0]), min(b, wall.end[0])
        if a >= b:
            return None
        inner = self._corners[bisect_right(self._corners, a) : bisect_left(self._corners, b)]
        pending = [(left, right, 0) for left, right in pairwise([a, *map(Fraction, inner), b])]
        while pending:
            left, right, depth = pending.pop()
            if (chord := self._carrier.chord(left, right)) is not None:
                ends = chord.first - wall.at(left), chord.last - wall.at(right)
                least, most = self._least(left, right, *ends, wall.side)
                if least >= chord.doubt:
                    continue
                if most < -chord.doubt:
                    return (left + right) / 2
            self._spare -= 1
            if depth == MOST_HALVINGS or self._spare < 0:
                raise MalformedError(f"the table cannot be judged near x = {float(left):.9g}")
            middle = (left + right) / 2
            pending += [(middle, right, depth + 1), (left, middle, depth + 1)]
        return None

    def _least(
        self, left: Fraction, right: Fraction, first: Fraction, last: Fraction, side: int
    ) -> tuple[Fraction, Fraction]:
        """Enclose the least of side * (the spline + the line from `first` to `last`)."""
        cell = bisect_right(self._edges, left) - 1
        spline, edge, width = self._cubic(cell), Fraction(self._edges[cell]), self.cells.width(cell)
        start, end = (left - edge) / width, (right - edge) / width
        slope = (last - first) / (end - start)
        return spline.plus_line(first - slope * start, slope, side).least(start, end)


def confirm_table(table: Table, curve: ExactCurve, *, is_code: bool) -> list[float]:
    """Refute the table unless it keeps its bound, and return the range of x on which it does.

    If it `is_code`, the bound must also cover the rounding of the C function.
    """
    _require_well_formed(table)
    x, y = ([Fraction(v) for v in column.tolist()] for column in (table.x, table.y))
    if table.inverse and table.interval is None:
        raise MalformedError("found nothing, expected the range of x of an inverse", "interval")
    covered = [*(table.interval or ()), *(() if table.inverse else table.x[[0, -1]].tolist())]
    a, b = Fraction(min(covered)), Fraction(max(covered))
    require(curve.cells.lo <= a < b <= curve.cells.hi, "The table is not of a part of the domain.")
    lost = _rounding_of_code(x, y, table.dtype) if is_code else [Fraction(0)] * len(x)
    room = [Fraction(table.bound) - loss for loss in lost]
    require(min(room) >= 0, "The bound does not cover the rounding of the code.")
    for wall in (_walls_of_inverse if table.inverse else _walls)(x, y, room, a, b):
        if (place := curve.crossing(wall, a, b)) is not None:
            raise RefutedError(
                f"The table is more than {table.bound} from the curve near x = {float(place):.9g}."
            )
    return [float(a), float(b)]


def _require_well_formed(table: Table) -> None:
    if not table.x.size == table.y.size > 1:
        raise MalformedError("expected as many values as x has, and at least two", "y")
    require(bool((table.x[1:] > table.x[:-1]).all()), "The table's inputs do not rise.")
    numbers = np.array([table.x, table.y])
    with np.errstate(all="ignore"):
        exact = (numbers.astype(table.dtype) == numbers).all()
    require(bool(exact), f"The table has a number that {table.dtype} cannot hold.")


def _walls(
    x: list[Fraction], y: list[Fraction], room: list[Fraction], a: Fraction, b: Fraction
) -> Iterator[Wall]:
    for side in (1, -1):
        wall = [value - side * spare for value, spare in zip(y, room, strict=True)]
        points = [(a, wall[0]), *zip(x, wall, strict=True), (b, wall[-1])]
        yield from (Wall(start, end, side) for start, end in pairwise(points))


def _walls_of_inverse(
    y: list[Fraction], x: list[Fraction], room: list[Fraction], a: Fraction, b: Fraction
) -> Iterator[Wall]:
    """Yield the walls for a table from `y` to `x`.

    Take a rising table, and W(y), the table plus the bound. If W reaches b, then any x in [a, b]
    beyond W(y) is W(y') for some y' > y on a rising line of W. A curve that keeps above those
    lines is above y there, so no solution lies beyond W(y). The other side is alike.
    """
    sign = 1 if x[-1] >= x[0] else -1
    y, x, room = y[::sign], x[::sign], room[::sign]
    require(
        x[0] - room[0] <= a
        and x[-1] + room[-1] >= b
        and all(a - spare <= value <= b + spare for value, spare in zip(x, room, strict=True)),
        "The table's results do not run from one end of the interval to the other.",
    )
    for shift in (1, -1):
        wall = [value + shift * spare for value, spare in zip(x, room, strict=True)]
        yield from (Wall(*ends, shift * sign) for ends in pairwise(zip(wall, y, strict=True)))


def _rounding_of_code(x: list[Fraction], y: list[Fraction], dtype: str) -> list[Fraction]:
    """Bound the error of y0 + (x - x0) / (x1 - x0) * (y1 - y0) on both sides of each point.

    The product takes five roundings and the sum one, each perhaps through a wider type. Flushing
    to zero can take the least normal number from x, from x - x0, and from each later step.
    """
    limits = np.finfo(dtype)
    tiny, largest = Fraction(float(limits.tiny)), Fraction(float(limits.max))
    unit = Fraction(float(limits.eps)) / 2 * Fraction(1025, 1024)
    require(
        all(value == 0 or tiny <= abs(value) <= largest / 4 for value in x + y)
        and all(x1 - x0 >= tiny for x0, x1 in pairwise(x)),
        "The code's arithmetic could overflow, or flush the table's own numbers to zero.",
    )
    product, losses = (1 + unit) ** 5 - 1, []
    for (x0, x1), (y0, y1) in zip(pairwise(x), pairwise(y), strict=True):
        rise = abs(y1 - y0)
        before_sum = product * rise + 3 * (tiny + (tiny + tiny / (x1 - x0)) * rise)
        loss = before_sum * (1 + unit) + unit * max(abs(y0), abs(y1))
        losses.append(Fraction(math.nextafter(float(min(loss, largest / 2)), math.inf)))
    return [max(pair) for pair in pairwise([losses[0], *losses, losses[-1]])]
