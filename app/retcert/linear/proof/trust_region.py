"""Maximises ||b + M t|| over ||t|| <= 1, a trust-region problem, in plain floating point.

Nothing here is trusted. `enclosure` turns the answer into bounds that hold however wrong it is.
"""

from dataclasses import dataclass

import numpy as np

from retcert.arrays import Floats
from retcert.rounding import EPSILON, NEGLIGIBLE, gram

TOLERANCE = 2.0**-23
"""How far ||t|| may exceed 1 when Newton's method stops. The duality gap is its square."""

MAX_STEPS = 64


@dataclass(slots=True)
class Maximum:
    """A maximiser `shift` [..., m], of length about 1, and the dual solution.

    Up to rounding, [b M]'[b M] <= diag(`nominal_weight`, `shift_weight` I), and the two weights
    add up to the square of the maximum. `gain` is the spectral norm of M.
    """

    shift: Floats
    nominal_weight: Floats
    shift_weight: Floats
    gain: Floats


def maximise(rows: Floats) -> Maximum:
    """Solve the problems whose b and columns of M are the `rows` [..., m + 1, n], of size O(1)."""
    nominal, shifts = rows[..., :1, :], rows[..., 1:, :]
    count, length = shifts.shape[-2:]
    if 0 < count <= length:
        return _maximise_gram(gram(rows))
    if count == 0:
        square = gram(nominal)[..., 0, 0]
        zero = np.zeros_like(square)
        return Maximum(shifts[..., 0], square + NEGLIGIBLE, zero + NEGLIGIBLE, zero)
    # Only n of the m directions move anything, so a large m never meets an m x m matrix.
    basis, reduced = np.linalg.qr(shifts)
    maximum = maximise(np.concatenate([nominal, reduced], axis=-2))
    maximum.shift = np.matvec(basis, maximum.shift)
    return maximum


def _maximise_gram(products: Floats) -> Maximum:
    """Solve from the Gram matrix of [b M].

    In the eigenbasis of M'M the maximiser is M'b / (mu - eigenvalues), for one scalar mu.
    """
    eigenvalues, eigenvectors = np.linalg.eigh(products[..., 1:, 1:])
    top = eigenvalues[..., -1:]
    pull = np.vecmat(products[..., 0, 1:], eigenvectors)
    gaps = top - eigenvalues + (EPSILON * top + NEGLIGIBLE)
    _solve_secular_equation(gaps, pull)
    shift = pull / gaps
    nominal_weight = products[..., 0, 0] + np.vecdot(pull, shift) + NEGLIGIBLE

    # In the hard case (b = 0 is one) the length left over goes to the top eigenvector.
    spare = np.maximum(1 - np.vecdot(shift, shift), 0.0)
    last = shift[..., -1]
    np.copysign(np.sqrt(last * last + spare), last, out=last)
    return Maximum(
        shift=np.matvec(eigenvectors, shift),
        nominal_weight=nominal_weight,
        shift_weight=(top + gaps[..., -1:])[..., 0],
        gain=np.sqrt(top[..., 0]),
    )


def _solve_secular_equation(gaps: Floats, pull: Floats) -> None:
    """Raise all `gaps` alike, in place, by the least amount that makes ||pull / gaps|| <= 1.

    This is the secular equation. The norm's reciprocal is concave, so Newton's method climbs to the
    root and never passes it.
    """
    gaps += (np.abs(pull) - gaps).max(axis=-1, keepdims=True, initial=0.0)
    for _ in range(MAX_STEPS):
        shift = pull / gaps
        square = np.vecdot(shift, shift)
        excess = square**0.5 - 1
        unsettled = excess > TOLERANCE
        if not np.count_nonzero(unsettled):
            break
        slope = np.vecdot(shift, shift / gaps) + NEGLIGIBLE
        gaps += (excess * square / slope * unsettled)[..., None]
