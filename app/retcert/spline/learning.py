"""The decision on a batch of observations: question the rows, fit them, and go to the gate."""

from dataclasses import dataclass, replace
from math import inf

from retcert.decision import OnExcess, Reason, Remedy
from retcert.spline.decision import Outcome, SplineDecision, gate
from retcert.spline.fitting.batch import Batch
from retcert.spline.fitting.conflicts import check_conflicts
from retcert.spline.fitting.earlier_batches import plain_survey
from retcert.spline.fitting.fit_checks import check_confirmation, check_fit, departure
from retcert.spline.fitting.model.problem import ENOUGH_ROWS
from retcert.spline.fitting.objection import Objection
from retcert.spline.fitting.observations import Observations
from retcert.spline.fitting.one_atom import LEAST_REACH, fit_one_atom
from retcert.spline.fitting.outliers import check_outliers
from retcert.spline.fitting.propose import Method, as_update, propose, propose_nothing
from retcert.spline.fitting.reach import Reach
from retcert.spline.fitting.surveying import Findings
from retcert.spline.kept import Standing
from retcert.spline.proof.grid import Interval
from retcert.spline.proof.update import Update
from retcert.spline.state import SplineState
from retcert.spline.support import first_unmeasured, support_at

SLIGHT = 0.1
"""A fit that redraws an earlier one has more rows behind it. Unless a gain above this is asked
for, it need only not lose this much."""


@dataclass(frozen=True)
class _Terms:
    method: Method
    protect: Interval | None
    min_gain: float
    max_error: float | None
    keep_outliers: bool


def decide_observations(
    state: SplineState,
    observations: Observations,
    *,
    method: Method = "auto",
    protect: Interval | None = None,
    min_gain: float = 0.05,
    max_error: float | None = None,
    keep_outliers: bool = False,
) -> Outcome:
    """Acceptance changes the curve, its protection and what is kept together; rejection, none."""
    if protect is not None:
        state.grid.require_interval(protect, "protect")
    batch, terms = (
        Batch.of(state, observations),
        _Terms(method, protect, min_gain, max_error, keep_outliers),
    )
    if not (len(batch.fitted) and len(batch.judging)):
        outcome: Outcome | Objection = _check_rows(batch) or _too_little(batch)
    elif method == "one_atom":
        outcome = _check_rows(batch) or _learn_one_atom(batch, terms)
    else:
        outcome = (None if keep_outliers else check_outliers(batch)) or _learn(batch, terms)
    if isinstance(outcome, Objection):
        unchanged = replace(
            gate(state, Update.empty())[0], method=method, **batch.score()._asdict()
        )
        outcome = _overruled(unchanged, outcome), state
    decision, following = outcome
    x = observations.x
    decision = replace(decision, rows=x.size, range=(float(x.min()), float(x.max())))
    return decision, following if decision.accepted else state


def _learn(batch: Batch, terms: _Terms) -> Outcome | Objection:
    state, reach = batch.state, Reach.of(batch, terms.protect)
    if objection := check_conflicts(batch, reach.accepted) or _check_rows(batch):
        return objection
    model = batch.alone if reach.pooled is batch.sites else batch.model(reach.pooled)
    findings, ebic = Findings.of(batch, model, reach, terms.protect), departure(batch)
    if ebic < 0:
        proposal = propose(batch, findings, reach, terms.method, terms.protect)
    else:
        proposal = propose_nothing(state, terms.method, terms.protect)
    if proposal is None:
        finding = "The rows depart from the curve, but no few B-splines stand out from noise."
        return Objection(Reason.EBIC_NOT_NEGATIVE, finding, (Remedy.METHOD_AUTO,))

    decision, following = gate(state, proposal.update, knots=proposal.knots, protect=terms.protect)
    score = batch.score(proposal.held_out)
    decision = replace(decision, method=proposal.method, ebic=ebic, **score._asdict())
    if not decision.accepted:
        return decision, state
    following = replace(following, statistics=proposal.state.statistics)
    survey = findings.survey(batch, following, is_mean=ebic < 0 and proposal.method == "smooth")
    following = batch.remembered(following, survey, proposal.update)
    if ebic >= 0:
        objection = check_confirmation(batch)
    else:
        objection = check_fit(batch, model, proposal) or _check_gain(
            decision, _least_gain(batch, terms)
        )
    unprotected = replace(following, protection=proposal.state.protection)
    objection = _check_protect(unprotected, terms) or objection or _check_error(decision, terms)
    if objection:
        return _overruled(decision, objection), state
    return _explained(decision, confirming=ebic >= 0, clipped=proposal.clipped), following


def _learn_one_atom(batch: Batch, terms: _Terms) -> Outcome | Objection:
    """Follow the paper's rule, with its two gates and no others."""
    state, sent = batch.state, batch.observations
    atom = fit_one_atom(state, sent, batch.noise.resolution)
    if atom is None:
        return Objection(
            Reason.NO_FREE_COEFFICIENTS,
            f"No free B-spline reaches a height of {LEAST_REACH} on a fitted row.",
            (Remedy.OPEN_ROWS, Remedy.METHOD_AUTO),
        )
    # An atom that a tolerance has shortened is not to be frozen half done.
    on_excess: OnExcess = "scale" if terms.protect is None else "reject"
    decision, following = gate(
        state, as_update(atom.change), on_excess=on_excess, protect=terms.protect
    )
    score = atom.score(decision.scale if decision.reason is Reason.SCALED else 1.0)
    decision = replace(decision, method="one_atom", ebic=atom.ebic, **score._asdict())
    objection = _check_gain(decision, terms.min_gain) or _check_error(decision, terms)
    if atom.ebic >= 0:
        finding = (
            f"The best atom does not stand out from noise: its extended BIC is {atom.ebic:.3g}."
        )
        objection = Objection(
            Reason.EBIC_NOT_NEGATIVE, finding, (Remedy.MORE_ROWS, Remedy.METHOD_AUTO)
        )
    if objection or not decision.accepted:
        return _overruled(decision, objection) if objection else decision, state
    learned = state.statistics.learned + following.coefficients - state.coefficients
    following = replace(following, statistics=replace(state.statistics, learned=learned))
    survey = plain_survey(following, batch.rows.x, batch.rows.x[[0, -1]])
    return _explained(decision), batch.remembered(following, survey, decision.update)


def _overruled(decision: SplineDecision, objection: Objection) -> SplineDecision:
    overruled = decision.overruled(objection.reason, objection.finding, *objection.remedies)
    return replace(overruled, outliers=objection.rows)


def _check_rows(batch: Batch) -> Objection | None:
    if len(batch.sites) and not batch.is_open(batch.sites).any():
        free = int((~batch.state.protection.mask).sum())
        return Objection(
            Reason.NO_FREE_COEFFICIENTS,
            f"Every coefficient that reaches these rows is frozen; {free} of"
            f" {batch.state.grid.size} are free elsewhere.",
            (Remedy.OPEN_ROWS, Remedy.RELEASE),
        )
    is_enough = batch.is_open(batch.fitted).any() and batch.is_open(batch.judging).any()
    return None if is_enough else _too_little(batch)


def _too_little(batch: Batch) -> Objection:
    fitted = round(batch.fitted.rows[batch.is_open(batch.fitted)].sum())
    marked = round(batch.sites.rows[batch.is_open(batch.sites)].sum()) - fitted
    return Objection(
        Reason.TOO_LITTLE_DATA,
        f"A free coefficient reaches {fitted} rows to fit and {marked} marked validation."
        " A row with factor 0 says nothing.",
        (Remedy.CROSS_VALIDATE,),
    )


def _check_protect(state: SplineState, terms: _Terms) -> Objection | None:
    if terms.protect is None or (stretch := first_unmeasured(state, terms.protect)) is None:
        return None
    return Objection(
        Reason.PROTECT_UNOBSERVED,
        f"From x = {stretch[0]:.10g} to {stretch[1]:.10g} the rows, new and accepted, leave the"
        " curve far less certain than between neighbouring rows, so a guess would be frozen.",
        (Remedy.NARROW_PROTECT, Remedy.PROTECT_UNMEASURED),
    )


def _least_gain(batch: Batch, terms: _Terms) -> float:
    # No fit to the other rows predicts a real spike, nor one of very few rows.
    is_kept = terms.keep_outliers and terms.min_gain <= SLIGHT
    is_few = batch.fitted.where(batch.is_open(batch.fitted)).count < ENOUGH_ROWS
    if (is_kept or is_few) and batch.judging is batch.fitted:
        return -inf
    support = support_at(batch.state, batch.fitted.x)
    is_redrawn = (support.guessed | (support.standing > Standing.UNMEASURED)).any()
    return -SLIGHT if is_redrawn and terms.min_gain <= SLIGHT else terms.min_gain


def _check_gain(decision: SplineDecision, least: float) -> Objection | None:
    if (decision.gain or 0.0) >= least:
        return None
    return Objection(
        Reason.NO_GAIN,
        f"{_errors(decision)}, where {least:g} is the least.",
        (Remedy.LOWER_MIN_GAIN, Remedy.OPEN_ROWS),
    )


def _check_error(decision: SplineDecision, terms: _Terms) -> Objection | None:
    if terms.max_error is None or (decision.error_after or 0.0) <= terms.max_error:
        return None
    return Objection(
        Reason.ERROR_TOO_LARGE,
        f"{_errors(decision)}, but it stays above the {terms.max_error:g} allowed.",
        (Remedy.CORRECT_ROWS, Remedy.RAISE_MAX_ERROR),
    )


def _explained(
    decision: SplineDecision, *, confirming: bool = False, clipped: bool = False
) -> SplineDecision:
    if confirming:
        finding = (
            f"The rows show no departure from the present curve, which they miss by"
            f" {decision.error_before:.6g}. They are kept, and the coefficients stay."
        )
        return replace(decision, reason=Reason.CONFIRMED, finding=finding)
    if clipped:
        finding = f"{_errors(decision)}. A tolerance holds the fit back on a protected interval."
        return replace(decision, reason=Reason.PROJECTED, finding=finding)
    return replace(decision, finding=f"{_errors(decision)}. {decision.finding}")


def _errors(decision: SplineDecision) -> str:
    return (
        f"The rms error goes from {decision.error_before:.6g} to"
        f" {decision.error_after:.6g}, a gain of {decision.gain:.3g}"
    )
