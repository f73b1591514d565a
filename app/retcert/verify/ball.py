"""Exact answers about the largest ||b + M t|| over ||t|| <= 1."""

from fractions import Fraction

import numpy as np

from retcert.verify.dyadic import Dyadic, Integers

BISECTIONS = 128


class Ball:
    """The exact b and M, held as a Gram matrix on the smaller side of M."""

    def __init__(self, products: Dyadic, rho: Fraction) -> None:
        """`products` [m + 1, r, k] stacks B0 d, ..., Bm d."""
        rows = products.numerators.reshape(len(products.numerators), -1)
        nominal, shifts = rows[0] * rho.denominator, rows[1:] * rho.numerator
        shifts = shifts[(shifts != 0).any(axis=1)]
        self._unit = (products.denominator * rho.denominator) ** 2
        self._nominal_square = nominal @ nominal
        self._wide = len(shifts) > len(nominal)
        self._gram = shifts.T @ shifts if self._wide else shifts @ shifts.T
        self._border = nominal if self._wide else shifts @ nominal

    def proves(self, nominal_share: Fraction, shift_share: Fraction) -> bool:
        """Whether (a + s) diag(a, s I) - [b M]'[b M] is positive semidefinite."""
        radius = nominal_share + shift_share
        margin = self._margin(radius**2, radius * shift_share)
        return margin is not None and margin >= 0

    def gain_is_at_most(self, limit: Fraction) -> bool:
        """Whether the spectral norm of M is at most `limit`."""
        level = limit**2 * self._unit
        return limit >= 0 and _schur_form(self._gram, level, self._border * 0) is not None

    def stays_within(self, radius: Fraction, weight: Fraction) -> bool:
        """Search for shares that add up to `radius`, the shift's being first `weight` of it.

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
        """The Schur complement of the corner of diag(square - mu, mu I) - [b M]'[b M], if any."""
        level = multiplier * self._unit
        form = _schur_form(self._gram, level, self._border)
        if form is None:
            return None
        # b'b + b'M (mu - M'M)^-1 M'b = mu b'(mu - MM')^-1 b
        used = level * form if self._wide else self._nominal_square + form
        return (square - multiplier) * self._unit - used


def _schur_form(gram: Integers, level: Fraction, border: Integers) -> Fraction | None:
    """v'(level I - gram)^+ v, or None unless that matrix is semidefinite with v in its range.

    Bareiss's elimination keeps to integers, and each pivot has the sign of the usual one.
    """
    size, scale = len(gram), level.denominator
    matrix = np.zeros((size + 1, size + 1), dtype=object)
    matrix[:size, :size] = level.numerator * np.eye(size, dtype=object) - scale * gram
    matrix[:size, size] = scale * border
    upper = [row[index:] for index, row in enumerate(matrix.tolist())]
    previous = 1
    for _ in range(size):
        (pivot, *head), *upper = upper
        if pivot < 0 or (pivot == 0 and any(head)):
            return None
        if pivot > 0:
            upper = [
                [(pivot * x - head[i] * y) // previous for x, y in zip(row, head[i:], strict=True)]
                for i, row in enumerate(upper)
            ]
            previous = pivot
    return Fraction(-upper[0][0], previous * scale)
