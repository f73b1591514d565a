"""Guesses the next scale for the search in `ray`, which proves whatever it accepts."""

import numpy as np

from retcert.arrays import Floats, Mask
from retcert.linear.proof.enclosure import Enclosure
from retcert.rounding import NEGLIGIBLE, SMALLEST, SMALLEST_NORMAL, exponents

SWEEPS = 8
SETTLED = 2.0**-26
"""A sweep that lowers no estimate by more than this share of it is the last."""


@np.errstate(over="ignore", under="ignore")
def crossing(
    tau: float, start: Enclosure, ends: Enclosure, which: Mask, cosine: Floats | None
) -> Floats:
    """Estimate from above the fraction of the way from `start` to `ends`[`which`] that meets tau.

    The change under one shift, along one aim, is linear on the way and at most the worst case.
    Each sweep turns both towards the worst at the latest estimate, and takes Newton's step. That
    needs only the responses at the two ends, so it is far cheaper than another enclosure.
    `cosine` is that of the angle between the drifts, or None without eta.
    """
    first, exponent = start.response, ends.response.exponent[which]
    residual, ceiling = ends.residual[which], np.minimum(ends.ceiling[which], np.finfo(float).max)
    # The batch goes last, since NumPy is slow over a short axis.
    rows = np.ascontiguousarray(ends.response.rows[which].transpose(1, 2, 0))
    weights = np.ones((len(rows), len(exponent)))
    weights[1:] = _unit(ends.maximum.shift[which].T)
    fraction, unexplained = np.ones(len(exponent)), None
    for _ in range(SWEEPS):
        unit = np.maximum(first.exponent, exponents(fraction) + exponent)
        a = np.ldexp(1 - fraction, first.exponent - unit)
        b = np.ldexp(fraction, exponent - unit)
        aim = _unit(a * (first.rows.T @ weights) + b * np.einsum("lnb,lb->nb", rows, weights))
        near, far = first.rows @ aim, np.einsum("lnb,nb->lb", rows, aim)
        weights[1:] = _unit(a * near[1:] + b * far[1:])
        near = np.ldexp(_dot(weights, near), first.exponent)
        far = np.ldexp(_dot(weights, far), exponent)
        if cosine is not None:
            on_first, on_last = _cosines(
                (1 - fraction) * start.residual, fraction * residual, cosine
            )
            near += start.residual * on_first
            far += residual * on_last
        if unexplained is None:
            unexplained = ceiling - far
        # Measuring from the start keeps a fraction of 1e-200 from cancelling to 0.
        room, excess = np.maximum(tau - near, 0.0), np.maximum(far + unexplained - tau, SMALLEST)
        previous, fraction = fraction, np.fmin(fraction, room / (room + excess))
        if not np.count_nonzero(previous - fraction > SETTLED * previous):
            break
    return fraction


def _cosines(a: Floats, b: Floats, cosine: Floats) -> tuple[Floats, Floats]:
    """Return the cosines between the sum of two vectors, of lengths `a` and `b`, and each."""
    sine = np.sqrt(np.maximum(1 - cosine * cosine, 0.0))
    length = np.hypot(a + b * cosine, b * sine) + SMALLEST_NORMAL
    return (a + b * cosine) / length, (b + a * cosine) / length


def _unit(columns: Floats) -> Floats:
    return columns / (np.sqrt(_dot(columns, columns)) + NEGLIGIBLE)


def _dot(left: Floats, right: Floats) -> Floats:
    products: Floats = np.einsum("ib,ib->b", left, right)
    return products
