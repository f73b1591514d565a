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

    def plus_line(self, offset: Fraction, slope: Fraction, sign: int = 1) -> "Cubic":
        """Return `sign` times the sum of this cubic and offset + slope u."""
        common = math.lcm(offset.denominator, slope.denominator)
        p0, p1, p2, p3 = (sign * common * power for power in self.powers)
        q0, q1 = (sign * int(term * common) * self.denominator for term in (offset, slope))
        return Cubic((p0 + q0, p1 + q1, p2, p3), common * self.denominator)

    def value_at(self, u: Fraction | int) -> Fraction:
        p0, p1, p2, p3 = self.powers
        n, d = u.numerator, u.denominator
        value = ((p3 * n + p2 * d) * n + p1 * d**2) * n + p0 * d**3
        return Fraction(value, self.denominator * d**3)

    def size_at(self, u: Fraction | int) -> Fraction:
        return abs(self.value_at(u))

    def supremum(self, start: Fraction | int, end: Fraction | int) -> Fraction:
        """Never below the largest size on [start, end], and exact unless that is irrational."""
        return max(abs(value) + error for value, error in self._extremes(start, end))

    def least(self, start: Fraction, end: Fraction) -> tuple[Fraction, Fraction]:
        """Enclose the least value on [start, end]. The two are equal unless it is irrational."""
        extremes = self._extremes(start, end)
        return min(value - error for value, error in extremes), min(value for value, _ in extremes)

    def squared_integral(self, start: Fraction | int, end: Fraction | int) -> Fraction:
        square = [0] * 7
        for i, p in enumerate(self.powers):
            for j, q in enumerate(self.powers):
                square[i + j] += p * q
        # 420 is the least multiple of 1 to 7, which keeps a whole cell's sum an integer.
        total = sum(s * (420 // k) * (end**k - start**k) for k, s in enumerate(square, 1))
        return Fraction(total, 420 * self.denominator**2)

    def _extremes(
        self, start: Fraction | int, end: Fraction | int
    ) -> list[tuple[Fraction, Fraction | int]]:
        """Return the values at the ends and beside the turning points, each with its error."""
        turns, error = self._turning_points()
        # The slope vanishes at a turning point, so missing it costs only to second order.
        curvature = Fraction(2 * abs(self.powers[2]) + 6 * abs(self.powers[3]), self.denominator)
        inner = [
            (self.value_at(min(max(turn, start), end)), curvature * error**2)
            for turn in turns
            if start - error < turn < end + error
        ]
        return [(self.value_at(start), 0), (self.value_at(end), 0), *inner]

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
