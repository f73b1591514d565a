"""The decision on a batch of observations: fit, question the fit, and pass it to the gate."""

from dataclasses import replace

import numpy as np

from retcert.spline.batch import Batch
from retcert.spline.checks import Objection
from retcert.spline.checks.agreement import check_agreement
from retcert.spline.checks.coverage import check_coverage
from retcert.spline.decision import Decision, Outcome, gate
from retcert.spline.fitting import Method, Proposal, as_update, propose_curve, propose_one_atom
from retcert.spline.grid import Interval
from retcert.spline.observations import Observations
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
        state.grid.require_interval(protect, "/protect")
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
    if decision.reason == "scaled":
        held_out = decision.scale * held_out + (1 - decision.scale) * batch.rows.residual
    score = batch.score(held_out)._asdict()
    return replace(decision, method=proposal.method, ebic=proposal.ebic, **score), following


def _overruled(decision: Decision, objection: Objection) -> Decision:
    overruled = decision.overruled(objection.reason, objection.message)
    return replace(overruled, outliers=objection.outliers)


def _check_rows(batch: Batch) -> Objection | None:
    if batch.is_frozen_out():
        free = int((~batch.state.protection.mask).sum())
        return Objection(
            "no_free_coefficients",
            f"Every coefficient that reaches these rows is frozen; {free} of"
            f" {batch.state.grid.size} are free elsewhere. Send rows from the open ranges that"
            " protection lists, or fork with release to reopen an interval.",
        )
    if not (batch.fitted.any() and batch.judging.any()):
        return Objection(
            "too_little_data",
            f"A free coefficient reaches {batch.fitted.sum()} rows to fit and"
            f" {(~batch.fitted).sum()} marked validation. Send some of each, or leave validation"
            " out to cross-validate. A row with factor 0 says nothing.",
        )
    return None


def _check_gates(decision: Decision, min_gain: float) -> Objection | None:
    """The paper's two: the fit must stand out from noise, and gain on rows that it has not seen."""
    if (ebic := decision.ebic or 0.0) >= 0:
        return Objection(
            "ebic_not_negative",
            f"The best atom does not stand out from noise: its extended BIC is {ebic:.3g}. Send"
            " more rows, or use method auto, which fits other shapes and can confirm the curve.",
        )
    if (decision.gain or 0.0) < min_gain:
        return Objection(
            "no_gain",
            f"{_errors(decision)}, below min_gain {min_gain:g}. Lower min_gain to take a gain this"
            " small, or send rows from where the curve is wrong and can still change.",
        )
    return None


def _check_error(decision: Decision, max_error: float | None) -> Objection | None:
    if max_error is None or (decision.error_after or 0.0) <= max_error:
        return None
    return Objection(
        "error_too_large",
        f"{_errors(decision)}, but it stays above max_error {max_error:g}. Look for bad rows, send"
        " more, use more cells, or raise max_error if the noise is this large.",
    )


def _explained(decision: Decision, proposal: Proposal, *, confirming: bool) -> Decision:
    if confirming:
        message = (
            f"The rows show no departure from the present curve, which they miss by"
            f" {decision.error_before:.6g}. They are remembered, and the coefficients stay."
        )
        return replace(decision, reason="confirmed", message=message)
    if proposal.clipped:
        message = f"{_errors(decision)}. A tolerance holds the fit back on a protected interval."
        return replace(decision, reason="projected", message=message)
    return replace(decision, message=f"{_errors(decision)}. {decision.message}")


def _errors(decision: Decision) -> str:
    return (
        f"On held-out rows the error goes from {decision.error_before:.6g} to"
        f" {decision.error_after:.6g}, a gain of {decision.gain:.3g}"
    )
