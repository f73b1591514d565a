"""Searches along an update for the largest multiple that stays within the budget."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from retcert.arrays import Floats, Mask
from retcert.linear.proof.budget import Budget
from retcert.linear.proof.enclosure import Enclosure, enclose, normalise
from retcert.linear.proof.scale_guess import crossing
from retcert.rounding import NEGLIGIBLE, SMALLEST, SMALLEST_NORMAL, lengths

SHORTFALL = 2.0**-25
"""How far short of the boundary a scale aims, relative to itself."""

NEWTON_ROUNDS = 16
BISECTION_ROUNDS = 48


@dataclass(frozen=True)
class Rays:
    """Rays that start at `coefficients` [p, k], whose drift from `baseline` is certified."""

    budget: Budget
    coefficients: Floats
    baseline: Floats

    @np.errstate(over="ignore", under="ignore", invalid="ignore")
    def radial_scales(self, whole: Enclosure) -> tuple[Floats, Mask]:
        """Return the scales for a session with no drift, where the worst case is linear in them.

        Rounding alpha * update is a relative error that the enclosure of the `whole` update allows
        for. The mask says where the scale is proved: underflow and rounding against the
        coefficients fit in the shortfall, or else nothing is left.
        """
        tau = self.budget.tau
        scale = tau / (whole.ceiling + SMALLEST) * (1 - SHORTFALL)
        if np.count_nonzero(self.coefficients != self.baseline):
            return scale, np.zeros_like(scale, dtype=bool)
        error = self._underflow()
        if np.count_nonzero(self.coefficients):
            error = error + self._coefficients.leeway + scale * whole.leeway
        return scale, (error <= tau * SHORTFALL) & (scale > SMALLEST_NORMAL) | (scale == 0)

    def _underflow(self) -> Floats:
        """Return more than the bound of any update that has no entry above 2^-1074.

        No entry of B0, rho B1, ... exceeds 2^`peak`, so each of the products that make up the
        responses adds at most (2^`peak` + eta) 2^-1074. The last term covers this sum's underflow.
        """
        budget, peak = self.budget, self.budget.equilibration[1].max()
        each = np.ldexp(SMALLEST, peak) + budget.eta * SMALLEST
        products = budget.operators.size * self.coefficients.shape[1]
        total: Floats = 4 * products * each + SMALLEST_NORMAL
        return total

    @np.errstate(over="ignore")
    def drift(self, updates: Floats) -> Floats:
        """Return the drift of the coefficients as they would be stored."""
        drifts = self.coefficients + updates
        drifts -= self.baseline
        return drifts

    @np.errstate(under="ignore")
    def search(self, updates: Floats, reach: Floats) -> Floats:
        """Return the largest scales of `updates` [n, p, k], given estimates from above.

        The worst case is convex along a ray, so Newton's method descends to the last crossing.
        Large coefficients round the ray into a staircase, on which it can stall; bisection then
        takes over. A scale other than 0 has itself been judged, on the stored coefficients.
        """
        passed, limit = np.zeros(len(updates)), reach.copy()
        for attempt in range(NEWTON_ROUNDS + BISECTION_ROUNDS):
            rays = np.flatnonzero(passed < limit * (1 - 2 * SHORTFALL))
            if rays.size == 0:
                break
            if attempt < NEWTON_ROUNDS:
                trial = limit[rays] * (1 - SHORTFALL)
            else:
                trial = (passed[rays] + limit[rays]) / 2
            drifts = self.drift(trial[:, None, None] * updates[rays])
            enclosure = enclose(self.budget, drifts)
            fits = enclosure.ceiling <= self.budget.tau
            passed[rays[fits]] = trial[fits]
            if not fits.all():
                limit[rays[~fits]] = trial[~fits] * self.reach(drifts, enclosure, ~fits)
        return passed

    @np.errstate(under="ignore")
    def reach(self, drifts: Floats, enclosure: Enclosure, which: Mask) -> Floats:
        """Estimate from above the fraction of the way to `drifts`[`which`] that reaches tau.

        The mask of a single drift is a scalar True, which makes it a batch of one.
        """
        cosine = None
        if self.budget.eta > 0:
            present = self.coefficients - self.baseline
            cosine = np.vecdot(_direction(drifts[which]), _direction(present))
        return crossing(self.budget.tau, self._present, enclosure, which, cosine)

    @cached_property
    def _coefficients(self) -> Enclosure:
        return enclose(self.budget, self.coefficients)

    @cached_property
    def _present(self) -> Enclosure:
        return enclose(self.budget, self.coefficients - self.baseline)


def _direction(drifts: Floats) -> Floats:
    vectors = normalise(drifts)[0]
    return vectors / (lengths(vectors) + NEGLIGIBLE)[..., None]
