"""Proved bounds on the worst case from both sides, for one update or a batch of them.

docs/linear-certificates.md derives each step. Every quantity has the batch's shape, so for a
single update the same code runs on scalars.
"""

import math
from dataclasses import dataclass

import numpy as np

from retcert.arrays import Floats
from retcert.errors import InvalidInputError
from retcert.linear.ball import Maximum, maximise
from retcert.linear.budget import Budget
from retcert.linear.response import Response, respond
from retcert.rounding import (
    NEGLIGIBLE,
    Exponents,
    above,
    below,
    exponents,
    ldexp_above,
    ldexp_below,
    roundoff,
)


class UnprovableError(InvalidInputError):
    """No finite bound could be proved, so there is no certificate either way."""


@dataclass(slots=True)
class Enclosure:
    """The worst case lies in [`lower`, `upper`], and `adversary` causes at least `lower`.

    The shares are the proof of `upper`, which is infinite where it overflows. `shift` is the
    adversary divided by rho.
    """

    upper: Floats
    lower: Floats
    nominal_share: Floats
    shift_share: Floats
    residual: Floats
    adversary: Floats
    shift: Floats
    response: Response
    maximum: Maximum


@np.errstate(over="ignore", under="ignore")
def enclose(budget: Budget, updates: Floats) -> Enclosure:
    """Enclose the worst case of `updates` [..., p, k], and of all that rounds to them."""
    response = respond(budget, updates)
    try:
        maximum = maximise(response.rows)
        nominal_share, shift_share = _shares(response, maximum)
    except np.linalg.LinAlgError as error:
        raise UnprovableError.at("", f"no bound could be proved: {error}") from error
    adversary = _inside_ball(maximum.shift, budget.rho)
    shift = adversary / (budget.rho or 1.0)
    reached = _reached(response, shift, nominal_share + shift_share)

    nominal_share = ldexp_above(nominal_share, response.exponent)
    shift_share = ldexp_above(shift_share, response.exponent)
    least_residual, residual = _residual(budget.eta, updates)
    return Enclosure(
        upper=above(nominal_share + shift_share + residual, 2),
        lower=below(ldexp_below(reached, response.exponent) + least_residual, 1),
        nominal_share=nominal_share,
        shift_share=shift_share,
        residual=residual,
        adversary=adversary,
        shift=shift,
        response=response,
        maximum=maximum,
    )


def normalise(updates: Floats) -> tuple[Floats, Exponents]:
    """`updates` [..., p, k] as vectors whose largest entry is in [1/2, 1), and their units."""
    vectors = updates.reshape(*updates.shape[:-2], -1)
    exponent = exponents(np.abs(vectors).max(axis=-1))
    return np.ldexp(vectors, -exponent[..., None]), exponent


def _shares(response: Response, maximum: Maximum) -> tuple[Floats, Floats]:
    """Numbers a and s with N'N <= (a + s) diag(a, s I) for the exact response N.

    The shares of a sum are the sums of the shares, which is how the products' errors enter.
    """
    rows = response.rows
    nominal_weight, shift_weight = maximum.nominal_weight, maximum.shift_weight
    weighted = rows / np.sqrt(shift_weight)[..., None, None]
    weighted[..., 0, :] = rows[..., 0, :] / np.sqrt(nominal_weight)[..., None]
    factor = np.sqrt(_squared_norm_bound(weighted) / (nominal_weight + shift_weight))
    return (
        above(factor * nominal_weight + response.nominal_error, 5),
        above(factor * shift_weight + response.shift_error, 5),
    )


def _squared_norm_bound(matrix: Floats) -> Floats:
    """At least the squared spectral norm of a `matrix` Y whose norm is expected to be 1.

    For any G, YY' <= YY' + GG' <= that sum's largest absolute row sum. A Cholesky factor makes the
    sum all but the identity; a wrong factor could only loosen the bound.
    """
    if matrix.shape[-2] > matrix.shape[-1]:
        matrix = matrix.mT
    size, length = matrix.shape[-2:]
    roundings = size * (length + 2)
    gram = matrix @ matrix.mT
    # The room above 1 lets the factorisation succeed although the weights are rounded.
    completion = np.linalg.cholesky((1 + roundoff(roundings + 64)) * np.eye(size) - gram)
    row_sums = np.abs(gram + completion @ completion.mT).sum(axis=-1)
    return above(row_sums.max(axis=-1) + NEGLIGIBLE, roundings + 1)


def _inside_ball(direction: Floats, rho: float) -> Floats:
    """A point along `direction`, as far out as is certain to be in the ball."""
    length = above(np.sqrt(np.vecdot(direction, direction)) + NEGLIGIBLE, direction.shape[-1] + 3)
    # A step towards 0 undoes the product's rounding, even among subnormal numbers.
    return np.nextafter(direction / length[..., None] * rho, 0.0)


def _reached(response: Response, shift: Floats, upper: Floats) -> Floats:
    """At most the exact change under `shift`, given an `upper` bound on every change."""
    count, length = response.rows.shape[-2:]
    change = response.at(shift)
    summing_error = roundoff(count + 1) * (1 + math.sqrt(count)) * upper
    error = above(summing_error + response.nominal_error + response.shift_error, 2)
    return below(np.sqrt(np.vecdot(change, change)), length + 2) - error


def _residual(eta: float, updates: Floats) -> tuple[Floats, Floats]:
    """eta ||d||, from below and from above."""
    if eta == 0:
        zero = np.zeros(updates.shape[:-2])
        return zero, zero
    vectors, exponent = normalise(updates)
    mantissa, eta_exponent = math.frexp(eta)
    value = mantissa * np.sqrt(np.vecdot(vectors, vectors))
    roundings = vectors.shape[-1] + 4
    return (
        ldexp_below(below(value, roundings), exponent + eta_exponent),
        ldexp_above(above(value, roundings), exponent + eta_exponent),
    )
