"""Rejects, scales or projects an update that exceeds the budget. One that fits is taken whole."""

from dataclasses import replace

import numpy as np

from retcert.arrays import Floats, Mask
from retcert.decision import Reason, Remedy
from retcert.linear.fitting.design import Design
from retcert.linear.fitting.metric import Metric
from retcert.linear.fitting.overflow import length
from retcert.linear.fitting.projection import Nearest, costless_features, is_tractable, nearest
from retcert.linear.gate import LinearDecision, Trial, judge
from retcert.linear.proof.certificate import certify
from retcert.linear.proof.scale import largest_scale
from retcert.linear.state import LinearState

LEAST_SHARE = 1e-6
"""A step that was cut to use no more than this share of the budget is not worth a version."""

MOST_LOSS = 1e-3
"""If shrinking a point adds a larger share to its distance, it is sought again for a lower tau."""

RETREATS = 5


def rejecting(state: LinearState, whole: Trial, *remedies: Remedy, why: str = "") -> LinearDecision:
    """Accept the whole update or none of it. `why` adds to the finding of a rejection."""
    if whole.certificate.certified:
        return _accepted(state, whole, Reason.WITHIN_BUDGET)
    return _over_budget(state, _with_scale(state, whole), why, *remedies)


def scaling(state: LinearState, whole: Trial, *remedies: Remedy) -> LinearDecision:
    """Accept the largest certified multiple of the update."""
    if whole.certificate.certified:
        return _accepted(state, whole, Reason.WITHIN_BUDGET)
    whole = _with_scale(state, whole)
    if (part := _scaled(state, whole)) is None:
        return _over_budget(state, whole, "No budget is left in this direction.", *remedies)
    return _accepted(state, part, Reason.SCALED, f"Scaled by {part.scale:.6g}. ")


def projecting(
    state: LinearState, whole: Trial, movable: Mask, design: Design | None = None
) -> LinearDecision:
    """Accept the nearest certified update, in the metric of the `design` or else Euclidean."""
    budget = state.budget
    if whole.certificate.certified:
        return _accepted(state, whole, Reason.WITHIN_BUDGET)
    if not is_tractable(budget, whole.update.size // budget.features):
        decision = scaling(state, whole, Remedy.LARGER_BUDGET)
        why = "There are too many shifts and outputs to find the nearest point within the budget."
        return replace(decision, finding=f"{why} {decision.finding}")
    part = projected(state, whole.update, movable, None if design is None else Metric.of(design))
    if part is None:
        why = "Nothing nearer than the present coefficients can be certified."
        return rejecting(state, whole, Remedy.LARGER_BUDGET, why=why)
    if part.scale < 1:
        why = "Rounding kept the nearest point from being certified, so the step to it was scaled"
        return _accepted(state, part, Reason.SCALED, f"{why} by {part.scale:.6g}. ")
    how = "Moved to the nearest point within the budget. "
    return _accepted(state, part, Reason.PROJECTED, how)


def _accepted(state: LinearState, trial: Trial, reason: Reason, how: str = "") -> LinearDecision:
    bound, tau = trial.certificate.bound, state.budget.tau
    finding = f"{how}The worst-case drift is at most {bound:.6g}, within tau = {tau:.6g}."
    return trial.decided(reason, finding)


def _over_budget(state: LinearState, trial: Trial, why: str, *remedies: Remedy) -> LinearDecision:
    # The bound is given in full, because a rounded one might not pass.
    finding = (
        f"The worst-case drift would exceed tau = {state.budget.tau!r};"
        f" tau = {trial.certificate.bound!r} would pass. {why}"
    )
    return trial.decided(Reason.OVER_BUDGET, finding.strip(), *remedies)


def _with_scale(state: LinearState, whole: Trial) -> Trial:
    start = state.coefficients, state.baseline
    return replace(whole, scale=largest_scale(state.budget, whole.update, *start, whole.enclosure))


def _scaled(state: LinearState, whole: Trial) -> Trial | None:
    """Return the trial of the update times its `scale`, or None if that is next to nothing."""
    trial = replace(judge(state, whole.scale * whole.update), scale=whole.scale)
    return trial if trial.certificate.certified and _uses_budget(state, trial) else None


def projected(
    state: LinearState, update: Floats, movable: Mask, metric: Metric | None = None
) -> Trial | None:
    """Return the certified step nearest to `update`, or None if that is next to nothing.

    Outside the `movable` features the step is `update` itself.
    """
    budget = state.budget
    if budget.tau == 0:
        # Rounding leaves nothing provable, but for features that no operator reads.
        trial = judge(state, np.where(costless_features(budget), update.T, 0.0).T)
        return trial if trial.certificate.certified and trial.update.any() else None

    drift = (state.coefficients - state.baseline).reshape(budget.features, -1)
    wanted = update.reshape(drift.shape)

    def attempt(tau: float) -> tuple[Trial, Trial]:
        point = nearest(budget, tau, drift, wanted, movable, metric)
        return _shrink_until_certified(state, drift, point)

    @np.errstate(over="ignore", invalid="ignore")
    def distance(trial: Trial) -> float:
        miss = (trial.update.reshape(wanted.shape) - wanted)[movable]
        return length(miss) if metric is None else metric.length(miss)

    def rank(trial: Trial) -> float:
        return distance(trial) if trial.certificate.certified else np.inf

    first, trial = attempt(budget.tau)
    tighter = budget.tau - 4 * (first.certificate.bound - budget.tau)
    # Shrinking does harm where large terms offset one another: the movable features and those held,
    # or an intercept and features that are far from zero.
    if trial is not first and tighter > 0 and rank(trial) > (1 + MOST_LOSS) * distance(first):
        trial = min(trial, attempt(tighter)[1], key=rank)
    if not trial.certificate.certified:
        return _scaled(state, _with_scale(state, first))
    moved = length(trial.update) > LEAST_SHARE * length(update)
    return trial if moved or _uses_budget(state, trial) else None


def _shrink_until_certified(
    state: LinearState, drift: Floats, point: Nearest
) -> tuple[Trial, Trial]:
    """Return the step to `point`, and that step shrunk for the rounding that the solver ignores."""
    share = 1.0
    first = trial = judge(state, (point.spared - drift) + point.charged)
    for retreat in range(RETREATS):
        if trial.certificate.certified or share == 0:
            break
        excess = 1 - state.budget.tau / trial.certificate.bound
        share = max(share * (1 - 1.25 * 4**retreat * excess), 0.0)
        trial = judge(state, (point.spared - drift) + share * point.charged)
    return first, trial


def _uses_budget(state: LinearState, trial: Trial) -> bool:
    is_first = np.array_equal(state.coefficients, state.baseline)
    step = trial.certificate if is_first else certify(state.budget, trial.update)
    return step.bound > LEAST_SHARE * state.budget.tau
