"""The one gate that every proposed step meets, and two ways to bring a step through it."""

from dataclasses import dataclass, replace

import numpy as np

from retcert.arrays import Floats, Mask
from retcert.linear.certificate import Certificate, certify, enclose_drift, issue
from retcert.linear.enclosure import Enclosure
from retcert.linear.magnitude import length
from retcert.linear.metric import Metric
from retcert.linear.projection import Nearest, nearest, unread
from retcert.linear.scale import largest_scale
from retcert.linear.state import LinearState

LEAST_SHARE = 1e-6
"""A step that was cut to use no more than this share of the budget is not worth a version."""

RETREATS = 5


@dataclass(frozen=True, eq=False)
class Trial:
    """An `update`, the `coefficients` that it would store, and the certificate of just those.

    `scale` is the largest safe factor of the proposal. A certified `update` has it already.
    """

    update: Floats
    coefficients: Floats
    enclosure: Enclosure
    certificate: Certificate
    scale: float = 1.0


def judge(state: LinearState, update: Floats) -> Trial:
    update = update.reshape(state.coefficients.shape)
    with np.errstate(over="ignore"):  # An infinite coefficient is refused by the certificate.
        coefficients = state.coefficients + update
    enclosure = enclose_drift(state.budget, coefficients, state.baseline)
    return Trial(update, coefficients, enclosure, issue(state.budget, enclosure))


def measured(state: LinearState, whole: Trial) -> Trial:
    """The same trial, with the largest factor of its update that would be certified."""
    start = state.coefficients, state.baseline
    return replace(whole, scale=largest_scale(state.budget, whole.update, *start, whole.enclosure))


def scaled(state: LinearState, whole: Trial) -> Trial | None:
    """That multiple of a `measured` trial, or None if it is next to nothing."""
    trial = replace(judge(state, whole.scale * whole.update), scale=whole.scale)
    return trial if trial.certificate.certified and _uses_budget(state, trial) else None


def projected(
    state: LinearState, update: Floats, movable: Mask, metric: Metric | None = None
) -> Trial | None:
    """The certified step nearest to `update`, or None if that is next to nothing.

    `update` is zero outside the `movable` features, and so is the step.
    """
    budget = state.budget
    if budget.tau == 0:
        # Rounding leaves nothing provable, but for features that no operator reads.
        trial = judge(state, np.where(unread(budget), update.T, 0.0).T)
        return trial if trial.certificate.certified and trial.update.any() else None

    drift = (state.coefficients - state.baseline).reshape(budget.features, -1)
    wanted = update.reshape(drift.shape)
    first, trial = _settled(state, drift, nearest(budget, drift, wanted, movable, metric))
    tighter = budget.tau - 4 * (first.certificate.bound - budget.tau)
    if not trial.certificate.certified and tighter > 0:
        # Shrinking does harm where the movable features offset the drift of those held.
        point = nearest(replace(budget, tau=tighter), drift, wanted, movable, metric)
        _, trial = _settled(state, drift, point)
    if not trial.certificate.certified:
        return scaled(state, measured(state, first))
    moved = length(trial.update) > LEAST_SHARE * length(update)
    return trial if moved or _uses_budget(state, trial) else None


def _settled(state: LinearState, drift: Floats, point: Nearest) -> tuple[Trial, Trial]:
    """The step to `point`, and that step shrunk for rounding, of which the solver knows nothing."""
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
