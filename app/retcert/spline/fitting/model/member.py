"""Fits one candidate smoother (a `Member`: a prior, an axis and a scale), with its evidence.

With B the design, W the weights, D the prior's stencil and P the precisions of D c, all in units
of the noise's variance s^2, the coefficients c have the banded precision A = B'WB + D'PD. With
S = |z - Bc|^2_W + |Dc|^2_P on f degrees of freedom, and s integrated out, the log evidence is

    (log det P - log det A - f log(pi S)) / 2 + log Gamma(f / 2) + the constants of prior and scale.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import factorial, log
from typing import NamedTuple

import numpy as np
import scipy
from scipy.linalg import lapack
from scipy.ndimage import maximum_filter1d
from scipy.special import gammaln

from retcert.arrays import Floats, Indices, Mask
from retcert.spline.fitting import banded
from retcert.spline.fitting.model.axes import Scale
from retcert.spline.fitting.model.basis import OFFSETS, WIDTH, Basis, Prior

LOOSEST, STIFFEST = 1e-7, 1e9
"""P stays within these multiples of the weight of the rows nearby, lest rounding lose either."""
AT_THEIR_WORD = 1e-4
"""Takes the place of `STIFFEST` where the curve must go through the rows."""
ENOUGH_ROWS = 8
"""Fewer rows cannot show how large their noise is, and without sigma are taken at their word."""
SIGMA_ROWS = 6
"""A stated sigma counts as this many rows that scatter by exactly that."""
USUAL_NOISE = 0.01
"""Of the curve's size. Beyond it, a level of noise is a priori less likely in proportion."""
PRECISION = 1e-10
"""Of the curve's size: less than this cannot be told from rounding."""
ALONE = 1e-11
"""The least share of a fitted value that is taken to come from the other rows."""
JITTER = 4e-15
"""Keeps A positive definite where rounding has already lost what the rows say."""
ROW, COLUMN = np.triu_indices(WIDTH)


class Noise(NamedTuple):
    """What is known of the noise before the rows are looked at."""

    has_sigma: bool
    resolution: float = 0.0
    """What rounding alone could leave of a weighted residual."""
    enough_rows: int = ENOUGH_ROWS

    def evidence(self, squares: Floats | float, freedom: Floats | float) -> tuple[Floats, Floats]:
        """Return the log density of residuals with this sum of squares, and their variance."""
        stated = SIGMA_ROWS * self.has_sigma
        squares = squares + stated + freedom * self.resolution**2 + np.finfo(float).tiny
        freedom = np.maximum(freedom + stated, 1e-3)
        return gammaln(freedom / 2) - freedom / 2 * np.log(np.pi * squares), squares / freedom


class Problem:
    """The normal equations of the sites on one basis and scale, their weights times `trust`."""

    def __init__(
        self, noise: Noise, basis: Basis, scale: Scale, trust: Floats | float = 1.0
    ) -> None:
        self.noise, self.basis, self.scale, self.trust = noise, basis, scale, trust
        self.sites = sites = basis.sites
        self.first, self.design = first, design = basis.design
        self.weight, size = scale.weight * trust, basis.size
        weighted = design * self.weight
        entries = ((COLUMN - ROW) * size + ROW)[:, None] + first
        gram = np.bincount(entries.ravel(), (weighted[ROW] * design[COLUMN]).ravel(), WIDTH * size)
        self.gram = gram.reshape(WIDTH, size)
        self.pull = np.bincount((OFFSETS + first).ravel(), (weighted * scale.z).ravel(), size)
        held = np.bincount(first + WIDTH // 2, (weighted * design).sum(axis=0), size)
        held = maximum_filter1d(held, WIDTH - 1)
        self.strength: Floats = np.interp(np.arange(size), np.flatnonzero(held), held[held > 0])
        """The weight of the rows near each coefficient."""
        self.log_factor = (
            scale.log_factor
            - basis.axis.cost
            + (1 + sites.repeats) @ np.log(np.broadcast_to(trust, len(sites))) / 2
        )
        self.freedom = len(sites) + sites.repeats.sum()
        if sites.slope.all():
            # One made-up row fixes the level, of which slopes say nothing.
            self.gram[0, first[0] + 2] += self.strength.max()
            self.log_factor += np.log(self.strength.max()) / 2
            self.freedom += 1

    def precision(self, prior: Prior, stiffness: Floats) -> Floats:
        """Return P [n, size] for smoothing over about stiffness^(1 / (2 order)) knots."""
        step = 1 / (self.basis.size - WIDTH + 1)
        unit = self.gram[0].sum() * step ** (2 * prior.order)
        return np.outer(stiffness * unit, prior.lengths)

    def solve(self, priors: Sequence[Prior], precision: Floats, stiffest: float) -> "Solutions":
        """Return the fits for `precision` [priors, n, size], as one block-diagonal system."""
        size, shape = self.basis.size, precision.shape
        stencil = np.stack([prior.stencil for prior in priors], axis=1)[:, :, None]
        norm = (stencil * stencil).max(axis=0)
        unit = self.strength / np.where(norm > 0, norm, 1)
        precision = np.clip(precision, LOOSEST * unit, stiffest * unit)
        band = np.empty((WIDTH, *shape))
        band[:] = self.gram[:, None, None]
        for k in range(WIDTH):
            band[: WIDTH - k, ..., k:] += ((precision * stencil[k]) * stencil[k:])[..., : size - k]
        band[0] *= 1 + JITTER
        factor, failed = _factorised(np.ascontiguousarray(band.reshape(WIDTH, -1).T), size)
        pull = np.broadcast_to(self.pull, shape).ravel()
        coefficients = lapack.dpbtrs(factor.T, pull, lower=1)[0].reshape(shape)
        factor = factor.reshape(*shape, WIDTH)

        residual, rough = np.tile(self.scale.z, (*shape[:2], 1)), np.zeros(shape)
        for k in range(WIDTH):
            residual -= self.design[k] * coefficients.take(self.first + k, axis=-1)
            rough[..., : size - k] += stencil[k, ..., : size - k] * coefficients[..., k:]
        rough *= rough * precision
        squares = (self.scale.misses(residual) ** 2 + PRECISION**2) @ self.weight + rough.sum(
            axis=-1
        )
        squares += np.sum(self.scale.scatter * self.trust)
        freedom = self.freedom - np.array([[prior.order] for prior in priors])
        evidence, variance = self.noise.evidence(squares, freedom)
        evidence += (np.log(precision) * (norm > 0)).sum(axis=-1) / 2 + self.log_factor
        evidence += [[prior.log_factor] for prior in priors] - np.log(factor[..., 0]).sum(axis=-1)
        # The polynomial's terms have Student's t with three degrees of freedom.
        terms = coefficients @ np.stack([prior.terms.T for prior in priors])
        evidence -= 2 * np.log1p(terms * terms / 3).sum(axis=-1)
        if not self.noise.has_sigma and not self.sites.slope.any():
            evidence -= np.log1p(np.sqrt(variance / self.scale.weight.mean()) / USUAL_NOISE)
        evidence[failed.reshape(shape[:2]) | np.isnan(evidence)] = -np.inf
        return Solutions(evidence, variance, precision, coefficients, factor, residual, rough)

    def member(self, prior: Prior, solutions: "Solutions", row: int = 0) -> "Member":
        """Return the best fit in a `row` of the solutions, with the evidence of them all."""
        evidences = solutions.evidence[row]
        best = int(evidences.argmax())
        evidence, variance, *arrays = (column[row, best] for column in solutions)
        doubt = 0.0
        if evidence > -np.inf:
            shares = np.exp(evidences - evidence)
            evidence += log(shares.sum())
            doubt = max(shares @ solutions.variance[row] / shares.sum() - variance, 0)
        return Member(self, prior, evidence, variance, doubt, *arrays)


class Solutions(NamedTuple):
    """The fields of many members, along the first two axes."""

    evidence: Floats
    variance: Floats
    precision: Floats
    coefficients: Floats
    factor: Floats
    residual: Floats
    roughness: Floats


def _factorised(band: Floats, size: int) -> tuple[Floats, Mask]:
    """Overwrite the blocks with their Cholesky factors, and return which blocks have none."""
    failed, block = np.zeros(len(band) // size, bool), 0
    while block < failed.size:
        column = lapack.dpbtrf(band[block * size :].T, lower=1, overwrite_ab=1)[1]
        if not column:
            break
        block += (column - 1) // size
        failed[block], band[block * size : (block + 1) * size] = True, np.eye(WIDTH)[0]
        block += 1
    return band, failed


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

    def charged(self, nats: float) -> "Member":
        return replace(self, evidence=self.evidence - nats)

    @cached_property
    def leverage(self) -> Floats:
        """The share of each site's fitted value that it owes to itself."""
        problem = self.problem
        return np.clip(problem.weight * self.spread(problem.first, problem.design), 0, 1)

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

    def spread(self, first: Indices, stencil: Floats) -> Floats:
        """Return the posterior variance of each column of `stencil`, in units of s^2."""
        covariance = self._covariance.take(first + ROW[:, None] + self._diagonals, mode="clip")
        return np.where(ROW == COLUMN, 1.0, 2.0) @ (covariance * stencil[ROW] * stencil[COLUMN])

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
        spread += np.maximum(self.spread(first, stencil), 0)
        variance = self.variance * spread
        if not slope:
            sites = self.problem.sites
            variance += self.doubt * np.interp(x, sites.x, self.leverage / self.problem.weight)
        mean, gain = self._evaluate(x, slope)
        freedom = self.problem.freedom - order + SIGMA_ROWS * self.problem.noise.has_sigma
        gain = gain * basis.axis.stretch(x) if slope else gain
        # Student's t, as s is estimated.
        return mean, variance * gain * gain * max(freedom, 3) / (max(freedom, 3) - 2)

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

    @property
    def _diagonals(self) -> Indices:
        return ((COLUMN - ROW) * self.coefficients.size)[:, None]
