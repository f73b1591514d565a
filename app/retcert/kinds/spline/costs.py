"""The memory and arithmetic of each spline request, estimated from its shapes.

The factors are rounded up from measured peaks, and tests/kinds/test_costs.py holds them to that.
"""

import math

from retcert.sessions.limits import Cost
from retcert.spline import inverse, lookup_table
from retcert.spline.fitting.approximation import MOST_KNOTS
from retcert.spline.fitting.chord_splitting import MOST_FOR_BOUNDS
from retcert.spline.fitting.model.condensing import MOST_RUNS
from retcert.spline.proof.carrier import Polynomial, Table
from retcert.spline.proof.even_grid import EvenGrid, cells_beyond
from retcert.spline.proof.formula import Formula
from retcert.spline.proof.grid import ORDER
from retcert.spline.proof.monotone import HALVINGS_A_CELL, MOST_TERMS, SPARE_HALVINGS
from retcert.spline.proof.uneven_grid import STARTING_CELLS
from retcert.spline.state import SplineState
from retcert.wire.spline import lookup, requests

_UNCOUNTED = 3e7
"""The operations of a millisecond, which any request takes anyway."""


def footprint(state: SplineState) -> int:
    table = 4 * state.carrier.x.nbytes if isinstance(state.carrier, Table) else 0
    references = (entry.reference for entry in state.protection.intervals)
    protection = sum(256 if each is None else 256 + each.nbytes for each in references)
    kept = sum(batch.nbytes for batch in state.batches)
    # The coefficients, the grid and the statistics: sixteen arrays of one length.
    return 16 * state.coefficients.nbytes + table + protection + kept


def create(request: requests.Definition) -> Cost:
    cells = request.cells or STARTING_CELLS
    if request.cells and request.earlier_domains:
        cells += sum(cells_beyond(request.earlier_domains[0], cells, request.domain))
    making = _certificate(cells)._replace(cells=cells)
    given = request.carrier or requests.Carrier.model_construct()
    if request.monotone is None or (request.carrier is None and request.coefficients is None):
        return making
    terms = 0 if given.polynomial is None else given.polynomial.size
    return making.plus(_proof(cells, terms, 0 if given.table is None else given.table.x.size))


def fork(state: SplineState, request: requests.SplineFork) -> Cost:
    if request.domain is None:
        return gate(state)
    grid = state.grid
    cells, asked = grid.cells + STARTING_CELLS, 0
    if isinstance(grid, EvenGrid):
        first = len(grid.first_cells)
        cells = asked = first + sum(cells_beyond(grid.domains[0], first, request.domain))
    widening = _certificate(cells)._replace(cells=asked)
    return gate(state).plus(widening).plus(_monotone(state, cells))


def certify(request: requests.Certify) -> Cost:
    cells = (request.cells or 0) if request.knots is None else request.knots.size - 7
    count, (lo, hi) = len(request.protected), request.domain
    pieces = min(ORDER * request.indices.size, cells) * bool(count)
    share = float(count)
    if request.knots is None and 0 < hi - lo < math.inf:
        share = sum(
            min(abs(b - a) / (hi - lo), 1) for a, b in (p.interval for p in request.protected)
        )
    return _certificate(cells, count, pieces, min(share * cells, count * pieces))._replace(
        cells=cells
    )


def predict(state: SplineState, request: requests.Predict) -> Cost:
    # Each x may be looked for in every batch's survey.
    searches = Cost(0, (500 * request.x.size + 5e5) * len(state.batches))
    return _evaluation(state, request.x.size).plus(searches)


def rows(state: SplineState, start: int, limit: int) -> Cost:
    return _evaluation(state, limit).plus(Cost(300 * limit))


def gate(state: SplineState, request: requests.Protect | None = None) -> Cost:
    """Return the cost of certifying the state, and any change that touches nothing frozen."""
    protection = state.protection
    # The change under each tolerance is measured from coefficients of its own.
    pieces = int((protection.stop - protection.first)[protection.tolerances > 0].sum())
    count, carrier = len(protection.intervals), _carrier_passes(state)
    return _certificate(state.grid.cells, count, pieces, pieces, carrier).plus(Cost(50 * pieces))


def update(state: SplineState, request: requests.Update) -> Cost:
    protection = state.protection
    reached = min(ORDER * request.indices.size, state.grid.cells)
    frozen = (protection.stop - protection.first)[protection.tolerances == 0].clip(max=reached)
    # Frozen intervals share their pieces, and each scans its own.
    blocked = _certificate(0, 0, min(reached, frozen.sum()), frozen.sum(), _carrier_passes(state))
    cost = gate(state).plus(blocked).plus(_monotone(state, reached))
    return cost if request.x is None else cost.plus(_evaluation(state, request.x.size))


def fit(state: SplineState, request: requests.Observe) -> Cost:
    cells, rows = state.grid.cells, request.x.size
    kept = sum(len(batch.sites) for batch in state.batches if batch.sites is not None)
    # The model holds a few bands for each site that condensing leaves, and for each stiffness.
    sites = min(rows + kept, 2 * MOST_RUNS)
    solving = Cost(300 * cells + 20 * (rows + kept) + 1000 * sites, 2e5 * cells + 1e6 * sites)
    solving = solving.plus(Cost(0, 2e4 * kept))
    proof = _monotone(state, cells + MOST_KNOTS * state.grid.refining)
    return gate(state).plus(_evaluation(state, rows)).plus(solving).plus(proof)


def _certificate(
    cells: int, intervals: int = 0, pieces: int = 0, scanned: float = 0, carrier_passes: int = 0
) -> Cost:
    """Return the cost of bounding `pieces`, of which the intervals scan `scanned` in all."""
    operations = 5e3 * cells + 1e6 * intervals + (2.5e4 + 200 * carrier_passes) * pieces
    return Cost(100 * cells + 400 * intervals, max(operations + 50 * scanned - _UNCOUNTED, 0))


def _monotone(state: SplineState, cells: int) -> Cost:
    carrier = state.carrier
    if state.monotone is None:
        return Cost(0)
    terms = carrier.coefficients.size if isinstance(carrier, Polynomial) else 0
    return _proof(cells, terms, carrier.x.size if isinstance(carrier, Table) else 0)


def _proof(cells: int, terms: int, lines: int) -> Cost:
    """Return the cost of proving `cells` monotone, should each need exact arithmetic."""
    ranges = cells if terms <= ORDER else (1 + HALVINGS_A_CELL) * cells + SPARE_HALVINGS
    return Cost(0, 1.5e5 * (min(terms, MOST_TERMS) + 4) ** 2 * ranges + 1e6 * lines)


def check(state: SplineState, request: lookup.Check) -> Cost:
    return _evaluation(state, request.x.size)


def solve(state: SplineState, request: lookup.Inverse) -> Cost:
    rows = _evaluation(state, request.y.size)
    chords = _chords(state, inverse.MOST_ADDED, floats=25)
    return chords.plus(Cost(2 * rows.floats, 8 * rows.operations))


def table(state: SplineState, request: lookup.MakeTable) -> Cost:
    # An inverse is enclosed at twice as many points, and the search takes each in Python.
    chords = _chords(state, lookup_table.MOST_ADDED, floats=60 if request.inverse else 45)
    return chords.plus(Cost(0, 5e3 * chords.floats))


def _chords(state: SplineState, most_added: int, floats: int) -> Cost:
    """Return the cost of the most chords that the curve may be cut into, at so many floats each."""
    corners = state.carrier.x.size if isinstance(state.carrier, Table) else 0
    points = state.grid.cells + corners + MOST_FOR_BOUNDS + most_added
    # Interval arithmetic on a value and two derivatives takes many passes for each of a carrier's.
    return Cost(floats * points, 100 * points * (100 + 10 * _carrier_passes(state)))


def _evaluation(state: SplineState, rows: int) -> Cost:
    # One pass of NumPy over a row takes as long as a hundred operations of BLAS.
    return Cost(20 * rows, 100 * rows * (100 + _carrier_passes(state)))


def _carrier_passes(state: SplineState) -> int:
    """Return about how many passes of NumPy the carrier takes."""
    if isinstance(state.carrier, Formula):
        return len(state.carrier.text)
    return state.carrier.coefficients.size if isinstance(state.carrier, Polynomial) else 0
