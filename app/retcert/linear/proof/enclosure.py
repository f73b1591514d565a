"""A proved upper bound on the worst case, for one update or a batch of them.

docs/linear-certificates.md derives each step. Every quantity has the batch's shape, so for a
single update the same code runs on scalars.
"""

import math
from dataclasses import dataclass

import numpy as np

from retcert.arrays import Floats
from retcert.errors import InvalidInputError
from retcert.linear.proof.budget import Budget
from retcert.linear.proof.response import Response, respond
from retcert.linear.proof.trust_region import Maximum, maximise
from retcert.rounding import (
    NEGLIGIBLE,
    Exponents,
    above,
    below,
    exponents,
    gram,
    gram_roundings,
    ldexp_above,
    ldexp_below,
    lengths,
    require_standard_thread,
    roundoff,
)

SOLVER_ROUNDINGS = 64
"""How far the solver's weights may be from feasible, beside the error of its Gram matrix."""

SOLVER_SPREAD = 2.0**-40
"""How far apart two of its runs may end: many times the duality gap at which it stops."""


class UnprovableError(InvalidInputError):
    """No finite bound could be proved, so there is no certificate either way."""


@dataclass(slots=True)
class Enclosure:
    """The worst case is at most `bound`, which the shares prove; it is infinite on overflow.

    `ceiling` is at least the bound that the same update gets when its sums are taken in another
    order, as they are in a batch of another size. eta ||d|| lies between the two residuals.
    """

    bound: Floats
    ceiling: Floats
    nominal_share: Floats
    shift_share: Floats
    least_residual: Floats
    residual: Floats
    response: Response
    maximum: Maximum

    @property
    def leeway(self) -> Floats:
        """An upper bound on what rounding each entry of the update ten times adds to `bound`."""
        return self.ceiling - self.bound


@np.errstate(over="ignore", under="ignore")
def enclose(budget: Budget, updates: Floats) -> Enclosure:
    """Bound the worst case of `updates` [..., p, k], and of any difference that rounds to them."""
    require_standard_thread()
    response = respond(budget, updates)
    try:
        maximum = maximise(response.rows)
        nominal_share, shift_share = _shares(response, maximum)
    except np.linalg.LinAlgError as error:
        raise UnprovableError.at((), f"no bound could be proved: {error}") from error
    least_residual, residual = _residual(budget.eta, updates)
    bound = above(nominal_share + shift_share + residual, 2)

    roundings = _row_sum_roundings(response.rows) + math.prod(updates.shape[-2:])
    # Taken in quarters, this also lets the shares and the residual round to other subnormals.
    wobble = 4 * ldexp_above((response.nominal_error + response.shift_error) / 4, response.exponent)
    ceiling = above(bound, roundings) + SOLVER_SPREAD * bound + wobble
    return Enclosure(
        bound, ceiling, nominal_share, shift_share, least_residual, residual, response, maximum
    )


def normalise(updates: Floats) -> tuple[Floats, Exponents]:
    """Flatten `updates` [..., p, k] to vectors that peak in [1/2, 1), and their exponents."""
    vectors = updates.reshape(*updates.shape[:-2], -1)
    exponent = exponents(np.abs(vectors).max(axis=-1, keepdims=True))
    return np.ldexp(vectors, -exponent), exponent[..., 0]


def _shares(response: Response, maximum: Maximum) -> tuple[Floats, Floats]:
    """Return a and s with N'N <= (a + s) diag(a, s I) for the exact response N.

    The shares of a sum are the sums of the shares, which is how the products' errors enter.
    """
    rows = response.rows
    nominal_weight, shift_weight = maximum.nominal_weight, maximum.shift_weight
    weighted = rows / np.sqrt(shift_weight)[..., None, None]
    weighted[..., 0, :] = rows[..., 0, :] / np.sqrt(nominal_weight)[..., None]
    factor = np.sqrt(_squared_norm_bound(weighted) / (nominal_weight + shift_weight))
    return (
        ldexp_above(above(factor * nominal_weight + response.nominal_error, 5), response.exponent),
        ldexp_above(above(factor * shift_weight + response.shift_error, 5), response.exponent),
    )


def _squared_norm_bound(matrix: Floats) -> Floats:
    """Return an upper bound on ||Y||^2 for a `matrix` Y whose spectral norm should be 1.

    For any G, YY' <= YY' + GG' <= that sum's largest absolute row sum. A Cholesky factor makes the
    sum all but the identity; a wrong factor could only loosen the bound.
    """
    if matrix.shape[-2] > matrix.shape[-1]:
        matrix = matrix.mT
    roundings = _row_sum_roundings(matrix)
    products = gram(matrix)
    # The room above 1 lets the factorisation succeed although the weights are rounded.
    level = 1 + roundoff(roundings + SOLVER_ROUNDINGS)
    completion = np.linalg.cholesky(level * np.eye(products.shape[-1]) - products)
    row_sums = np.abs(products + completion @ completion.mT).sum(axis=-1)
    return above(row_sums.max(axis=-1) + NEGLIGIBLE, roundings + 1)


def _row_sum_roundings(matrix: Floats) -> int:
    """Count the roundings in a row sum of the smaller Gram matrix plus its completion."""
    size: int = min(matrix.shape[-2:])
    return size * (max(size, gram_roundings(max(matrix.shape[-2:]))) + 2)


def _residual(eta: float, updates: Floats) -> tuple[Floats, Floats]:
    """Return a lower and an upper bound on eta ||d||."""
    if eta == 0:
        zero = np.zeros(updates.shape[:-2])[()]
        return zero, zero
    vectors, exponent = normalise(updates)
    mantissa, eta_exponent = math.frexp(eta)
    value = mantissa * lengths(vectors)
    roundings = vectors.shape[-1] // 2 + 5
    return (
        ldexp_below(below(value, roundings), exponent + eta_exponent),
        ldexp_above(above(value, roundings), exponent + eta_exponent),
    )
