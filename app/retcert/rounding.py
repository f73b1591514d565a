"""Bounds on what float64 arithmetic loses, assuming IEEE 754 rounding to nearest.

Nothing here switches the rounding mode, which would not reach the threads of a BLAS.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from retcert.arrays import Floats

Exponents: TypeAlias = NDArray[np.intc]

EPSILON = 2.0**-52
SMALLEST_NORMAL = 2.0**-1022
SMALLEST = 2.0**-1074

NEGLIGIBLE = 2.0**-300
"""More than underflow can take from a norm of numbers scaled to at most 1, and far below an ulp."""

ZERO_EXPONENT = -(2**14)
"""Stands for the exponent of 0: so low that a sum of exponents shows if any factor was 0."""


def roundoff(roundings: int) -> float:
    """At least the relative error of so many roundings and one more. 1 ± this is a float."""
    return (roundings + 1) * EPSILON


def above(value: Floats, roundings: int) -> Floats:
    """At least the exact quantity that the non-negative `value` is, but for so many roundings."""
    return value * (1 + roundoff(roundings))


def below(value: Floats, roundings: int) -> Floats:
    """At most the exact quantity that the non-negative `value` is, but for so many roundings."""
    return value * (1 - roundoff(roundings))


def exponents(values: Floats) -> Exponents:
    """The least e with |value| < 2^e, entry by entry."""
    return np.where(values, np.frexp(values)[1], ZERO_EXPONENT)


def ldexp_above(value: Floats, exponent: Exponents) -> Floats:
    """At least value 2^exponent, also where that underflows; 0 for the exponent of a 0."""
    return np.ldexp(value, exponent) + SMALLEST * (exponent > ZERO_EXPONENT // 2)


def ldexp_below(value: Floats, exponent: Exponents) -> Floats:
    """At most value 2^exponent, also where that underflows, but not below 0."""
    return np.maximum(np.ldexp(value, exponent) - SMALLEST, 0.0)
