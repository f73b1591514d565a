"""The one gate between any proposal and a spline's next state."""

from dataclasses import dataclass, replace
from typing import Literal, Self, TypeAlias

from retcert.arrays import Indices
from retcert.errors import InvalidInputError
from retcert.spline.certificate import Certificate, IntervalChange
from retcert.spline.grid import Interval
from retcert.spline.observations import Observations
from retcert.spline.protection import Promise
from retcert.spline.state import SplineState
from retcert.spline.statistics import Statistics
from retcert.spline.update import Update

OnExcess: TypeAlias = Literal["reject", "scale", "project"]

SMALLEST_SHARE = 1e-6
"""A scaled step that uses less than this of every tolerance is not worth a version."""
INDICES_SHOWN = 5


@dataclass(frozen=True, eq=False)
class Decision:
    """`update` is what was applied, or would have been, and `certificate` is about that.

    `scale` is the largest safe factor of the proposal. An accepted `update` includes it already.
    `protected` is the promise that the decision added.
    """

    accepted: bool
    reason: str
    message: str
    scale: float
    certificate: Certificate
    update: Update
    protected: Promise | None = None
    method: str | None = None
    ebic: float | None = None
    gain: float | None = None
    error_before: float | None = None
    error_after: float | None = None
    outliers: Indices | None = None

    def overruled(self, reason: str, message: str) -> Self:
        """A rejection on grounds other than retention. It goes with the state before the gate."""
        return replace(self, accepted=False, reason=reason, message=message, protected=None)


Outcome: TypeAlias = tuple[Decision, SplineState]


def gate(
    state: SplineState,
    update: Update,
    *,
    on_excess: OnExcess = "reject",
    protect: Interval | None = None,
    tolerance: float = 0.0,
    statistics: Statistics | None = None,
) -> Outcome:
    """Judge a proposal, whoever made it, on the coefficients as they would be stored.

    A proposal that would move a protected interval too far meets `on_excess`: `reject` refuses it,
    `scale` shortens it, and `project` first drops its frozen coefficients and then shortens it.

    A rejection returns `state` itself. An acceptance returns the next version, in which
    `decision.update` is added, then `protect` is protected to within `tolerance`, and `statistics`,
    if given, replace the old. They must be about the new coefficients, so a caller that allows
    scaling works them out from `decision.update` and puts them into the next state itself.

    The gate is pure: a caller with further conditions may drop the next state and return
    `decision.overruled(...)` with the old one.
    """
    if protect is not None:
        state.grid.require_interval(protect, "/protect")
    decision = _judge(state, update, on_excess)
    if not decision.accepted:
        return decision, state
    if protect is not None:
        a, b = protect
        decision = replace(decision, protected=Promise((float(a), float(b)), float(tolerance)))
    following = state.replay([(decision.update, decision.protected)])
    return decision, following if statistics is None else replace(following, statistics=statistics)


def decide_update(
    state: SplineState,
    update: Update,
    *,
    on_excess: OnExcess = "reject",
    protect: Interval | None = None,
    evidence: Observations | None = None,
    min_gain: float = 0.05,
) -> Outcome:
    """A caller's candidate. Its `evidence` judges what would be applied, and is not remembered."""
    if protect is not None and on_excess != "reject":
        raise InvalidInputError.at(
            "/protect",
            f"found it with on_excess {on_excess}, expected it only with reject:"
            " a shortened update would be frozen half done",
        )
    decision, following = gate(state, update, on_excess=on_excess, protect=protect)
    if evidence is None:
        return decision, following
    gain, before, after = evidence.score(state, decision.update)
    decision = replace(decision, gain=gain, error_before=before, error_after=after)
    if not decision.accepted or gain >= min_gain:
        return decision, following
    message = (
        f"On the evidence rows that a free coefficient reaches, the error goes from {before:.6g} to"
        f" {after:.6g}: a gain of {gain:.3g}, below min_gain {min_gain:g}. Send a better candidate"
        " or rows from where it acts, or lower min_gain."
    )
    return decision.overruled("no_gain", message), state


def decide_protection(state: SplineState, interval: Interval, tolerance: float = 0.0) -> Outcome:
    """Protect `interval` as the curve is now: a change of state that history records like any."""
    state.grid.require_interval(interval, "/interval")
    decision, following = gate(state, Update.empty(), protect=interval, tolerance=tolerance)
    if not decision.accepted:
        return decision, state
    how = f"within {tolerance:g} of what it is now" if tolerance else "the same, bit for bit"
    message = f"From here on the curve on {_span(interval)} stays {how}."
    return replace(decision, reason="protected", message=message), following


def _judge(state: SplineState, proposal: Update, on_excess: OnExcess) -> Decision:
    proposal.check(state.grid)
    frozen = state.protection.mask
    blocked = proposal.touching(frozen)
    projecting = on_excess == "project" and blocked.size > 0
    update = proposal.without(frozen) if projecting else proposal
    if blocked.size and not (projecting and update.values.any()):
        return _refuse_blocked(state, proposal, on_excess)

    candidate = state.candidate(update)
    scale = candidate.largest_scale()
    if scale < 1:
        worthwhile = candidate.share_of_budget(scale) >= SMALLEST_SHARE
        if on_excess == "reject" or not worthwhile:
            certificate = candidate.certificate()
            message = _excess_message(certificate, scale if worthwhile else None)
            return Decision(False, "over_budget", message, scale, certificate, update)

    steps = [f"dropping frozen {_coefficients(blocked)}"] if projecting else []
    steps += [f"scaling by {scale:.6g}"] if scale < 1 else []
    reason = {"scale": "scaled", "project": "projected"}[on_excess] if steps else "retained"
    how = f" after {' and '.join(steps)}" if steps else ""
    message = f"Every protected interval is retained{how}."
    certificate = candidate.certificate(scale)
    return Decision(
        certificate.certified, reason, message, scale, certificate, update.scaled(scale)
    )


def _refuse_blocked(state: SplineState, update: Update, on_excess: OnExcess) -> Decision:
    certificate = state.candidate(update).certificate()
    free = int((~state.protection.mask).sum())
    worst = max((i for i in certificate.intervals if not i.tolerance), key=lambda i: i.max_change)
    found = (
        f"The update touches frozen {_coefficients(certificate.blocked)} and would move"
        f" {_span(worst.interval)} by up to {worst.max_change:.6g}."
    )
    if on_excess == "project":
        reason = "no_free_coefficients"
        advice = f"Nothing is left without them; {free} of {state.grid.size} are free. Fork"
    else:
        reason = "touches_protected"
        advice = (
            "Use on_excess project to leave them out, or fork" if free else "None is free. Fork"
        )
    message = f"{found} {advice} with release to reopen an interval."
    return Decision(False, reason, message, 0.0, certificate, update)


def _excess_message(certificate: Certificate, usable_scale: float | None) -> str:
    worst = max(certificate.intervals, key=_overrun)
    advice = (
        "What is left of the tolerance, rounding included, allows no useful step this way. Fork"
        if usable_scale is None
        else f"Use on_excess scale to apply {usable_scale:.6g} of it, or fork"
    )
    return (
        f"The change on {_span(worst.interval)} since it was protected would reach"
        f" {worst.max_change} at x = {worst.at}, above its tolerance {worst.tolerance}."
        f" {advice} with release to reopen the interval."
    )


def _overrun(change: IntervalChange) -> tuple[bool, float]:
    ratio = change.max_change / change.tolerance if change.tolerance else 0.0
    return change.max_change > change.tolerance, ratio


def _span(interval: Interval) -> str:
    return f"[{interval[0]}, {interval[1]}]"


def _coefficients(indices: Indices) -> str:
    shown = ", ".join(map(str, indices[:INDICES_SHOWN]))
    rest = f" and {indices.size - INDICES_SHOWN} more" if indices.size > INDICES_SHOWN else ""
    return f"coefficient{'s' * (indices.size > 1)} {shown}{rest}"
