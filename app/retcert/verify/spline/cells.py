"""The cells of a spline, even or uneven, and the exact cubic that four coefficients give on one."""

import math
from abc import ABC, abstractmethod
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

from retcert.verify.refutation import RefutedError, require
from retcert.verify.spline.cubic import Cubic

STARTING_CELLS = 1024
"""What a curve has at first, unless its request says otherwise."""


class Cells(ABC):
    """Cell i runs from `edge(i)` to `edge(i + 1)`, and coefficients i to i + 3 reach it.

    The `count` cells cover the domain [lo, hi], and may reach past it.
    """

    lo: float
    hi: float
    count: int

    @property
    @abstractmethod
    def knots(self) -> list[float]:
        """The knots as the service publishes them."""

    @abstractmethod
    def edge(self, i: int) -> float: ...

    @abstractmethod
    def cubic(self, cell: int, coefficients: Sequence[Fraction]) -> Cubic:
        """Return the spline on a cell as a cubic in the place, given its four coefficients."""

    @abstractmethod
    def runs(self, cell: int) -> list[Fraction]:
        """Return the divisors of the three differences of a cell's coefficients, in its slope."""

    def support(self, a: float, b: float) -> range:
        """Return the coefficients whose open support meets [a, b]."""
        edges = range(self.count + 1)
        first = bisect_right(edges, a, key=self.edge) - 1
        return range(first, bisect_left(edges, b, key=self.edge) + 3)

    def meeting(self, a: float, b: float) -> range:
        """Return the fewest cells that cover [a, b]."""
        support = self.support(a, b)
        first = min(support.start, self.count - 1)
        return range(first, max(support.stop - 3, first + 1))

    def width(self, cell: int) -> Fraction:
        width = Fraction(self.edge(cell + 1)) - Fraction(self.edge(cell))
        if width <= 0:
            raise RefutedError(f"Cell {cell} is empty: the domain is too narrow for its cells.")
        return width

    def place(self, cell: int, x: float) -> Fraction | int:
        """Return how far x is across the cell, from 0 to 1, and the nearer of those outside it."""
        if x <= self.edge(cell):
            return 0
        if x >= self.edge(cell + 1):
            return 1
        return (Fraction(x) - Fraction(self.edge(cell))) / self.width(cell)


class EvenCells(Cells):
    """`count` equal cells on the `first` domain, and the fewest more that cover `domain`."""

    def __init__(self, first: Sequence[float], count: int, domain: Sequence[float]) -> None:
        self._origin, self._end = map(float, first)
        self.lo, self.hi = map(float, domain)
        self._first_count, self._below = count, 0
        self._step = (self._end - self._origin) / max(count, 1)
        require(
            count >= 1 and self._step > 0 and (self.hi - self.lo) / self._step < 2**52,
            f"[{self.lo}, {self.hi}] in {count} cells is not a grid.",
        )
        steps = range(math.ceil((self.hi - self.lo) / self._step) + 3)
        self.count = count + bisect_left(steps, self.hi, key=lambda i: self.edge(count + i))
        self._below = bisect_left(steps, -self.lo, key=lambda i: -self.edge(-i))
        self.count += self._below
        require(
            -math.inf < self.edge(0) <= self.lo and self.hi <= self.edge(self.count) < math.inf,
            f"[{self.lo}, {self.hi}] has no room for its cells.",
        )

    @property
    def knots(self) -> list[float]:
        return [self._origin + self._step * (i - self._below) for i in range(-3, self.count + 4)]

    def edge(self, i: int) -> float:
        """Return the edge as float64 rounds it: the published knots define the curve."""
        i -= self._below
        return self._end if i == self._first_count else self._origin + self._step * i

    def cubic(self, cell: int, coefficients: Sequence[Fraction]) -> Cubic:
        (a, b, c, d), common = _as_integers(coefficients)
        powers = a + 4 * b + c, 3 * (c - a), 3 * (a - 2 * b + c), d - a + 3 * (b - c)
        return Cubic(powers, 6 * common)

    def runs(self, cell: int) -> list[Fraction]:
        return [self.width(cell)] * 3


class UnevenCells(Cells):
    """The cells between `knots`, of which three lie beyond each end."""

    def __init__(self, knots: Sequence[float], domain: Sequence[float]) -> None:
        self._knots = [float(knot) for knot in knots]
        self.lo, self.hi = map(float, domain)
        self.count = len(self.knots) - 7
        require(
            all(-math.inf < a < b < math.inf for a, b in pairwise(self.knots)),
            "The knots are not finite and rising.",
        )
        require(
            self.count >= 1 and self.edge(0) <= self.lo < self.hi <= self.edge(self.count),
            f"The knots do not cover [{self.lo}, {self.hi}] with three more beyond each end.",
        )

    @property
    def knots(self) -> list[float]:
        return self._knots

    def edge(self, i: int) -> float:
        return self._knots[i + 3]

    def cubic(self, cell: int, coefficients: Sequence[Fraction]) -> Cubic:
        """Integrate the slope, a quadratic spline, from the value at the cell's left edge."""
        (t1, t2, t3, t4, t5, t6), _ = _as_integers(self._knots[cell + 1 : cell + 7])
        (c0, c1, c2, c3), common = _as_integers(coefficients)
        width, left, right = t4 - t3, t4 - t2, t5 - t3
        # Thirds of the slope's three coefficients, over the product of their runs.
        runs = (t4 - t1) * (t5 - t2) * (t6 - t3)
        early = (c1 - c0) * (t5 - t2) * (t6 - t3)
        centred = (c2 - c1) * (t4 - t1) * (t6 - t3)
        late = (c3 - c2) * (t4 - t1) * (t5 - t2)
        # Thirds of its Bezier points on the cell, and the value, over that times left and right.
        start = (centred * left + width * (early - centred)) * right
        middle = centred * left * right
        end = (centred * right + width * (late - centred)) * left
        value = (c1 * runs * left + centred * (t3 - t2) ** 2 - early * width**2) * right
        rises = 3 * start * width, 3 * (middle - start) * width, (start - 2 * middle + end) * width
        return Cubic((value, *rises), common * runs * left * right)

    def runs(self, cell: int) -> list[Fraction]:
        knots = self._around(cell)
        return [(knots[k + 3] - knots[k]) / 3 for k in range(3)]

    def blossom(self, coefficients: Sequence[float], at: Sequence[float]) -> tuple[Fraction, float]:
        """Return the coefficient that three adjacent knots `at` have in a finer basis.

        With it comes the size of the largest coefficient that it is made of. Beyond the outermost
        cells, where a coefficient is missing, the nearest stands in.
        """
        cell = bisect_right(self.knots, at[1]) - 4
        knots = self._around(cell)
        nearby = [coefficients[min(max(j, 0), self.count + 2)] for j in range(cell, cell + 4)]
        values = [Fraction(value) for value in nearby]
        for level, x in enumerate(map(Fraction, at)):
            values = [
                a + (b - a) * (x - knots[level + k]) / (knots[k + 3] - knots[level + k])
                for k, (a, b) in enumerate(pairwise(values))
            ]
        return values[0], max(map(abs, nearby))

    def _around(self, cell: int) -> list[Fraction]:
        last = len(self.knots) - 1
        return [Fraction(self.knots[min(k, last)]) for k in range(cell + 1, cell + 7)]


def _as_integers(numbers: Sequence[Fraction] | Sequence[float]) -> tuple[list[int], int]:
    """Return the numerators of `numbers` over a common denominator, and that denominator."""
    ratios = [number.as_integer_ratio() for number in numbers]
    common = math.lcm(*(below for _, below in ratios))
    return [above * (common // below) for above, below in ratios], common


def starting_knots(domain: Sequence[float]) -> list[float]:
    """Return the knots with which a self-refining curve is created."""
    even = EvenCells(domain, STARTING_CELLS, domain)
    return [even.edge(i) for i in range(-3, STARTING_CELLS + 4)]
