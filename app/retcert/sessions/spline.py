"""Spline sessions between the wire, the mathematics and the store."""

from collections.abc import Iterable
from dataclasses import replace

from retcert.errors import InvalidInputError
from retcert.sessions import costs
from retcert.sessions.kind import Kind, attributes
from retcert.sessions.limits import Cost
from retcert.settings import Settings
from retcert.spline.decision import decide_update
from retcert.spline.fitting.observations import Observations
from retcert.spline.fitting.statistics import Statistics
from retcert.spline.proof.carrier import Carrier, Polynomial, Table
from retcert.spline.proof.formula import Formula
from retcert.spline.proof.grid import Grid
from retcert.spline.proof.protection import Promise, ProtectedInterval, Protection
from retcert.spline.proof.update import Update
from retcert.spline.state import SplineState
from retcert.store.records import Record
from retcert.wire import spline as wire


def observations_of(request: wire.Evidence) -> Observations:
    if request.x is None or request.y is None:
        missing = "x" if request.x is None else "y"
        raise InvalidInputError.at(missing, "found nothing, expected both x and y in evidence")
    derivative = False if request.derivative is None else request.derivative
    return Observations(
        request.x, request.y, request.sigma, request.factor, derivative, request.validation
    )


def evidence_of(request: wire.Update) -> Observations | None:
    """The rows that come with a candidate, if any of their columns was sent."""
    columns = ("x", "y", "sigma", "factor", "derivative", "validation")
    sent = any(getattr(request, column) is not None for column in columns)
    return observations_of(request) if sent else None


def _carrier_of(request: wire.Carrier | None) -> Carrier | None:
    match request:
        case wire.Carrier(polynomial=coefficients) if coefficients is not None:
            return Polynomial(coefficients)
        case wire.Carrier(table=wire.Table(x=x, y=y)):
            return Table(x, y)
        case wire.Carrier(formula=str(text)):
            return Formula(text)
    return None


def _carrier_record(carrier: Carrier | None) -> Record | None:
    match carrier:
        case Polynomial():
            return {"polynomial": carrier.coefficients}
        case Table():
            return {"table": {"x": carrier.x, "y": carrier.y}}
        case Formula():
            return {"formula": carrier.text}
    return None


class Spline(Kind[SplineState]):
    name = "spline"
    session_model = wire.SplineSession
    decision_model = wire.SplineDecision
    entry_model = wire.SplineEntry
    history_model = wire.SplineHistory

    def definition(self, state: SplineState) -> Record:
        grid = state.grid
        return {
            "domain": [grid.lo, grid.hi],
            "cells": grid.cells,
            "carrier": _carrier_record(state.carrier),
        }

    def snapshot(self, state: SplineState) -> Record:
        protected = [attributes(entry) for entry in state.protection.intervals]
        return {"coefficients": state.coefficients, "protected": protected}

    def statistics(self, state: SplineState) -> Statistics | None:
        return state.statistics if state.statistics.rows else None

    def cost(self, definition: Record, limits: Settings) -> Cost:
        return costs.spline_grid(wire.Create.parse(definition).cells, limits)

    def upkeep(self, state: SplineState) -> Cost:
        return costs.spline_decision(state, 0)

    def define(self, definition: Record) -> SplineState:
        request = wire.Create.parse(definition)
        grid = Grid(*request.domain, request.cells)
        return SplineState.create(grid, _carrier_of(request.carrier), request.coefficients)

    def restore(self, base: SplineState, snapshot: Record, version: int) -> SplineState:
        kept, grid = wire.Snapshot.parse(snapshot), base.grid
        protection = Protection(grid, (ProtectedInterval(**dict(i)) for i in kept.protected))
        statistics = Statistics.empty(grid.size)
        return SplineState(grid, base.carrier, kept.coefficients, protection, statistics, version)

    def with_statistics(self, state: SplineState, statistics: Record) -> SplineState:
        return replace(state, statistics=Statistics(**statistics))

    def check_statistics(self, state: SplineState) -> None:
        state.statistics.check(state.grid.size)

    def replay(self, state: SplineState, changes: Iterable[Record]) -> SplineState:
        return state.replay(
            (Update(**change["update"]), change["protected"] and Promise(**change["protected"]))
            for change in changes
        )

    def branch(self, state: SplineState, request: wire.SplineFork) -> tuple[SplineState, object]:
        kept = state.release(request.release).protection.intervals
        start = replace(
            state,
            version=0,
            protection=Protection(state.grid, (replace(entry, version=0) for entry in kept)),
            statistics=Statistics.empty(state.grid.size) if request.forget else state.statistics,
        )
        decision, _ = decide_update(start, Update.empty())
        return start, decision

    def describe(self, state: SplineState) -> Record:
        return self.definition(state) | {
            "coefficients": state.coefficients,
            "knots": state.grid.knots,
            "protected_mask": state.protection.mask,
        }

    def footprint(self, state: SplineState) -> int:
        table = 4 * state.carrier.x.nbytes if isinstance(state.carrier, Table) else 0
        references = (entry.reference for entry in state.protection.intervals)
        protection = sum(256 if kept is None else 256 + kept.nbytes for kept in references)
        # The coefficients, the knots and the statistics: a dozen arrays of one length.
        return 12 * state.coefficients.nbytes + table + protection
