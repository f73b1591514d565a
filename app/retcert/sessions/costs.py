"""What each piece of work will cost, told from its shapes before any of it is done.

The factors are rounded up from measured peaks, and tests/sessions/test_costs.py holds them to that.
"""

from retcert.errors import InvalidInputError
from retcert.linear.fitting.projection import is_tractable
from retcert.linear.proof.budget import Budget
from retcert.linear.state import LinearState
from retcert.sessions.limits import Cost
from retcert.settings import Settings
from retcert.spline.proof.carrier import Polynomial
from retcert.spline.proof.formula import Formula
from retcert.spline.state import SplineState


def linear_certificates(budget: Budget, numbers: int, candidates: int = 1) -> Cost:
    """For updates of `numbers` entries each, with the search for their scales."""
    count, rows, features = budget.operators.shape
    outputs = -(-numbers // features)
    responses = count * rows * outputs
    one = 40 * responses * (features + min(count, rows * outputs)) + 100_000
    at_once = max(responses + numbers, min(candidates * (responses + numbers), 2**18))
    floats = 3 * budget.operators.size + 24 * (at_once + candidates)
    return Cost(floats, candidates * one)


def linear_projection(budget: Budget, numbers: int) -> Cost:
    count, rows, features = budget.operators.shape
    outputs = -(-numbers // features)
    certificates = linear_certificates(budget, numbers)
    if not is_tractable(budget, outputs):
        return certificates
    rank = features if budget.eta else min(count * rows, features)
    pairs, width = count * (count + 1) // 2, rank * outputs
    floats = 10 * budget.operators.size + 6 * rank**2 + 6 * pairs * width + 40 * count**2
    step = (
        count * rows * rank**2
        + pairs * width * (rank + min(pairs, width))
        + count**2 * (rows * width + 50 * count)
    )
    return certificates.plus(Cost(floats, 25 * step))


def linear_fit(state: LinearState, rows: int) -> Cost:
    """For `rows` new observations, beside the evidence of the earlier ones."""
    budget, numbers = state.budget, state.coefficients.size
    width = budget.features + numbers // budget.features
    height = rows + (0 if state.evidence is None else len(state.evidence.factor))
    rank = min(height, width)
    fit = Cost(6 * height * width + 12 * rank * width, 20 * height * width * rank)
    return linear_projection(budget, numbers).plus(fit)


def linear_analysis(shape: tuple[int, ...], *, basis: bool) -> Cost:
    count, rows, features = shape
    size, rank = count * rows * features, min(count * rows, features)
    return Cost(24 * size + 8 * features**2 * basis, 40 * rank * (size + features**2 * basis))


def linear_closure(shape: tuple[int, ...], rows: int, numbers: int) -> Cost:
    """For transitions of this shape, a baseline of `rows`, and an update of `numbers` entries."""
    count, features, _ = shape
    size = (count * features + rows) * max(features, numbers // features)
    return Cost(12 * size, 40 * size * features)


def spline_grid(cells: int, limits: Settings, intervals: int = 0) -> Cost:
    if cells > limits.max_cells:
        raise InvalidInputError.at(
            "cells", f"found {cells}, expected at most {limits.max_cells} (RETCERT_MAX_CELLS)"
        )
    return Cost(100 * cells + 400 * intervals)


def spline_prediction(state: SplineState, rows: int) -> Cost:
    formula = len(state.carrier.text) if isinstance(state.carrier, Formula) else 0
    terms = state.carrier.coefficients.size if isinstance(state.carrier, Polynomial) else 0
    # One pass of NumPy over a row takes as long as a hundred operations of BLAS.
    return Cost(20 * rows, 100 * rows * (100 + formula + terms))


def spline_decision(state: SplineState, rows: int) -> Cost:
    cells, intervals = state.grid.cells, state.protection.intervals
    # The change under each tolerance is measured from coefficients of its own.
    pieces = sum(entry.reference.size for entry in intervals if entry.reference is not None)
    gate = Cost(100 * cells + 400 * len(intervals) + 50 * pieces, 2e4 * pieces)
    # A fit keeps the statistics on several grids.
    fit = Cost(300 * cells + 20 * rows, 2e5 * cells) if rows else Cost(0)
    return spline_prediction(state, rows).plus(gate).plus(fit)
