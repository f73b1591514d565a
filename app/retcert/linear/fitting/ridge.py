"""Ridge regression on the observed rows, with a given or a learnt ridge, and no budget."""

from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp, softmax

from retcert.arrays import Floats, Mask
from retcert.linear.fitting.design import Design
from retcert.linear.fitting.evidence import Evidence
from retcert.linear.fitting.factors import Cholesky
from retcert.linear.fitting.kernel import Kernel
from retcert.linear.fitting.overflow import finite, length, peak
from retcert.linear.fitting.spectrum import Spectrum, rank_tolerance
from retcert.rounding import EPSILON, SMALLEST_NORMAL

STRONG_EVIDENCE = 3.0
"""The log Bayes factor that standardising needs: odds of twenty to one."""

NOISE_EVIDENCE = 0.5
"""Rows are taken as exact unless noise is this much likelier, in logs: one standard error."""


class Estimate(NamedTuple):
    step: Floats
    """[columns, k]"""
    log_evidence: Floats
    """[k]: each output's log marginal likelihood, less its share of the prior on the units."""
    standardised: bool
    """Whether the rows favour a unit for each feature over one unit for all."""


def ridge_step(
    evidence: Evidence, columns: Mask | slice, ridge: float, kernel: Kernel | None
) -> Floats:
    """Minimise mean squared error + ridge ||d||^2 over steps [columns, k] of least norm.

    The step lies in the `kernel`, if one is given.
    """
    size = peak(factor := evidence.factor[:, columns]).item()
    design = factor / size
    norm = float(np.linalg.norm(design))
    if kernel is not None:
        design = kernel.coordinates(design.T).T
    penalty = np.float64(ridge) / size / size * evidence.rows
    if penalty > 1e-6 * norm**2:
        # The penalty keeps the normal equations well conditioned, and they cost a tenth as much.
        gram = Cholesky.of(design.T, np.full(len(design), penalty))
        step = design.T @ gram.solve(evidence.residuals)
    else:
        spectrum = Spectrum.of(design, norm)
        gains = spectrum.values / (spectrum.values**2 + penalty)
        step = spectrum.right.T @ (gains[:, None] * (spectrum.left.T @ evidence.residuals))
    return finite((step if kernel is None else kernel.updates(step)) / size)


def estimate(evidence: Evidence, design: Design) -> Estimate:
    """Return the posterior mean step, with the amount of shrinkage learnt from the rows.

    The prior is centred where the coefficients would be had no fit moved them. Centred on their
    present value it would count earlier rows twice, and batches would not add up to their union.
    """
    factor = evidence.factor.compress(design.columns, axis=1)
    fitted = evidence.fitted[design.columns]
    targets = finite(evidence.residuals + factor @ fitted)
    sizes = peak(np.vstack([targets, evidence.unexplained]), axis=0)
    targets, unexplained = targets / sizes, evidence.unexplained / sizes[0]

    # An intercept is not shrunk, so it takes its share first.
    level = length(design.level) or 1.0
    offsets = design.level / level @ targets
    targets -= np.outer(design.level / level, offsets)
    varying = design.varying
    rows = evidence.rows - (not varying.all())

    def in_units(spectrum: Spectrum, units: Floats) -> tuple[Floats, Floats]:
        step, log_evidence = _posterior(spectrum, targets, unexplained, rows)
        return step / units[:, None], log_evidence

    step, log_evidence, standardised = np.zeros_like(fitted), np.zeros_like(unexplained), False
    if varying.any():
        units = design.units[varying]
        step[varying], log_evidence = in_units(design.spectrum, units)
        if units.max() > units.min():
            log_evidence -= STRONG_EVIDENCE / len(log_evidence)
            common = np.full_like(units, units.max())
            plain, plain_evidence = in_units(design.spectrum_in(common), common)
            if not (standardised := bool(log_evidence.sum() > plain_evidence.sum())):
                step[varying], log_evidence = plain, plain_evidence
    step += np.outer(design.intercept, offsets / level - design.means @ step)
    return Estimate(finite(step * sizes - fitted), log_evidence, standardised)


def _posterior(
    spectrum: Spectrum, targets: Floats, unexplained: Floats, rows: int
) -> tuple[Floats, Floats]:
    """Return each output's ridge regression, averaged over the ridge, and its log evidence.

    Coefficients and noise are Gaussian, and the signal's share of the variance is uniform.
    """
    if spectrum.rank == 0:
        misfit = np.maximum(unexplained**2 + (targets**2).sum(axis=0), SMALLEST_NORMAL)
        return np.zeros((spectrum.right.shape[1], len(misfit))), -rows * np.log(misfit) / 2
    along = spectrum.left.T @ targets
    left_over = np.zeros_like(unexplained)
    if rows > spectrum.rank:
        left_over = unexplained**2 + ((targets - spectrum.left @ along) ** 2).sum(axis=0)
        # Of two fits that are exact but for rounding, neither is the likelier.
        left_over = np.maximum(left_over, rank_tolerance(spectrum.left, 1.0) ** 2)

    variances = spectrum.values**2
    ridges = np.exp(np.arange(np.log(EPSILON * variances[-1]), np.log(1e4 * variances[0]), 0.2))
    ratios = variances / ridges[:, None]
    misfit = np.maximum((1 / (1 + ratios)) @ along**2 + left_over, SMALLEST_NORMAL)
    likelihood = -(rows * np.log(misfit) + np.log1p(ratios).sum(axis=1, keepdims=True)) / 2
    signal_to_noise = ratios.sum(axis=1, keepdims=True) / rows
    prior = np.log(signal_to_noise) - 2 * np.log1p(signal_to_noise)
    weights = softmax(likelihood + prior, axis=0)

    shrinkage = (ratios / (1 + ratios)).T @ weights
    shrinkage[:, likelihood[0] > likelihood.max(axis=0) - NOISE_EVIDENCE] = 1.0
    step = spectrum.right.T @ (shrinkage * along / spectrum.values[:, None])
    return step, np.asarray(logsumexp(likelihood + prior, axis=0))
