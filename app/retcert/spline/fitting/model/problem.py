"""Solves the banded system of the sites on one axis and scale, with the evidence for each prior.

With B the design, W the weights, D the prior's stencil and P the precisions of D c, all in units
of the noise's variance s^2, the coefficients c have the banded precision A = B'WB + D'PD. With
S = |z - Bc|^2_W + |Dc|^2_P on f degrees of freedom, and s integrated out, the log evidence is

    (log det P - log det A - f log(pi S)) / 2 + log Gamma(f / 2) + the constants of prior and scale.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack
from scipy.ndimage import maximum_filter1d
from scipy.special import gammaln

from retcert.arrays import Floats, Mask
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
JITTER = 4e-15
"""Keeps A positive definite where rounding has already lost what the rows say."""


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
        self.weight, size = scale.weight * trust, basis.size
        (first, design), (places, products, _) = basis.design, basis.site_pairs
        gram = np.bincount(places.ravel(), (products * self.weight).ravel(), WIDTH * size)
        self.gram = gram.reshape(WIDTH, size)
        self.pull = np.bincount(
            (OFFSETS + first).ravel(), (design * (self.weight * scale.z)).ravel(), size
        )
        held = np.bincount(first + WIDTH // 2, (design * design).sum(axis=0) * self.weight, size)
        held = maximum_filter1d(held, WIDTH - 1)
        self.strength: Floats = np.interp(np.arange(size), np.flatnonzero(held), held[held > 0])
        """The weight of the rows near each coefficient."""
        reweighting = ((1 + sites.repeats) * np.log(trust)).sum() / 2
        self.log_factor = scale.log_factor - basis.axis.cost + reweighting
        self._floor = self.weight @ (PRECISION / sites.spans) ** 2 + (scale.scatter * trust).sum()
        self.freedom = len(sites) + sites.repeats.sum()
        is_told = noise.has_sigma or sites.slope.any()
        self._usual_noise = np.inf if is_told else USUAL_NOISE * scale.weight.mean() ** 0.5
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
        reach = max(prior.order for prior in priors) + 1
        stencil = np.array([prior.stencil[:reach] for prior in priors]).swapaxes(0, 1)[:, :, None]
        norm = (stencil * stencil).max(axis=0)
        unit = self.strength / np.where(norm > 0, norm, 1)
        precision = np.minimum(np.maximum(precision, LOOSEST * unit), stiffest * unit)
        band = np.empty((WIDTH, *shape))
        band[:] = self.gram[:, None, None]
        # A stencil is 0 where it would pass the end, so the blocks may be shifted as one array.
        diagonals = band.reshape(WIDTH, -1)
        for k in range(reach):
            shifted = ((precision * stencil[k]) * stencil[k:]).reshape(reach - k, -1)
            diagonals[: reach - k, k:] += shifted[:, : precision.size - k]
        band[0] *= 1 + JITTER
        factor, failed = _factorised(np.ascontiguousarray(diagonals.T), size)
        coefficients = np.empty(shape)
        coefficients[:] = self.pull
        lapack.dpbtrs(factor.T, coefficients.ravel(), lower=1, overwrite_b=1)
        factor = factor.reshape(*shape, WIDTH)

        fitted = (self.basis.matrix @ coefficients.reshape(-1, size).T).T
        residual, rough = (self.scale.z - fitted).reshape(*shape[:2], -1), stencil[0] * coefficients
        for k in range(1, reach):
            rough[..., :-k] += stencil[k, ..., :-k] * coefficients[..., k:]
        rough *= rough * precision
        squares = self.scale.misses(residual) ** 2 @ self.weight + rough.sum(axis=-1) + self._floor
        freedom = self.freedom - np.array([[prior.order] for prior in priors])
        evidence, variance = self.noise.evidence(squares, freedom)
        evidence += (np.log(precision) * (norm > 0)).sum(axis=-1) / 2 + self.log_factor
        evidence += [[prior.log_factor] for prior in priors] - np.log(factor[..., 0]).sum(axis=-1)
        # The polynomial's terms have Student's t with three degrees of freedom.
        terms = coefficients @ np.array([prior.terms for prior in priors]).mT
        evidence -= 2 * np.log1p(terms * terms / 3).sum(axis=-1)
        evidence -= np.log1p(np.sqrt(variance) / self._usual_noise)
        evidence[failed.reshape(shape[:2]) | np.isnan(evidence)] = -np.inf
        return Solutions(evidence, variance, precision, coefficients, factor, residual, rough)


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
