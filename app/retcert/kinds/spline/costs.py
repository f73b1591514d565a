"""The memory and arithmetic of each spline request, estimated from its shapes.

The factors are rounded up from measured peaks, and tests/kinds/test_costs.py holds them to that.
"""

from retcert.sessions.limits import Cost
from retcert.spline.proof.carrier import Polynomial, Table
from retcert.spline.proof.even_grid import EvenGrid, cells_beyond
from retcert.spline.proof.formula import Formula
from retcert.spline.proof.uneven_grid import STARTING_CELLS
from retcert.spline.state import SplineState
from retcert.wire import spline as wire


def footprint(state: SplineState) -> int:
    table = 4 * state.carrier.x.nbytes if isinstance(state.carrier, Table) else 0
    references = (entry.reference for entry in state.protection.intervals)
    protection = sum(256 if kept is None else 256 + kept.nbytes for kept in references)
    # The coefficients, the knots and the statistics: a dozen arrays of one length.
    return 12 * state.coefficients.nbytes + table + protection


def create(request: wire.Definition) -> Cost:
    cells = request.cells or STARTING_CELLS
    if request.cells and request.earlier_domains:
        cells += sum(cells_beyond(request.earlier_domains[0], cells, request.domain))
    return Cost(100 * cells, cells=cells)


def fork(state: SplineState, request: wire.SplineFork) -> Cost:
    grid = state.grid
    if request.domain is None or not isinstance(grid, EvenGrid):
        return gate(state).plus(Cost(100 * STARTING_CELLS * (request.domain is not None)))
    cells = len(grid.first_cells)
    cells += sum(cells_beyond(grid.domains[0], cells, request.domain))
    return gate(state).plus(Cost(100 * cells, cells=cells))


def certify(request: wire.Certify) -> Cost:
    cells = (request.cells or 0) if request.knots is None else request.knots.size - 7
    return Cost(100 * cells + 400 * len(request.protected), cells=cells)


def predict(state: SplineState, request: wire.Predict) -> Cost:
    return _evaluation(state, request.x.size)


def gate(state: SplineState, request: wire.Protect | None = None) -> Cost:
    """Return the cost of certifying any one change to the state."""
    intervals = state.protection.intervals
    # The change under each tolerance is measured from coefficients of its own.
    pieces = sum(entry.reference.size for entry in intervals if entry.reference is not None)
    return Cost(100 * state.grid.cells + 400 * len(intervals) + 50 * pieces, 2e4 * pieces)


def fit(state: SplineState, request: wire.Evidence) -> Cost:
    if request.x is None:
        return gate(state)
    cells, rows = state.grid.cells, request.x.size
    # A fit keeps the statistics on several grids.
    solving = Cost(300 * cells + 20 * rows, 2e5 * cells)
    return gate(state).plus(_evaluation(state, rows)).plus(solving)


def _evaluation(state: SplineState, rows: int) -> Cost:
    formula = len(state.carrier.text) if isinstance(state.carrier, Formula) else 0
    terms = state.carrier.coefficients.size if isinstance(state.carrier, Polynomial) else 0
    # One pass of NumPy over a row takes as long as a hundred operations of BLAS.
    return Cost(20 * rows, 100 * rows * (100 + formula + terms))
