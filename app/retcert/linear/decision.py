"""Decisions on a linear session: pure functions from a state and a request to the next state."""

from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import numpy as np

from retcert.arrays import Floats
from retcert.errors import InvalidInputError
from retcert.linear.certificate import Certificate, require_shape
from retcert.linear.design import Design
from retcert.linear.evidence import Evidence
from retcert.linear.fit import estimate, ridge_step
from retcert.linear.gate import Trial, judge, projected, scaled
from retcert.linear.kernel import row_space
from retcert.linear.magnitude import finite, length, refusing_overflow
from retcert.linear.metric import Metric
from retcert.linear.projection import unread
from retcert.linear.state import LinearState
from retcert.rounding import EPSILON

OnExcess: TypeAlias = Literal["reject", "scale", "project"]
Method: TypeAlias = Literal["optimal", "scalar_budget", "robust_null", "nominal_null"]
Reason: TypeAlias = Literal[
    "within_budget", "scaled", "projected", "over_budget", "no_freedom", "no_gain"
]

PAPER_RIDGE = 0.01


@dataclass(frozen=True, eq=False)
class Decision:
    """`update` is what was added to the coefficients, or would have been.

    `certificate` is for the coefficients with it, and `scale` is the factor that it already has.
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


@dataclass(frozen=True, eq=False)
class _Verdict:
    trial: Trial
    reason: Reason
    message: str


def decide_update(
    state: LinearState, update: Floats, *, on_excess: OnExcess
) -> tuple[Decision, LinearState]:
    """Judge a caller's increment against what is left of the budget."""
    require_shape(update.shape, state.coefficients.shape, "/update")
    whole = judge(state, update)
    if whole.certificate.certified or on_excess == "reject":
        verdict = _as_it_is(state, whole, "Try on_excess 'scale' or 'project'.")
    elif on_excess == "scale":
        verdict = _scaled_down(state, whole, "Try on_excess 'project'.")
    else:
        with refusing_overflow("/update", "the projection"):
            trial = projected(state, update, np.ones(len(update), dtype=bool))
        verdict = _moved_inside(state, whole, trial)
    decision = _decision(verdict)
    return decision, _advanced(state, verdict.trial, state.evidence) if decision.accepted else state


def decide_observations(
    state: LinearState, x: Floats, y: Floats, *, method: Method, ridge: float | None
) -> tuple[Decision, LinearState]:
    """Fit rows y = x @ coefficients + noise, together with the rows accepted before."""
    _require_rows(state, x, y)
    with refusing_overflow("/x", "the fit"):
        residuals = finite(y - x @ state.coefficients).reshape(len(x), -1)
        known = state.evidence or Evidence.empty(x.shape[1], residuals.shape[1])
        evidence = known.with_rows(x, residuals)
        if method == "optimal":
            verdict = _fit_optimal(state, evidence, ridge)
        else:
            verdict = _fit_null(state, evidence, method, PAPER_RIDGE if ridge is None else ridge)

        # What is stored may differ from the update by rounding against large coefficients.
        step = (verdict.trial.coefficients - state.coefficients).reshape(x.shape[1], -1)
        before, after = _rms(residuals), _rms(finite(residuals - x @ step))
        if _decision(verdict).accepted and before - after <= 16 * EPSILON * max(_rms(y), before):
            verdict = _without_gain(verdict, before, after)
        decision = replace(
            _decision(verdict), method=method, error_before=before, error_after=after
        )
        if not decision.accepted:
            return decision, state
        return decision, _advanced(state, verdict.trial, evidence.after(step))


def _require_rows(state: LinearState, x: Floats, y: Floats) -> None:
    features, *outputs = state.coefficients.shape
    if x.shape[1] != features:
        raise InvalidInputError.at(
            "/x", f"found shape {list(x.shape)}, expected [n, {features}]: a column per coefficient"
        )
    if y.shape != (len(x), *outputs):
        raise InvalidInputError.at(
            "/y",
            f"found shape {list(y.shape)}, expected {[len(x), *outputs]} for x of shape"
            f" {list(x.shape)} and coefficients of shape {list(state.coefficients.shape)}",
        )


def _rms(values: Floats) -> float:
    return length(values / np.sqrt(values.size))


def _fit_optimal(state: LinearState, evidence: Evidence, ridge: float | None) -> _Verdict:
    """Estimate without the budget, then take the point within it that predicts most alike.

    Least squares under the budget would take the forbidden part of the signal for noise, and fit
    that too.
    """
    columns = evidence.seen
    if state.budget.tau == 0 and (costless := columns & unread(state.budget)).any():
        columns = costless
    update = np.zeros_like(evidence.fitted)
    if not columns.any():
        return _as_it_is(state, judge(state, update), "")
    design = Design.of(evidence, columns)
    if ridge is None:
        update[columns] = estimate(evidence, columns, design)
    else:
        update[columns] = ridge_step(evidence, columns, ridge, None)
    whole = judge(state, update)
    if whole.certificate.certified:
        return _as_it_is(state, whole, "")
    return _moved_inside(state, whole, projected(state, whole.update, columns, Metric.of(design)))


def _fit_null(state: LinearState, evidence: Evidence, method: Method, ridge: float) -> _Verdict:
    """The paper's methods: ridge regression in the kernel of B0, or of every operator."""
    budget = state.budget
    forbidden = row_space(budget.operators if method == "robust_null" else budget.operators[0])
    if len(forbidden) == budget.features:
        return _Verdict(
            judge(state, np.zeros_like(state.coefficients)),
            "no_freedom",
            f"The retained rows span all {budget.features} features, so '{method}' has no"
            " direction to move in. Try method 'optimal', which spends the budget instead.",
        )
    everything = np.ones(budget.features, dtype=bool)
    whole = judge(state, ridge_step(evidence, everything, ridge, forbidden))
    advice = "Try method 'optimal'."
    if method == "scalar_budget" and not whole.certificate.certified:
        return _scaled_down(state, whole, advice)
    if method == "robust_null" and budget.eta > 0:
        advice = f"Eta charges for every direction, the common kernel too. {advice}"
    return _as_it_is(state, whole, advice)


def _as_it_is(state: LinearState, whole: Trial, advice: str) -> _Verdict:
    if not whole.certificate.certified:
        return _over_budget(state, whole, advice)
    return _Verdict(whole, "within_budget", _spent(state, whole))


def _scaled_down(state: LinearState, whole: Trial, advice: str) -> _Verdict:
    trial = scaled(state, whole.update)
    if trial is None:
        return _over_budget(state, whole, f"No budget is left in this direction. {advice}")
    return _Verdict(trial, "scaled", f"Scaled by {trial.scale:.6g}. {_spent(state, trial)}")


def _moved_inside(state: LinearState, whole: Trial, trial: Trial | None) -> _Verdict:
    if trial is None:
        advice = "Nothing nearer than the present coefficients can be certified."
        return _over_budget(state, whole, f"{advice} Try a new session with a larger tau.")
    message = f"Moved to the nearest point within the budget. {_spent(state, trial)}"
    return _Verdict(trial, "projected", message)


def _over_budget(state: LinearState, whole: Trial, advice: str) -> _Verdict:
    # In full, because a rounded figure might not pass.
    message = (
        f"The worst-case drift would exceed tau = {state.budget.tau!r};"
        f" tau = {whole.certificate.bound!r} would pass. {advice}"
    )
    return _Verdict(whole, "over_budget", message)


def _without_gain(verdict: _Verdict, before: float, after: float) -> _Verdict:
    message = (
        f"The error on the rows sent would go from {before:.6g} to {after:.6g}, which is no gain."
        " Try more rows in one batch or, if they contradict earlier ones, a fork with 'forget'."
    )
    return _Verdict(verdict.trial, "no_gain", message)


def _spent(state: LinearState, trial: Trial) -> str:
    return (
        f"The worst-case drift is at most {trial.certificate.bound:.6g},"
        f" within tau = {state.budget.tau:.6g}."
    )


def _decision(verdict: _Verdict) -> Decision:
    trial = verdict.trial
    return Decision(
        accepted=trial.certificate.certified and verdict.reason not in {"no_freedom", "no_gain"},
        reason=verdict.reason,
        message=verdict.message,
        scale=trial.scale,
        certificate=trial.certificate,
        update=trial.update,
    )


def _advanced(state: LinearState, trial: Trial, evidence: Evidence | None) -> LinearState:
    return replace(
        state, coefficients=trial.coefficients, evidence=evidence, version=state.version + 1
    )
