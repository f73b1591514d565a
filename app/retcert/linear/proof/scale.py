"""Certifies an update with its largest safe scale, and screens many. `ray` does the search."""

from dataclasses import dataclass

import numpy as np

from retcert.arrays import Floats, Mask
from retcert.linear.proof.budget import Budget
from retcert.linear.proof.certificate import (
    Certificate,
    as_matrix,
    enclose_drift,
    issue,
    overflow,
    require_shape,
)
from retcert.linear.proof.enclosure import Enclosure, enclose
from retcert.linear.proof.ray import Rays

CHUNK = 2**17
"""About how many numbers an array may hold while candidates are screened."""

MIN_CANDIDATES = 256
"""So many share each pass over large operators, if that takes less memory than those do."""


@dataclass(frozen=True, slots=True)
class Screening:
    """One entry for each candidate."""

    certified: Mask
    bound: Floats
    scale: Floats


def certify_and_scale(budget: Budget, update: Floats) -> tuple[Certificate, float]:
    """Return the certificate, and the largest alpha <= 1 that makes alpha * update certified."""
    matrix = as_matrix(budget, update)
    whole, origin = enclose(budget, matrix), np.zeros(matrix.shape)
    return issue(budget, whole), _scale(Rays(budget, origin, origin), matrix, whole)


def certify_difference(budget: Budget, new: Floats, old: Floats) -> tuple[Certificate, float]:
    """Return the certificate of the exact `new` - `old`, and the largest safe alpha in [0, 1].

    Below 1, it is old + alpha * (new - old), as float64 computes it, that is certified.
    """
    require_shape(old.shape, new.shape, "baseline")
    whole = enclose_drift(budget, new, old)
    return issue(budget, whole), largest_scale(budget, new - old, old, old, whole)


def largest_scale(
    budget: Budget, update: Floats, coefficients: Floats, baseline: Floats, whole: Enclosure
) -> float:
    """Return the largest alpha in [0, 1] for which coefficients + alpha * update is certified.

    `whole` encloses the drift at alpha = 1.
    """
    return _scale(_rays(budget, coefficients, baseline), as_matrix(budget, update), whole)


def _scale(rays: Rays, update: Floats, whole: Enclosure) -> float:
    if whole.bound <= rays.budget.tau:
        return 1.0
    scale, proved = rays.radial_scales(whole)
    if proved:
        return float(scale)
    return float(rays.search(update[None], rays.reach(rays.drift(update), whole, ~proved))[0])


def screen(budget: Budget, updates: Floats, coefficients: Floats, baseline: Floats) -> Screening:
    """Judge each of `updates` [n, p] or [n, p, k] alone, as an increment to the coefficients."""
    require_shape(updates.shape[1:], coefficients.shape, ("updates", 0))
    rays = _rays(budget, coefficients, baseline)
    matrices = updates.reshape(len(updates), *rays.coefficients.shape)
    count, retained, features = budget.operators.shape
    footprint = max(features, count * retained) * matrices.shape[-1]
    affordable = budget.operators.size // (8 * footprint)
    step = max(CHUNK // footprint, min(MIN_CANDIDATES, affordable), 1)

    bound, scale = np.empty(len(updates)), np.empty(len(updates))
    for start in range(0, len(updates), step):
        chunk = slice(start, start + step)
        bound[chunk], scale[chunk] = _screen_chunk(rays, matrices[chunk], start)
    return Screening(bound <= budget.tau, bound, scale)


def _rays(budget: Budget, coefficients: Floats, baseline: Floats) -> Rays:
    require_shape(baseline.shape, coefficients.shape, "coefficients")
    matrix = as_matrix(budget, coefficients, "coefficients")
    return Rays(budget, matrix, baseline.reshape(matrix.shape))


def _screen_chunk(rays: Rays, updates: Floats, start: int) -> tuple[Floats, Floats]:
    budget = rays.budget
    drifts = rays.drift(updates)
    _require_finite(drifts, start)
    whole = enclose(budget, drifts)
    _require_finite(whole.bound, start)

    bound = _bounds_as_if_alone(budget, drifts, whole)
    radial, proved = rays.radial_scales(whole)
    certified = bound <= budget.tau
    scale, settled = np.where(certified, 1.0, radial), certified | proved
    if not settled.all():
        scale[~settled] = rays.search(updates[~settled], rays.reach(drifts, whole, ~settled))
    return bound, scale


def _bounds_as_if_alone(budget: Budget, drifts: Floats, whole: Enclosure) -> Floats:
    """Return the bounds, with each narrow pass judged again alone: a batch rounds otherwise."""
    bound = whole.bound.copy()
    for index in np.flatnonzero((bound <= budget.tau) & (whole.ceiling > budget.tau)):
        bound[index] = enclose(budget, drifts[index]).bound
    return bound


def _require_finite(values: Floats, start: int) -> None:
    finite = np.isfinite(values)
    if not finite.all():
        raise overflow(("updates", start + int(np.argwhere(~finite)[0, 0])))
