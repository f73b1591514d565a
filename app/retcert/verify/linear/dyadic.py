"""Arrays of float64 as exact integers over one power of two, and square roots with bounds."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

Integers: TypeAlias = NDArray[np.object_]
"""Python's own integers, of any size. NumPy only holds them."""

ROOT_BITS = 128


@dataclass(frozen=True, eq=False)
class Dyadic:
    """The exact array `numerators` / `denominator`, whose denominator is a power of two."""

    numerators: Integers
    denominator: int

    @classmethod
    def of(cls, floats: NDArray[np.float64]) -> Self:
        ratios = [value.as_integer_ratio() for value in floats.ravel().tolist()]
        bits = max((below.bit_length() for _, below in ratios), default=1)
        scaled = [above << (bits - below.bit_length()) for above, below in ratios]
        return cls(np.array(scaled, dtype=object).reshape(floats.shape), 1 << (bits - 1))

    def __sub__(self, other: "Dyadic") -> "Dyadic":
        common = max(self.denominator, other.denominator)
        left, right = (x.numerators * (common // x.denominator) for x in (self, other))
        return Dyadic(left - right, common)

    def __matmul__(self, other: "Dyadic") -> "Dyadic":
        return Dyadic(self.numerators @ other.numerators, self.denominator * other.denominator)

    def __abs__(self) -> "Dyadic":
        return Dyadic(abs(self.numerators), self.denominator)

    def __getitem__(self, index: int | slice) -> "Dyadic":
        return Dyadic(self.numerators[index], self.denominator)

    @property
    def squared_norm(self) -> Fraction:
        entries = self.numerators.ravel().tolist()
        return Fraction(sum(entry * entry for entry in entries), self.denominator**2)


def root_bounds(square: Fraction) -> tuple[Fraction, Fraction]:
    """Return bounds below and above the root: equal if it is rational, else good to 128 bits."""
    scaled = (square.numerator * square.denominator) << (2 * ROOT_BITS)
    root, unit = math.isqrt(scaled), square.denominator << ROOT_BITS
    return Fraction(root, unit), Fraction(root + (root * root < scaled), unit)
