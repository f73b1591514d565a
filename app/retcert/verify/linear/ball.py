"""Claims about the largest ||b + M t|| over ||t|| <= 1, decided in integer arithmetic."""

from fractions import Fraction

import numpy as np

from retcert.verify.linear.dyadic import LIMB_BITS, Dyadic, Integers
from retcert.verify.metering import MICROSECOND, spend
from retcert.verify.schema import Floats

BISECTIONS = 128

GUARD_BITS = 256
"""A false claim never passes. A true one does if it has about 2^-256 of itself to spare."""

_ENTRIES_AT_ONCE = 2048
"""NumPy holds the GIL throughout an operation on integers, and other threads wait for it."""


class Ball:
    """The exact b and M, held as a Gram matrix on the smaller side of M."""

    def __init__(self, products: Dyadic, rho: Fraction) -> None:
        """`products` [m + 1, r k] stacks B0 d, ..., Bm d."""
        moving = np.flatnonzero(products[1:].limbs.any(axis=(0, 2)) & (rho > 0))
        nominal, shifts = products[:1], products[1 + moving]
        self._products, self._moving, self._rho = products, moving, rho
        self._wide = shifts.shape[0] > shifts.shape[1]
        # Scaled by `unit` or its root, the Gram matrix and its border are whole numbers.
        place, above, below = products.lowest, rho.numerator, rho.denominator
        self._unit = below**2 << -2 * LIMB_BITS * place
        self.nominal_square = nominal.squared_norm
        gram = shifts.T @ shifts if self._wide else shifts @ shifts.T
        self._gram = gram.integers(2 * place) * above**2
        if self._wide:
            self._border = nominal.integers(place)[0] * below
        else:
            self._border = (nominal @ shifts.T).integers(2 * place)[0] * (above * below)

    def squared_change(self, theta: Floats) -> Fraction:
        """Return ||(B0 + sum theta_l B_l) d||^2 for a `theta` in the ball."""
        if self._wide or not self._rho:
            return (Dyadic.of(np.append(1.0, theta)[None]) @ self._products).squared_norm
        shift = Dyadic.of(theta[self._moving])
        whole = shift.integers(shift.lowest)
        step = Fraction(2) ** (LIMB_BITS * shift.lowest) / self._rho
        added: Fraction = step * (2 * (whole @ self._border) + step * (whole @ self._gram @ whole))
        return self.nominal_square + added / self._unit

    def proves(self, nominal_share: Fraction, shift_share: Fraction) -> bool:
        """Return whether (a + s) diag(a, s I) - [b M]'[b M] is positive semidefinite."""
        radius = nominal_share + shift_share
        margin = self._margin(radius**2, radius * shift_share)
        return margin is not None and margin >= 0

    def gain_is_at_most(self, limit: Fraction) -> bool:
        """Return whether the spectral norm of M is at most `limit`."""
        level = limit**2 * self._unit
        return limit >= 0 and schur_form(self._gram, level, self._border * 0) is not None

    def stays_within(self, radius: Fraction, weight: Fraction) -> bool:
        """Return whether a proof (a, s) with a + s = `radius` is found, from s = `weight` * radius.

        The margin is concave in the weight, so its slope says on which side to go on.
        """
        if radius < 0:
            return False
        square, low, high = radius**2, Fraction(0), Fraction(1)
        for _ in range(BISECTIONS):
            margin = self._margin(square, square * weight)
            if margin is not None and margin >= 0:
                return True
            further = self._margin(square, square * (weight + Fraction(1, 2**BISECTIONS)))
            rising = margin is None or further is None or further > margin
            low, high = (weight, high) if rising else (low, weight)
            weight = (low + high) / 2
        return False

    def _margin(self, square: Fraction, multiplier: Fraction) -> Fraction | None:
        """Bound from below the corner's Schur complement in diag(square - mu, mu I) - [b M]'[b M].

        mu is the `multiplier`. Return None unless mu I - M'M is shown to be semidefinite.
        """
        level = multiplier * self._unit
        form = schur_form(self._gram, level, self._border)
        if form is None:
            return None
        # b'b + b'M (mu - M'M)^-1 M'b = mu b'(mu - MM')^-1 b
        used = level * form if self._wide else self.nominal_square * self._unit + form
        return (square - multiplier) * self._unit - used


def schur_form(gram: Integers, level: Fraction, border: Integers) -> Fraction | None:
    """Return an upper bound on v'(level I - gram)^+ v, v the `border`, or None if none is found.

    Plain elimination would lengthen its integers with every step. Here each quotient is cut to a
    whole number, and each cut takes 1 from its row's diagonal: what is left is then, in the
    semidefinite order, no more than the true Schur complement.
    """
    size, guard = len(gram), GUARD_BITS + level.numerator.bit_length()
    scale = level.denominator << guard
    longest = max((entry.bit_length() for entry in (*gram.diagonal(), *border)), default=0)
    digits = (max(level.numerator.bit_length() + guard, scale.bit_length() + longest)) / 30
    # A step multiplies and divides integers of so many of Python's digits, by the school method.
    steps = (size + 2) ** 3 / 3
    spend(steps * MICROSECOND * (0.4 + digits**2 / 250), 3 * size**2 * (40 + 4 * digits))
    matrix = np.zeros((size + 1, size + 1), dtype=object)
    matrix[:size, :size] = (level.numerator << guard) * np.eye(size, dtype=object) - scale * gram
    matrix[:size, size] = matrix[size, :size] = scale * border
    for _ in range(size):
        pivot, head, matrix = matrix[0, 0], matrix[0, 1:], matrix[1:, 1:]
        if pivot < 0 or (pivot == 0 and any(head)):
            return None
        if pivot > 0:
            _eliminate(matrix, pivot, head)
    return Fraction(-matrix[0, 0], scale)


def _eliminate(matrix: Integers, pivot: int, head: Integers) -> None:
    """Subtract head head' / pivot in place, and 1 from a row's diagonal for each of its cuts."""
    step = max(_ENTRIES_AT_ONCE // len(head), 1)
    for start in range(0, len(head), step):
        products = np.outer(head[start : start + step], head)
        quotients, rows = products // pivot, np.arange(start, start + len(products))
        matrix[rows] -= quotients
        matrix[rows, rows] -= np.count_nonzero(quotients * pivot != products, axis=1)
