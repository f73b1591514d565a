"""The class of spline sessions: how their state is stored, replayed, forked and shown."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from retcert.errors import InvalidInputError
from retcert.kinds.base import Kind, Operations, View
from retcert.kinds.spline import costs, history, kept, lookup, page
from retcert.kinds.spline.operations import operations
from retcert.sessions.limits import Cost
from retcert.sessions.reading import SessionReader
from retcert.spline.decision import SplineDecision, decide_update
from retcert.spline.fitting.statistics import Statistics
from retcert.spline.kept import KeptBatch
from retcert.spline.proof.carrier import Carrier, Polynomial, Table
from retcert.spline.proof.even_grid import EvenGrid
from retcert.spline.proof.formula import Formula
from retcert.spline.proof.grid import Grid
from retcert.spline.proof.protection import Promise, ProtectedInterval, Protection
from retcert.spline.proof.refinement import Refinement
from retcert.spline.proof.uneven_grid import STARTING_CELLS, UnevenGrid
from retcert.spline.proof.update import Update
from retcert.spline.state import Labels, SplineState, Step
from retcert.store.records import Record
from retcert.wire.models import attributes
from retcert.wire.spline import SCHEMAS, requests


def _carrier_of(request: requests.Carrier | None) -> Carrier | None:
    match request:
        case requests.Carrier(polynomial=coefficients) if coefficients is not None:
            return Polynomial(coefficients)
        case requests.Carrier(table=requests.Table(x=x, y=y)):
            return Table(x, y)
        case requests.Carrier(formula=str(text)):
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


def _grid_of(definition: requests.Definition) -> Grid:
    """Return the even grid, or the cells with which a self-refining one starts."""
    domains = (*definition.earlier_domains, definition.domain)
    if definition.cells is None and definition.coefficients is None:
        return UnevenGrid(domains, UnevenGrid.starting(*definition.domain).knots)
    return EvenGrid(*domains[0], definition.cells or STARTING_CELLS, domains[1:])


def _labels_of(labels: requests.Labels | None) -> Labels | None:
    return None if labels is None else Labels(labels.x, labels.y)


def _step_of(change: Record) -> Step:
    refinement, labels = change.get("refinement"), change.get("labels")
    return Step(
        Update(**change["update"]),
        change["protected"] and Promise(**change["protected"]),
        refinement and Refinement(**refinement),
        labels and Labels(**labels),
    )


def _if_set(**fields: object) -> Record:
    return {name: value for name, value in fields.items() if value}


class Spline(Kind[SplineState]):
    schemas = SCHEMAS
    operations = Operations([*operations, *lookup.operations])

    def definition(self, state: SplineState) -> Record:
        grid = state.grid
        return {
            "domain": [grid.lo, grid.hi],
            "cells": len(grid.first_cells) if isinstance(grid, EvenGrid) else None,
            "carrier": _carrier_record(state.carrier),
        } | _if_set(earlier_domains=[list(d) for d in grid.domains[:-1]], monotone=state.monotone)

    def snapshot(self, state: SplineState) -> Record:
        protected = [attributes(entry) for entry in state.protection.intervals]
        knots = {"knots": state.grid.knots} if state.grid.refining else {}
        labels = _if_set(labels=state.labels and state.labels._asdict())
        return {"coefficients": state.coefficients, "protected": protected} | knots | labels

    def statistics(self, state: SplineState) -> Statistics | None:
        return state.statistics if state.statistics.rows else None

    def create(self, request: Record) -> SplineState:
        asked = requests.Definition.parse(request)
        carrier = _carrier_of(asked.carrier)
        state = SplineState.create(_grid_of(asked), carrier, asked.coefficients, asked.monotone)
        if asked.coefficients is not None:
            state = replace(state, kept=(KeptBatch(0, given=np.array([asked.domain])),))
        return replace(state, labels=_labels_of(asked.labels))

    def define(self, definition: Record) -> SplineState:
        # Whether the curve is monotone depends on its coefficients, which come with a snapshot.
        stored = requests.Definition.parse(definition)
        state = SplineState.create(_grid_of(stored), _carrier_of(stored.carrier))
        return replace(state, monotone=stored.monotone)

    def restore(self, base: SplineState, snapshot: Record, version: int) -> SplineState:
        stored, grid = requests.Snapshot.parse(snapshot), base.grid
        if grid.refining and stored.knots is not None:
            grid = UnevenGrid(grid.domains, stored.knots)
        return SplineState(
            grid=grid,
            carrier=base.carrier,
            coefficients=stored.coefficients,
            protection=Protection(grid, (ProtectedInterval(**dict(i)) for i in stored.protected)),
            statistics=Statistics.empty(grid.size),
            version=version,
            monotone=base.monotone,
            labels=_labels_of(stored.labels),
            kept=base.kept,
        )

    def with_statistics(self, state: SplineState, statistics: Record) -> SplineState:
        return replace(state, statistics=Statistics(**statistics))

    def check_statistics(self, state: SplineState) -> None:
        state.statistics.check(state.grid.size)

    def attachments(self, state: SplineState) -> Sequence[Record]:
        return [kept.record_of(batch) for batch in state.batches]

    def with_attachments(self, base: SplineState, attachments: Sequence[Record]) -> SplineState:
        batches = tuple(map(kept.batch_of, attachments))
        for position, batch in enumerate(batches):
            is_in_order = not position or batches[position - 1].version <= batch.version
            if not (is_in_order and batch.is_possible(base.grid.lo, base.grid.hi)):
                place = ("attachments", position)
                raise InvalidInputError.at(place, "found a batch that no fit could have left")
        return replace(base, kept=batches)

    def replay(self, state: SplineState, changes: Iterable[Record]) -> SplineState:
        return state.replay(map(_step_of, changes))

    def history_fields(self, before: SplineState, after: SplineState) -> Record:
        return {"labels": after.labels._asdict()} if after.labels and not before.labels else {}

    def shorten(self, entry: Record, before: SplineState) -> Record:
        return history.shorten(entry, before)

    def shortener(self) -> history.Shortener:
        return history.Shortener()

    def restorer(self, session: SessionReader[SplineState]) -> history.Restorer:
        return history.Restorer(session)

    def branch(
        self, state: SplineState, request: requests.SplineFork
    ) -> tuple[SplineState, SplineDecision]:
        held = state.release(request.release).protection.intervals
        protection = Protection(state.grid, (replace(entry, version=0) for entry in held))
        start = replace(
            state,
            version=0,
            protection=protection,
            kept=kept.inherited(state, protection, forget=request.forget),
            statistics=Statistics.empty(state.grid.size) if request.forget else state.statistics,
        )
        if request.domain is not None:
            start = start.widened(request.domain)
        decision, _ = decide_update(start, Update.empty())
        return start, decision

    def describe(self, state: SplineState) -> Record:
        grid = state.grid
        return {
            "domain": [grid.lo, grid.hi],
            "cells": grid.cells,
            "refining": grid.refining,
            "carrier": _carrier_record(state.carrier),
            "monotone": state.monotone,
            "labels": state.labels,
            "coefficients": state.coefficients,
            "knots": grid.knots,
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
        } | _if_set(monotone=state.monotone)

    def page(self, session: SessionReader[SplineState], view: View) -> Record:
        return page.variables(session, view)

    def figures(self, entry: Record) -> dict[str, str]:
        return page.figures(entry)

    def creation_cost(self, definition: Record) -> Cost:
        return costs.create(requests.Definition.parse(definition))

    def state_cost(self, state: SplineState) -> Cost:
        return costs.gate(state)

    def fork_cost(self, state: SplineState, request: requests.SplineFork) -> Cost:
        return costs.fork(state, request)

    def footprint(self, state: SplineState) -> int:
        return costs.footprint(state)
