"""Decisions on a linear session: pure functions from a state and a request to the next state."""

from dataclasses import replace
from typing import Literal, TypeAlias

import numpy as np

from retcert.arrays import Floats
from retcert.decision import OnExcess, Reason, Remedy
from retcert.errors import InvalidInputError, require_all
from retcert.linear.excess import projecting, rejecting, scaling
from retcert.linear.fitting.dead_features import dead_features
from retcert.linear.fitting.design import Design
from retcert.linear.fitting.evidence import Evidence
from retcert.linear.fitting.kernel import Kernel
from retcert.linear.fitting.memo import remembered
from retcert.linear.fitting.overflow import finite, length, refusing_overflow
from retcert.linear.fitting.projection import costless_features
from retcert.linear.fitting.ridge import estimate, ridge_step
from retcert.linear.gate import LinearDecision, Trial, judge, judge_replacement
from retcert.linear.proof.certificate import require_shape
from retcert.linear.state import LinearState
from retcert.rounding import EPSILON

Method: TypeAlias = Literal["optimal", "scalar_budget", "robust_null", "nominal_null"]

PAPER_RIDGE = 0.01

LEAST_GAIN = 16 * EPSILON
"""A fall in the error by no more than this share of y's size is rounding."""


def decide_update(
    state: LinearState, update: Floats, *, on_excess: OnExcess
) -> tuple[LinearDecision, LinearState]:
    """Judge a caller's increment against what is left of the budget."""
    require_shape(update.shape, state.coefficients.shape, "update")
    return _decide(state, judge(state, update), on_excess)


def decide_replacement(
    state: LinearState, new: Floats, old: Floats | None, *, on_excess: OnExcess
) -> tuple[LinearDecision, LinearState]:
    """Judge whole weights that are to replace `old`, by default the present coefficients."""
    require_shape(new.shape, state.coefficients.shape, "new")
    if old is None or np.array_equal(old, state.coefficients):
        return _decide(state, judge_replacement(state, new), on_excess)
    require_shape(old.shape, state.coefficients.shape, "old")
    if state.baseline.any():
        # Adding the difference would certify other weights than those that are about to ship.
        expected = f"the session's weight at version {state.version}; or leave old out"
        require_all(old == state.coefficients, old, "old", expected)
    with refusing_overflow("new", "the difference"):
        update = new - old
    return decide_update(state, update, on_excess=on_excess)


def _decide(
    state: LinearState, whole: Trial, on_excess: OnExcess
) -> tuple[LinearDecision, LinearState]:
    if on_excess == "project":
        with refusing_overflow("update", "the projection"):
            decision = projecting(state, whole, np.ones(state.budget.features, dtype=bool))
    elif on_excess == "scale":
        decision = scaling(state, whole, Remedy.PROJECT)
    else:
        decision = rejecting(state, whole, Remedy.SCALE, Remedy.PROJECT)
    if not decision.accepted:
        return decision, state
    return decision, state.replay([(decision.update, decision.coefficients)])


def decide_observations(
    state: LinearState, x: Floats, y: Floats, *, method: Method, ridge: float | None
) -> tuple[LinearDecision, LinearState]:
    """Fit rows y = x @ coefficients + noise, together with the rows accepted before."""
    _require_rows(state, x, y)
    with refusing_overflow("x", "the fit"):
        residuals = finite(y.reshape(len(x), -1) - (x @ state.coefficients).reshape(len(x), -1))
        known = state.evidence or Evidence.empty(x.shape[1], residuals.shape[1])
        evidence = known.with_rows(x, residuals)
        if method == "optimal":
            decision = _fit_optimal(state, evidence, ridge)
        else:
            decision = _fit_null(state, evidence, method, PAPER_RIDGE if ridge is None else ridge)

        # What is stored may differ from the update by rounding against large coefficients.
        following = state.replay([(decision.update, None)])
        step = (following.coefficients - state.coefficients).reshape(x.shape[1], -1)
        before, after = _rms(residuals), _rms(finite(residuals - x @ step))
        following = replace(following, evidence=evidence.after(step))
    if decision.accepted and before - after <= LEAST_GAIN * max(_rms(y), before):
        finding = f"The error on the rows would go from {before:.6g} to {after:.6g}: no gain."
        decision = decision.overruled(Reason.NO_GAIN, finding, Remedy.MORE_ROWS, Remedy.FORGET)
    decision = replace(decision, method=method, error_before=before, error_after=after)
    return decision, following if decision.accepted else state


def _require_rows(state: LinearState, x: Floats, y: Floats) -> None:
    features, *outputs = state.coefficients.shape
    if x.shape[1] != features:
        raise InvalidInputError.at(
            "x", f"found shape {list(x.shape)}, expected [n, {features}]: a column per coefficient"
        )
    # A table cannot tell one output from a column of one.
    if y.shape != (len(x), *outputs) and (y.shape, outputs) != ((len(x),), [1]):
        raise InvalidInputError.at(
            "y",
            f"found shape {list(y.shape)}, expected {[len(x), *outputs]} for x of shape"
            f" {list(x.shape)} and coefficients of shape {list(state.coefficients.shape)}",
        )


def _rms(values: Floats) -> float:
    return length(values / np.sqrt(values.size))


def _fit_optimal(state: LinearState, evidence: Evidence, ridge: float | None) -> LinearDecision:
    """Estimate without the budget, then take the point within it that predicts most alike.

    Least squares under the budget would take the forbidden part of the signal for noise, and fit
    that too.
    """
    budget, columns = state.budget, evidence.seen
    if budget.tau == 0 and (costless := columns & costless_features(budget)).any():
        columns = costless
    update = np.zeros_like(evidence.fitted)
    if not columns.any():
        return rejecting(state, judge(state, update))
    design = Design.of(evidence, columns)
    if (dead := dead_features(evidence, design)).any():
        # What earlier fits gave them is taken back, so that batches add up to their union.
        update[dead] -= evidence.fitted[dead]
        evidence, columns = evidence.without_fits(dead), columns & ~dead
        design = Design.of(evidence, columns)
    if ridge is None:
        update[columns] = estimate(evidence, design).step
    else:
        update[columns] = ridge_step(evidence, columns, ridge, None)
    return projecting(state, judge(state, update), columns, design)


def _fit_null(
    state: LinearState, evidence: Evidence, method: Method, ridge: float
) -> LinearDecision:
    """Fit by the paper's methods: ridge regression in the kernel of B0, or of every operator."""
    budget = state.budget
    spared = budget.operators if method == "robust_null" else budget.operators[:1]
    kernel = remembered(budget, f"kernel of {len(spared)}", lambda: Kernel(spared))
    if kernel.nullity == 0:
        finding = f"The retained rows span all {budget.features} features, so {method} cannot move."
        unchanged = judge(state, np.zeros_like(state.coefficients))
        return unchanged.decided(Reason.NO_FREEDOM, finding, Remedy.METHOD_OPTIMAL)
    whole = judge(state, ridge_step(evidence, slice(None), ridge, kernel))
    if method == "scalar_budget":
        return scaling(state, whole, Remedy.METHOD_OPTIMAL)
    charged = method == "robust_null" and budget.eta > 0
    why = "Eta charges for every direction, the common kernel too." if charged else ""
    return rejecting(state, whole, Remedy.METHOD_OPTIMAL, why=why)
