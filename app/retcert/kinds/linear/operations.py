"""The handlers of the requests under `/v1/linear`, each declared with its path and its cost."""

from dataclasses import replace
from typing import Any, cast

from retcert.arrays import Floats
from retcert.decision import Decision
from retcert.kinds.base import Calculation, Change, Operations, Query
from retcert.kinds.linear import columns, costs
from retcert.linear.decision import decide_observations, decide_replacement, decide_update
from retcert.linear.fitting import closure, kernel
from retcert.linear.gate import LinearDecision
from retcert.linear.proof import scale
from retcert.linear.proof.budget import Budget
from retcert.linear.state import LinearState
from retcert.wire import linear as wire
from retcert.wire.formats.table.origin import Origin

operations = Operations()


def budget_of(request: wire.Budget) -> Budget:
    return Budget(request.operators, request.rho, request.tau, request.eta)


@operations.add(Calculation("certify", "Certify an update", costs.certify))
def certify(request: wire.Certify) -> wire.ScaledLinearCertificate:
    """Bounds the change that the update causes under any shift in the ball, with a safe scale."""
    budget = budget_of(request)
    if request.baseline is None:
        certificate, factor = scale.certify_and_scale(budget, request.update)
    else:
        certificate, factor = scale.certify_difference(budget, request.update, request.baseline)
    return wire.ScaledLinearCertificate.of(certificate, scale=factor)


@operations.add(Calculation("analyze", "Analyse the operators", costs.analyze))
def analyze(request: wire.Analyze) -> wire.Analysis:
    """Gives the operators' rank and kernel: the updates that move nothing under any shift."""
    return wire.Analysis.of(kernel.analyze(request.operators, basis=request.basis))


@operations.add(Calculation("closure", "Close under compositions", costs.close))
def close(request: wire.Close) -> wire.Closure:
    """Gives the rank under compositions of transitions, and a composition that sees the update."""
    return wire.Closure.of(closure.close(request.baseline, request.transitions, request.update))


@operations.add(Change("updates", "Submit an update", costs.update, "update"))
def submit_update(state: LinearState, request: wire.Update) -> tuple[LinearDecision, LinearState]:
    """Commits the update if the total change since creation stays within the budget."""
    if request.update is not None:
        return decide_update(state, request.update, on_excess=request.on_excess)
    new = cast(Floats, request.new)
    return decide_replacement(state, new, request.old, on_excess=request.on_excess)


def _without_names(state: LinearState, decision: Decision[Any, Any]) -> wire.LinearDecision:
    """Return the decision without the table's column names, which only history needs."""
    made = replace(cast(LinearDecision, decision), columns=None)
    return wire.LinearDecision.of_decision(made, state.version)


@operations.add(
    Change(
        "observations",
        "Learn from observations",
        costs.fit,
        "observations",
        _without_names,
        takes_table=True,
    )
)
def submit_observations(
    state: LinearState, request: wire.Observe, origin: Origin | None = None
) -> tuple[LinearDecision, LinearState]:
    """Fits an update to the rows, and commits it if it is certified and lowers their error."""
    x, y = request.x, request.y
    if origin is not None and state.columns is not None:
        x = columns.in_known_order("x", x, state.columns, origin)
        y = columns.in_known_order("y", y, state.columns, origin)
    decision, after = decide_observations(state, x, y, method=request.method, ridge=request.ridge)
    if origin is None or state.columns is not None or not decision.accepted:
        return decision, after
    names = columns.names_in(origin)
    return replace(decision, columns=names), replace(after, columns=names)


@operations.add(Query("screen", "Screen many candidates", costs.screen, columnar=True))
def screen(state: LinearState, request: wire.Screen) -> wire.Screening:
    """Judges each candidate alone against the present state. Stores nothing."""
    found = scale.screen(state.budget, request.updates, state.coefficients, state.baseline)
    return wire.Screening.of(found, version=state.version)
