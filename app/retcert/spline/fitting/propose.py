"""From a batch to one proposed change of the coefficients, by the method asked for."""

from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import numpy as np

from retcert.arrays import Floats
from retcert.decision import Reason, Remedy
from retcert.spline.decision import gate
from retcert.spline.fitting import banded
from retcert.spline.fitting.batch import Batch
from retcert.spline.fitting.checks import Objection
from retcert.spline.fitting.checks.conflict import check_conflict
from retcert.spline.fitting.checks.outliers import check_outliers
from retcert.spline.fitting.proposals import seams
from retcert.spline.fitting.proposals.one_atom import LEAST_REACH, fit_one_atom
from retcert.spline.fitting.proposals.problem import Fit, LeastSquares, has_open_rows
from retcert.spline.fitting.proposals.reach import Reach
from retcert.spline.fitting.proposals.smooth import fit_smooth
from retcert.spline.fitting.proposals.sparse import fit_sparse
from retcert.spline.proof.grid import ORDER, Interval
from retcert.spline.proof.update import Update

Method: TypeAlias = Literal["auto", "one_atom", "sparse", "smooth"]

LEAST_ROWS = 4
EARLIER_FREEDOM = 30
"""Stands in for the degrees of freedom of the earlier fits that a new one only adds to."""
JOINT_GAIN = 0.1
"""A gain from pooling that is a departure, even if the batch alone shows none."""
SEAM_ALLOWANCE = 20.0
"""In rows' worth of held-out loss. A frozen neighbour that costs more is unlike the batch."""


@dataclass(frozen=True, eq=False)
class Proposal:
    """`held_out` is each row's residual after `change`, had the row not been fitted."""

    method: Method
    change: Floats
    held_out: Floats
    ebic: float
    clipped: bool = False
    """Whether a positive tolerance held the fit back."""
    expected: bool = False
    """Whether the rows depart no more than the noise in the accepted ones leaves the curve off."""

    def confirms(self, gain: float, min_gain: float) -> bool:
        """Whether the rows behind it, on which it has this `gain`, show no departure."""
        is_slight = self.expected and gain < min(min_gain, JOINT_GAIN)
        return self.method != "one_atom" and (self.ebic >= 0 or is_slight)


def as_update(change: Floats) -> Update:
    indices = np.flatnonzero(change)
    return Update(indices, change[indices])


def propose_one_atom(batch: Batch) -> Proposal | Objection:
    atom = fit_one_atom(batch.remembered, ~batch.state.protection.mask)
    if atom is None:
        return Objection(
            Reason.NO_FREE_COEFFICIENTS,
            f"No free B-spline reaches a height of {LEAST_REACH} on a fitted row.",
            (Remedy.OPEN_ROWS, Remedy.METHOD_AUTO),
        )
    after = batch.remembered.after(atom.change).residual
    ebic = batch.ebic(batch.remembered, after, atom.charge)
    held_out, _ = batch.rows.held_out(atom.change, atom.covariance, batch.fitted)
    return Proposal("one_atom", atom.change, held_out, ebic)


def propose_curve(
    batch: Batch, method: Method, protect: Interval | None, *, trust_every_row: bool
) -> Proposal | Objection:
    """Fits the batch alone, to question it, and then together with the accepted ones."""
    state, rows = batch.state, batch.rows
    nothing = Proposal(method, np.zeros(state.grid.size), rows.residual, ebic=0.0)
    if batch.fitted.sum() < LEAST_ROWS:
        return nothing
    observed = slice(int(rows.cell.min()), int(rows.cell.max()) + ORDER)
    problem = LeastSquares(batch, observed, pooled=False)
    smooth = fit_smooth(problem)
    if smooth and not trust_every_row and (objection := check_outliers(batch, observed, smooth)):
        return objection
    if smooth:
        # Whatever the method, rows that a smooth curve would fit much better confirm nothing.
        nothing = replace(nothing, held_out=smooth.held_out)
    alone = _choose(method, problem, smooth)
    if alone is None:
        return nothing
    fitted = rows.where(batch.fitted)
    ebic = batch.ebic(fitted, alone.held_out[batch.fitted], alone.charge)
    fit, reach, explained = alone, Reach.of(state, observed, protect), 0.0
    if has_open_rows(state, reach.span):
        problem = LeastSquares(batch, reach.span, pooled=True)
        pooled = _choose(method, problem, None if method == "sparse" else fit_smooth(problem))
        if pooled is None:
            return nothing
        if ebic < 0 and (objection := check_conflict(batch, problem, alone, pooled)):
            return objection
        fit, explained = pooled, _expected_departure(problem, pooled)
    elif joint := _with_frozen_rows(batch, problem, protect, alone):
        reach, problem, fit = joint
    # Rows beside accepted ones may show detail that neither batch resolves by itself.
    charge = max(fit.charge, JOINT_GAIN * fitted.total)
    ebic = min(ebic, batch.ebic(fitted, fit.held_out[batch.fitted], charge))
    if ebic >= 0:
        return replace(nothing, method=alone.method, ebic=ebic)
    return replace(_settle(batch, reach, problem, fit, ebic), expected=-ebic <= explained)


def _with_frozen_rows(
    batch: Batch, own: LeastSquares, protect: Interval | None, alone: Fit
) -> tuple[Reach, LeastSquares, Fit] | None:
    """The fit with the rows behind its seams, which spare it from extrapolating towards them."""
    # Atoms are local anyway, and with slopes alone the level would drift from the neighbour's.
    if alone.method == "sparse" or own.floating:
        return None
    reach = Reach.of(batch.state, own.span, protect, across=True)
    if not batch.state.statistics.counts[reach.span].any():
        return None
    problem = LeastSquares(batch, reach.span, pooled=True)
    most = (1 + SEAM_ALLOWANCE / batch.rows.total) * (alone.held_out @ alone.held_out)
    fit = fit_smooth(problem)
    return (reach, problem, fit) if fit and fit.held_out @ fit.held_out <= most else None


def _expected_departure(problem: LeastSquares, fit: Fit) -> float:
    """In noise variances: twice what sets two fits to the same curve apart, on the new rows."""
    cells = problem.rows.cell
    accepted = int(problem.history.counts[cells.min() : cells.max() + 1].sum())
    freedom = banded.trace_of_product(fit.covariance, problem.evidence.band)
    if not accepted:
        return 0.0
    return 2 * (freedom + (freedom + EARLIER_FREEDOM) * problem.rows.total / accepted)


def _choose(method: Method, problem: LeastSquares, smooth: Fit | None) -> Fit | None:
    fits = [] if smooth is None or method == "sparse" else [smooth]
    fits += [] if method == "smooth" else fit_sparse(problem)
    return min(fits, key=lambda fit: fit.loss, default=None)


def _settle(batch: Batch, reach: Reach, problem: LeastSquares, fit: Fit, ebic: float) -> Proposal:
    """The fit over the whole grid: carried on, bent to meet what is protected, and faded out."""
    state, window = batch.state, reach.window
    margins = (reach.span.start - window.start, window.stop - reach.span.stop)
    variance, drawn = fit.variance, fit.change + fit.replaced[reach.span]
    spacing = problem.size / np.count_nonzero(problem.evidence.counts)
    wanted = reach.carried_on(drawn, variance * fit.covariance, spacing) - fit.replaced[window]
    wanted = reach.bridged(state, wanted)
    gram = seams.blurred(np.pad(problem.evidence.band, ((0, 0), margins)), spacing)
    down, up = seams.room(state, window)
    held, taper, change = np.isfinite(up), reach.taper(), np.zeros(state.grid.size)
    # Rounding can use up a small tolerance, and then the interval is treated as frozen.
    for allowed in (np.clip(wanted, down, up), np.zeros(wanted.size)):
        bent = wanted + seams.bend(held, allowed - wanted, gram, problem.evidence.rows, variance)
        change[window] = np.where(held, allowed, bent) * taper
        if not change[window][held].any() or gate(state, as_update(change))[0].accepted:
            break
    bending = change[reach.span] - fit.change
    held_out = replace(problem.rows, residual=fit.held_out).after(bending).residual
    clipped = bool((held & ~state.protection.mask[window] & (allowed != wanted)).any())
    return Proposal(fit.method, change, held_out, ebic, clipped)
