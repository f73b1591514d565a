"""Holds one fitted candidate smoother (a prior, an axis and a scale), and evaluates it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from math import factorial, log
from typing import Self

import numpy as np
import scipy

from retcert.arrays import Floats, Mask
from retcert.spline.fitting import banded
from retcert.spline.fitting.model.basis import WIDTH, Pairs, Prior
from retcert.spline.fitting.model.problem import SIGMA_ROWS, Problem, Solutions

ALONE = 1e-11
"""The least share of a fitted value that is taken to come from the other rows."""


@dataclass(frozen=True, eq=False)
class Member:
    """`variance` is s^2, `factor` [size, 6] that of A, and `roughness` the terms of |Dc|^2_P."""

    problem: Problem
    prior: Prior
    evidence: float
    variance: float
    doubt: float
    """How much larger s^2 is on average over the other stiffnesses that the rows allow."""
    precision: Floats
    coefficients: Floats
    factor: Floats
    residual: Floats
    roughness: Floats

    @classmethod
    def best_of(cls, problem: Problem, prior: Prior, solutions: Solutions, row: int = 0) -> Self:
        """Return the best fit in a `row` of the solutions, with the evidence of them all."""
        evidences = solutions.evidence[row]
        best = int(evidences.argmax())
        evidence, variance, *arrays = (column[row, best] for column in solutions)
        doubt = 0.0
        if evidence > -np.inf:
            shares = np.exp(evidences - evidence)
            evidence += log(shares.sum())
            doubt = max(shares @ solutions.variance[row] / shares.sum() - variance, 0)
        return cls(problem, prior, evidence, variance, doubt, *arrays)

    def charged(self, nats: float) -> Self:
        return replace(self, evidence=self.evidence - nats)

    @cached_property
    def leverage(self) -> Floats:
        """The share of each site's fitted value that it owes to itself."""
        problem = self.problem
        return np.clip(problem.weight * self.spread(problem.basis.site_pairs), 0, 1)

    @property
    def left_out(self) -> Floats:
        """What the fit to all the other sites predicts at each."""
        z = self.problem.scale.z - self.residual / np.maximum(1 - self.leverage, ALONE)
        return self._restore(z, z, False)[0] - self.problem.scale.centre * self.problem.sites.slope

    @property
    def noise(self) -> Floats:
        """The variance of a weighted row at each site."""
        problem = self.problem
        gain = problem.scale.size * (problem.sites.value if problem.scale.sign else 1)
        return (self.variance + self.doubt) * gain**2 * problem.sites.weight / problem.weight

    def spread(self, pairs: Pairs) -> Floats:
        """Return the posterior variance of each column of a stencil, in units of s^2."""
        return pairs.copies @ (self._covariance.take(pairs.places, mode="clip") * pairs.products)

    def mean(self, x: Floats, slope: bool | Mask = False) -> Floats:
        return self._evaluate(x, slope)[0]

    def moments(self, x: Floats, slope: bool) -> tuple[Floats, Floats]:
        """Return the mean and the variance of the values, or of the slopes."""
        basis, order = self.problem.basis, self.prior.order
        u = basis.axis.place(x)
        end = np.clip(u, 0, 1)
        first, stencil = basis.stencil(end, int(slope))
        spread = np.zeros(x.size)
        if (out := np.flatnonzero(u != end)).size:
            beyond, power = (u - end)[out], max(order - int(slope), 1)
            stencil[:, out] = self._carried_on(
                lambda k: basis.stencil(end[out], k)[1], beyond, int(slope)
            )
            side = np.where(beyond < 0, 0, basis.size - order - 1)
            intensity = self.prior.lengths[side] / self.precision[side]
            growth = np.abs(beyond) ** (2 * power - 1) / (2 * power - 1) / factorial(power - 1) ** 2
            spread[out] = intensity * growth
        spread += np.maximum(self.spread(basis.pairs(first, stencil)), 0)
        variance = self.variance * spread
        if not slope and (is_value := ~self.problem.sites.slope).any():
            own = (self.leverage / self.problem.weight)[is_value]
            variance += self.doubt * np.interp(x, self.problem.sites.x[is_value], own)
        mean, gain = self._evaluate(x, slope)
        freedom = self.problem.freedom - order + SIGMA_ROWS * self.problem.noise.has_sigma
        gain = gain * basis.axis.stretch(x) if slope else gain
        # Student's t, as s is estimated.
        variance *= gain * gain * max(freedom, 3) / (max(freedom, 3) - 2)
        # Near a pole the curve is only carried on, and all that it moves there is a guess.
        if ((held := np.clip(x, *basis.axis.holds)) != x).any():
            variance += (mean - self.mean(held, slope)) ** 2
        return mean, variance

    def _evaluate(self, x: Floats, slope: bool | Mask) -> tuple[Floats, Floats]:
        axis = self.problem.basis.axis
        u = axis.place(x)
        z = self._curve(u, 0)
        rise = self._curve(u, 1) * axis.stretch(x) if np.any(slope) else z
        return self._restore(z, rise, slope)

    def _restore(self, z: Floats, rise: Floats, slope: bool | Mask) -> tuple[Floats, Floats]:
        scale = self.problem.scale
        if scale.relative:
            # The mean of a log-normal lies above its median.
            z = z + scale.size * self.variance / self.problem.weight.mean() / 2
        return scale.restore(z, rise, slope)

    def _curve(self, u: Floats, derivative: int) -> Floats:
        spline = scipy.interpolate.BSpline.construct_fast(
            self.problem.basis.knots, self.coefficients, WIDTH - 1
        )
        end = np.clip(u, 0, 1)
        z: Floats = spline(end, derivative)
        if (out := np.flatnonzero(u != end)).size:
            z[out] = self._carried_on(lambda k: spline(end[out], k), (u - end)[out], derivative)
        return z

    def _carried_on(
        self, at_end: Callable[[int], Floats], beyond: Floats, derivative: int
    ) -> Floats:
        """Return the Taylor series of the curve that costs nothing, given its derivatives."""
        order, frequency = self.prior.order, self.prior.frequency
        terms = [at_end(k) for k in range(order)]
        if frequency:
            beyond = np.clip(beyond, -2 * np.pi / frequency, 2 * np.pi / frequency)
            for _ in range(20):
                terms.append(-(frequency**2) * terms[-2])
        series = (term * beyond**k / factorial(k) for k, term in enumerate(terms[derivative:]))
        total: Floats = sum(series, 0 * terms[0])
        return total

    @cached_property
    def _covariance(self) -> Floats:
        return banded.inverse(self.factor.T)
