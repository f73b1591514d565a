"""Statistical tests of whether rows differ from the present curve, and whether a fit suits them."""

from dataclasses import replace

import numpy as np

from retcert.arrays import Floats
from retcert.decision import Reason, Remedy
from retcert.spline.fitting.batch import Batch
from retcert.spline.fitting.model.posterior import Posterior
from retcert.spline.fitting.model.problem import ENOUGH_ROWS
from retcert.spline.fitting.model.search import is_taken_at_word, strongest_frequency
from retcert.spline.fitting.model.sites import Sites
from retcert.spline.fitting.objection import Objection, misfits
from retcert.spline.fitting.propose import Proposal, size_at

MARGIN, FEW_ROWS_MARGIN = 4.0, 2.0
"""In nats: by how much a new curve must beat the present one, and how much more with eight rows or
fewer. Pure noise does so less than once in 300 batches."""
TOLERABLE = 0.01
"""Without sigma, a curve within this share of its size explains a row, however exact that is."""
TELLING_ROWS = 20
"""Fewer rows of a curve with a peak or a few swings cannot be told from noise by their order."""
DOMINANCE = 10.0
PATTERN_ROWS = 8192
PATTERN_CHANCE = 1e-4


def departure(batch: Batch) -> float:
    """Return twice the log odds that the rows are the present curve plus noise, with a margin.

    That is on the scale of an extended BIC: below 0, the rows call for a change.
    """
    sites = batch.fitted.where(batch.is_open(batch.fitted))
    curve = batch.curve_at(sites)
    residuals = replace(sites, value=sites.value - curve)
    if (residuals.weight * residuals.value**2 <= batch.noise.resolution**2).all():
        return 2 * MARGIN
    if is_taken_at_word(sites, batch.noise):
        return -2 * MARGIN
    model = batch.alone if sites is batch.sites and not curve.any() else batch.model(residuals)
    margin = MARGIN + FEW_ROWS_MARGIN * min(ENOUGH_ROWS / sites.count, 1)
    ebic = 2 * float(model.evidence_of_nothing - model.evidence + margin)
    return -2 * MARGIN if ebic >= 0 and _has_pattern(batch, sites) else ebic


def _has_pattern(batch: Batch, sites: Sites) -> bool:
    """Say whether successive rows swing regularly about the curve, however quickly."""
    rows = batch.rows[np.searchsorted(batch.rows.x, sites.x[0]) :][:PATTERN_ROWS]
    rows = rows.where(batch.is_open(rows))
    residual = (rows.value - batch.curve_at(rows)) * np.sqrt(rows.weight)
    order = np.linspace(0, 1, len(rows))
    return bool(np.diff(rows.x).all() and strongest_frequency(order, residual, PATTERN_CHANCE))


def check_confirmation(batch: Batch) -> Objection | None:
    """Finding no departure is not enough: the rows must also be as close as their noise allows."""
    sites = batch.sites.where(batch.is_open(batch.sites))
    squares = sites.squares(batch.curve_at(sites)) / sites.rows
    if batch.noise.has_sigma and misfits(squares).any():
        doubt = f"they lie {np.sqrt(np.average(squares, weights=sites.rows)):.3g} sigma from it"
    elif _is_dominated(squares, batch.noise.resolution):
        doubt = "a few of them lie far further from it than all the others"
    elif _may_hide_a_curve(batch, sites):
        doubt = "it leaves much of them unexplained, and without sigma so few may hide a curve"
    elif batch.judging is not batch.fitted and _validation_departs(batch):
        doubt = "the validation rows lie much further from it than the others"
    else:
        return None
    return Objection(
        Reason.EBIC_NOT_NEGATIVE,
        f"No fit stands out from noise, yet the rows do not confirm the present curve: {doubt}.",
        (Remedy.MORE_ROWS, Remedy.CORRECT_ROWS),
    )


def _is_dominated(squares: Floats, resolution: float) -> bool:
    """Say whether an eighth of the rows or fewer would hide a large departure in the others."""
    ordered = np.sort(np.maximum(squares, resolution**2))
    others = ordered[: -(ordered.size // 8) or None]
    return bool(others.mean() > resolution**2 and ordered.mean() > DOMINANCE**2 * others.mean())


def _may_hide_a_curve(batch: Batch, sites: Sites) -> bool:
    """Say whether few rows of unknown noise miss the curve by over half their own size."""
    if batch.noise.has_sigma or sites.repeats.any() or sites.count >= TELLING_ROWS:
        return False
    whole = sites.squares(-batch.given_at(sites.x, sites.slope)).sum()
    return bool(sites.squares(batch.curve_at(sites)).sum() > whole / 4)


def _validation_departs(batch: Batch) -> bool:
    fitted, marked = (sites.where(batch.is_open(sites)) for sites in (batch.fitted, batch.judging))
    usual = fitted.squares(batch.curve_at(fitted)).sum() / fitted.rows.sum()
    usual += batch.noise.resolution**2 + np.finfo(float).tiny
    return bool(misfits(marked.squares(batch.curve_at(marked)) / marked.rows / usual).any())


def check_fit(batch: Batch, model: Posterior, proposal: Proposal) -> Objection | None:
    """The curve as drawn must be within sigma of the rows, or else within their own noise."""
    state, sites = batch.state, batch.fitted
    held = proposal.clipped & batch.is_reached(sites, state.protection.reached)
    sites = sites.where(~state.protection.covers(sites.x) & ~held)
    if not len(sites):
        return None
    drawn = batch.curve_at(sites, proposal.state)
    fitted, miss = model.near(model.fitted, sites), np.abs(sites.value - drawn)
    if batch.noise.has_sigma:
        squares = sites.squares(drawn) / sites.rows
    else:
        every = model.sites
        size = model.near(
            size_at(every.value + batch.given_at(every.x, every.slope), TOLERABLE / 10), sites
        )
        is_large = np.abs(fitted - drawn) > TOLERABLE * size
        # A row that frozen coefficients reach can be met no better than if it were left out.
        is_frozen = batch.is_reached(sites, state.protection.mask)
        variance = model.row_variance(sites) / np.where(is_frozen, model.remainder(sites), 1)
        squares = is_large * miss**2 / (variance + (miss / 1e6) ** 2 + np.finfo(float).tiny)
    if not (failing := misfits(squares)).any():
        return None

    worst = int(np.argmax(squares * failing))
    unit = f"{np.sqrt(squares[worst]):.3g} sigma" if batch.noise.has_sigma else f"{miss[worst]:.3g}"
    reason = Reason.ERROR_TOO_LARGE
    remedies: tuple[Remedy, ...] = (Remedy.CORRECT_ROWS,)
    if sites.squares(fitted)[worst] > sites.squares(drawn)[worst] / 4:
        cause = "the rows scatter by more than their sigma"
    elif batch.is_reached(sites, state.protection.mask)[worst]:
        cause, remedies = (
            "a protected interval has frozen the curve beside it",
            (*remedies, Remedy.RELEASE),
        )
    elif state.monotone and (np.diff(fitted) * (-1) ** (state.monotone == "increasing") > 0).any():
        reason, cause = Reason.NOT_MONOTONE, f"the rows are not {state.monotone}, as it must be"
    elif proposal.method == "sparse":
        cause, remedies = "a few B-splines cannot draw them", (Remedy.METHOD_AUTO,)
    else:
        cause, remedies = (
            f"a grid of {proposal.state.grid.cells} cells is too coarse",
            (Remedy.MORE_CELLS,),
        )
    finding = f"The fit misses the rows at x = {sites.x[worst]:.10g} by {unit}: {cause}."
    return Objection(reason, finding, remedies)
