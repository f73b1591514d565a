"""The routes of linear certificates and sessions."""

from typing import Annotated

from fastapi import Request, Response

from retcert.api.bodies import RequestQuota, decoded, run
from retcert.api.preconditions import SessionId, ToCreate, ToDecide, ToFork
from retcert.api.responses import ALSO_NPZ, columns, created, respond
from retcert.api.routes.sessions import router_for, sessions_of
from retcert.linear import decision
from retcert.linear.fitting import closure, kernel
from retcert.linear.gate import LinearDecision
from retcert.linear.proof import scale
from retcert.linear.state import LinearState
from retcert.sessions import costs
from retcert.sessions.kind import attributes
from retcert.sessions.linear import Linear, budget_of
from retcert.sessions.service import Sessions
from retcert.wire import linear as wire
from retcert.wire.sessions import Fork

LinearSessions = Annotated[Sessions[LinearState], sessions_of(Linear)]

_QUICK_OPERATIONS = 2e6

router = router_for(Linear)


@router.post("/certify", summary="Certify an update", response_model=wire.ScaledLinearCertificate)
async def certify(
    body: Annotated[wire.Certify, decoded(wire.Certify)], quota: RequestQuota
) -> Response:
    """The worst change that the update causes under any shift in the ball, and a safe scale."""
    budget = budget_of(body)
    cost = costs.linear_certificates(budget, body.update.size)

    def answer() -> Response:
        quota.charge(cost)
        certificate, factor = scale.certify_and_scale(budget, body.update)
        return respond(wire.ScaledLinearCertificate(**attributes(certificate), scale=factor))

    return await run(answer, quick=cost.operations < _QUICK_OPERATIONS)


@router.post("/analyze", summary="Analyse the operators", response_model=wire.Analysis)
def analyze(body: Annotated[wire.Analyze, decoded(wire.Analyze)], quota: RequestQuota) -> Response:
    """How much freedom is left to updates that move nothing under any shift."""
    quota.charge(costs.linear_analysis(body.operators.shape, basis=body.basis))
    return respond(wire.Analysis.model_validate(kernel.analyze(body.operators, basis=body.basis)))


@router.post("/closure", summary="Close under compositions", response_model=wire.Closure)
def close(body: Annotated[wire.Close, decoded(wire.Close)], quota: RequestQuota) -> Response:
    """What is observed once transitions follow one another, and a word that moves the update."""
    numbers = 0 if body.update is None else body.update.size
    quota.charge(costs.linear_closure(body.transitions.shape, len(body.baseline), numbers))
    found = closure.close(body.baseline, body.transitions, body.update)
    return respond(wire.Closure.model_validate(found))


@router.post(
    "/sessions", summary="Create a session", status_code=201, response_model=wire.LinearSession
)
def create_session(
    request: Request,
    body: Annotated[wire.Create, decoded(wire.Create)],
    sessions: LinearSessions,
    terms: ToCreate,
    quota: RequestQuota,
) -> Response:
    """Starts a budget, against which all later change is counted together."""
    return created(sessions.create(dict(body), terms, quota), request)


@router.post(
    "/sessions/{id}/updates", summary="Submit an update", response_model=wire.LinearDecision
)
def submit_update(
    session_id: SessionId,
    body: Annotated[wire.Update, decoded(wire.Update)],
    sessions: LinearSessions,
    terms: ToDecide,
    quota: RequestQuota,
) -> Response:
    """Commits the update if the total change since creation stays within the budget."""
    cost_of = costs.linear_projection if body.on_excess == "project" else costs.linear_certificates

    def propose(state: LinearState) -> tuple[LinearDecision, LinearState]:
        quota.charge(cost_of(state.budget, state.coefficients.size))
        return decision.decide_update(state, body.update, on_excess=body.on_excess)

    return respond(sessions.decide(session_id, "update", propose, terms))


@router.post(
    "/sessions/{id}/observations",
    summary="Learn from observations",
    response_model=wire.LinearDecision,
)
def submit_observations(
    session_id: SessionId,
    body: Annotated[wire.Observe, decoded(wire.Observe, also_csv=True)],
    sessions: LinearSessions,
    terms: ToDecide,
    quota: RequestQuota,
) -> Response:
    """Fits an update to the rows, and commits it if it is certified and lowers their error."""

    def propose(state: LinearState) -> tuple[LinearDecision, LinearState]:
        quota.charge(costs.linear_fit(state, len(body.x)))
        return decision.decide_observations(
            state, body.x, body.y, method=body.method, ridge=body.ridge
        )

    return respond(sessions.decide(session_id, "observations", propose, terms))


@router.post(
    "/sessions/{id}/screen",
    summary="Screen many candidates",
    response_model=wire.Screening,
    responses=ALSO_NPZ,
)
def screen(
    request: Request,
    session_id: SessionId,
    body: Annotated[wire.Screen, decoded(wire.Screen)],
    sessions: LinearSessions,
    quota: RequestQuota,
) -> Response:
    """Judges each candidate alone against the present state. Stores nothing."""
    state = sessions.state(session_id)
    numbers, candidates = state.coefficients.size, len(body.updates)
    quota.charge(costs.linear_certificates(state.budget, numbers, candidates))
    found = scale.screen(state.budget, body.updates, state.coefficients, state.baseline)
    return columns(wire.Screening(**attributes(found), version=state.version), request)


@router.post(
    "/sessions/{id}/fork",
    summary="Fork a session",
    status_code=201,
    response_model=wire.LinearSession,
)
def fork_session(
    request: Request,
    session_id: SessionId,
    body: Annotated[Fork, decoded(Fork)],
    sessions: LinearSessions,
    terms: ToFork,
    quota: RequestQuota,
) -> Response:
    """A new session from any version. It inherits the baseline, and so the budget already used."""
    return created(sessions.fork(session_id, body, terms, quota), request)
