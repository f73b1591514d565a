"""The class of spline sessions: how their state is stored, replayed, forked and shown."""

from collections.abc import Iterable
from dataclasses import replace

from retcert.kinds.base import Kind
from retcert.kinds.spline import costs, page
from retcert.kinds.spline.operations import operations
from retcert.sessions.limits import Cost
from retcert.sessions.reading import SessionReader
from retcert.spline.decision import SplineDecision, decide_update
from retcert.spline.fitting.statistics import Statistics
from retcert.spline.proof.carrier import Carrier, Polynomial, Table
from retcert.spline.proof.even_grid import EvenGrid
from retcert.spline.proof.formula import Formula
from retcert.spline.proof.protection import Promise, ProtectedInterval, Protection
from retcert.spline.proof.update import Update
from retcert.spline.state import SplineState, Step
from retcert.store.records import Record
from retcert.wire import spline as wire
from retcert.wire.models import attributes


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
    schemas = wire.SCHEMAS
    operations = operations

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

    def define(self, definition: Record) -> SplineState:
        request = wire.Create.parse(definition)
        grid = EvenGrid(*request.domain, request.cells)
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
            Step(Update(**change["update"]), change["protected"] and Promise(**change["protected"]))
            for change in changes
        )

    def branch(
        self, state: SplineState, request: wire.SplineFork
    ) -> tuple[SplineState, SplineDecision]:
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

    def model(self, state: SplineState) -> tuple[Record, Record]:
        grid = state.grid
        settings = {"domain": [grid.lo, grid.hi], "carrier": _carrier_record(state.carrier)}
        return {"knots": grid.knots, "coefficients": state.coefficients}, settings

    def retained(self, state: SplineState) -> Record:
        intervals = state.protection.intervals
        return {
            "domain": [state.grid.lo, state.grid.hi],
            "protected": [{"interval": i.interval, "tolerance": i.tolerance} for i in intervals],
        }

    def page(self, session: SessionReader[SplineState]) -> Record:
        state = session.state()
        return {"state": state, "protection": state.protection_report(), "plot": page.curve(state)}

    def creation_cost(self, definition: Record) -> Cost:
        return costs.create(wire.Create.parse(definition))

    def state_cost(self, state: SplineState) -> Cost:
        return costs.gate(state)

    def footprint(self, state: SplineState) -> int:
        return costs.footprint(state)
