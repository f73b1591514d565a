"""Finds the worst shift in the ball, and a proved lower bound on the change that it causes."""

import math

import numpy as np

from retcert.arrays import Floats
from retcert.linear.proof.enclosure import Enclosure
from retcert.linear.proof.response import Response
from retcert.rounding import NEGLIGIBLE, above, below, ldexp_below, lengths, roundoff


def find_adversary(rho: float, enclosure: Enclosure) -> tuple[Floats, float]:
    """Return the worst shift [m] for one update, and a lower bound on the change under it."""
    direction, response = enclosure.maximum.shift, enclosure.response
    length = above(lengths(direction) + NEGLIGIBLE, len(direction) + 3)
    # A step towards 0 undoes the product's rounding, even among subnormal numbers.
    adversary = np.nextafter(direction / length * rho, 0.0)
    change = _least_change(response, adversary / (rho or 1.0))
    attained = ldexp_below(change, response.exponent) + enclosure.least_residual
    return adversary, float(below(attained, 1))


def _least_change(response: Response, shift: Floats) -> Floats:
    count, length = response.rows.shape
    # Cauchy-Schwarz, with ||(1, shift)|| at most sqrt 2.
    summing_error = roundoff(count + 1) * math.sqrt(2) * lengths(response.rows.ravel())
    error = above(summing_error + response.nominal_error + response.shift_error, count * length + 5)
    return below(lengths(response.at(shift)), length // 2 + 3) - error
