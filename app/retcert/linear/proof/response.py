"""The products B_l d, scaled so that nothing overflows, with a bound on their rounding."""

import math
from dataclasses import dataclass

import numpy as np

from retcert.arrays import Floats
from retcert.linear.proof.budget import Budget
from retcert.rounding import NEGLIGIBLE, Exponents, above, exponents, roundoff

BLOCK = 2**16
"""How many of the operators' entries are scaled at a time, unless the updates have more."""

OTHER_ROUNDINGS = 4
"""Beside the p of a dot product: a drift's subtraction, rho, and two when a row is weighted."""


@dataclass(slots=True)
class Response:
    """B0 d, rho B1 d, ..., rho Bm d as `rows` [..., m + 1, r k], in units of 2^`exponent`.

    The first row is within `nominal_error` of the exact one, and the others together are within
    `shift_error` in the Frobenius norm.
    """

    rows: Floats
    nominal_error: Floats
    shift_error: Floats
    exponent: Exponents

    def at(self, shift: Floats) -> Floats:
        """Return the change [..., r k] under theta = rho `shift`."""
        change: Floats = self.rows[..., 0, :] + np.vecmat(shift, self.rows[..., 1:, :])
        return change


def respond(budget: Budget, updates: Floats) -> Response:
    """Return the responses to `updates` [..., p, k], each scaled by its own largest product."""
    *batch, features, outputs = updates.shape
    count, retained, _ = budget.operators.shape
    powers, feature_exponents = budget.equilibration
    exponent = (exponents(updates.mT) + feature_exponents).max(axis=(-2, -1))
    scaled = np.ldexp(updates.mT, feature_exponents - exponent[..., None, None])

    sums = _multiply(budget.operators, powers, scaled.reshape(-1, features))
    sums[:, :, 1:] *= math.frexp(budget.rho)[0]
    rows, magnitudes = (
        sums.reshape(2, *batch, outputs, count, retained)
        .swapaxes(-3, -2)
        .reshape(2, *batch, count, outputs * retained)
    )

    squares = np.vecdot(magnitudes, magnitudes)
    roundings = features + OTHER_ROUNDINGS

    def error(square: Floats) -> Floats:
        norm = above(np.sqrt(square), roundings + count * outputs * retained + 2)
        return roundoff(roundings) * norm + NEGLIGIBLE

    return Response(rows, error(squares[..., 0]), error(squares[..., 1:].sum(axis=-1)), exponent)


def _multiply(operators: Floats, powers: Exponents, vectors: Floats) -> Floats:
    """Return B v and |B| |v| as [2, n, m + 1, r], for the equilibrated B and `vectors` [n, p]."""
    count, retained, features = operators.shape
    sums = np.empty((2, len(vectors), count, retained))
    sizes = np.abs(vectors)
    step = max(1, max(BLOCK, vectors.size) // (count * features))
    for start in range(0, retained, step):
        rows = slice(start, start + step)
        block = np.ldexp(operators[:, rows], powers).reshape(-1, features)
        sums[0, ..., rows] = (vectors @ block.T).reshape(len(vectors), count, -1)
        sums[1, ..., rows] = (sizes @ np.abs(block, out=block).T).reshape(len(vectors), count, -1)
    return sums
