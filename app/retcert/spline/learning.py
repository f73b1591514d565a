"""The decision on a batch of observations: fit, question the fit, and pass it to the gate."""

from dataclasses import replace

import numpy as np

from retcert.decision import Reason, Remedy
from retcert.spline.decision import Outcome, SplineDecision, gate
from retcert.spline.fitting.batch import Batch
from retcert.spline.fitting.checks import Objection
from retcert.spline.fitting.checks.agreement import check_agreement
from retcert.spline.fitting.checks.coverage import check_coverage
from retcert.spline.fitting.observations import Observations
from retcert.spline.fitting.propose import (
    Method,
    Proposal,
    as_update,
    propose_curve,
    propose_one_atom,
)
from retcert.spline.proof.grid import Interval
from retcert.spline.state import SplineState


def decide_observations(
    state: SplineState,
    observations: Observations,
    *,
    method: Method = "auto",
    protect: Interval | None = None,
    min_gain: float = 0.05,
    max_error: float | None = None,
) -> Outcome:
    """Acceptance changes coefficients, protection and statistics together; rejection, none."""
    if protect is not None:
        state.grid.require_interval(protect, "protect")
    batch = (Batch.row_by_row if method == "one_atom" else Batch.of)(state, observations)
    trust_every_row = max_error is not None
    proposal: Proposal | Objection
    if objection := _check_rows(batch):
        proposal = objection
    elif method == "one_atom":
        proposal = propose_one_atom(batch)
    elif protect is not None and (objection := check_coverage(batch, protect)):
        proposal = objection
    else:
        batch = batch.without_copies()
        proposal = propose_curve(batch, method, protect, trust_every_row=trust_every_row)
    if isinstance(proposal, Objection):
        decision, _ = _pass_gate(batch, _no_change(batch, method), None)
        return _overruled(replace(decision, ebic=None), proposal), state

    gain = batch.score(proposal.held_out).gain
    if confirming := proposal.confirms(gain, min_gain):
        objection = check_agreement(batch, gain, trust_every_row=trust_every_row)
        proposal = replace(_no_change(batch, proposal.method), ebic=proposal.ebic)
    decision, following = _pass_gate(batch, proposal, protect)
    if not confirming:
        objection = _check_gates(decision, min_gain)
    objection = objection or _check_error(decision, max_error)
    if objection or not decision.accepted:
        return _overruled(decision, objection) if objection else decision, state
    # What the sums rounded to, not what was proposed, is what the statistics must follow.
    statistics = batch.statistics_after(following.coefficients - state.coefficients)
    decision = _explained(decision, proposal, confirming=confirming)
    return decision, replace(following, statistics=statistics)


def _no_change(batch: Batch, method: Method) -> Proposal:
    return Proposal(method, np.zeros(batch.state.grid.size), batch.rows.residual, ebic=0.0)


def _pass_gate(batch: Batch, proposal: Proposal, protect: Interval | None) -> Outcome:
    # An atom that a tolerance has shortened is not to be frozen half done.
    decision, following = gate(
        batch.state,
        as_update(proposal.change),
        on_excess="scale" if protect is None else "reject",
        protect=protect,
    )
    held_out = proposal.held_out
    if decision.reason is Reason.SCALED:
        held_out = decision.scale * held_out + (1 - decision.scale) * batch.rows.residual
    score = batch.score(held_out)._asdict()
    return replace(decision, method=proposal.method, ebic=proposal.ebic, **score), following


def _overruled(decision: SplineDecision, objection: Objection) -> SplineDecision:
    overruled = decision.overruled(objection.reason, objection.finding, *objection.remedies)
    return replace(overruled, outliers=objection.outliers)


def _check_rows(batch: Batch) -> Objection | None:
    if batch.is_frozen_out():
        free = int((~batch.state.protection.mask).sum())
        return Objection(
            Reason.NO_FREE_COEFFICIENTS,
            f"Every coefficient that reaches these rows is frozen; {free} of"
            f" {batch.state.grid.size} are free elsewhere.",
            (Remedy.OPEN_ROWS, Remedy.RELEASE),
        )
    if not (batch.fitted.any() and batch.judging.any()):
        return Objection(
            Reason.TOO_LITTLE_DATA,
            f"A free coefficient reaches {batch.fitted.sum()} rows to fit and"
            f" {(~batch.fitted).sum()} marked validation. A row with factor 0 says nothing.",
            (Remedy.CROSS_VALIDATE,),
        )
    return None


def _check_gates(decision: SplineDecision, min_gain: float) -> Objection | None:
    """The paper's two: the fit must stand out from noise, and gain on rows that it has not seen."""
    if (ebic := decision.ebic or 0.0) >= 0:
        return Objection(
            Reason.EBIC_NOT_NEGATIVE,
            f"The best atom does not stand out from noise: its extended BIC is {ebic:.3g}.",
            (Remedy.MORE_ROWS, Remedy.METHOD_AUTO),
        )
    if (decision.gain or 0.0) < min_gain:
        return Objection(
            Reason.NO_GAIN,
            f"{_errors(decision)}, where {min_gain:g} is the least.",
            (Remedy.LOWER_MIN_GAIN, Remedy.OPEN_ROWS),
        )
    return None


def _check_error(decision: SplineDecision, max_error: float | None) -> Objection | None:
    if max_error is None or (decision.error_after or 0.0) <= max_error:
        return None
    return Objection(
        Reason.ERROR_TOO_LARGE,
        f"{_errors(decision)}, but it stays above the {max_error:g} allowed.",
        (Remedy.CORRECT_ROWS, Remedy.MORE_CELLS, Remedy.RAISE_MAX_ERROR),
    )


def _explained(decision: SplineDecision, proposal: Proposal, *, confirming: bool) -> SplineDecision:
    if confirming:
        finding = (
            f"The rows show no departure from the present curve, which they miss by"
            f" {decision.error_before:.6g}. They are remembered, and the coefficients stay."
        )
        return replace(decision, reason=Reason.CONFIRMED, finding=finding)
    if proposal.clipped:
        finding = f"{_errors(decision)}. A tolerance holds the fit back on a protected interval."
        return replace(decision, reason=Reason.PROJECTED, finding=finding)
    return replace(decision, finding=f"{_errors(decision)}. {decision.finding}")


def _errors(decision: SplineDecision) -> str:
    return (
        f"On held-out rows the error goes from {decision.error_before:.6g} to"
        f" {decision.error_after:.6g}, a gain of {decision.gain:.3g}"
    )
