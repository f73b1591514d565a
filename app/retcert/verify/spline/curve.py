"""A cubic in exact rational arithmetic: its values, its supremum and its squared integral."""

import math
from dataclasses import dataclass
from fractions import Fraction

ROOT_BITS = 96
"""The precision of an irrational turning point. Its error is added to the supremum."""


@dataclass(frozen=True)
class Cubic:
    """(p0 + p1 u + p2 u^2 + p3 u^3) / denominator, all of them integers."""

    powers: tuple[int, int, int, int]
    denominator: int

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
