"""Bounds on float64 rounding errors, and checks that the process rounds as IEEE 754 says.

Nothing here switches the rounding mode, which would not reach the threads of a BLAS.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from retcert.arrays import Floats
from retcert.errors import ArithmeticModeError

Exponents: TypeAlias = NDArray[np.intc]

EPSILON = 2.0**-52
UNIT = 2.0**-53
"""The largest relative error of one rounding."""
SMALLEST_NORMAL = 2.0**-1022
SMALLEST = np.int64(1).view(np.float64)
"""2^-1074, from its bits: under flush-to-zero Python would fold the power to 0 and cache that."""

NEGLIGIBLE = 2.0**-300
"""More than underflow can take from a norm of numbers scaled to at most 1, and far below an ulp."""

ZERO_EXPONENT = -(2**14)
"""Stands for the exponent of 0: so low that a sum of exponents shows if any factor was 0."""

RUN = 2**10
"""The longest sum that is left to the BLAS, which may add it up in any order."""


def roundoff(roundings: int) -> float:
    """Return a bound on the relative error of `roundings` + 1 roundings. 1 ± it is a float."""
    return (roundings + 1) * EPSILON


def above(value: Floats, roundings: int) -> Floats:
    """Return an upper bound on a non-negative `value` that took `roundings` to compute."""
    return value * (1 + roundoff(roundings))


def below(value: Floats, roundings: int) -> Floats:
    """Return a lower bound on a non-negative `value` that took `roundings` to compute."""
    return value * (1 - roundoff(roundings))


def lengths(vectors: Floats) -> Floats:
    """Return norms along the last axis, to n/2 + 1 roundings and NEGLIGIBLE for O(1) entries."""
    norms: Floats = np.sqrt(np.vecdot(vectors, vectors))
    return norms


def gram(rows: Floats) -> Floats:
    """Return rows @ rows.mT, summed in runs so that long rows need only `gram_roundings`."""
    first = rows[..., :RUN]
    total = first @ first.mT
    for start in range(RUN, rows.shape[-1], RUN):
        run = rows[..., start : start + RUN]
        total += run @ run.mT
    return total


def gram_roundings(length: int) -> int:
    return min(length, RUN) + length // RUN


def exponents(values: Floats) -> Exponents:
    """Return the least e with |value| < 2^e, entry by entry."""
    found: Exponents = np.frexp(values)[1]
    found[values == 0] = ZERO_EXPONENT
    return found


def ldexp_above(value: Floats, exponent: Exponents) -> Floats:
    """Return at least value 2^exponent, also where that underflows; 0 for the exponent of a 0."""
    raised: Floats = np.ldexp(value, exponent) + SMALLEST * (exponent > ZERO_EXPONENT // 2)
    return raised


def ldexp_below(value: Floats, exponent: Exponents) -> Floats:
    """Return at most value 2^exponent, also where that underflows, but not below 0."""
    lowered: Floats = np.maximum(np.ldexp(value, exponent) - SMALLEST, 0.0)
    return lowered


def require_standard_thread() -> None:
    """Raise unless this thread rounds to nearest and underflows gradually.

    The modes belong to a thread, and a library that is loaded late can set them. So every proof
    begins with this test, which takes a fraction of a microsecond.
    """
    if SMALLEST_NORMAL / 2 * 2 != SMALLEST_NORMAL:
        raise ArithmeticModeError("this process flushes tiny floats to zero")
    if not 1 + EPSILON / 4 == 1 < 1 + 3 * EPSILON / 4:
        raise ArithmeticModeError("this process does not round floats to nearest")


def require_standard_arithmetic() -> None:
    """Raise unless Python, NumPy and the BLAS's threads round to nearest and keep tiny floats."""
    require_standard_thread()
    cases = [
        (SMALLEST_NORMAL, 0.5, 0.0, 1 << 51),  # Fails with flush-to-zero.
        (SMALLEST, 2.0**52, 0.0, 1 << 52),  # Fails with denormals-are-zero.
        (EPSILON, 0.25, 1.0, 1023 << 52),  # Fails if sums round up.
        (EPSILON, 0.75, 1.0, (1023 << 52) + 1),  # Fails if they round down or towards zero.
    ]
    for a, b, c, bits in cases:
        # Each entry of the product is a b + c. It is large enough to be shared among threads.
        left, right = np.zeros((2, 256, 256))
        left[:, :2], right[0], right[1] = (a, c), b, 1.0
        with np.errstate(under="ignore"):
            results = {"NumPy": left[:, 0] * b + c, "the BLAS": left @ right}
        for name, result in results.items():
            if (result.view(np.int64) != bits).any():
                raise ArithmeticModeError(f"{name} flushes tiny floats to zero or rounds wrongly")
