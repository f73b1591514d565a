"""The certificate of one update: its worst case, a shift that causes it, and a proof."""

import math
from dataclasses import dataclass

import numpy as np

from retcert.arrays import Floats
from retcert.errors import InvalidInputError, Place
from retcert.linear.proof.adversary import find_adversary
from retcert.linear.proof.budget import Budget
from retcert.linear.proof.enclosure import Enclosure, UnprovableError, enclose

TRANSPOSE = ": transpose it"
MAX_RESPONSES = 2**25
"""Small inputs can have a huge product, so a limit on the body does not bound the memory."""


@dataclass(frozen=True, slots=True)
class Proof:
    """Numbers a and s for which (a + s) diag(a, s I) - N'N is positive semidefinite.

    N is the exact [B0 d, rho B1 d, ..., rho Bm d]. No shift in the ball then moves the retained
    responses by more than a + s.
    """

    nominal_share: float
    shift_share: float


@dataclass(frozen=True, slots=True)
class Certificate:
    """The worst case lies in [`attained`, `bound`]. The paper's terms are for information."""

    certified: bool
    bound: float
    adversary: Floats
    attained: float
    nominal: float
    structured: float
    residual: float
    triangle_bound: float
    proof: Proof


def certify(budget: Budget, update: Floats) -> Certificate:
    """Return the certificate of an `update` [p] or [p, k]."""
    return issue(budget, enclose(budget, as_matrix(budget, update)))


def certify_drift(budget: Budget, coefficients: Floats, baseline: Floats) -> Certificate:
    """Return the certificate of the exact difference `coefficients` - `baseline`."""
    return issue(budget, enclose_drift(budget, coefficients, baseline))


def enclose_drift(budget: Budget, coefficients: Floats, baseline: Floats) -> Enclosure:
    """Bound the exact difference's worst case. `enclose` allows for rounding the difference."""
    require_shape(coefficients.shape, baseline.shape, "update")
    with np.errstate(over="ignore"):
        drift = coefficients - baseline
    if not np.isfinite(drift).all():
        raise overflow("update")
    return enclose(budget, as_matrix(budget, drift))


@np.errstate(over="ignore", under="ignore")
def issue(budget: Budget, enclosure: Enclosure) -> Certificate:
    """Return the certificate that the `enclosure` of a single update supports."""
    response = enclosure.response
    terms = (math.sqrt(response.rows[0] @ response.rows[0]), float(enclosure.maximum.gain))
    nominal, structured = np.ldexp(terms, response.exponent).tolist()
    bound, residual = float(enclosure.bound), float(enclosure.residual)
    triangle_bound = nominal + structured + residual
    if not (math.isfinite(bound) and math.isfinite(triangle_bound)):
        raise overflow("update")
    adversary, attained = find_adversary(budget.rho, enclosure)
    return Certificate(
        certified=bool(bound <= budget.tau),
        bound=bound,
        adversary=adversary,
        attained=attained,
        nominal=nominal,
        structured=structured,
        residual=residual,
        triangle_bound=triangle_bound,
        proof=Proof(float(enclosure.nominal_share), float(enclosure.shift_share)),
    )


def as_matrix(budget: Budget, update: Floats, argument: Place = "update") -> Floats:
    """Return an `update` [p] or [p, k] as [p, k], or refuse a shape that does not fit."""
    if len(update) != budget.features:
        raise InvalidInputError.at(
            argument,
            f"found shape {list(update.shape)}, expected [{budget.features}] or"
            f" [{budget.features}, k] for operators of shape {list(budget.operators.shape)}"
            + TRANSPOSE
            * (update.shape[-1] == budget.features),
        )
    matrix = update.reshape(budget.features, -1)
    responses = budget.operators.size // budget.features * matrix.shape[1]
    if responses > max(MAX_RESPONSES, budget.operators.size):
        raise InvalidInputError.at(
            argument,
            f"found {matrix.shape[1]} outputs, which give (m + 1) r k = {responses} responses,"
            f" expected at most {MAX_RESPONSES}",
        )
    return matrix


def require_shape(found: tuple[int, ...], expected: tuple[int, ...], argument: Place) -> None:
    if found != expected:
        raise InvalidInputError.at(
            argument,
            f"found shape {list(found)}, expected {list(expected)} like the coefficients"
            + TRANSPOSE * (found[::-1] in (expected, (*expected, 1))),
        )


def overflow(argument: Place) -> UnprovableError:
    return UnprovableError.at(
        argument,
        "found a change that overflows float64, expected one below 1e308: use larger units",
    )
