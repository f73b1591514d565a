"""The cubic spline in exact rational arithmetic, on the knots that the service publishes."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Self

from retcert.verify.refutation import RefutedError

ROOT_BITS = 96
"""The precision of an irrational turning point. Its error is added to the supremum."""


@dataclass(frozen=True)
class Cells:
    """Cell i runs from `edge(i)` to `edge(i + 1)`, and coefficients i to i + 3 reach it."""

    lo: float
    hi: float
    count: int

    def __post_init__(self) -> None:
        if not (self.count >= 1 and 0 < self.hi - self.lo < math.inf):
            raise RefutedError(f"[{self.lo}, {self.hi}] in {self.count} cells is not a grid.")

    def edge(self, i: int) -> float:
        """Rounded as float64 rounds it: the published knots define the curve."""
        return self.hi if i == self.count else self.lo + (self.hi - self.lo) / self.count * i

    def support(self, a: float, b: float) -> range:
        """The coefficients whose open support meets [a, b]."""
        edges = range(self.count + 1)
        first = bisect_right(edges, a, key=self.edge) - 1
        return range(first, bisect_left(edges, b, key=self.edge) + 3)

    def meeting(self, a: float, b: float) -> range:
        """The fewest cells that cover [a, b]."""
        support = self.support(a, b)
        first = min(support.start, self.count - 1)
        return range(first, max(support.stop - 3, first + 1))

    def width(self, cell: int) -> Fraction:
        width = Fraction(self.edge(cell + 1)) - Fraction(self.edge(cell))
        if width <= 0:
            raise RefutedError(f"Cell {cell} is empty: the domain is too narrow for its cells.")
        return width

    def place(self, cell: int, x: float) -> Fraction | int:
        """From 0 to 1 across the cell, and the nearer of those outside it."""
        if x <= self.edge(cell):
            return 0
        if x >= self.edge(cell + 1):
            return 1
        return (Fraction(x) - Fraction(self.edge(cell))) / self.width(cell)


@dataclass(frozen=True)
class Cubic:
    """(p0 + p1 u + p2 u^2 + p3 u^3) / denominator, all of them integers."""

    powers: tuple[int, int, int, int]
    denominator: int

    @classmethod
    def of_spline(cls, coefficients: Sequence[Fraction]) -> Self:
        common = math.lcm(*(c.denominator for c in coefficients))
        a, b, c, d = (c.numerator * (common // c.denominator) for c in coefficients)
        return cls(
            (a + 4 * b + c, 3 * (c - a), 3 * (a - 2 * b + c), d - a + 3 * (b - c)), 6 * common
        )

    def size_at(self, u: Fraction | int) -> Fraction:
        p0, p1, p2, p3 = self.powers
        n, d = u.numerator, u.denominator
        value = ((p3 * n + p2 * d) * n + p1 * d**2) * n + p0 * d**3
        return Fraction(abs(value), self.denominator * d**3)

    def supremum(self, start: Fraction | int, end: Fraction | int) -> Fraction:
        """Never below the largest size on [start, end], and exact unless that is irrational."""
        turns, error = self._turning_points()
        # The slope vanishes at a turning point, so missing it costs only to second order.
        curvature = Fraction(2 * abs(self.powers[2]) + 6 * abs(self.powers[3]), self.denominator)
        inner = [
            self.size_at(min(max(turn, start), end)) + curvature * error**2
            for turn in turns
            if start - error < turn < end + error
        ]
        return max(self.size_at(start), self.size_at(end), *inner)

    def squared_integral(self, start: Fraction | int, end: Fraction | int) -> Fraction:
        square = [0] * 7
        for i, p in enumerate(self.powers):
            for j, q in enumerate(self.powers):
                square[i + j] += p * q
        # 420 is the least multiple of 1 to 7, which keeps a whole cell's sum an integer.
        total = sum(s * (420 // k) * (end**k - start**k) for k, s in enumerate(square, 1))
        return Fraction(total, 420 * self.denominator**2)

    def _turning_points(self) -> tuple[list[Fraction], Fraction | int]:
        """The places where the slope changes sign, and how far from them the true ones may be."""
        _, p1, p2, p3 = self.powers
        if p3 == 0:
            return [Fraction(-p1, 2 * p2)] if p2 else [], 0
        discriminant = (p2 * p2 - 3 * p3 * p1) << 2 * ROOT_BITS
        if discriminant <= 0:
            return [], 0
        root, divisor = math.isqrt(discriminant), 3 * p3 << ROOT_BITS
        turns = [Fraction((-p2 << ROOT_BITS) + sign * root, divisor) for sign in (-1, 1)]
        return turns, 0 if root * root == discriminant else Fraction(1, 1 << ROOT_BITS)
