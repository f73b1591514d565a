"""The one gate between any proposal and a spline's next state."""

from dataclasses import dataclass, replace
from typing import Self, TypeAlias

import numpy as np

from retcert.arrays import Floats, Indices
from retcert.decision import Decision, OnExcess, Reason, Remedy
from retcert.errors import InvalidInputError
from retcert.spline.fitting.observations import Observations
from retcert.spline.fitting.statistics import Statistics
from retcert.spline.proof.certificate import Certificate, IntervalChange
from retcert.spline.proof.grid import Interval, reached_cells
from retcert.spline.proof.protection import Promise
from retcert.spline.proof.refinement import Refinement
from retcert.spline.proof.update import Update
from retcert.spline.state import SplineState, Step

SMALLEST_SHARE = 1e-6
"""A scaled step that uses less than this of every tolerance is not worth a version."""
INDICES_SHOWN = 5


@dataclass(frozen=True, eq=False, kw_only=True)
class SplineDecision(Decision[Certificate, Update]):
    """`refinement` comes before `update`, and `protected` is the promise that came after."""

    refinement: Refinement | None = None
    protected: Promise | None = None
    ebic: float | None = None
    gain: float | None = None
    outliers: Indices | None = None
    rows: int | None = None
    range: Interval | None = None

    def overruled(self, reason: Reason, finding: str, *remedies: Remedy) -> Self:
        return replace(super().overruled(reason, finding, *remedies), protected=None)


Outcome: TypeAlias = tuple[SplineDecision, SplineState]


def gate(
    state: SplineState,
    update: Update,
    *,
    knots: Floats | None = None,
    on_excess: OnExcess = "reject",
    protect: Interval | None = None,
    tolerance: float = 0.0,
    statistics: Statistics | None = None,
) -> Outcome:
    """Judge a proposal, whoever made it, on the coefficients as they would be stored.

    The `knots` are inserted first, and the update is on the grid that results.

    A proposal that would move a protected interval too far meets `on_excess`: `reject` refuses it,
    `scale` shortens it, and `project` first drops its frozen coefficients and then shortens it.
    What is left must keep a monotone curve so.

    A rejection returns `state` itself. An acceptance returns the next version, in which
    `decision.update` is added, then `protect` is protected to within `tolerance`, and `statistics`,
    if given, replace the old. They must be about the new coefficients, so a caller that allows
    scaling works them out from `decision.update` and puts them into the next state itself.

    The gate is pure: a caller with further conditions may drop the next state and return
    `decision.overruled(...)` with the old one.
    """
    if protect is not None:
        state.grid.require_interval(protect, "protect")
    finer, refinement = (state, None) if knots is None else state.refined(knots)
    decision = replace(_judge(finer, update, on_excess), refinement=refinement)
    if not decision.accepted:
        return decision, state
    if protect is not None:
        a, b = protect
        decision = replace(decision, protected=Promise((float(a), float(b)), float(tolerance)))
    following = finer.replay([Step(decision.update, decision.protected)])
    if (x := _find_reversal(decision, following)) is not None:
        finding = (
            f"The curve must be {following.monotone} everywhere. With this change that cannot be"
            f" proved near x = {x:.9g}."
        )
        return replace(decision.overruled(Reason.NOT_MONOTONE, finding), scale=0.0), state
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
    """Judge a caller's update. Rows in `evidence` test what would be applied, and are not kept."""
    if protect is not None and on_excess != "reject":
        raise InvalidInputError.at(
            "protect",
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
    finding = (
        f"On the evidence rows that a free coefficient reaches, the error goes from {before:.6g} to"
        f" {after:.6g}: a gain of {gain:.3g}, where {min_gain:g} is the least."
    )
    return decision.overruled(
        Reason.NO_GAIN, finding, Remedy.OPEN_ROWS, Remedy.LOWER_MIN_GAIN
    ), state


def decide_protection(state: SplineState, interval: Interval, tolerance: float = 0.0) -> Outcome:
    """Protect `interval` as the curve is now: a change of state that history records like any."""
    state.grid.require_interval(interval, "interval")
    decision, following = gate(state, Update.empty(), protect=interval, tolerance=tolerance)
    if not decision.accepted:
        return decision, state
    how = f"within {tolerance:g} of what it is now" if tolerance else "the same, bit for bit"
    finding = f"From here on the curve on {_span(interval)} stays {how}."
    return replace(decision, reason=Reason.PROTECTED, finding=finding), following


def _judge(state: SplineState, proposal: Update, on_excess: OnExcess) -> SplineDecision:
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
            return _refuse_excess(update, candidate.certificate(), scale, worthwhile=worthwhile)
    if not (certificate := candidate.certificate(scale)).certified:
        return _refuse_excess(update.scaled(scale), certificate, 0.0, worthwhile=False)

    steps = [f"dropping frozen {_coefficients(blocked)}"] if projecting else []
    steps += [f"scaling by {scale:.6g}"] if scale < 1 else []
    shortened = Reason.SCALED if on_excess == "scale" else Reason.PROJECTED
    how = f" after {' and '.join(steps)}" if steps else ""
    return SplineDecision(
        reason=shortened if steps else Reason.RETAINED,
        finding=f"Every protected interval is retained{how}.",
        update=update.scaled(scale),
        certificate=certificate,
        scale=scale,
    )


def _find_reversal(decision: SplineDecision, following: SplineState) -> float | None:
    """Search the cells that the decision has changed, if only by the rounding of new knots."""
    if following.monotone is None:
        return None
    changed = np.zeros(following.grid.size, bool)
    changed[decision.update.indices] = True
    if decision.refinement is not None:
        changed[decision.refinement.indices] = True
    return following.find_reversal(np.flatnonzero(reached_cells(changed)))


def _refuse_blocked(state: SplineState, update: Update, on_excess: OnExcess) -> SplineDecision:
    certificate = state.candidate(update).certificate()
    free = int((~state.protection.mask).sum())
    worst = max((i for i in certificate.intervals if not i.tolerance), key=lambda i: i.max_change)
    projecting = on_excess == "project"
    return SplineDecision(
        reason=Reason.NO_FREE_COEFFICIENTS if projecting else Reason.TOUCHES_PROTECTED,
        finding=f"The update touches frozen {_coefficients(certificate.blocked)} and would move"
        f" {_span(worst.interval)} by up to {worst.max_change:.6g}. Of {state.grid.size}"
        f" coefficients, {free} are free.",
        remedies=(Remedy.PROJECT, Remedy.RELEASE) if free and not projecting else (Remedy.RELEASE,),
        update=update,
        certificate=certificate,
        scale=0.0,
    )


def _refuse_excess(
    update: Update, certificate: Certificate, scale: float, *, worthwhile: bool
) -> SplineDecision:
    worst = max(certificate.intervals, key=_overrun)
    room = (
        f"It is safe to apply {scale:.6g} of it."
        if worthwhile
        else "What is left of the tolerance, rounding included, allows no useful step this way."
    )
    return SplineDecision(
        reason=Reason.OVER_BUDGET,
        finding=f"The change on {_span(worst.interval)} since it was protected would reach"
        f" {worst.max_change} at x = {worst.at}, above its tolerance {worst.tolerance}. {room}",
        remedies=(Remedy.SCALE, Remedy.RELEASE) if worthwhile else (Remedy.RELEASE,),
        update=update,
        certificate=certificate,
        scale=scale,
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
