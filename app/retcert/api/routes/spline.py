"""The routes of spline certificates and sessions."""

from collections.abc import Callable
from functools import partial
from typing import Annotated

from fastapi import Request, Response

from retcert.api.bodies import RequestQuota, decoded
from retcert.api.preconditions import SessionId, ToCreate, ToDecide, ToFork
from retcert.api.responses import ALSO_NPZ, columns, created, respond
from retcert.api.routes.sessions import router_for, sessions_of
from retcert.sessions import costs
from retcert.sessions.kind import attributes
from retcert.sessions.limits import Quota
from retcert.sessions.service import Sessions
from retcert.sessions.spline import Spline, evidence_of, observations_of
from retcert.spline.decision import Outcome, decide_protection, decide_update
from retcert.spline.learning import decide_observations
from retcert.spline.proof.certificate import certify_and_scale
from retcert.spline.proof.grid import Grid
from retcert.spline.proof.update import Update
from retcert.spline.state import SplineState
from retcert.store.records import Record
from retcert.wire import spline as wire

SplineSessions = Annotated[Sessions[SplineState], sessions_of(Spline)]

router = router_for(Spline)


@router.post("/certify", summary="Certify an update", response_model=wire.ScaledSplineCertificate)
def certify(body: Annotated[wire.Certify, decoded(wire.Certify)], quota: RequestQuota) -> Response:
    """The largest change that the update causes on each protected interval, and a safe scale."""
    quota.charge(costs.spline_grid(body.cells, quota.limits, len(body.protected)))
    certificate, scale = certify_and_scale(
        Grid(*body.domain, body.cells),
        Update(body.indices, body.values),
        [(entry.interval, entry.tolerance) for entry in body.protected],
    )
    return respond(wire.ScaledSplineCertificate(**attributes(certificate), scale=scale))


@router.post(
    "/sessions", summary="Create a session", status_code=201, response_model=wire.SplineSession
)
def create_session(
    request: Request,
    body: Annotated[wire.Create, decoded(wire.Create)],
    sessions: SplineSessions,
    terms: ToCreate,
    quota: RequestQuota,
) -> Response:
    """A curve on a closed domain: a known carrier plus a cubic spline that learns."""
    return created(sessions.create(dict(body), terms, quota), request)


@router.post(
    "/sessions/{id}/observations",
    summary="Learn from observations",
    response_model=wire.SplineDecision,
)
def submit_observations(
    session_id: SessionId,
    body: Annotated[wire.Observe, decoded(wire.Observe, also_csv=True)],
    sessions: SplineSessions,
    terms: ToDecide,
    quota: RequestQuota,
) -> Response:
    """Fits the free coefficients. The fit, `protect` and the statistics are committed together."""
    propose = partial(
        decide_observations,
        observations=observations_of(body),
        method=body.method,
        protect=body.protect,
        min_gain=body.min_gain,
        max_error=body.max_error,
    )
    afforded = _afforded(propose, quota, body.x.size)
    return respond(sessions.decide(session_id, "observations", afforded, terms))


@router.post(
    "/sessions/{id}/updates", summary="Submit an update", response_model=wire.SplineDecision
)
def submit_update(
    session_id: SessionId,
    body: Annotated[wire.Update, decoded(wire.Update)],
    sessions: SplineSessions,
    terms: ToDecide,
    quota: RequestQuota,
) -> Response:
    """Commits the candidate if it retains every protected interval, and gains on its evidence."""
    propose = partial(
        decide_update,
        update=Update(body.indices, body.values),
        on_excess=body.on_excess,
        protect=body.protect,
        evidence=evidence_of(body),
        min_gain=body.min_gain,
    )
    afforded = _afforded(propose, quota, 0 if body.x is None else body.x.size)
    return respond(sessions.decide(session_id, "update", afforded, terms))


@router.post(
    "/sessions/{id}/protection", summary="Protect an interval", response_model=wire.Protection
)
def protect(
    session_id: SessionId,
    body: Annotated[wire.Protect, decoded(wire.Protect)],
    sessions: SplineSessions,
    terms: ToDecide,
    quota: RequestQuota,
) -> Response:
    """Holds the curve as it is now on the interval. Only a fork can leave that behind."""
    propose = partial(decide_protection, interval=body.interval, tolerance=body.tolerance)
    afforded = _afforded(propose, quota, 0)
    return respond(sessions.decide(session_id, "protection", afforded, terms, _protection))


@router.get(
    "/sessions/{id}/protection", summary="Read the protection", response_model=wire.Protection
)
def read_protection(
    session_id: SessionId, sessions: SplineSessions, quota: RequestQuota
) -> Response:
    """What is protected, and what room is left to learn in."""
    state = sessions.state(session_id)
    quota.charge(costs.spline_decision(state, 0))
    return respond(_protection(state))


@router.post(
    "/sessions/{id}/predict",
    summary="Predict values or slopes",
    response_model=wire.Prediction,
    responses=ALSO_NPZ,
)
def predict(
    request: Request,
    session_id: SessionId,
    body: Annotated[wire.Predict, decoded(wire.Predict)],
    sessions: SplineSessions,
    quota: RequestQuota,
) -> Response:
    """The whole model, carrier included, at each x."""
    state = sessions.state(session_id)
    quota.charge(costs.spline_prediction(state, body.x.size))
    y = state.predict(body.x, False if body.derivative is None else body.derivative)
    answer = wire.Prediction(y=y, protected=state.is_protected(body.x), version=state.version)
    return columns(answer, request)


@router.get(
    "/sessions/{id}/statistics", summary="Read the statistics", response_model=wire.Statistics
)
def read_statistics(
    session_id: SessionId, sessions: SplineSessions, quota: RequestQuota
) -> Response:
    """The banded normal equations of all the rows that accepted fits have used."""
    state = sessions.state(session_id)
    quota.charge(costs.spline_decision(state, 0))
    equations = state.statistics.normal_equations(state.coefficients)
    return respond(wire.Statistics(**equations._asdict(), version=state.version))


@router.post(
    "/sessions/{id}/fork",
    summary="Fork a session",
    status_code=201,
    response_model=wire.SplineSession,
)
def fork_session(
    request: Request,
    session_id: SessionId,
    body: Annotated[wire.SplineFork, decoded(wire.SplineFork)],
    sessions: SplineSessions,
    terms: ToFork,
    quota: RequestQuota,
) -> Response:
    """A new session from any version: the way to roll back, or to reopen an interval."""
    return created(sessions.fork(session_id, body, terms, quota), request)


def _afforded(
    propose: Callable[[SplineState], Outcome], quota: Quota, rows: int
) -> Callable[[SplineState], Outcome]:
    def afford_and_propose(state: SplineState) -> Outcome:
        quota.charge(costs.spline_decision(state, rows))
        return propose(state)

    return afford_and_propose


def _protection(state: SplineState) -> Record:
    report = attributes(state.protection_report())
    return wire.Protection(**report, version=state.version).model_dump()
