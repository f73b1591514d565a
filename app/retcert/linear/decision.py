"""Decisions on a linear session: pure functions from a state and a request to the next state."""

from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import numpy as np

from retcert.arrays import Floats
from retcert.errors import InvalidInputError
from retcert.linear import verdict as verdicts
from retcert.linear.certificate import Certificate, require_shape
from retcert.linear.design import Design
from retcert.linear.evidence import Evidence
from retcert.linear.excess import projecting, rejecting, scaling
from retcert.linear.fit import estimate, ridge_step
from retcert.linear.gate import judge
from retcert.linear.kernel import Kernel
from retcert.linear.magnitude import finite, length, refusing_overflow
from retcert.linear.projection import unread
from retcert.linear.state import LinearState
from retcert.linear.verdict import Reason, Verdict
from retcert.rounding import EPSILON

OnExcess: TypeAlias = Literal["reject", "scale", "project"]
Method: TypeAlias = Literal["optimal", "scalar_budget", "robust_null", "nominal_null"]

PAPER_RIDGE = 0.01

LEAST_GAIN = 16 * EPSILON
"""A fall in the error by no more than this share of y's size is rounding."""


@dataclass(frozen=True, eq=False)
class Decision:
    """`update` is what was added to the coefficients, or would have been.

    `certificate` is for the coefficients with it. `scale` is the largest safe factor of the
    proposal, which an accepted `update` includes already.
    """

    accepted: bool
    reason: Reason
    message: str
    scale: float
    certificate: Certificate
    update: Floats
    method: Method | None = None
    error_before: float | None = None
    error_after: float | None = None


def decide_update(
    state: LinearState, update: Floats, *, on_excess: OnExcess
) -> tuple[Decision, LinearState]:
    """Judge a caller's increment against what is left of the budget."""
    require_shape(update.shape, state.coefficients.shape, "/update")
    whole = judge(state, update)
    if on_excess == "project":
        with refusing_overflow("/update", "the projection"):
            verdict = projecting(state, whole, np.ones(len(update), dtype=bool))
    elif on_excess == "scale":
        verdict = scaling(state, whole, "Try on_excess 'project'.")
    else:
        verdict = rejecting(state, whole, "Try on_excess 'scale' or 'project'.")
    return _conclude(state, verdict, state.evidence)


def decide_observations(
    state: LinearState, x: Floats, y: Floats, *, method: Method, ridge: float | None
) -> tuple[Decision, LinearState]:
    """Fit rows y = x @ coefficients + noise, together with the rows accepted before."""
    _require_rows(state, x, y)
    with refusing_overflow("/x", "the fit"):
        residuals = finite(y.reshape(len(x), -1) - (x @ state.coefficients).reshape(len(x), -1))
        known = state.evidence or Evidence.empty(x.shape[1], residuals.shape[1])
        evidence = known.with_rows(x, residuals)
        if method == "optimal":
            verdict = _fit_optimal(state, evidence, ridge)
        else:
            verdict = _fit_null(state, evidence, method, PAPER_RIDGE if ridge is None else ridge)

        # What is stored may differ from the update by rounding against large coefficients.
        step = (verdict.trial.coefficients - state.coefficients).reshape(x.shape[1], -1)
        before, after = _rms(residuals), _rms(finite(residuals - x @ step))
        if verdict.accepted and before - after <= LEAST_GAIN * max(_rms(y), before):
            verdict = verdicts.no_gain(verdict.trial, before, after)
        decision, following = _conclude(state, verdict, evidence.after(step))
    return replace(decision, method=method, error_before=before, error_after=after), following


def _require_rows(state: LinearState, x: Floats, y: Floats) -> None:
    features, *outputs = state.coefficients.shape
    if x.shape[1] != features:
        raise InvalidInputError.at(
            "/x", f"found shape {list(x.shape)}, expected [n, {features}]: a column per coefficient"
        )
    # A table cannot tell one output from a column of one.
    if y.shape != (len(x), *outputs) and (y.shape, outputs) != ((len(x),), [1]):
        raise InvalidInputError.at(
            "/y",
            f"found shape {list(y.shape)}, expected {[len(x), *outputs]} for x of shape"
            f" {list(x.shape)} and coefficients of shape {list(state.coefficients.shape)}",
        )


def _rms(values: Floats) -> float:
    return length(values / np.sqrt(values.size))


def _fit_optimal(state: LinearState, evidence: Evidence, ridge: float | None) -> Verdict:
    """Estimate without the budget, then take the point within it that predicts most alike.

    Least squares under the budget would take the forbidden part of the signal for noise, and fit
    that too.
    """
    budget, columns = state.budget, evidence.seen
    if budget.tau == 0 and (costless := columns & unread(budget)).any():
        columns = costless
    update = np.zeros_like(evidence.fitted)
    if not columns.any():
        return verdicts.as_proposed(budget, judge(state, update))
    design = Design.of(evidence, columns)
    if ridge is None:
        update[columns] = estimate(evidence, columns, design)
    else:
        update[columns] = ridge_step(evidence, columns, ridge, None)
    return projecting(state, judge(state, update), columns, design)


def _fit_null(state: LinearState, evidence: Evidence, method: Method, ridge: float) -> Verdict:
    """The paper's methods: ridge regression in the kernel of B0, or of every operator."""
    budget = state.budget
    kernel = Kernel(budget.operators if method == "robust_null" else budget.operators[0])
    if kernel.nullity == 0:
        return verdicts.no_freedom(budget, judge(state, np.zeros_like(state.coefficients)), method)
    everything = np.ones(budget.features, dtype=bool)
    whole = judge(state, ridge_step(evidence, everything, ridge, kernel))
    advice = "Try method 'optimal'."
    if method == "scalar_budget":
        return scaling(state, whole, advice)
    if method == "robust_null" and budget.eta > 0:
        advice = f"Eta charges for every direction, the common kernel too. {advice}"
    return rejecting(state, whole, advice)


def _conclude(
    state: LinearState, verdict: Verdict, evidence: Evidence | None
) -> tuple[Decision, LinearState]:
    trial = verdict.trial
    decision = Decision(
        verdict.accepted,
        verdict.reason,
        verdict.message,
        trial.scale,
        trial.certificate,
        trial.update,
    )
    if not verdict.accepted:
        return decision, state
    return decision, replace(
        state, coefficients=trial.coefficients, evidence=evidence, version=state.version + 1
    )
