"""The memory and arithmetic of each linear request, estimated from its shapes.

The factors are rounded up from measured peaks, and tests/kinds/test_costs.py holds them to that.
An operation is one flop of a large matrix product, of which a core does some 3e10 a second.
"""

from retcert.arrays import Floats
from retcert.linear.fitting.memo import kept_numbers
from retcert.linear.fitting.pair_grams import pair_numbers
from retcert.linear.fitting.projection import is_tractable
from retcert.linear.state import LinearState
from retcert.sessions.limits import Cost
from retcert.wire import linear as wire

_PASS = 40
"""The operations that take as long as one pass of NumPy over a number that is not in the cache."""
_CALL = 30_000
"""The operations that take as long as one call of NumPy, however small its arrays."""
_WORKSPACE = 100
"""The floats that LAPACK's blocked QR takes for each column, however few the rows."""
_AS_JSON = 8
"""The floats that a number takes while it is held both as an array and as text."""
_RIDGES = 600
"""The most ridges that a fit can average over: float64's range, in steps of 0.2 in logs."""


def footprint(state: LinearState) -> int:
    evidence = 0 if state.evidence is None else state.evidence.factor.nbytes
    held = state.budget.operators.nbytes + 4 * state.coefficients.nbytes
    return held + evidence + 8 * kept_numbers(state.budget)


def upkeep(state: LinearState) -> Cost:
    """Return the cost of a read or of one more update, its body or its answer included."""
    return drift(state).plus(Cost(footprint(state) / 8 + _AS_JSON * state.coefficients.size))


def certify(request: wire.Certify) -> Cost:
    return _certificates(request.operators, request.update.size)


def drift(state: LinearState, candidates: int = 1) -> Cost:
    """Return the cost of certifying the state's change since the baseline, for each candidate."""
    return _certificates(state.budget.operators, state.coefficients.size, candidates)


def screen(state: LinearState, request: wire.Screen) -> Cost:
    return drift(state, len(request.updates))


def update(state: LinearState, request: wire.Update) -> Cost:
    return _projection(state) if request.on_excess == "project" else drift(state)


def fit(state: LinearState, request: wire.Observe) -> Cost:
    features = state.budget.features
    outputs = state.coefficients.size // features
    width = features + outputs
    height = len(request.x) + (0 if state.evidence is None else len(state.evidence.factor))
    rank = min(height, width)
    passes = 20 * height * width + _WORKSPACE * features
    regression = Cost(
        6 * height * width + 12 * rank * width + _WORKSPACE * features,
        20 * height * width * rank + _PASS * passes + 2000 * _CALL,
    )
    trials = _RIDGES * (outputs + rank) if request.method == "optimal" else 0
    return _projection(state).plus(regression).plus(Cost(6 * trials, 40 * _PASS * trials))


def analyze(request: wire.Analyze) -> Cost:
    count, rows, features = request.operators.shape
    size, rank = request.operators.size, min(count * rows, features)
    basis = features**2 if request.basis else 0
    floats = 24 * size + 8 * basis + _WORKSPACE * features
    return Cost(floats, 40 * rank * (size + basis) + 3 * _PASS * floats + 100 * _CALL)


def close(request: wire.Close) -> Cost:
    count, features, _ = request.transitions.shape
    outputs = 0 if request.update is None else request.update.size // features
    rows = count * features + len(request.baseline)
    size = rows * max(features, outputs)
    # Each of up to p new directions costs some passes over all the rows, in three copies.
    growing = (features + 4) * (4 * _PASS * rows * (features + 8) + 60 * _CALL)
    # Each of up to p letters of the word costs products of all the transitions with the update.
    spelling = features * count * features * outputs * (10 * features + 8 * _PASS)
    return Cost(14 * size, growing + spelling)


def _certificates(operators: Floats, numbers: int, candidates: int = 1) -> Cost:
    """Return the cost of certifying and scaling updates that have `numbers` entries each."""
    count, rows, features = operators.shape
    outputs = -(-numbers // features)
    responses = count * rows * outputs
    one = 40 * responses * (features + min(count, rows * outputs)) + 100_000
    one += 12 * _PASS * (responses + numbers)
    at_once = max(responses + numbers, min(candidates * (responses + numbers), 2**18))
    return Cost(3 * operators.size + 24 * (at_once + candidates), candidates * one)


def _projection(state: LinearState) -> Cost:
    budget = state.budget
    count, rows, features = budget.operators.shape
    outputs = state.coefficients.size // features
    if not is_tractable(budget, outputs):
        return drift(state)
    rank = features if budget.eta else min(count * rows, features)
    pairs, width = count * (count + 1) // 2, rank * outputs
    floats = 10 * budget.operators.size + 6 * rank**2 + 6 * pairs * width + 40 * count**2
    floats += pair_numbers(budget)
    step = (
        count * rows * rank**2
        + pairs * width * (rank + min(pairs, width))
        + count**2 * (rows * width + 50 * count)
    )
    return drift(state).plus(Cost(floats, 25 * (step + _PASS * floats + 100 * _CALL)))
