"""Linear sessions between the wire, the mathematics and the store."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from retcert.arrays import Floats
from retcert.linear.decision import decide_update
from retcert.linear.fitting.evidence import Evidence
from retcert.linear.proof.budget import Budget
from retcert.linear.proof.certificate import certify_drift
from retcert.linear.state import LinearState
from retcert.sessions import costs
from retcert.sessions.kind import Kind
from retcert.sessions.limits import Cost
from retcert.settings import Settings
from retcert.store.records import Record
from retcert.wire import linear as wire
from retcert.wire.formats import json
from retcert.wire.sessions import Fork


def budget_of(request: wire.Budget) -> Budget:
    return Budget(request.operators, request.rho, request.tau, request.eta)


class Linear(Kind[LinearState]):
    name = "linear"
    session_model = wire.LinearSession
    decision_model = wire.LinearDecision
    entry_model = wire.LinearEntry
    history_model = wire.LinearHistory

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
        return {"coefficients": state.coefficients}

    def statistics(self, state: LinearState) -> Evidence | None:
        return state.evidence

    def cost(self, definition: Record, limits: Settings) -> Cost:
        return self.upkeep(self.define(definition))

    def upkeep(self, state: LinearState) -> Cost:
        return costs.linear_certificates(state.budget, state.baseline.size)

    def define(self, definition: Record) -> LinearState:
        request = wire.Create.parse(definition)
        return LinearState.create(budget_of(request), request.coefficients)

    def restore(self, base: LinearState, snapshot: Record, version: int) -> LinearState:
        coefficients = wire.Snapshot.parse(snapshot).coefficients
        return LinearState(base.budget, base.baseline, coefficients, version=version)

    def with_statistics(self, state: LinearState, statistics: Record) -> LinearState:
        return replace(state, evidence=Evidence(**statistics))

    def check_statistics(self, state: LinearState) -> None:
        if state.evidence is not None:
            state.evidence.check(state.coefficients.shape)

    def replay(self, state: LinearState, changes: Iterable[Record]) -> LinearState:
        return state.replay(change["update"] for change in changes)

    def branch(self, state: LinearState, request: Fork) -> tuple[LinearState, object]:
        start = replace(state, version=0, evidence=None if request.forget else state.evidence)
        decision, _ = decide_update(start, np.zeros_like(start.baseline), on_excess="reject")
        return start, decision

    def reissues(self, state: LinearState, coefficients: Floats, certificate: Record) -> bool:
        fresh = certify_drift(state.budget, coefficients, state.baseline)
        issued = wire.LinearCertificate.model_validate(fresh).model_dump()
        return json.encode(issued) == json.encode(certificate)

    def describe(self, state: LinearState) -> Record:
        return self.definition(state) | {
            "shape": state.budget.operators.shape,
            "baseline": state.baseline,
            "coefficients": state.coefficients,
            "drift": certify_drift(state.budget, state.coefficients, state.baseline),
        }

    def footprint(self, state: LinearState) -> int:
        evidence = 0 if state.evidence is None else state.evidence.factor.nbytes
        # The budget keeps arrays derived from the operators.
        return 3 * state.budget.operators.nbytes + 4 * state.coefficients.nbytes + evidence
