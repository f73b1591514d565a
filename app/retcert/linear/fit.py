"""Steps proposed from the evidence. They know nothing of tau: the decision holds them to it."""

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.special import logsumexp, softmax

from retcert.arrays import Floats, Mask
from retcert.linear.design import Design
from retcert.linear.evidence import Evidence
from retcert.linear.magnitude import finite, length, peak
from retcert.linear.spectrum import Spectrum
from retcert.rounding import EPSILON, SMALLEST_NORMAL

STRONG_EVIDENCE = 3.0
"""A log Bayes factor: odds of twenty to one."""

NOISE_EVIDENCE = 0.5
"""Rows are taken as exact unless noise is this much likelier, in logs: one standard error."""


def ridge_step(evidence: Evidence, columns: Mask, ridge: float, forbidden: Floats | None) -> Floats:
    """Minimise mean squared error + ridge ||d||^2 over steps [columns, k] of least norm.

    The step is orthogonal to the orthonormal rows `forbidden`, if any are given.
    """
    size = peak(evidence.factor[:, columns])
    design = evidence.factor[:, columns] / size
    norm = float(np.linalg.norm(design))
    if forbidden is not None:
        design = design - design @ forbidden.T @ forbidden
    penalty = (ridge / size / size).item() * evidence.rows
    if penalty > 1e-6 * norm**2:
        # The penalty keeps the normal equations well conditioned, and they cost a tenth as much.
        gram = design @ design.T + np.diag(np.full(len(design), penalty))
        step = design.T @ cho_solve(cho_factor(finite(gram)), evidence.residuals)
    else:
        spectrum = Spectrum.of(design, norm)
        gains = spectrum.values / (spectrum.values**2 + penalty)
        step = spectrum.right.T @ (gains[:, None] * (spectrum.left.T @ evidence.residuals))
    if forbidden is not None:
        step -= forbidden.T @ (forbidden @ step)
    return finite(step / size)


def estimate(evidence: Evidence, columns: Mask, design: Design) -> Floats:
    """The posterior mean step of `columns`, with the amount of shrinkage learnt from the rows.

    The prior is centred where the coefficients would be had no fit moved them. Centred on their
    present value it would count earlier rows twice, and batches would not add up to their union.
    """
    factor, fitted = evidence.factor[:, columns], evidence.fitted[columns]
    targets = finite(evidence.residuals + factor @ fitted)
    sizes = peak(np.vstack([targets, evidence.unexplained]), axis=0)
    targets, unexplained = targets / sizes, evidence.unexplained / sizes[0]

    # An intercept is not shrunk, so it takes its share first.
    level = length(design.level) or 1.0
    offsets = design.level / level @ targets
    targets -= np.outer(design.level / level, offsets)
    varying = design.varying
    rows = evidence.rows - (not varying.all())

    def in_units(units: Floats) -> tuple[Floats, float]:
        uncentred = np.abs(factor[:, varying] / units).max()
        spectrum = Spectrum.of(design.centred[:, varying] / units, uncentred)
        step, log_evidence = _posterior(spectrum, targets, unexplained, rows)
        return step / units[:, None], log_evidence

    step = np.zeros_like(fitted)
    if varying.any():
        units = design.units[varying]
        step[varying], plain = in_units(np.full_like(units, units.max()))
        if units.max() / 2 > units.min():
            standardised, log_evidence = in_units(units)
            if log_evidence > plain + STRONG_EVIDENCE:
                step[varying] = standardised
    step += np.outer(design.intercept, offsets / level - design.means @ step)
    return finite(step * sizes - fitted)


def _posterior(
    spectrum: Spectrum, targets: Floats, unexplained: Floats, rows: int
) -> tuple[Floats, float]:
    """Ridge regression of each output, averaged over the ridge, and the log marginal likelihood.

    Coefficients and noise are Gaussian, and the signal's share of the variance is uniform.
    """
    if spectrum.rank == 0:
        return np.zeros((spectrum.right.shape[1], targets.shape[1])), -np.inf
    along = spectrum.left.T @ targets
    left_over = np.zeros_like(unexplained)
    if rows > spectrum.rank:
        left_over = unexplained**2 + ((targets - spectrum.left @ along) ** 2).sum(axis=0)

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
    return step, float(logsumexp(likelihood + prior, axis=0).sum())
