"""The class of linear sessions: how their state is stored, replayed, forked and shown."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from retcert.arrays import Floats
from retcert.kinds.base import Kind, View
from retcert.kinds.linear import costs, page
from retcert.kinds.linear.operations import budget_of, operations
from retcert.linear.decision import decide_update
from retcert.linear.fitting.evidence import Evidence
from retcert.linear.gate import LinearDecision
from retcert.linear.proof.certificate import certify_drift
from retcert.linear.state import LinearState
from retcert.sessions.attestation import digest
from retcert.sessions.limits import Cost
from retcert.sessions.reading import SessionReader
from retcert.store.records import Record
from retcert.wire import linear as wire
from retcert.wire.sessions import Fork


class Linear(Kind[LinearState]):
    schemas = wire.SCHEMAS
    operations = operations

    def definition(self, state: LinearState) -> Record:
        budget = state.budget
        return {
            "operators": budget.operators,
            "rho": budget.rho,
            "tau": budget.tau,
            "eta": budget.eta,
            "coefficients": state.baseline,
        }

    def snapshot(self, state: LinearState) -> Record:
        named = {} if state.columns is None else {"columns": state.columns}
        return {"coefficients": state.coefficients} | named

    def statistics(self, state: LinearState) -> Evidence | None:
        return state.evidence

    def define(self, definition: Record) -> LinearState:
        request = wire.Create.parse(definition)
        return LinearState.create(budget_of(request), request.coefficients)

    def restore(self, base: LinearState, snapshot: Record, version: int) -> LinearState:
        stored = wire.Snapshot.parse(snapshot)
        columns = None if stored.columns is None else dict(stored.columns)
        return LinearState(base.budget, base.baseline, stored.coefficients, None, version, columns)

    def with_statistics(self, state: LinearState, statistics: Record) -> LinearState:
        return replace(state, evidence=Evidence(**statistics))

    def check_statistics(self, state: LinearState) -> None:
        if state.evidence is not None:
            state.evidence.check(state.coefficients.shape)

    def replay(self, state: LinearState, changes: Iterable[Record]) -> LinearState:
        for change in changes:
            state = state.replay([(change["update"], change.get("coefficients"))])
            if change.get("columns") is not None:
                state = replace(state, columns=change["columns"])
        return state

    def inherit(self, state: LinearState, present: Callable[[], LinearState]) -> LinearState:
        return state if state.columns is not None else replace(state, columns=present().columns)

    def branch(self, state: LinearState, request: Fork) -> tuple[LinearState, LinearDecision]:
        start = replace(state, version=0, evidence=None if request.forget else state.evidence)
        decision, _ = decide_update(start, np.zeros_like(start.baseline), on_excess="reject")
        return start, decision

    def reissue(self, state: LinearState, coefficients: Floats) -> Record:
        fresh = certify_drift(state.budget, coefficients, state.baseline)
        return wire.LinearCertificate.of(fresh).model_dump()

    def describe(self, state: LinearState) -> Record:
        budget = state.budget
        return {
            "shape": budget.operators.shape,
            "rho": budget.rho,
            "tau": budget.tau,
            "eta": budget.eta,
            "baseline": state.baseline,
            "coefficients": state.coefficients,
            "columns": state.columns,
            "drift": certify_drift(budget, state.coefficients, state.baseline),
        }

    def model(self, state: LinearState) -> tuple[Record, Record]:
        return {"coefficients": state.coefficients}, {}

    def retained(self, state: LinearState) -> Record:
        budget = state.budget
        arrays = {"operators": digest(budget.operators), "baseline": digest(state.baseline)}
        return {"rho": budget.rho, "tau": budget.tau, "eta": budget.eta, "sha256": arrays}

    def page(self, session: SessionReader[LinearState], view: View) -> Record:
        state = session.state(view.version)
        bounds = page.bounds_by_version(session, state.version)
        plots = [page.budget_used(state, bounds)]
        return {"state": state, "bound": bounds[state.version], "plots": plots}

    def figures(self, entry: Record) -> dict[str, str]:
        return {"bound": repr(entry["certificate"]["bound"])}

    def creation_cost(self, definition: Record) -> Cost:
        return costs.drift(self.define(definition))

    def state_cost(self, state: LinearState) -> Cost:
        return costs.drift(state)

    def reading_cost(self, state: LinearState) -> Cost:
        return costs.upkeep(state)

    def upkeep(self, state: LinearState) -> Cost:
        return costs.upkeep(state)

    def footprint(self, state: LinearState) -> int:
        return costs.footprint(state)
